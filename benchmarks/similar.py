"""What is often chosen with a product, against what is most popular, on links that were left out.

    python benchmarks/similar.py

The data is made up here, as no shelves of real shops come with the project. Shoppers each follow one of 40 overlapping
interests, buy popular things more often, and take one thing in five at random. Three shops each stock 70% of 300
products, and shelve on a product's page the four that their own shoppers bought with it most, beside a promotion that
is on every page. A fifth of the linked pairs is taken off every shelf, in both directions, and has to be found again.
"""

import random
from collections import Counter, defaultdict
from decimal import Decimal
from itertools import permutations
from pathlib import Path
from tempfile import TemporaryDirectory

from webominer.model import Capture, Page, Product
from webominer.model.times import now
from webominer.search.companions import companions
from webominer.search.grouping import group_offers
from webominer.warehouse import Warehouse
from webominer.warehouse.offers.exports import offer_rows
from webominer.warehouse.runs.lifecycle import begin_run, finish_run
from webominer.warehouse.runs.pages import store_page
from webominer.warehouse.shops import ensure_shop

PRODUCTS, INTERESTS, SHOPPERS, SHELF, SHOWN = 300, 40, 3000, 4, 6
Shelves = dict[int, list[int]]


def shops_shelves(chance: random.Random) -> list[Shelves]:
    appeal = [1 / (rank + 10) for rank in range(PRODUCTS)]
    interests = [chance.sample(range(PRODUCTS), 12) for _ in range(INTERESTS)]
    shops = []
    for _ in range(3):
        stock, together = set(chance.sample(range(PRODUCTS), PRODUCTS * 7 // 10)), defaultdict(Counter)
        for _ in range(SHOPPERS):
            interest = chance.choice(interests)
            pools = [range(PRODUCTS) if chance.random() < 0.2 else interest for _ in range(4)]
            bought = {chance.choices(pool, [appeal[each] for each in pool])[0] for pool in pools} & stock
            for one, other in permutations(sorted(bought), 2):
                together[one][other] += 1
        shops.append({one: [other for other, _ in together[one].most_common(SHELF)] for one in sorted(stock)})
    return shops


def store(warehouse: Warehouse, shop: str, shelves: Shelves) -> None:
    def product(n: int) -> Product:
        return Product(
            f"Acme Thing TX{n:04d}", Decimal(10), None, "USD", f"https://{shop}/{n}", brand="Acme", mpn=f"TX{n:04d}"
        )

    with warehouse.write() as connection:
        run = begin_run(connection, ensure_shop(connection, shop), "load")
        for n, shelf in shelves.items():
            page = Page(
                kind="product", products=(product(n),), related_products=tuple(map(product, [*shelf, max(shelves)]))
            )
            store_page(connection, run, Capture(f"https://{shop}/{n}", now()), page)
        finish_run(connection, run)


def main() -> None:
    chance = random.Random(0)
    shops = shops_shelves(chance)
    pairs = sorted({tuple(sorted((one, other))) for shelves in shops for one in shelves for other in shelves[one]})
    held = {pair for both in chance.sample(pairs, len(pairs) // 5) for pair in permutations(both)}
    shops = [{one: [n for n in shelf if (one, n) not in held] for one, shelf in shelves.items()} for shelves in shops]
    known = {pair for shelves in shops for one in shelves for n in shelves[one] for pair in permutations((one, n))}
    popular = [n for n, _ in Counter(n for shelves in shops for shelf in shelves.values() for n in shelf).most_common()]
    hits, shown = Counter[str](), Counter[str]()
    with TemporaryDirectory() as folder, Warehouse.open(Path(folder, "similar.db"), create=True) as warehouse:
        for place, shelves in enumerate(shops):
            store(warehouse, f"shop{place}.example", shelves)
        group_offers(warehouse)
        with warehouse.read() as connection:
            numbers = {row["product_id"]: int(row["mpn"][2:]) for row in offer_rows(connection)[1]}
            for id, one in numbers.items():
                ours = [numbers[each.product_id] for each in companions(connection, id)]
                for method, ranked in {"Often chosen with it": ours, "Most popular": popular}.items():
                    new = [n for n in ranked if n != one and (one, n) not in known][:SHOWN]
                    hits[method] += sum((one, n) in held for n in new)
                    shown[method] += len(new)
    print(f"{len(held)} links left out; up to {SHOWN} new suggestions for each of {len(numbers)} products")
    for method in shown:
        print(f"{method}: recall {hits[method] / len(held):.3f}, precision {hits[method] / max(shown[method], 1):.3f}")


if __name__ == "__main__":
    main()
