"""Everything mined from one page."""

from dataclasses import dataclass
from typing import Any, Literal

from webominer.model.plain import plain_fields
from webominer.model.product import Product, Review
from webominer.model.records import RecordSet
from webominer.model.tuples import Ad, Form, LinkList, Media, Singleton, TextBlock

PageKind = Literal["product_list", "product", "record_list", "article", "other"]
Obstacle = Literal["challenge", "shell"]


@dataclass(frozen=True, slots=True)
class Page:
    """`products` is the main listing in page order, or on a detail page the one product that it is about.

    `obstacle` says why the content could not be seen: a bot challenge, or a shell that JavaScript would fill.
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
