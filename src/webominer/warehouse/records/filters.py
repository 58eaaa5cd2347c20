"""What a person types into a column's filter, as a condition: a text, a value as it is shown, or a range."""

import operator
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, time
from decimal import Decimal
from functools import reduce
from typing import Any

from sqlalchemy import ColumnElement, Text, and_, cast, false, func, or_

from webominer.model import MAX_AMOUNT, ColumnType, UsageError
from webominer.values.amounts import plain_or_typed_amount

_COMPARISON = re.compile(r"(<=?|>=?|=)\s*(.+)")
_RANGE = re.compile(r"(.*?)\s*(?:\.\.|–| to )\s*(.*)|([^-]+?)\s*-\s*([^-]+)")
_OPERATORS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}


def _seconds(text: str) -> int:
    if not re.fullmatch(r"\d{1,9}(?::\d\d){0,2}", text):
        raise ValueError
    return reduce(lambda total, part: 60 * total + int(part), text.split(":"), 0)


def _amount(text: str) -> Decimal:
    amount = plain_or_typed_amount(text.removeprefix("-"))
    if amount >= MAX_AMOUNT:
        raise ValueError
    return -amount if text.startswith("-") else amount


_READERS: dict[ColumnType, Callable[[str], Any]] = {
    **dict.fromkeys(("integer", "number", "rating"), lambda text: float(_amount(text))),
    "money": _amount,
    "duration": _seconds,
    "date": date.fromisoformat,
    "time": lambda text: time.fromisoformat(text.zfill(5)),
}


def matches(column: ColumnElement[Any], type: ColumnType, typed: str) -> ColumnElement[bool]:
    """Whether a column has the text or value, or lies in a range such as `10..20`, `10-20` or `>=5:00`."""
    if not (read := _READERS.get(type)):
        return _contains(column, typed)
    with suppress(ValueError, UsageError):
        if found := _COMPARISON.fullmatch(typed):
            return and_(_OPERATORS[found[1]](column, read(found[2])))
        is_month = type == "date" and re.fullmatch(r"\d{4}-\d\d", typed)
        if (found := _RANGE.fullmatch(typed)) and not is_month:
            ends = {">=": found[1] or found[3], "<=": found[2] or found[4]}
            if limits := [_OPERATORS[sign](column, read(end)) for sign, end in ends.items() if end]:
                return and_(*limits)
        if type == "duration":  # "5:14" is also how 5:14:00 begins; its seconds, which nobody sees, match nothing
            return (
                or_(column == read(typed), and_(column >= 3600, column // 60 == read(typed)))
                if ":" in typed
                else false()
            )
        return or_(column == read(typed), _contains(column, typed))
    return false() if type == "duration" else _contains(column, typed)


def _contains(column: ColumnElement[Any], text: str) -> ColumnElement[bool]:
    """A match in any letter case. SQLite's `lower` knows only ASCII, so the usual spellings are each tried."""
    shown = func.lower(cast(column, Text))
    spellings = dict.fromkeys((text.lower(), text, text.title(), text.upper()))
    return or_(*(shown.icontains(spelling.replace("\0", ""), autoescape=True) for spelling in spellings))
