"""Embedded data fills gaps and confirms; where it contradicts what is visible, the visible wins."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from urllib.parse import unquote

from webominer.mining.evidence import Evidence
from webominer.model import Product

_CODES = ("sku", "mpn", "gtin")
_PRICE = ("price", "regular_price", "currency", "tax_included")
_OTHERS = (
    *("name", "url", "image", "brand", "description", "availability"),
    *("rating", "review_count", "seller", "condition", "shipping"),
)


def fill_gaps(product: Product, other: Product, *, codes: bool = True, price: bool = True) -> Product:
    """A price, its regular price, its currency and its tax basis are only ever taken together."""
    names = _OTHERS + _CODES * codes + _PRICE * (price and product.price is None)
    gaps = {
        name: value
        for name in names
        if (value := getattr(other, name)) is not None and getattr(product, name) in (None, "")
    }
    return replace(product, **gaps) if gaps else product


def _keys(product: Product) -> list[str]:
    """The link, the link without its query, and the name."""
    address = unquote(product.url or "").partition("//")[2].partition("#")[0]
    return [key for key in (address, address.partition("?")[0].rstrip("/"), product.name.casefold()) if key]


def merge_listing(products: Sequence[Product], embedded: Iterable[Product]) -> list[tuple[Product, Evidence]]:
    """Join each visible product with the embedded one that has its link or its name, when only one has.

    With each comes what the embedded price says of the visible one.
    """
    index: dict[str, Product | None] = {}
    for other in embedded:
        for key in set(_keys(other)):
            index[key] = other if index.get(key, other) == other else None
    if not index:
        return [(product, {}) for product in products]
    keys = [_keys(product) for product in products]
    shown = Counter(key for own in keys for key in set(own))
    twins = [next(filter(None, (index.get(key) for key in own if shown[key] == 1)), None) for own in keys]
    agree = [
        one.price == twin.price for one, twin in zip(products, twins, strict=True) if twin and one.price and twin.price
    ]
    # Data whose prices differ from the visible ones is stale, in cents, or for another country.
    trusted = sum(agree) >= 0.8 * len(agree) > 0
    return [_merge(one, twin, trusted) if twin else (one, {}) for one, twin in zip(products, twins, strict=True)]


def _merge(product: Product, twin: Product, trusted: bool) -> tuple[Product, Evidence]:
    merged = fill_gaps(product, twin, price=trusted and product.availability != "OutOfStock")
    if not twin.price or not merged.price:
        return merged, {}
    if not product.price:
        return merged, {"base": 1, "declared, but not shown": 1}
    if product.price == twin.price:
        return merged, {"declared data agrees": 1}
    return merged, {"declared data disagrees on this card alone" if trusted else "declared data disagrees": 1}
