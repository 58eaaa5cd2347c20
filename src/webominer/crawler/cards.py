"""What a crawl remembers of each card on its lists, to choose the item pages that it opens and to audit them."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from webominer.loading.readings import Layout
from webominer.model import Product
from webominer.values.links import link_identity, parameters_of, without_parameters


class Card(NamedTuple):
    """A product as a list showed it. `url` leads to the item's own page, and is empty if the card has no such link.

    The last three fields are its `Layout`.
    """

    url: str
    name: str
    price: Decimal | None
    regular_price: Decimal | None
    currency: str | None
    availability: str | None
    tax_included: bool | None
    confidence: float | None
    shape: str
    has_options: bool
    is_range: bool

    @classmethod
    def of(cls, url: str, product: Product, layout: Layout | None = None) -> "Card":
        read = (product.price, product.regular_price, product.currency, product.availability, product.tax_included)
        return cls(url, product.name, *read, product.confidence, *(layout or Layout.of(product)))

    def to_list(self) -> list[Any]:
        return [str(value) if isinstance(value, Decimal) else value for value in self]

    @classmethod
    def from_list(cls, stored: Sequence[Any]) -> "Card":
        card = cls(*stored)
        price, regular = (amount and Decimal(amount) for amount in (card.price, card.regular_price))
        return card._replace(price=price, regular_price=regular)


def is_link_of(shown: str | None, url: str) -> bool:
    """Whether `url` is the link that a card shows, from which session ids and ignored parameters may be gone."""
    extra = parameters_of(shown or "") - parameters_of(url)
    return link_identity(without_parameters(shown or "", extra)) == link_identity(url)
