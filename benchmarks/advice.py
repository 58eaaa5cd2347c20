"""Back-test the advice on a shop's daily prices.

    python benchmarks/advice.py CORPUS_FOLDER|prices.csv[.gz] [--tuning]

The file has the columns date, shop, name and price. A buyer turns up on each day on which an item is on offer, has been
seen on 60 days, and is still on offer 30 days later. She buys on the first day that the rule tells her to, else on day
30. The saving is the geometric mean of what she pays against buying at once. A rule sees only the days up to its own.
"""

import argparse
import csv
import gzip
import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from statistics import fmean, median

from webominer.reports.advice import YEAR, assess_price
from webominer.reports.spans import DAY, observed_spans
from webominer.warehouse.history.prices import LONGEST_ROUTINE_PAUSE, Past
from webominer.warehouse.history.timeline import Interval, Sighting, extend

PATIENCE = 30 * DAY
WARM_UP_DAYS = 60
Series = dict[datetime, Decimal]


def read_series(path: Path) -> list[Series]:
    found: dict[tuple[str, str], Series] = defaultdict(dict)
    for file in sorted(path.glob("history/*.csv*")) if path.is_dir() else [path]:
        with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8-sig", newline="") as stream:
            for row in csv.DictReader(stream):
                day = datetime.fromisoformat(row["date"][:10]).replace(tzinfo=UTC)
                found[row["shop"], row["name"]][day] = Decimal(row["price"])
    return [{day: price for day, price in sorted(series.items()) if price} for series in found.values()]


def follow_advice(series: Series) -> Iterator[bool]:
    """Whether to buy on each day. The past grows a sighting at a time, as it does in the warehouse."""
    intervals: list[Interval] = []
    pauses = []
    for count, (day, price) in enumerate(series.items(), 1):
        current = intervals.pop() if intervals else None
        if current and day - current.last_seen > LONGEST_ROUTINE_PAUSE:
            pauses.append((current.last_seen, day))
        intervals += extend(current, Sighting(0, 0, None, day, price))
        yield assess_price(price, observed_spans(Past(intervals, pauses, count), day)).verdict != "wait"


def below_median(series: Series) -> Iterator[bool]:
    days, prices = list(series), list(series.values())
    for today, day in enumerate(days):
        yield prices[today] < median(prices[bisect_left(days, day - 60 * DAY) : today + 1])


def purchases(series: Series) -> Iterator[tuple[datetime, dict[str, tuple[float, int]]]]:
    """For each buyer, her first day, and under each rule the log of her price over that day's, and the days waited."""
    days, prices = list(series), list(series.values())
    rules = {"advice": list(follow_advice(series)), "below the 60-day median": list(below_median(series))}
    for first in range(WARM_UP_DAYS, len(days)):
        if days[first] + PATIENCE in series:
            window = range(first, bisect_left(days, days[first] + PATIENCE) + 1)
            bought = {rule: next((day for day in window if buys[day]), window[-1]) for rule, buys in rules.items()}
            bought["perfect foresight"] = min(window, key=prices.__getitem__)
            yield (
                days[first],
                {r: (math.log(prices[d] / prices[first]), (days[d] - days[first]).days) for r, d in bought.items()},
            )


def report(period: str, buyers: list[dict[str, tuple[float, int]]]) -> None:
    print(f"{period}: {len(buyers):,} buyers")
    for rule in buyers[0] if buyers else ():
        saving = 1 - math.exp(fmean(buyer[rule][0] for buyer in buyers))
        print(f"  {rule:24} saves {saving:6.2%}, waiting {fmean(buyer[rule][1] for buyer in buyers):4.1f} days")


def main() -> None:
    parser = argparse.ArgumentParser(description="Back-test the advice.")
    parser.add_argument("prices", type=Path, help="The corpus folder, or a CSV file of prices.")
    parser.add_argument("--tuning", action="store_true", help="Leave the last year out, as when choosing thresholds.")
    arguments = parser.parse_args()
    if not (all_series := [series for series in read_series(arguments.prices) if series]):
        parser.error(f"{arguments.prices} holds no price history")
    last_year = max(max(series) for series in all_series) - YEAR
    buyers = [buyer for series in all_series for buyer in purchases(series)]
    report("before the last year", [outcome for day, outcome in buyers if day + PATIENCE < last_year])
    if not arguments.tuning:
        report("the last year alone", [outcome for day, outcome in buyers if day >= last_year])
        report("all years", [outcome for _, outcome in buyers])


if __name__ == "__main__":
    main()
