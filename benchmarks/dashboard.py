"""Time the dashboard's search and product pages on a large warehouse, first alone and then while a crawl writes.

    python benchmarks/dashboard.py [--offers N] [--requests N] [--db NEW_OR_EARLIER_FILE]   (needs psutil)

The offers are those of benchmarks/matching.py, at ten shops of which one prices in euros, with ten weekly prices
each. Some are sold out, on sale or rated, and eight shops state their delivery. `webominer serve` runs as a user
starts it. The crawl is started through it, with no delay, on an endless shop.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import time
from collections import ChainMap, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from itertools import islice
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import psutil
from matching import KINDS, SHOPS, generated_offers, load
from sqlalchemy import func, insert, literal, select, update

from webominer.search.terms import offer_terms
from webominer.warehouse import Warehouse
from webominer.warehouse.database.batches import batches, update_rows
from webominer.warehouse.products.grouping import assign_products, new_product, unmatched, unmatched_ids
from webominer.warehouse.products.search import index_offers, index_products
from webominer.warehouse.schema.base import Moment
from webominer.warehouse.schema.history import intervals, sightings
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.shops import all_shops, ensure_shop

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.support.server import Asked, serving

WEEKS = 10
CARDS_A_PAGE = 48
SOLD_OUT, ON_SALE, RATED = 0.1, 0.1, 0.5  # shares of the offers


def group(warehouse: Warehouse) -> None:
    """By the item's number, which ends its link. Matching would take minutes to find much the same products."""
    product_of: dict[str, int] = {}
    with warehouse.write() as connection:
        links = {row.id: row.url for row in connection.execute(select(offers.c["id", "url"]))}
        for ids in batches(unmatched_ids(connection)):
            members = unmatched(connection, ids)
            numbers = {member.id: links[member.id].rpartition("/")[2] for member in members}
            product_of |= {
                number: new_product(connection) for number in sorted({*numbers.values()}) if number not in product_of
            }
            assign_products(connection, {id: product_of[number] for id, number in numbers.items()}, matched=True)
            index_offers(connection, [offer_terms(member) for member in members])
        index_products(connection, product_of.values())


def vary(warehouse: Warehouse) -> None:
    """Give every filter and order something to tell apart."""
    chance = random.Random(0)
    with warehouse.write() as connection:
        states = [
            {
                "id": id,
                "availability": "OutOfStock" if chance.random() < SOLD_OUT else "InStock",
                "regular_price": 2 * price if chance.random() < ON_SALE else None,
                "rating": round(chance.triangular(1, 5, 4.6), 1) if chance.random() < RATED else None,
                "review_count": chance.randrange(1, 200),
            }
            for id, price in connection.execute(select(offers.c["id", "price"]).order_by(offers.c.id))
        ]
        update_rows(connection, offers, states)
        for shop in all_shops(connection)[2:]:
            free_from = chance.choice((None, 50, 100))
            ensure_shop(connection, shop.name, shipping=chance.randrange(3, 10), free_shipping_from=free_from)


def stock(warehouse: Warehouse, count: int) -> None:
    generated = islice(generated_offers(random.Random(0)), count)
    load(warehouse, [(shop, replace(one, currency="EUR") if shop == SHOPS - 1 else one) for shop, one in generated])
    group(warehouse)
    vary(warehouse)
    # The earlier weeks are written as a crawl would have left them, which is much quicker than crawling.
    with warehouse.write() as connection:
        today, last = connection.execute(select(func.min(sightings.c.seen_at), func.max(sightings.c.id))).one()
        for week in range(1, WEEKS):
            start, end = (literal(today - timedelta(weeks=ago), Moment) for ago in (week, week - 1))
            price = func.round(sightings.c.price * (90 + (sightings.c.offer_id + 7 * week) % 23) / 100.0, 2)
            seen = select(sightings.c.offer_id, start, price).where(sightings.c.id <= last)
            interval = ["offer_id", "valid_from", "price", "last_seen", "valid_to"]
            connection.execute(insert(intervals).from_select(interval, seen.add_columns(start.label("last"), end)))
            sighting = ["offer_id", "seen_at", "price", "run_id", "gone"]
            connection.execute(
                insert(sightings).from_select(sighting, seen.add_columns(*sightings.c["run_id", "gone"]))
            )
        connection.execute(update(offers).values(first_seen=start))


def addresses(warehouse: Warehouse, chance: random.Random, count: int) -> Iterator[tuple[str, str]]:
    """Pages of each kind in turn. A kind matches a sixth of all offers, and the searches without words every one."""
    with warehouse.read() as connection:
        known = connection.execute(select(offers.c.product_id, offers.c.name).where(offers.c.shop_id == 1)).all()
        shops = [shop.name for shop in all_shops(connection)[:SHOPS]]
    for turn in range(count):
        product_id, name = chance.choice(known)
        kind, words = chance.choice(list(KINDS)), name.split()
        sort = chance.choice(("relevance", "price", "price-desc", "rating", "shops"))
        broad = {"q": chance.choice(("", kind)), "sort": sort, "page": chance.randint(1, 5)}
        filters = {
            "chosen shops": {"shop": chance.sample(shops, chance.randint(1, SHOPS - 1))},
            "another currency": {"currency": chance.choice(("EUR", "GBP"))},
            "with delivery": {"with_shipping": "true"},
            "in stock": {"in_stock": "true"},
            "on sale": {"on_sale": "true"},
            "well rated": {"min_rating": 4},
            "a price range": {"min_price": (least := chance.randrange(20, 300)), "max_price": 2 * least},
        }
        searches = {
            "a model": {"q": " ".join(words[:3])},
            "a brand": {"q": words[0], "sort": sort, "in_stock": "true"},
            "a kind": broad | {"q": kind},
            "a kind, with a limit": {"q": f"{kind} under ${chance.randrange(50, 400)}"},
            "everything": broad | {"q": ""},
            "a late page": broad | {"page": chance.randint(20, 200)},
            **{label: broad | asked for label, asked in filters.items()},
            "three filters": broad | dict(ChainMap(*chance.sample(list(filters.values()), 3))),
        }
        label = list(searches)[turn % len(searches)]
        yield f"search: {label}", f"/search?{urlencode(searches[label], doseq=True)}"
        yield "product", f"/products/{product_id}"


def endless_shop(asked: Asked) -> str | None:
    if asked.path != "/":
        return None
    page = int(asked.query.get("page", 1))
    chance = random.Random(f"{asked.headers['Host']} {page}")
    cards = (
        f'<li><a href="/item/{page}-{at}"><img src="/{page}-{at}.jpg"><h3>{one.name}</h3></a><p>${one.price}</p></li>'
        for at, (_, one) in enumerate(islice(generated_offers(chance), 0, 4 * CARDS_A_PAGE, 4))
    )
    return (
        f'<html lang="en"><h1>Everything</h1><ul>{"".join(cards)}</ul><a rel="next" href="/?page={page + 1}">Next</a>'
    )


@contextmanager
def dashboard(db: Path) -> Iterator[tuple[str, psutil.Process]]:
    command = [sys.executable, "-m", "webominer", "serve", "--port", "0", "--db", str(db)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://[\d.:]+", process.stderr.readline())[0], psutil.Process(process.pid)
        finally:
            process.terminate()


def call(address: str, body: Any = None) -> Any:
    data = None if body is None else json.dumps(body).encode()
    with urlopen(Request(address, data, {"Content-Type": "application/json"})) as response:
        return json.load(response)


def measure(url: str, server: psutil.Process, pages: list[tuple[str, str]]) -> dict[str, list[tuple[float, float]]]:
    """Milliseconds on the clock, and of the server's processor time, which other work on the machine distorts less."""
    times = defaultdict(list)
    for label, address in pages:
        start, spent = time.perf_counter(), sum(server.cpu_times()[:2])
        with urlopen(url + address) as response:
            response.read()
        times[label].append((1000 * (time.perf_counter() - start), 1000 * (sum(server.cpu_times()[:2]) - spent)))
    times["search: all kinds"] = [both for label, some in times.items() if label.startswith("search") for both in some]
    return times


def p95(times: Sequence[float]) -> float:
    return quantiles(times, n=20, method="inclusive")[-1]


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the dashboard's pages.")
    parser.add_argument("--offers", type=int, default=100_000)
    parser.add_argument("--requests", type=int, default=390, help="Searches, and as many product pages; at least 28.")
    parser.add_argument("--db", type=Path, help="Kept, and filled only if it is new.")
    arguments = parser.parse_args()
    os.environ["no_proxy"] = "127.0.0.1"
    with TemporaryDirectory() as folder:
        db = arguments.db or Path(folder, "w.db")
        is_new = not db.exists()
        with Warehouse.open(db, create=True) as warehouse:
            if is_new:
                stock(warehouse, arguments.offers)
            with warehouse.read() as connection:
                sizes = [connection.scalar(select(func.count()).select_from(table)) for table in (offers, intervals)]
            warm, first, second = (
                list(addresses(warehouse, random.Random(seed), count))
                for seed, count in enumerate((14, arguments.requests, arguments.requests))
            )
        print("{:,} offers, {:,} intervals".format(*sizes), flush=True)
        with dashboard(db) as (url, server), serving(endless_shop) as shop:
            measure(url, server, warm)
            alone = measure(url, server, first)
            call(f"{url}/api/v1/crawls", {"url": shop.url, "delay": 0})
            while not call(f"{url}/api/v1/crawls")["items"][0]["offers"]:
                time.sleep(0.2)
            beside = measure(url, server, second)
            [crawl] = call(f"{url}/api/v1/crawls")["items"]
    print(f"the crawl is {crawl['status']}, after {crawl['pages']:,} pages and {crawl['offers']:,} offers")
    print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores; milliseconds")
    print(f"{'':30}{'alone: p95':>11}{'with a crawl: median':>22}{'p95':>6}{'ratio':>7}{'processor p95':>15}")
    for label in sorted(alone):
        quiet, (busy, processor) = p95([clock for clock, _ in alone[label]]), zip(*beside[label], strict=True)
        figures = f"{quiet:11.0f}{median(busy):22.0f}{p95(busy):6.0f}{p95(busy) / quiet:7.2f}{p95(processor):15.0f}"
        print(f"{label:30}{figures}")
    print("against a product page, at the 95th percentile with no crawl: on the clock, and in processor time")
    for label in sorted(alone.keys() - {"product"}):
        ours, products = (zip(*alone[name], strict=True) for name in (label, "product"))
        print(f"{label:30}" + "".join(f"{p95(a) / p95(b):7.2f}" for a, b in zip(ours, products, strict=True)))


if __name__ == "__main__":
    main()
