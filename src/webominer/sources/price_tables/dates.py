"""Dates as spreadsheets and people spell them. A time without a zone is in UTC."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from typing import Any, Literal

from babel.dates import get_day_names, get_month_names

from webominer.model.times import in_utc
from webominer.vocabulary.table_headings import DATE_LANGUAGES

DateOrder = Literal["dmy", "mdy"]

_CLOCK = re.compile(
    r"(?:t|\b)(\d{1,2}):(\d\d)(:\d\d(?:[.,]\d+)?)?\s*(?:([ap])\.?m\.?)?\s*(?:z|utc|gmt)?\s*([+-]\d\d:?\d\d)?"
)
_TOKEN = re.compile(r"\d+|[^\W\d_]+")
_FILLERS = frozenset(
    ("st", "nd", "rd", "th", "of", "at", "de", "er", "um", "uhr", "г", "年", "月", "日", "년", "월", "일")
)
_SERIAL = re.compile(r"\d{5}(?:[.,]\d+)?")
_SERIAL_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)  # a spreadsheet's day 0
_YEARS = range(1970, 2100)
_LAST_SHORT_YEAR = 69  # 69 is 2069 and 70 is 1970, as in POSIX


@cache
def _months() -> dict[str, int]:
    return {
        name.casefold().rstrip("."): number
        for language in reversed(DATE_LANGUAGES)
        for width in ("wide", "abbreviated")
        for context in ("format", "stand-alone")
        for number, name in get_month_names(width, context, language).items()
    }


@cache
def _weekdays() -> frozenset[str]:
    names = (get_day_names(width, locale=language) for language in DATE_LANGUAGES for width in ("wide", "abbreviated"))
    return frozenset(name.casefold().rstrip(".") for week in names for name in week.values())


def _day(year: str, month: str | int, day: str) -> date | None:
    century = 0 if len(year) > 2 else 2000 if int(year) <= _LAST_SHORT_YEAR else 1900
    try:
        return date(century + int(year), int(month), int(day))
    except (ValueError, OverflowError):
        return None


def _days(text: str) -> dict[DateOrder, date | None]:
    """The day that the text names if the day comes before the month, and if it comes after."""
    tokens = [token for token in _TOKEN.findall(text) if token not in _FILLERS]
    numbers = [token for token in tokens if token.isdecimal()]
    words = [token for token in tokens if not token.isdecimal()]
    day = None
    match numbers:
        case [first, second] if words and words[-1] in _months() and set(words[:-1]) <= _weekdays():
            year, number = (first, second) if len(first) == 4 else (second, first)
            day = _day(year, _months()[words[-1]], number)
        case [first, second, third] if not words or set(words) <= _weekdays():
            if len(first) != 4:
                days: dict[DateOrder, date | None] = {
                    "dmy": _day(third, second, first),
                    "mdy": _day(third, first, second),
                }
                # Dots are used only where the day comes first.
                return {"dmy": days["dmy"]} if "." in text and days["dmy"] else days
            day = _day(first, second, third)
    return {"dmy": day, "mdy": day}


def _readings(text: str) -> dict[DateOrder, datetime]:
    with suppress(ValueError, OverflowError):
        return dict.fromkeys(("dmy", "mdy"), in_utc(datetime.fromisoformat(text)))
    if _SERIAL.fullmatch(text):
        seconds = round(float(text.replace(",", ".")) * 86400)
        return dict.fromkeys(("dmy", "mdy"), _SERIAL_EPOCH + timedelta(seconds=seconds))
    text, clock = text.casefold(), time()
    try:
        if found := _CLOCK.search(text):
            hour = int(found[1]) % 12 + 12 * (found[4] == "p") if found[4] else int(found[1])
            clock = time.fromisoformat(f"{hour:02}:{found[2]}{found[3] or ''}{found[5] or ''}")
            text = f"{text[: found.start()]} {text[found.end() :]}"
        return {order: in_utc(datetime.combine(day, clock)) for order, day in _days(text).items() if day}
    except (ValueError, OverflowError):
        return {}


def shown_date_order(cells: Iterable[Any]) -> DateOrder | None:
    """The order that the dates which can be read only one way agree on."""
    orders = {order for cell in set(cells) if len(found := _readings(str(cell))) == 1 for order in found}
    return orders.pop() if len(orders) == 1 else None


def read_date(text: str, order: DateOrder | None) -> datetime:
    readings = {key: moment for key, moment in _readings(text).items() if moment.year in _YEARS}
    if not readings:
        raise ValueError(f"{text!r} is not a date; write it as 2025-03-31")
    if order in readings:
        return readings[order]
    if len(set(readings.values())) > 1:
        raise ValueError(
            f"the date {text!r} is ambiguous: it could be {readings['dmy']:%d %B} or {readings['mdy']:%d %B}; "
            "say which with --dates dmy or --dates mdy"
        )
    return next(iter(readings.values()))
