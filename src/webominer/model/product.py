"""A product as one page shows it."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

from webominer.model.plain import plain_fields

Availability = Literal["InStock", "OutOfStock"]
Condition = Literal["new", "used", "refurbished"]
# Every amount is below it: the warehouse has eleven digits before the point, and rounds to four after it.
MAX_AMOUNT = Decimal("99999999999.99995")


@dataclass(frozen=True, slots=True)
class Product:
    """One item on offer. What is unknown is None.

    `price` is what anyone pays now for one item, and `confidence` the chance that it is right. `rating` is out of 5.
    `variant` is its option values, as "Blue / XL". `shipping` is the delivery cost shown for one item, 0 when free.
    """

    name: str
    price: Decimal | None = None
    regular_price: Decimal | None = None
    currency: str | None = None
    url: str | None = None
    image: str | None = None
    brand: str | None = None
    sku: str | None = None
    mpn: str | None = None
    gtin: str | None = None
    description: str | None = None
    availability: Availability | None = None
    rating: float | None = None
    review_count: int | None = None
    seller: str | None = None
    condition: Condition | None = None
    sponsored: bool | None = None
    confidence: float | None = None
    variant: str | None = None
    shipping: Decimal | None = None
    tax_included: bool | None = None

    def to_dict(self) -> dict[str, Any]:
        return plain_fields(self)


@dataclass(frozen=True, slots=True)
class Review:
    """A buyer's review on a detail page. `date` is as the page gives it."""

    text: str | None = None
    title: str | None = None
    author: str | None = None
    rating: float | None = None
    date: str | None = None
