"""The time to find the cheapest plan for 30 items at 20 shops.

    python benchmarks/basket.py

Each shop has seven in ten of the items, at prices within 15% of the usual one. Its delivery costs 3 to 9, and at three
shops in four it is free from 30 to 150. A fifth of the items are wanted two or three times.
"""

import random
import statistics
import time
from decimal import Decimal

from webominer.reports.basket_solver import Choice, cheapest_plan

ITEMS, SHOPS, BASKETS = 30, 20, 10


def basket(seed: int) -> tuple[list[int], list[Choice], dict[str, Decimal]]:
    chance = random.Random(seed)
    fees = {f"shop {n}": Decimal(chance.randrange(300, 900)) / 100 for n in range(SHOPS)}
    thresholds = {shop: Decimal(chance.randrange(30, 151, 10)) for shop in fees if chance.random() < 0.75}
    usual = [chance.uniform(3, 60) for _ in range(ITEMS)]
    choices = [
        Choice(item, shop, Decimal(f"{price * chance.uniform(0.85, 1.15):.2f}"), fee)
        for item, price in enumerate(usual)
        for shop, fee in fees.items()
        if chance.random() < 0.7
    ]
    return [chance.choice((2, 3)) if chance.random() < 0.2 else 1 for _ in usual], choices, thresholds


def main() -> None:
    cheapest_plan([1], [Choice(0, "shop", Decimal(1), Decimal(0))], {})  # imports the solver
    for max_shops in (None, 3):
        seconds = []
        for seed in range(BASKETS):
            started = time.process_time()
            cheapest_plan(*basket(seed), max_shops)
            seconds.append(time.process_time() - started)
        print(
            f"At most {max_shops or SHOPS} shops: median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s"
        )


if __name__ == "__main__":
    main()
