"""Dates, times of day and durations as pages write them."""

import re
from collections.abc import Sequence
from datetime import date, time
from functools import cache

from babel import Locale, UnknownLocaleError

from webominer.vocabulary.columns import DURATION_UNITS, MONTH_LANGUAGES, O_CLOCK

_WORD = r"[^\W\d_]{3,12}"
_YEAR = r"(?P<year>(?:1[5-9]|20)\d\d)(?!\d)"
_DAY = r"(?<![\d:])(?P<day>[0-3]?\d)(?:st|nd|rd|th|er|\.)?"
_DATES = [
    re.compile(pattern)
    for pattern in (
        rf"(?<!\d){_YEAR} ?[-/.年년] ?(?P<month>[01]?\d) ?[-/.月월] ?(?P<day>[0-3]?\d)(?!\d)[日일]?",
        r"(?<![\d.])(?P<first>[0-3]?\d)(?P<mark>[-/.]) ?(?P<second>[0-3]?\d)(?P=mark) ?(?P<year>\d{4}|\d\d)(?![\d.]\d)",
        rf"{_DAY}[ -](?:de |of )?(?P<name>{_WORD})\.?,?[ -](?:de )?{_YEAR}",
        rf"\b(?P<name>{_WORD})\.? {_DAY},? {_YEAR}",
        rf"^(?P<name>{_WORD})\.?,? (?:de )?{_YEAR}$",
    )
]
_MAY_BE_DATE = re.compile(r"(?:1[5-9]|20)\d\d|\d[-/.]\d\d?[-/.]\d\d")
_CLOCK = r"(?P<hour>[0-2]?\d)(?::|h(?=\d))(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?(?: ?(?P<half>[ap])\.?m\b\.?)?"
_TIME = re.compile(rf"(?<![\d:]){_CLOCK}", re.IGNORECASE)
_ONLY_TIME = re.compile(rf"{_CLOCK}(?: ?(?:{'|'.join(O_CLOCK)}|[A-Z]{{1,3}}T|UTC))?(?: ?\(?\+\d\)?)?", re.IGNORECASE)
_STOPWATCH = re.compile(r"\(?(?:(\d{1,3}):)?(\d{1,3}):([0-5]\d)\)?")
_AMOUNT_OF_TIME = re.compile(r"(\d{1,4}(?:[.,]\d+)?) ?([^\W\d_]*)\.?,? ?")
_AROUND_A_DATE = 24  # characters of weekday, time and zone that may share a date's text


@cache
def _months(language: str) -> dict[str, int]:
    try:
        contexts = Locale.parse(language).months
    except (ValueError, UnknownLocaleError):
        return {}
    names = {"sept": 9}
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            names |= {name.lower().rstrip("."): number for number, name in contexts[context][width].items()}
    return names


def _month(name: str, language: str) -> int:
    languages = (language.partition("-")[0].lower() or "en", *MONTH_LANGUAGES)
    return next((number for tried in languages if (number := _months(tried).get(name.lower()))), 0)


def find_date(text: str, language: str = "", day_first: bool = True) -> date | None:
    """The date that a text is mostly about. A month with no day gives its first."""
    if not _MAY_BE_DATE.search(text):
        return None
    for pattern in _DATES:
        found = pattern.search(text)
        day = _date(found.groupdict(), language, day_first) if found else None
        if found and day and len(text) - len(found[0]) <= _AROUND_A_DATE:
            return day
    return None


def _date(parts: dict[str, str], language: str, day_first: bool) -> date | None:
    year = int(parts["year"])
    if "first" in parts:
        day, month = int(parts["first"]), int(parts["second"])
        if month > 12 or (day <= 12 and not day_first and parts["mark"] != "."):
            day, month = month, day
        if year < 100:
            year += 2000 if year < 69 else 1900  # the POSIX rule
    else:
        day, month = int(parts.get("day", 1)), int(parts.get("month") or _month(parts["name"], language))
    try:
        return date(year, month, day)
    except ValueError:
        return None


def puts_day_first(texts: Sequence[str], language: str) -> bool:
    """How a column means 01/02/2024: as its unambiguous dates do, else as its language does."""
    for found in filter(None, map(_DATES[1].search, texts)):
        if max(int(found["first"]), int(found["second"])) > 12:
            return int(found["first"]) > 12
    return language.lower() not in ("", "en", "en-us")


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
