"""How many real price changes quarantine holds back, and how many injected hundredfold errors it catches.

    python benchmarks/quarantine.py CORPUS_FOLDER [--rate SHARE] [--seed N]

Each product's daily prices are replayed, and each sighting is judged as on the night it arrives, with no later one
known. The errors multiply or divide a price by 100. They may fall on any day, a product's first included.
"""

import argparse
import csv
import gzip
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

from webominer.warehouse.history.suspicion import holds
from webominer.warehouse.history.timeline import Sighting

Series = list[tuple[datetime, Decimal]]


def read_series(path: Path) -> list[Series]:
    by_product: dict[str, dict[datetime, Decimal]] = defaultdict(dict)
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            by_product[row["name"]][datetime.fromisoformat(row["date"]).replace(tzinfo=UTC)] = Decimal(row["price"])
    return [sorted(prices.items()) for prices in by_product.values()]


def sightings_of(series: Series) -> list[Sighting]:
    return [Sighting(1, night, night, at, price, id=night) for night, (at, price) in enumerate(series)]


def is_held_on_arrival(seen: list[Sighting], night: int) -> bool:
    return night in holds(seen[: night + 1])


def real_changes(series: Series) -> Iterator[int]:
    return (night for night in range(1, len(series)) if series[night][1] != series[night - 1][1])


def replay(corpus: Path, rate: float, seed: int) -> None:
    chance = random.Random(seed)
    tally: Counter[str] = Counter()
    for series in (series for path in sorted(corpus.glob("history/*.csv.gz")) for series in read_series(path)):
        clean = sightings_of(series)
        for night in real_changes(series):
            tally["changes"] += 1
            tally["changes held"] += is_held_on_arrival(clean, night)

        errors = {n: Decimal(100) ** chance.choice((1, -1)) for n in range(len(series)) if chance.random() < rate}
        spoiled = sightings_of([(at, price * errors.get(night, 1)) for night, (at, price) in enumerate(series)])
        for night, factor in errors.items():
            # Nothing speaks against a first price, and the same reading on the next night is a confirmation.
            kind = "first" if night == 0 else "repeated" if errors.get(night - 1) == factor else "single"
            is_held = is_held_on_arrival(spoiled, night)
            for name in ("errors", f"{kind} errors"):
                tally[name] += 1
                tally[f"{name} held"] += is_held
    for name in ("changes", "errors", "single errors", "repeated errors", "first errors"):
        held, whole = tally[f"{name} held"], tally[name]
        print(f"{name} held: {held:,} of {whole:,}" + (f" ({held / whole:.2%})" if whole else ""))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument(
        "--rate", type=float, nargs="+", default=[0.005, 0.01, 0.02], metavar="SHARE", help="of the sightings to spoil"
    )
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    for rate in args.rate:
        print(f"With {rate:.1%} of sightings spoiled")
        replay(args.corpus, rate, args.seed)


if __name__ == "__main__":
    main()
