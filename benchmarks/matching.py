"""Group generated offers into products, and report how the time grows and how pure the products are.

    python benchmarks/matching.py [--offers N] [--db PATH_OR_URL]

Product lines come in variants (size, capacity, colour, edition, pack, refurbished) and with cases made for them. Ten
shops word names in four ways; three give GTINs, and three others brands and model numbers. Half of the lines have no
model number at all. Offers arrive in ten equal loads, in random order.
"""

import argparse
import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import count, islice
from math import comb
from pathlib import Path
from string import ascii_uppercase
from tempfile import TemporaryDirectory

from sqlalchemy import select

from webominer.model import Product
from webominer.model.times import now
from webominer.search.grouping import group_offers
from webominer.warehouse import Warehouse
from webominer.warehouse.offers.price_tables import store_prices
from webominer.warehouse.runs.lifecycle import begin_run, finish_run
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.shops import ensure_shop

SHOPS, LOADS, BRANDS = 10, 10, 300
# Each kind of thing, with its unit as shops spell it and its sizes.
KINDS = {
    "Monitor": (('"', "-inch", " Zoll"), (22, 24, 27, 32)),
    "Smartphone": (("GB", " GB"), (64, 128, 256, 512)),
    "Portable SSD": (("TB", " TB"), (1, 2, 4)),
    "Coffee Beans": (("g", " g"), (250, 500, 750)),
    "Shampoo": (("ml", " ml"), (200, 400, 750)),
    "Blender": (("W", " W", " Watt"), (600, 900, 1200)),
}
PATTERNS = (
    "{brand} {line} {code} {size} {kind} {colour} {extra}",
    "{brand} {line} {kind}, {size}, {colour} {extra} {code}",
    "{line} {size} {kind} by {brand} - {colour} {extra} {code}",
    "{brand} {code} {line} {colour} {kind} ({size}) {extra} {slogan}",
)
SLOGANS = ("Free Delivery", "New Model", "Best Seller", "")


@dataclass(frozen=True)
class Item:
    brand: str
    line: str
    kind: str
    size: int
    colour: str
    code: str
    price: float
    extra: str = ""
    is_case: bool = False


def made_up_word(chance: random.Random) -> str:
    return "".join(chance.choice("bdfklmnprstvz") + chance.choice("aeiou") for _ in range(3)).title()


def items(chance: random.Random) -> Iterator[Item]:
    brands = [made_up_word(chance) for _ in range(BRANDS)]
    while True:
        brand, name, kind = chance.choice(brands), made_up_word(chance), chance.choice(list(KINDS))
        series, price = chance.choice(("", "".join(chance.choices(ascii_uppercase, k=2)))), chance.uniform(20, 400)
        generation = chance.randrange(2, 15)
        for line in chance.sample([f"{name} {generation}", f"{name} {generation} Pro", f"{name} {generation + 1}"], 2):
            for size in chance.sample(KINDS[kind][1], 2):
                for colour in chance.sample(("Black", "White", "Blue", "Red"), chance.randint(1, 2)):
                    code = series and f"{series}-{chance.randrange(1000, 9999)}{colour[0]}"
                    yield (item := Item(brand, line, kind, size, colour, code, price * chance.uniform(1, 1.4)))
            yield chance.choice(
                (
                    replace(item, extra="2-Pack", price=item.price * 1.9),
                    replace(item, extra="Refurbished", price=item.price * 0.75),
                    replace(item, is_case=True, code="", price=15),
                )
            )


def listing(item: Item, number: int, shop: int, chance: random.Random) -> Product:
    spellings = KINDS[item.kind][0]
    words = vars(item) | {"size": f"{item.size}{spellings[shop % len(spellings)]}", "slogan": chance.choice(SLOGANS)}
    words["code"] = chance.choice((item.code, item.code.replace("-", ""), ""))
    name = PATTERNS[shop % len(PATTERNS)].format(**words)
    if item.is_case:
        name = f"{chance.choice(('Protective Case', 'Case'))} for {item.brand} {item.line} {item.kind}"
    return Product(
        name=" ".join(name.split()),
        price=round(Decimal(item.price * chance.uniform(0.9, 1.1)), 2),
        currency="USD",
        url=f"https://shop{shop}.example/{number}",
        gtin=f"952{number:010}" if shop < 3 else None,
        brand=item.brand if 3 <= shop < 6 else None,
        mpn=item.code or None if 3 <= shop < 6 else None,
    )


def generated_offers(chance: random.Random) -> Iterator[tuple[int, Product]]:
    for number, item in zip(count(), items(chance)):
        for shop in chance.sample(range(SHOPS), chance.randint(1, 6)):
            yield shop, listing(item, number, shop, chance)


def load(warehouse: Warehouse, some: list[tuple[int, Product]]) -> None:
    by_shop = defaultdict(list)
    for shop, product in some:
        by_shop[shop].append(product)
    with warehouse.write() as connection:
        for shop, products in by_shop.items():
            run = begin_run(connection, ensure_shop(connection, f"shop{shop}.example"), "load")
            store_prices(connection, run, "generated", {now(): products})
            finish_run(connection, run)


def report_purity(warehouse: Warehouse) -> None:
    """Over all pairs of offers. An offer's link ends with the number of the item that it really is."""
    with warehouse.read() as connection:
        rows = [
            (found, url.rpartition("/")[2]) for found, url in connection.execute(select(offers.c["product_id", "url"]))
        ]
    right, joined, wanted = (
        sum(comb(size, 2) for size in Counter(keys).values()) for keys in (rows, *zip(*rows, strict=True))
    )
    print(f"cluster precision {right / joined:.4f}, recall {right / wanted:.4f}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Match generated offers.")
    parser.add_argument("--offers", type=int, default=100_000)
    parser.add_argument("--db", help="A new warehouse to fill and keep.")
    arguments = parser.parse_args()
    chance = random.Random(0)
    generated = list(islice(generated_offers(chance), arguments.offers))
    chance.shuffle(generated)
    seconds: list[float] = []
    with TemporaryDirectory() as folder, Warehouse.open(arguments.db or Path(folder, "w.db"), create=True) as warehouse:
        for part in range(LOADS):
            load(warehouse, generated[part::LOADS])
            start = time.process_time()
            matched = group_offers(warehouse)
            seconds.append(time.process_time() - start)
            print(f"load {part + 1:2}: {1000 * seconds[-1] / matched:.2f} ms of CPU an offer", flush=True)
        print(f"all loads took {sum(seconds) / sum(seconds[: LOADS // 2]):.2f} times as long as the first half")
        report_purity(warehouse)


if __name__ == "__main__":
    main()
