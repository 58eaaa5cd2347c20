"""Suggested prices as the CSV files that Shopify and WooCommerce import to update their products."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal
from urllib.parse import unquote

from webominer.warehouse.offers.own_range import OwnOffer

Platform = Literal["shopify", "woocommerce"]
NewPrices = Mapping[int, Decimal]  # by offer id, only those that change

_HANDLE = re.compile(r"/products/([^/?#]+)")
_OPTIONS = [(f"Option{number} Name", f"Option{number} Value") for number in (1, 2, 3)]
_SHOPIFY = ("Handle", "Title", *(column for pair in _OPTIONS for column in pair), "Variant SKU", "Variant Price")
_WOOCOMMERCE = ("SKU", "Regular price", "Sale price")
_NAMED = 3


@dataclass(frozen=True, slots=True)
class ImportFile:
    """`remarks` say what was left out or assumed."""

    columns: Sequence[str]
    rows: Sequence[Mapping[str, Any]]
    remarks: Sequence[str]


def import_files(offers: Sequence[OwnOffer], prices: NewPrices) -> dict[Platform, ImportFile]:
    """`offers` is the whole range, since Shopify needs a changed product's other variants too."""
    return {"shopify": _shopify(offers, prices), "woocommerce": _woocommerce(offers, prices)}


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else "")


def _woocommerce(offers: Sequence[OwnOffer], prices: NewPrices) -> ImportFile:
    """The importer finds a product by its SKU. One on sale keeps its regular price while the new price is below it."""
    uses = Counter(offer.sku for offer in offers)
    rows, left_out = [], []
    for offer in offers:
        if not (price := prices.get(offer.id)):
            continue
        if not offer.sku or uses[offer.sku] > 1:
            left_out.append(offer.name)
        elif offer.regular_price and offer.regular_price > max(offer.price, price):
            rows.append({"SKU": offer.sku, "Regular price": offer.regular_price, "Sale price": price})
        else:
            rows.append({"SKU": offer.sku, "Regular price": price})
    remarks = [f"Left out, for want of a SKU of their own: {_some(left_out)}."] if left_out else []
    return ImportFile(_WOOCOMMERCE, rows, remarks)


def _shopify(offers: Sequence[OwnOffer], prices: NewPrices) -> ImportFile:
    """The importer finds a product by its handle and a variant by its options, and may drop a variant not listed."""
    products = defaultdict(list)
    for offer in offers:
        products[_linked_handle(offer) or _default_handle(offer.item_name or offer.name)].append(offer)
    rows, left_out, guessed = [], [], []
    for handle, variants in products.items():
        if not any(offer.id in prices for offer in variants):
            continue
        title, options = variants[0].item_name or variants[0].name, [_options(offer) for offer in variants]
        if not handle or not all(options) or len({tuple(each.values()) for each in options}) < len(options):
            left_out.append(title)
            continue
        guessed += [title] * (not _linked_handle(variants[0]))
        for offer, cells in zip(variants, options, strict=True):
            price = prices.get(offer.id, offer.price)
            rows.append({"Handle": handle, "Title": title, **cells, "Variant SKU": offer.sku, "Variant Price": price})
    cure = "load Shopify's own export of your products"
    remarks = [f"Left out, as their handles or options are unknown: {_some(left_out)}; {cure}."] * bool(left_out)
    if guessed:
        risk = "Shopify adds a new product for a handle that it does not know"
        remarks.append(f"Handles were made from the names of {_some(guessed)}. {risk}, so check them, or {cure}.")
    return ImportFile(_SHOPIFY, rows, remarks)


def _linked_handle(offer: OwnOffer) -> str | None:
    return unquote(found[1]) if (found := _HANDLE.search(offer.url or "")) else None


def _default_handle(title: str) -> str:
    """The handle that Shopify gives a new product of this title."""
    plain = "".join(char for char in unicodedata.normalize("NFKD", title.lower()) if not unicodedata.combining(char))
    return re.sub(r"[\W_]+", "-", re.sub(r"""['’"()\[\]]""", "", plain)).strip("-")


def _options(offer: OwnOffer) -> dict[str, str]:
    """A variant's option cells; none if the names of its options are unknown."""
    if not offer.variant:
        return dict(zip(_OPTIONS[0], ("Title", "Default Title"), strict=True))
    names = offer.option_names.split(" / ") if offer.option_names else []
    values = [offer.variant] if len(names) == 1 else offer.variant.split(" / ")
    if len(names) != len(values) or len(names) > len(_OPTIONS):
        return {}
    pairs = zip(_OPTIONS, zip(names, values, strict=True), strict=False)
    return {column: cell for columns, cells in pairs for column, cell in zip(columns, cells, strict=True)}
