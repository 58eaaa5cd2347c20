"""Amounts in a table. Unlike a page's, they are the user's own, so what is ambiguous is asked and never guessed."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any

from babel.numbers import get_currency_precision, is_currency

from webominer.vocabulary.currencies import SIGNS

_SIGNED = re.compile(r"(\D*?)\s*([.,]?\d(?:[\d.,'’\s]*\d)?)(?:[.,](?:--?|–)?(?!\d))?\s*(\D*)")
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?[eE][+-]\d\d?")
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．，", "0123456789.,")
_GROUP_MARKS = re.compile(r"['’\s]")
# Digits grouped by thousands or, as in India, by lakhs; or not grouped at all.
_NUMBER = {
    ".": re.compile(r"([1-9]\d{0,2}(?:[, ]\d\d)*(?:[, ]\d{3})+|\d*)(?:\.(\d+))?"),
    ",": re.compile(r"([1-9]\d{0,2}(?:[. ]\d{3})+|\d*)(?:,(\d+))?"),
}
_NOT_DIGITS = re.compile(r"\D")
_USUAL_MEANING = frozenset("$£")  # other shared signs, such as kr and ¥, have no safe default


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
    """The digits, and the currency sign beside them or ""."""
    text = text.translate(_FULL_WIDTH)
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
    found = ((mark, pattern.fullmatch(digits)) for mark, pattern in _NUMBER.items())
    return {mark: Decimal(f"0{_NOT_DIGITS.sub('', number[1])}.{number[2] or ''}") for mark, number in found if number}


def shown_decimal_mark(cells: Iterable[Any]) -> str | None:
    """The mark that the amounts which can be read only one way agree on."""
    marks: set[str] = set()
    for cell in set(cells):
        found = _SIGNED.fullmatch(cell) if isinstance(cell, str) else None
        if found and len(readings := _readings(_GROUP_MARKS.sub(" ", found[2]))) == 1:
            marks.update(readings)
    return marks.pop() if len(marks) == 1 else None


def read_amount(digits: str, decimal_mark: str | None, currency: str) -> Decimal:
    readings = _readings(digits)
    if not readings:
        raise ValueError(f"{digits!r} is not a price; write a positive amount, such as 1299.00")
    if len(amounts := set(readings.values())) == 1:
        return amounts.pop()
    if get_currency_precision(currency) == 0 and decimal_mark is None:
        return max(amounts)
    if decimal_mark is None:
        raise ValueError(f"{digits!r} could be {max(amounts)} or {min(amounts)}; name the decimal mark with --decimal")
    return readings[decimal_mark]
