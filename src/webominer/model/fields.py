"""The table of an offer's fields, from which the warehouse's columns, storing, loading and export follow."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class OfferField:
    """How one field of `Product` is kept.

    `merge` says which of two readings stands: the `newest`; that of the `item_page` or of the `list`, whichever knows
    it better; or, with a `history`, each for its own time. A change to a `matched` field has the offer matched again.
    """

    name: str
    type: Literal["text", "link", "money", "integer", "number", "boolean"]
    merge: Literal["newest", "item_page", "list", "history"] = "newest"
    matched: bool = False


OFFER_FIELDS = {
    field.name: field
    for field in (
        OfferField("name", "text", "list", matched=True),
        OfferField("price", "money", "history"),
        OfferField("regular_price", "money", "history"),
        OfferField("currency", "text", matched=True),
        OfferField("url", "link", "list"),
        OfferField("image", "link", "list"),
        OfferField("brand", "text", "item_page", matched=True),
        OfferField("sku", "text", "item_page", matched=True),
        OfferField("mpn", "text", "item_page", matched=True),
        OfferField("gtin", "text", "item_page", matched=True),
        OfferField("description", "text", "item_page"),
        OfferField("availability", "text", "history"),
        OfferField("rating", "number"),
        OfferField("review_count", "integer"),
        OfferField("seller", "text"),
        OfferField("condition", "text", matched=True),
        OfferField("sponsored", "boolean", "list"),
        OfferField("confidence", "number", "list"),
        OfferField("variant", "text", "item_page", matched=True),
        OfferField("shipping", "money"),
        OfferField("tax_included", "boolean", "history"),
    )
}
HISTORY_FIELDS = tuple(name for name, field in OFFER_FIELDS.items() if field.merge == "history")
DESCRIPTION_FIELDS = tuple(name for name in OFFER_FIELDS if name not in HISTORY_FIELDS)
# What the owner's own price list adds to an offer: amounts in its currency, which no page shows and `Product` lacks.
# `map` is the minimum advertised price.
PRICING_FIELDS = ("cost", "min_price", "max_price", "map")
