"""Moments and spans as people type them. Every moment is in UTC."""

import re
from datetime import UTC, datetime, timedelta

from webominer.model.errors import UsageError

_SPAN = re.compile(r"(\d{1,5}(?:\.\d+)?)\s*([a-z]+)")
_UNITS = {
    "s sec second": timedelta(seconds=1),
    "m min minute": timedelta(minutes=1),
    "h hour": timedelta(hours=1),
    "d day": timedelta(days=1),
    "w week": timedelta(weeks=1),
    "mo month": timedelta(days=30),
    "y year": timedelta(days=365),
}
_UNIT_BY_NAME = {name: unit for names, unit in _UNITS.items() for name in names.split()}


def now() -> datetime:
    return datetime.now(UTC)


def in_utc(moment: datetime) -> datetime:
    """A moment without a zone is taken to be in UTC."""
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def parse_span(text: str) -> timedelta:
    """`90m`, `12h`, `7d`, `2 weeks`, `6mo` or `1y`."""
    found = _SPAN.fullmatch(text.strip().lower())
    unit = found and (_UNIT_BY_NAME.get(found[2]) or (len(found[2]) > 2 and _UNIT_BY_NAME.get(found[2].rstrip("s"))))
    if not found or not unit:
        raise UsageError(f"{text!r} is not a length of time; write it as 12h, 7d, 2w or 1y.")
    return float(found[1]) * unit


def parse_time(text: str) -> datetime:
    """ISO 8601, `now`, `today`, `yesterday`, or a span before now such as `7d` or `2 weeks ago`."""
    typed = text.strip().lower()
    midnight = now().replace(hour=0, minute=0, second=0, microsecond=0)
    named = {"now": now(), "today": midnight, "yesterday": midnight - timedelta(days=1)}
    try:
        if typed in named:
            return named[typed]
        if _SPAN.fullmatch(span := typed.removesuffix(" ago")):
            return now() - parse_span(span)
        return in_utc(datetime.fromisoformat(typed.upper().removesuffix(" UTC").replace("/", "-")))
    except (ValueError, OverflowError, UsageError) as error:
        raise UsageError(
            f"{text!r} is not a time; write it as 2025-03-31, 2025-03-31T09:00, yesterday or 7d."
        ) from error
