"""Prices that a table or a catalogue states, and that need no mining."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from webominer.model.page import Capture
from webominer.model.product import Product


@dataclass(frozen=True, slots=True)
class PriceEntry:
    """`pricing` holds those of `PRICING_FIELDS` that the file has a column for, with None for an empty cell.

    It also holds `option_names`, which an import file for Shopify needs.
    """

    product: Product
    category: str | None = None
    pricing: Mapping[str, Decimal | str | None] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class PriceList:
    """What one shop asked at one moment. `entries` may be a stream, and can be gone through more than once."""

    shop: str
    capture: Capture
    entries: Iterable[PriceEntry]
