"""The tuple types other than products: navigation lists, forms, texts, advertisements, singletons and media."""

from dataclasses import dataclass
from typing import Literal

from webominer.model.objects import Zone


@dataclass(frozen=True, slots=True)
class Link:
    """A text link, an image link (`text` is then the image's alt text), or both at once."""

    text: str
    url: str
    image: str | None = None


@dataclass(frozen=True, slots=True)
class LinkList:
    zone: Zone
    heading: str | None
    links: tuple[Link, ...]


@dataclass(frozen=True, slots=True)
class FormField:
    """`type` is an input's type, `select` or `textarea`; `value` is what the form would send untouched."""

    name: str | None
    type: str
    label: str | None = None
    value: str | None = None
    options: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Form:
    zone: Zone
    action: str | None
    method: Literal["GET", "POST"]
    fields: tuple[FormField, ...]


@dataclass(frozen=True, slots=True)
class TextBlock:
    zone: Zone
    heading: str | None
    text: str


@dataclass(frozen=True, slots=True)
class Ad:
    zone: Zone
    url: str | None
    image: str | None
    text: str | None


@dataclass(frozen=True, slots=True)
class Singleton:
    """An image or link that stands alone, such as a logo."""

    zone: Zone
    text: str | None
    url: str | None
    image: str | None


@dataclass(frozen=True, slots=True)
class Media:
    zone: Zone
    type: Literal["audio", "video", "embed"]
    url: str
    title: str | None
