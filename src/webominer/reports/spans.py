"""Prices over the time in which they were observed, and statistics weighted by that time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from decimal import Decimal
from heapq import heappop, heappush
from itertools import pairwise

from webominer.warehouse.history.prices import LONGEST_ROUTINE_PAUSE, Past

DAY = timedelta(days=1)
# A pause is a gap once this many of an offer's usual visits were missed, and always when it is longer than the second.
MISSED_VISITS = 3
ALWAYS_A_GAP = timedelta(days=45)


@dataclass(frozen=True, slots=True)
class Span:
    start: datetime
    end: datetime
    price: Decimal
    regular_price: Decimal | None = None
    in_stock: bool = True


@dataclass(frozen=True, slots=True)
class Gap:
    """A time in which no price was observed."""

    start: datetime
    end: datetime


@dataclass(frozen=True, slots=True)
class Statistics:
    """The low, time-weighted median and high of prices that were observed for `days`, gaps left out."""

    low: Decimal
    median: Decimal
    high: Decimal
    days: float


def observed_spans(past: Past, until: datetime) -> list[Span]:
    """An offer's prices as spans. Each lasts to the next sighting or, before a gap, for one more usual visit."""
    usual = _usual_pause(past)
    longest = min(max(LONGEST_ROUTINE_PAUSE, MISSED_VISITS * usual), ALWAYS_A_GAP)
    gaps = [(start, end) for start, end in past.pauses if end - start > longest]
    spans = []
    for interval in past.intervals:
        if interval.price is None:
            continue
        start, last = interval.valid_from, interval.last_seen
        state = (interval.price, interval.regular_price, interval.availability != "OutOfStock")
        for gap_start, gap_end in gaps:
            if start <= gap_start and gap_end <= last:
                spans.append(Span(start, gap_start + usual, *state))
                start = gap_end
        if interval.valid_to and interval.valid_to - last <= longest:
            spans.append(Span(start, interval.valid_to, *state))
        else:
            spans.append(Span(start, max(last, min(last + usual, until)), *state))
    return spans


def _usual_pause(past: Past) -> timedelta:
    """The usual time between sightings: the median where most are long, as in a monthly price list; else a day."""
    pauses = sorted(end - start for start, end in past.pauses)
    middle = (past.sightings - 2) // 2 - (past.sightings - 1 - len(pauses))
    return pauses[middle] if 0 <= middle < len(pauses) and pauses[middle] <= ALWAYS_A_GAP else DAY


def within(spans: Iterable[Span], start: datetime, end: datetime | None = None) -> list[Span]:
    """The spans, cut to a period."""
    return [
        span
        if span.start >= start and (end is None or span.end <= end)
        else replace(span, start=max(span.start, start), end=min(span.end, end or span.end))
        for span in spans
        if (span.end > start or span.start >= start) and (end is None or span.start < end)
    ]


def lowest(spans: Iterable[Span]) -> list[Span]:
    """Of several offers' spans, the lowest price in stock at each time; the lowest at all if none ever was in stock."""
    given = sorted(spans, key=lambda span: span.start)
    given = [span for span in given if span.in_stock] or given
    moments = sorted({moment for span in given for moment in (span.start, span.end)})
    found: list[Span] = []
    running: list[tuple[Decimal, datetime]] = []
    upcoming = given[::-1]
    for start, end in pairwise([*moments, *moments[-1:]]):
        begun = []
        while upcoming and upcoming[-1].start <= start:
            begun.append(span := upcoming.pop())
            heappush(running, (span.price, span.end))
        while running and running[0][1] <= start:
            heappop(running)
        # A price first seen this very moment has held for no time yet, but it is a price.
        if fresh := [span.price for span in begun if span.end == start and (not running or span.price < running[0][0])]:
            _extend(found, Span(start, start, min(fresh)))
        if running:
            _extend(found, Span(start, end, running[0][0]))
    return found


def _extend(spans: list[Span], span: Span) -> None:
    if spans and spans[-1].end == span.start and spans[-1].price == span.price:
        span = Span(spans.pop().start, span.end, span.price)
    spans.append(span)


def gaps_between(spans: Iterable[Span]) -> list[Gap]:
    found, reached = [], None
    for span in sorted(spans, key=lambda span: span.start):
        if reached and span.start > reached:
            found.append(Gap(reached, span.start))
        reached = max(reached or span.end, span.end)
    return found


def duration(spans: Iterable[Span]) -> timedelta:
    return sum((span.end - span.start for span in spans), timedelta())


def quantile(spans: Sequence[Span], share: float) -> Decimal:
    """The lowest price that was not exceeded for this share of the time."""
    left = duration(spans) * share
    for span in sorted(spans, key=lambda span: span.price):
        left -= span.end - span.start
        if left <= timedelta():
            break
    return span.price


def statistics(spans: Sequence[Span]) -> Statistics | None:
    if not spans:
        return None
    prices = [span.price for span in spans]
    return Statistics(min(prices), quantile(spans, 0.5), max(prices), round(duration(spans) / DAY, 1))
