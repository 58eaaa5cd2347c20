"""Single values of embedded data, which come in any JSON type whatever the standard says."""

import json
import re
from decimal import Decimal
from functools import cache
from html import unescape
from typing import Any

from babel.numbers import get_currency_precision, list_currencies

from webominer.document.prices import NUMBER
from webominer.mining.money import MoneyFormat
from webominer.vocabulary.currencies import SIGNS

_MACHINE_NUMBER = re.compile(r"\d{1,12}(?:\.\d{1,12})?", re.ASCII)
_THREE_DECIMALS = re.compile(r"\d{1,12}\.\d{3}", re.ASCII)
_FLAGS = {"true": True, "1": True, "false": False, "0": False}
_WRITTEN_NUMBER = re.compile(NUMBER)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_SURROGATE = re.compile("[\ud800-\udfff]")

# Numbers stay exact, and NaN and Infinity, which JSON does not have, become null.
_DECODER = json.JSONDecoder(strict=False, parse_float=Decimal, parse_constant=lambda _: None)
# What JavaScript allows and JSON does not: single quotes, bare keys, trailing commas, comments and a few literals.
_JAVASCRIPT = re.compile(
    r""""(?:[^"\\]++|\\.)*+"?|'(?P<quoted>(?:[^'\\]++|\\.)*+)'?|(?<![\w$])(?P<key>[\w$]++)(?=\s*+:)"""
    r"|,(?=\s*+[]}])|//[^\n]*+|/\*.*?(?:\*/|\Z)|\bundefined\b|![01]",
    re.DOTALL,
)
_LITERALS = {"undefined": "null", "!0": "true", "!1": "false"}
_LONGEST_LITERAL = 1_000_000


def decode(text: str, at: int = 0) -> Any:
    """The JSON value or JavaScript literal that starts at `at`; None when there is none."""
    try:
        try:
            return _DECODER.raw_decode(text, at)[0]
        except ValueError:
            return _DECODER.raw_decode(_JAVASCRIPT.sub(_as_json, text[at : at + _LONGEST_LITERAL]).lstrip())[0]
    except (ValueError, RecursionError):
        return None


def decode_json(text: str, at: int) -> tuple[Any, int]:
    """The JSON value that starts at `at`, and where it ends; None and `at` when there is none."""
    try:
        return _DECODER.raw_decode(text, at)
    except (ValueError, RecursionError):
        return None, at


def _as_json(token: re.Match[str]) -> str:
    if token.lastgroup == "key":
        return f'"{token["key"]}"'
    if token.lastgroup == "quoted":
        return '"' + token["quoted"].replace("\\'", "'").replace('\\"', '"').replace('"', '\\"') + '"'
    return token[0] if token[0][0] == '"' else _LITERALS.get(token[0], "")


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in listed(value) if isinstance(item, dict)]


def text_of(value: Any, *keys: str) -> str | None:
    """A string, the first of a list, or that under one of `keys` of an object."""
    if value is None:
        return None
    for item in listed(value)[:1]:
        if isinstance(item, dict):
            item = next((item[key] for key in (*keys, "@value") if isinstance(item.get(key), str)), None)
        if isinstance(item, (str, int, Decimal)) and not isinstance(item, bool):
            text = unescape(str(item))
            if "<" in text or not text.isprintable():
                text = _SURROGATE.sub("", _TAG.sub(" ", text)).replace("\0", "")
            return " ".join(text.split()) or None
    return None


def amount_of(value: Any, money: MoneyFormat, currency: str | None = None) -> Decimal | None:
    """A positive amount: a number, a number in a string, or a price written as for people."""
    text = text_of(value) or ""
    if _MACHINE_NUMBER.fullmatch(text):
        grouped = isinstance(value, str) and text[-4:-3] == "." and money.decimal_mark == "," and text[-3:] != "000"
        amount = money.amount(text, currency) if grouped else Decimal(text)
        # Binary floats arrive as 19.989999999999998.
        return (round(amount, 3).normalize() + 0 if len(text.partition(".")[2]) > 3 else amount) or None
    if written := money.read(text):
        return written[0] or None
    return (money.amount(text, currency) or None) if _WRITTEN_NUMBER.fullmatch(text) else None


def declared_amount(value: Any, money: MoneyFormat, currency: str | None) -> Decimal | None:
    """An amount in schema.org, where "." is the decimal point; but a currency without cents has no use for one."""
    text = text_of(value) or ""
    if _THREE_DECIMALS.fullmatch(text):
        is_grouped = isinstance(value, str) and currency and not get_currency_precision(currency) and text[-3:] != "000"
        return Decimal(text.replace(".", "")) if is_grouped else Decimal(text).normalize() + 0 or None
    return amount_of(value, money, currency)


def flag_of(value: Any) -> bool | None:
    """A truth value, also when it is written as a word or a digit."""
    return value if isinstance(value, bool) else _FLAGS.get((text_of(value) or "").lower().rpartition("/")[2])


def currency_of(value: Any, money: MoneyFormat) -> str | None:
    """Any ISO 4217 code, or the currency that a sign means on this page."""
    code = text_of(value, "code", "isocode", "isoCode") or ""
    if len(code) == 3 and code.upper() in _iso_codes():
        return code.upper()
    return next((money.currency(sign) for sign in (code.upper(), code) if sign in SIGNS), None)


@cache
def _iso_codes() -> frozenset[str]:
    return frozenset(list_currencies()) - {"XXX"}


def number_of(value: Any) -> float | None:
    text = (text_of(value) or "").replace(",", ".")
    return float(text) if _MACHINE_NUMBER.fullmatch(text) else None


def gtin_of(value: Any) -> str | None:
    """The digits, when their count and check digit are a GTIN's."""
    digits = (text_of(value) or "").replace("-", "").replace(" ", "")
    if not (digits.isascii() and digits.isdigit() and len(digits) in (8, 12, 13, 14) and int(digits)):
        return None
    total = sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(reversed(digits)))
    return digits if total % 10 == 0 else None


def code_of(value: Any) -> str | None:
    """A SKU or part number; templates also put names and "N/A" there."""
    code = (text_of(value) or "").removeprefix("sku:").removeprefix("mpn:")
    return code if 0 < len(code) <= 40 and code.count(" ") < 4 and code.lower() not in _NO_CODE else None


_NO_CODE = frozenset(("n/a", "na", "null", "none", "0", "-", "does not apply", "undefined"))
