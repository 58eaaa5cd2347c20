"""Whether the history stays true while simulated shops change, a user corrects it and crawls are killed.

    python benchmarks/simulation.py [--sqlite SHOP_DAYS] [--postgresql SHOP_DAYS] [--seed N]

Each seed gives three shops on loopback, which are really crawled on each of 34 days; tests/simulation has the model and
the rules that are checked. A failure prints its seed, and `--seed N --sqlite 1 --postgresql 0` repeats it.
"""

import argparse
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from importlib import import_module
from math import ceil
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
model = import_module("tests.simulation.simulation")
databases = import_module("tests.support.databases")

DAYS = 34


def run(name: str, shop_days: int, first_seed: int, new_database: Callable[[int], str]) -> bool:
    tally: Counter[str] = Counter()
    seeds = range(first_seed, first_seed + ceil(shop_days / (DAYS * len(model.MODES))))
    failed = 0
    for seed in seeds:
        try:
            tally += model.simulate(new_database(seed), seed, DAYS)
            print(f"Seed {seed} passed", file=sys.stderr)
        except AssertionError as error:
            failed += 1
            print(error, flush=True)
    passed = (len(seeds) - failed) * DAYS * len(model.MODES)
    print(f"{name}: {passed:,} shop-days broke no rule, and {failed} of {len(seeds)} seeds failed")
    print(", ".join(f"{what.replace('_', ' ')} {count}" for what, count in sorted(tally.items())))
    return not failed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sqlite", type=int, default=1000, metavar="SHOP_DAYS")
    parser.add_argument("--postgresql", type=int, default=100, metavar="SHOP_DAYS")
    parser.add_argument("--seed", type=int, default=1, help="the first one")
    args = parser.parse_args()
    os.environ["no_proxy"] = "127.0.0.1"
    with tempfile.TemporaryDirectory() as folder:
        passed = run("SQLite", args.sqlite, args.seed, lambda seed: f"{folder}/{seed}.db")
    if args.postgresql:
        server = databases.PostgresServer(databases.server_programs())
        try:
            passed &= run("PostgreSQL", args.postgresql, args.seed, lambda _: server.new_database())
        finally:
            server.stop()
    sys.exit(not passed)


if __name__ == "__main__":
    main()
