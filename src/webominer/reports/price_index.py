"""The own shop's price index over time: its prices against the rivals', where 100 is level with them."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from itertools import pairwise
from statistics import fmean
from typing import Literal

from webominer.model import UsageError
from webominer.reports.market import Contest, Market, RivalPrice
from webominer.reports.spans import DAY, Span
from webominer.search.rates import rate_on
from webominer.warehouse import Connection
from webominer.warehouse.history.prices import intervals_of
from webominer.warehouse.history.timeline import Interval
from webominer.warehouse.shops import stale_after

Grouping = Literal["brand", "category"]
WHOLE_RANGE = "All products"
USUAL_PERIOD = timedelta(days=90)
_MOST_POINTS = 92
_UNTIL_CHANGED = timedelta(days=36500)  # the own price stands until the next list is loaded


@dataclass(frozen=True, slots=True)
class IndexPoint:
    """The index of a group on one day, over the `products` that the own shop and a rival both had a price for."""

    group: str
    day: date
    index: float
    products: int


def price_index(
    connection: Connection, market: Market, by: Grouping | None = None, since: datetime | None = None
) -> list[IndexPoint]:
    """The whole range's points and then each group's, the largest group first. A long period has one every few days.

    A product's ratio is its own price over the mean of its rivals in stock, and the index is their geometric mean.
    """
    since = since or market.at - USUAL_PERIOD
    if since > market.at:
        raise UsageError(f"{since:%Y-%m-%d} is in the future; give an earlier --since.")
    moments = _moments(since, market.at)
    contests = [contest for contest in market.contests if contest.rivals]
    ids = {id for each in contests for id in (each.mine.id, *(rival.offer_id for rival in each.rivals))}
    past = intervals_of(connection, ids)
    lasts = {shop.name: stale_after(shop.recrawl_seconds) for shop in market.competitors}
    logs: defaultdict[str, defaultdict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    spelling: dict[str, str] = {}
    for contest in contests:
        label = (getattr(contest, by) or f"No {by}") if by else None
        groups = [WHOLE_RANGE, spelling.setdefault(label.casefold(), label)] if label else [WHOLE_RANGE]
        for place, ratio in _ratios(contest, past, lasts, moments):
            for group in dict.fromkeys(groups):
                logs[group][place].append(math.log(ratio))
    order = sorted(logs, key=lambda group: (group != WHOLE_RANGE, -max(map(len, logs[group].values())), group))
    return [
        IndexPoint(group, moments[place].date(), round(100 * math.exp(fmean(found)), 1), len(found))
        for group in order
        for place, found in sorted(logs[group].items())
    ]


def by_group(points: Sequence[IndexPoint]) -> dict[str, list[IndexPoint]]:
    found = defaultdict(list)
    for point in points:
        found[point.group].append(point)
    return dict(found)


def index_spans(points: Sequence[IndexPoint]) -> dict[str, list[Span]]:
    """Each group's index as spans to draw. A point lasts to the next, unless days without a price lie between."""
    days = sorted({point.day for point in points})
    step = min((later - day for day, later in pairwise(days)), default=DAY)

    def span(point: IndexPoint) -> Span:
        start = datetime.combine(point.day, time(), UTC)
        return Span(start, start + step * (point.day != days[-1]), Decimal(str(point.index)))

    return {group: list(map(span, own)) for group, own in by_group(points).items()}


def _moments(since: datetime, until: datetime) -> list[datetime]:
    """The ends of some days, evenly apart, and last of all `until`."""
    days = (until.date() - since.date()).days
    midnight = until.replace(hour=0, minute=0, second=0, microsecond=0) + DAY - timedelta(microseconds=1)
    backs = range(0, days + 1, days // _MOST_POINTS + 1)
    return [min(midnight - back * DAY, until) for back in reversed(backs)]


def _ratios(
    contest: Contest, past: dict[int, list[Interval]], lasts: dict[str, timedelta], moments: Sequence[datetime]
) -> Iterator[tuple[int, float]]:
    """The own price over the rivals' mean, by the place of each moment at which both are known."""
    theirs: defaultdict[int, dict[str, float]] = defaultdict(dict)
    for rival in contest.rivals:
        if rival.price and not (rival.doubtful_match or rival.failing_audit or rival.tax_differs):
            stocked = [each for each in past[rival.offer_id] if each.availability != "OutOfStock"]
            factors = _factors(rival, contest.mine.currency, moments)
            for place, price in _prices(stocked, lasts[rival.shop], moments):
                if factor := factors[place]:
                    theirs[place][rival.shop] = min(price * factor, theirs[place].get(rival.shop, math.inf))
    for place, price in _prices(past[contest.mine.id], _UNTIL_CHANGED, moments):
        if place in theirs:
            yield place, price * len(theirs[place]) / sum(theirs[place].values())


def _factors(rival: RivalPrice, currency: str | None, moments: Sequence[datetime]) -> Sequence[float | None]:
    """What turns the rival's listed price into one on the own basis: today's tax, and each day's exchange rate."""
    today = float((rival.price or 0) / rival.listed_price)
    if rival.listed_currency == currency:
        return [today] * len(moments)
    latest, *rates = (rate_on(at.date(), rival.listed_currency, currency) for at in (rival.last_seen, *moments))
    return [today * float(rate.factor / latest.factor) if rate and latest else None for rate in rates]


def _prices(
    intervals: Sequence[Interval], lasts: timedelta, moments: Sequence[datetime]
) -> Iterator[tuple[int, float]]:
    """An offer's price at each moment that has one. A price `lasts` so long after it was last seen."""
    for interval in intervals:
        if interval.price:
            end, price = interval.last_seen + lasts, float(interval.price)
            first, last = (bisect_left(moments, at) for at in (interval.valid_from, min(interval.valid_to or end, end)))
            yield from ((place, price) for place in range(first, last))
