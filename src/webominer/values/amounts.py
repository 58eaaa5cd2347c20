"""Amounts from text. `read_digits` is the one parser; its callers differ in what they do with an ambiguous amount.

A page's is guessed, a table's is settled by the other rows or refused, and a typed one has at most two decimals.
"""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any

from babel.numbers import get_currency_precision, is_currency

from webominer.model import UsageError
from webominer.vocabulary.currencies import SIGNS

TYPED_NUMBER = r"\d{1,3}(?:[.,]\d{3})+(?:[.,]\d{1,2})?|\d+(?:[.,]\d{1,2})?"
LAST_GROUP = re.compile(r"([.,])(\d+)\Z")
_OTHER_MARKS = str.maketrans("٫．，", "..,")
_NOT_DIGITS = re.compile(r"\D")
_SIGNED = re.compile(r"(\D*?)\s*([.,]?\d(?:[\d.,'’\s]*\d)?)(?:[.,](?:--?|–)?(?!\d))?\s*(\D*)")
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?[eE][+-]\d\d?")
_PLAIN = re.compile(r"[0-9]+(?:\.[0-9]{1,2})?")  # as most cells are; it can be read only one way
_GROUP_MARKS = re.compile(r"['’\s]")
# By decimal mark: digits grouped by thousands or, as in India, by lakhs; or not grouped at all.
_WELL_FORMED = {
    ".": re.compile(r"(?:[1-9]\d{0,2}(?:[, ]\d\d)*(?:[, ]\d{3})+|\d*)(?:\.\d+)?"),
    ",": re.compile(r"(?:[1-9]\d{0,2}(?:[. ]\d{3})+|\d*)(?:,\d+)?"),
}
_USUAL_MEANING = frozenset("$£")  # other shared signs, such as kr and ¥, have no safe default


def ascii_digits(text: str) -> str:
    if text.isascii():
        return text
    return "".join(str(unicodedata.decimal(char, char)) for char in text).translate(_OTHER_MARKS)


def read_digits(digits: str, decimal_mark: str | None = None) -> Decimal:
    """The number that digits and marks spell. `1.299` is over a thousand unless its mark is `decimal_mark`."""
    digits = ascii_digits(digits)
    if not (last := LAST_GROUP.search(digits)):
        return Decimal(_NOT_DIGITS.sub("", digits))
    whole, (mark, tail) = digits[: last.start()], last.groups()
    may_group = " " in whole or (whole.isdigit() and len(whole) <= 3 and int(whole))
    groups = len(tail) == 3 and (mark in whole or (may_group and mark != decimal_mark))
    return Decimal((_NOT_DIGITS.sub("", whole) or "0") + ("" if groups else ".") + tail)


@cache
def precision(currency: str | None) -> int:
    """How many decimals the currency has."""
    return get_currency_precision(currency) if currency else 2


def parse_amount(typed: str) -> Decimal:
    """An amount as people type it: 1299.5, 1,299.50, 1.299,50 or 199,99."""
    if not re.fullmatch(TYPED_NUMBER, typed.strip()):
        raise UsageError(f"{typed!r} is not an amount; write it as 199.99, and give its currency with --currency.")
    return read_digits(typed.strip())


@cache
def currency_named(text: str, expected: str | None = None) -> str:
    """The ISO code for a code or sign. `expected` settles which dollar or krone is meant."""
    candidates = SIGNS.get(text) or SIGNS.get(text.upper()) or ((text.upper(),) if is_currency(text.upper()) else ())
    if not candidates:
        raise ValueError(f"{text!r} is not a currency; write its code, such as USD")
    if expected in candidates:
        return expected
    if len(candidates) > 1 and text not in _USUAL_MEANING:
        raise ValueError(f"{text!r} could be {' or '.join(candidates[:3])}; say which with --currency")
    return candidates[0]


def split_amount(text: str) -> tuple[str, str]:
    """A cell's digits, and the currency sign beside them or ""."""
    if _PLAIN.fullmatch(text):
        return text, ""
    text = ascii_digits(text)
    if _SCIENTIFIC.fullmatch(text):
        return f"{Decimal(text.replace(',', '.')):.4f}", ""
    found = _SIGNED.fullmatch(text)
    signs = [sign for sign in (found[1], found[3]) if sign] if found else []
    if not found or not all(sign in SIGNS or sign.upper() in SIGNS or is_currency(sign) for sign in signs):
        raise ValueError(f"{text!r} is not a price; write a positive amount, such as 1299.00")
    return _GROUP_MARKS.sub(" ", found[2]), max(signs, key=len, default="")


@lru_cache(maxsize=4096)  # a history repeats its amounts day after day
def _readings(digits: str) -> dict[str, Decimal]:
    """What the digits mean with each decimal mark that they allow."""
    return {mark: read_digits(digits, mark) for mark, pattern in _WELL_FORMED.items() if pattern.fullmatch(digits)}


def shown_decimal_mark(cells: Iterable[Any]) -> str | None:
    """The mark that the amounts which can be read only one way agree on."""
    marks: set[str] = set()
    for cell in set(cells):
        found = _SIGNED.fullmatch(cell) if isinstance(cell, str) else None
        if found and len(readings := _readings(_GROUP_MARKS.sub(" ", found[2]))) == 1:
            marks.update(readings)
    return marks.pop() if len(marks) == 1 else None


def read_amount(digits: str, decimal_mark: str | None, currency: str) -> Decimal:
    """A cell's amount. Raises `ValueError` for one that is malformed or, with no `decimal_mark`, ambiguous."""
    if _PLAIN.fullmatch(digits):
        return Decimal(digits)
    if not (amounts := set(_readings(digits).values())):
        raise ValueError(f"{digits!r} is not a price; write a positive amount, such as 1299.00")
    if len(amounts) > 1 and decimal_mark is None and precision(currency):
        raise ValueError(f"{digits!r} could be {max(amounts)} or {min(amounts)}; name the decimal mark with --decimal")
    return amounts.pop() if len(amounts) == 1 else read_digits(digits, decimal_mark)


def plain_or_typed_amount(text: str) -> Decimal:
    """An amount as we write it, where "." is the decimal point even in 1.299; else as people type it."""
    return Decimal(text) if re.fullmatch(r"[0-9]{1,15}(?:\.[0-9]{1,6})?", text) else parse_amount(text)
