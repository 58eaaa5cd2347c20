"""The cells of a price table's row as product fields."""

import re
from collections.abc import Callable
from typing import Any

from webominer.mining.phrases import Phrases
from webominer.model import Availability, Condition
from webominer.model.fields import OFFER_FIELDS
from webominer.sources.sheets import cell_text, heading_key, yes_or_no
from webominer.vocabulary.shop_words import BRAND_NEW, IN_STOCK, REFURBISHED, SOLD_OUT, USED
from webominer.vocabulary.table_headings import FREE, NEW, UNKNOWN

_UNKNOWN = frozenset(UNKNOWN.split(", "))
_SOLD_OUT, _IN_STOCK = Phrases(SOLD_OUT), Phrases(IN_STOCK)
_CONDITIONS: dict[Condition, Phrases] = {
    "refurbished": Phrases(REFURBISHED),
    "used": Phrases(USED, "used"),
    "new": Phrases(BRAND_NEW, NEW),
}
# The values of schema.org and of merchant feeds.
_STOCK_CODES: dict[str, Availability] = {
    **dict.fromkeys(("instock", "limitedavailability", "instoreonly", "onlineonly", "available"), "InStock"),
    **dict.fromkeys(("outofstock", "soldout", "discontinued", "preorder", "backorder"), "OutOfStock"),
    "onbackorder": "InStock",  # WooCommerce's, which sells it as usual
}
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?e\+\d+", re.IGNORECASE)
_FREE = frozenset(FREE.split(", "))
_NEXT_SHIPPING = re.compile(r",(?=[^,:]*:)")
_PRICED = re.compile(r"\d[\d.,]* ?[A-Z]{3}")
_WORD = re.compile(r"\w+")
_GTIN_LENGTHS = (8, 12, 13, 14)


def is_unknown(text: str) -> bool:
    return not text or text.casefold() in _UNKNOWN


def _availability(text: str) -> Availability:
    if (answer := yes_or_no(text)) is not None:
        return "InStock" if answer else "OutOfStock"
    if code := _STOCK_CODES.get(heading_key(text.rpartition("/")[2])):
        return code
    if _SOLD_OUT.search(text.lower()):
        return "OutOfStock"
    if _IN_STOCK.search(text.lower()):
        return "InStock"
    raise ValueError(f"{text!r} is not an availability; write InStock or OutOfStock")


def _condition(text: str) -> Condition:
    for condition, phrases in _CONDITIONS.items():
        if phrases.search(text.lower()):
            return condition
    raise ValueError(f"{text!r} is not a condition; write new, used or refurbished")


def _code(text: str) -> str:
    if _ROUNDED.fullmatch(text):
        raise ValueError(f"a spreadsheet has rounded the code {text!r}; format its column as text and enter it again")
    return text


def _gtin(text: str) -> str:
    digits = _code(text).replace("-", "").replace(" ", "").removesuffix(".0")
    if not digits.isdecimal() or not 6 <= len(digits) <= _GTIN_LENGTHS[-1]:
        raise ValueError(f"{text!r} is not a GTIN; write its 8 to 14 digits, or leave it empty")
    # Spreadsheets drop leading zeros.
    return digits.zfill(next(length for length in _GTIN_LENGTHS if length >= len(digits)))


def _link(text: str) -> str:
    if text.lower().startswith("www."):
        return f"https://{text}"
    if not text.lower().startswith(("http://", "https://")):
        raise ValueError(f"{text!r} is not a web address; give it whole, as in https://shop.example/lamp")
    return text


def _number_up_to(limit: int, what: str) -> Callable[[str], float]:
    def read(text: str) -> float:
        digits = text.removesuffix(f"/{limit}").replace(",", ".").strip()
        if not digits.replace(".", "", 1).isdecimal() or float(digits) > limit:
            raise ValueError(f"{text!r} is not a {what}; write a number from 0 to {limit}")
        return float(digits)

    return read


def _count(text: str) -> int:
    digits = re.sub(r"[.,'\s](?=\d{3})|\.0\Z", "", text)
    if not digits.isdecimal():
        raise ValueError(f"{text!r} is not a number of reviews; write a whole number")
    return int(digits)


_BY_TYPE: dict[str, Callable[[str], Any]] = {
    "text": str,
    "link": _link,
    "integer": _count,
    "number": float,
    "boolean": yes_or_no,
}
_OPTIONAL = [each for each in OFFER_FIELDS.values() if each.type != "money" and each.name not in ("name", "currency")]
# For each field but the name and the amounts, what reads its text. It raises `ValueError` with the cause and cure.
READERS = {field.name: _BY_TYPE[field.type] for field in _OPTIONAL} | {
    "sku": _code,
    "gtin": _gtin,
    "availability": _availability,
    "rating": _number_up_to(5, "rating"),
    "condition": _condition,
    "confidence": _number_up_to(1, "confidence"),
}


def variant_name(name: str, variant: str) -> str:
    """The item's name followed by its variant, unless it has it already."""
    has_options = set(_WORD.findall(variant.casefold())) <= set(_WORD.findall(name.casefold()))
    return name if has_options else f"{name} {variant}"


def shipping_prices(cell: Any) -> list[tuple[str, Any]]:
    """The country, or "", and the price of each way of delivery. A Merchant feed writes `US:CA:Ground:9.99 USD`."""
    if isinstance(cell, tuple):
        return list(cell)
    if isinstance(cell, bool) or is_unknown(text := cell_text(cell)):
        return []
    if ":" not in text:
        return [("", 0 if text.casefold() in _FREE else cell)]
    options = [[part.strip() for part in option.split(":")] for option in _NEXT_SHIPPING.split(text)]
    # Days of handling and transit may follow the price, which is known by its currency.
    return [(parts[0], next((part for part in parts if _PRICED.fullmatch(part)), parts[-1])) for parts in options]
