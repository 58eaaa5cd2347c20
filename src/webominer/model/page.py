"""Everything mined from one page."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from datetime import datetime
from typing import TYPE_CHECKING, Any, Literal

from webominer.model.plain import plain_fields
from webominer.model.product import Product, Review
from webominer.model.records import RecordSet
from webominer.model.tuples import Ad, Form, LinkList, Media, Singleton, TextBlock

PageKind = Literal["product_list", "product", "record_list", "article", "other"]
Obstacle = Literal["challenge", "shell"]


class _Deferring:
    """Fills an unset slot on first use, from its function in `_deferred`."""

    __slots__ = ("_deferred",)
    _deferred: dict[str, Callable[[], object]]

    if not TYPE_CHECKING:  # or any misspelt field would pass

        def __getattr__(self, name: str) -> object:
            if name != "_deferred" and (compute := getattr(self, "_deferred", {}).get(name)):
                object.__setattr__(self, name, compute())
                self._deferred.pop(name, None)
            return object.__getattribute__(self, name)


@dataclass(frozen=True, slots=True)
class Page(_Deferring):
    """A mined page. `products` is its main listing in page order, or the one product that a detail page is about.

    `obstacle` says why the content could not be seen: a bot challenge, or a shell that JavaScript would fill.
    `record_sets`, and the tuples from `lists` to `media`, are mined when they are first used.
    """

    url: str | None = None
    title: str | None = None
    heading: str | None = None
    language: str | None = None
    breadcrumbs: tuple[str, ...] = ()
    kind: PageKind = "other"
    products: tuple[Product, ...] = ()
    related_products: tuple[Product, ...] = ()
    variants: tuple[Product, ...] = ()
    reviews: tuple[Review, ...] = ()
    record_sets: tuple[RecordSet, ...] = ()
    next_page: str | None = None
    lists: tuple[LinkList, ...] = ()
    forms: tuple[Form, ...] = ()
    texts: tuple[TextBlock, ...] = ()
    ads: tuple[Ad, ...] = ()
    singletons: tuple[Singleton, ...] = ()
    media: tuple[Media, ...] = ()
    obstacle: Obstacle | None = None
    warnings: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """The page as plain JSON values."""
        return plain_fields(self)


def deferring(page: Page, computations: Mapping[str, Callable[[], object]]) -> Page:
    """A copy of the page whose named fields are computed on first use."""
    copy, waiting = object.__new__(Page), {**getattr(page, "_deferred", {}), **computations}
    object.__setattr__(copy, "_deferred", waiting)
    for field in fields(Page):
        if field.name not in waiting:
            object.__setattr__(copy, field.name, getattr(page, field.name))
    return copy


def amended(page: Page, **changes: Any) -> Page:
    """As `dataclasses.replace`, but what has not been computed yet stays so."""
    copy = deferring(page, {})
    for name, value in changes.items():
        object.__setattr__(copy, name, value)
        copy._deferred.pop(name, None)
    return copy


@dataclass(frozen=True, slots=True)
class Capture:
    """One reading of one address. Address, time and `digest` (of the bytes) together identify it.

    `list_url` is the first page of the list that this page belongs to. Only a crawl knows it.
    `asked_url` is the address that was asked for, where a redirect led from it to `url`.
    """

    url: str
    at: datetime
    digest: str = ""
    list_url: str | None = None
    asked_url: str | None = None
