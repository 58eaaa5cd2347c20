"""Content objects: the typed atoms that a page is made of."""

from dataclasses import dataclass
from typing import Literal

Zone = Literal["header", "body", "foot"]
ObjectKind = Literal["text", "price", "link", "image", "form", "plugin", "separator", "structure"]


@dataclass(frozen=True, slots=True)
class ContentObject:
    """One atom of a page.

    `node` is its place in the document's flat tree: for a text, link or price the lowest node that holds all of it.
    `url` is a link's target or an image's or plug-in's source. `facts` holds the presentation facts
    (`webominer.document.facts`) of its first node.
    """

    kind: ObjectKind
    node: int
    text: str = ""
    url: str | None = None
    facts: int = 0
