"""Dates, times of day and durations from text.

`_days` is the one parser of dates. `find_date` looks for one in a page's text and guesses what is ambiguous;
`read_date` takes a table's whole cell and refuses what is ambiguous.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from typing import Any, Literal

from babel import Locale, UnknownLocaleError

from webominer.model.times import in_utc
from webominer.vocabulary.columns import DATE_FILLERS, DATE_LANGUAGES, DURATION_UNITS, O_CLOCK

DateOrder = Literal["dmy", "mdy"]

_TOKEN = re.compile(r"\d+|[^\W\d_]+")
_WORD = r"[^\W\d_]{3,12}"
_YEAR = r"(?:1[5-9]|20)\d\d(?!\d)"
_DAY = r"(?<![\d:])[0-3]?\d(?:st|nd|rd|th|er|\.)?"
_NUMERIC = re.compile(r"(?<![\d.])([0-3]?\d)([-/.]) ?([0-3]?\d)\2 ?(?:\d{4}|\d\d)(?![\d.]\d)")
_MONTH_ALONE = re.compile(rf"^{_WORD}\.?,? (?:de )?{_YEAR}$")
_DATES = (
    re.compile(rf"(?<!\d){_YEAR} ?[-/.年년] ?[01]?\d ?[-/.月월] ?[0-3]?\d(?!\d)[日일]?"),
    _NUMERIC,
    re.compile(rf"{_DAY}[ -](?:de |of )?{_WORD}\.?,?[ -](?:de )?{_YEAR}"),
    re.compile(rf"\b{_WORD}\.? {_DAY},? {_YEAR}"),
    _MONTH_ALONE,
)
_MAY_BE_DATE = re.compile(r"(?:1[5-9]|20)\d\d|\d[-/.]\d\d?[-/.]\d\d")
_CLOCK = r"(?P<hour>[0-2]?\d)(?::|h(?=\d))(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?(?: ?(?P<half>[ap])\.?m\b\.?)?"
_TIME = re.compile(rf"(?<![\d:]){_CLOCK}", re.IGNORECASE)
_ONLY_TIME = re.compile(rf"{_CLOCK}(?: ?(?:{'|'.join(O_CLOCK)}|[A-Z]{{1,3}}T|UTC))?(?: ?\(?\+\d\)?)?", re.IGNORECASE)
_STOPWATCH = re.compile(r"\(?(?:(\d{1,3}):)?(\d{1,3}):([0-5]\d)\)?")
_AMOUNT_OF_TIME = re.compile(r"(\d{1,4}(?:[.,]\d+)?) ?([^\W\d_]*)\.?,? ?")
_AROUND_A_DATE = 24  # characters of weekday, time and zone that may share a date's text
_ZONED_CLOCK = re.compile(
    r"(?:t|\b)(\d{1,2}):(\d\d)(:\d\d(?:[.,]\d+)?)?\s*(?:([ap])\.?m\.?)?\s*(?:z|utc|gmt)?\s*([+-]\d\d:?\d\d)?"
)
_SERIAL = re.compile(r"\d{5}(?:[.,]\d+)?")
_SERIAL_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)  # a spreadsheet's day 0
_TABLE_YEARS = range(1970, 2100)


@cache
def _names(language: str, kind: Literal["months", "days"]) -> dict[str, int]:
    try:
        contexts = getattr(Locale.parse(language), kind)
    except (ValueError, UnknownLocaleError):
        return {}
    lists = (contexts[context][width] for context in ("format", "stand-alone") for width in ("wide", "abbreviated"))
    return {name.casefold().rstrip("."): number for names in lists for number, name in names.items()}


def _month(name: str, language: str) -> int:
    languages = (language.partition("-")[0].lower() or "en", *DATE_LANGUAGES)
    return next((number for tried in languages if (number := _names(tried, "months").get(name))), 0)


def _are_weekdays(words: Sequence[str]) -> bool:
    return all(any(word in _names(language, "days") for language in DATE_LANGUAGES) for word in words)


def _day(year: str, month: str | int, day: str) -> date | None:
    century = 0 if len(year) > 2 else 2000 if int(year) < 69 else 1900  # the POSIX rule
    try:
        return date(century + int(year), int(month), int(day))
    except (ValueError, OverflowError):
        return None


def _days(text: str, language: str = "") -> dict[DateOrder, date | None]:
    """The day that the text names if the day comes before the month, and if it comes after."""
    tokens = [token for token in _TOKEN.findall(text.casefold()) if token not in DATE_FILLERS]
    words = [token for token in tokens if not token.isdecimal()]
    day = None
    match [token for token in tokens if token.isdecimal()]:
        case [first, second] if words and _are_weekdays(words[:-1]):
            year, number = (first, second) if len(first) == 4 else (second, first)
            day = _day(year, _month(words[-1], language), number)
        case [first, second, third] if _are_weekdays(words):
            if len(first) != 4:
                day = _day(third, second, first)
                # Dots are used only where the day comes first.
                return {"dmy": day, "mdy": None if "." in text and day else _day(third, first, second)}
            day = _day(first, second, third)
    return {"dmy": day, "mdy": day}


def find_date(text: str, language: str = "", day_first: bool = True) -> date | None:
    """The date that a text is mostly about. A month with no day gives its first."""
    for pattern in _DATES if _MAY_BE_DATE.search(text) else ():
        if (found := pattern.search(text)) and len(text) - len(found[0]) <= _AROUND_A_DATE:
            days = _days(f"1 {found[0]}" if pattern is _MONTH_ALONE else found[0], language)
            if day := days["dmy" if day_first else "mdy"] or days["dmy"] or days["mdy"]:
                return day
    return None


def puts_day_first(texts: Sequence[str], language: str) -> bool:
    """How a column means 01/02/2024: as its unambiguous dates do, else as its language does."""
    for found in filter(None, map(_NUMERIC.search, texts)):
        if max(int(found[1]), int(found[3])) > 12:
            return int(found[1]) > 12
    return language.lower() not in ("", "en", "en-us")


def _readings(text: str) -> dict[DateOrder, datetime]:
    with suppress(ValueError, OverflowError):
        return dict.fromkeys(("dmy", "mdy"), in_utc(datetime.fromisoformat(text)))
    if _SERIAL.fullmatch(text):
        seconds = round(float(text.replace(",", ".")) * 86400)
        return dict.fromkeys(("dmy", "mdy"), _SERIAL_EPOCH + timedelta(seconds=seconds))
    text, clock = text.casefold(), time()
    try:
        if found := _ZONED_CLOCK.search(text):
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
    """A cell's date and time, which without a zone is in UTC. Raises `ValueError`."""
    readings = {key: moment for key, moment in _readings(text).items() if moment.year in _TABLE_YEARS}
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


def is_time(text: str) -> bool:
    return bool(_ONLY_TIME.fullmatch(text)) and find_time(text) is not None


def find_time(text: str) -> time | None:
    if not (found := _TIME.search(text)):
        return None
    hour = int(found["hour"])
    if found["half"] and hour <= 12:
        hour = hour % 12 + (12 if found["half"].lower() == "p" else 0)
    return time(hour, int(found["minute"]), int(found["second"] or 0)) if hour < 24 else None


def is_stopwatch(text: str) -> bool:
    """Written as `3:45`, which may be a time of day or a duration."""
    return bool(_STOPWATCH.fullmatch(text))


def seconds_in(text: str, in_hours: bool = False) -> int | None:
    """A duration. `2:10` is minutes and seconds unless `in_hours`."""
    if clock := _STOPWATCH.fullmatch(text):
        total = int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + int(clock[3])
        return total * 60 if in_hours and not clock[1] else total
    seconds, position, unit = 0.0, 0, 0
    while part := _AMOUNT_OF_TIME.match(text, position):
        unit = DURATION_UNITS.get(part[2].lower(), 0) if part[2] else unit // 60  # in "2h 10" the rest is minutes
        if not unit:
            return None
        seconds, position = seconds + float(part[1].replace(",", ".")) * unit, part.end()
    return round(seconds) if position and position == len(text) else None
