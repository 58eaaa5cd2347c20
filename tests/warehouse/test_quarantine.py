import json
from decimal import Decimal

import pytest

from tests.support.comparing import sqlite_only
from tests.support.stocking import day, item, stored_history, stored_offers, visit
from webominer.model import Capture, Page
from webominer.warehouse.history.quarantine import held_prices
from webominer.warehouse.history.suspicion import holds
from webominer.warehouse.history.timeline import Sighting
from webominer.warehouse.runs.lifecycle import begin_run, finish_run, note_repair
from webominer.warehouse.runs.pages import store_page
from webominer.warehouse.shops import ensure_shop


def nightly(warehouse, *prices, start=0):
    for number, price in enumerate(prices, start):
        visit(warehouse, day(number), item("Laptop", price))


def waiting(warehouse):
    with warehouse.read() as connection:
        return held_prices(connection)


@pytest.mark.parametrize(
    ("prices", "held"),
    [
        ("1299 999 649 299 1299", []),
        ("1299 12.99", [1]),
        ("1299 129900 1299", [1]),
        ("1299 129 1299", [1]),
        ("1299 12.99 12.99", []),
        ("1299 12.99 129900", [1, 2]),
        ("1299 12.99 999", [1]),
        ("12.99 1299", [1]),
    ],
)
def test_which_nights_are_held(prices, held):
    seen = [Sighting(1, n, n, day(n), Decimal(price), id=n) for n, price in enumerate(prices.split())]

    assert list(holds(seen)) == held


def test_a_clearance_that_strikes_out_the_known_price_passes():
    usual = Sighting(1, 1, 1, day(0), Decimal(100), id=1)

    assert not holds([usual, Sighting(1, 2, 2, day(1), Decimal(10), Decimal(100), id=2)])
    assert holds([usual, Sighting(1, 2, 2, day(1), Decimal(1), Decimal(100), id=2)])


def test_a_second_list_in_the_same_crawl_confirms_nothing():
    prices = [(0, 0, 1299), (1, 1, 13), (1, 1.01, 13)]
    seen = [Sighting(1, run, n, day(at), Decimal(price), id=n) for n, (run, at, price) in enumerate(prices)]

    assert list(holds(seen)) == [1, 2]


def test_a_misreading_never_enters_the_history(warehouse):
    nightly(warehouse, 1299, "12.99")

    [held] = waiting(warehouse)
    assert (held.price, held.trusted_price, held.reason) == (Decimal("12.99"), 1299, "jump")
    [laptop] = stored_offers(warehouse)
    assert (laptop.price, laptop.confirmed_at, laptop.last_seen) == (1299, day(0), day(1))

    nightly(warehouse, 1299, start=2)
    assert waiting(warehouse) == []
    assert stored_history(warehouse, "Laptop") == [(1299, day(0), None)]


@sqlite_only
def test_a_confirmed_price_counts_from_when_it_was_first_seen(warehouse):
    nightly(warehouse, 1299, 1299, 99, 99)

    assert stored_history(warehouse, "Laptop") == [(1299, day(0), day(2)), (99, day(2), None)]


@sqlite_only
def test_a_change_that_the_miner_doubts_waits(warehouse):
    visit(warehouse, day(0), item("Lamp", 20), item("Desk", 150))
    visit(warehouse, day(1), item("Lamp", 5, confidence=0.1), item("Desk", 150, confidence=0.1))

    assert [(held.name, held.reason) for held in waiting(warehouse)] == [("Lamp", "low confidence")]


@pytest.mark.parametrize(("repaired", "moved", "held"), [(True, 6, 6), (True, 2, 0), (False, 6, 0)])
def test_a_whole_shop_shifting_after_a_repair_is_held(warehouse, repaired, moved, held):
    visit(warehouse, day(0), *(item(f"Chair {n}", 40) for n in range(6)))
    page = Page(kind="product_list", products=tuple(item(f"Chair {n}", 48 if n < moved else 40) for n in range(6)))
    with warehouse.write() as connection:
        run = begin_run(connection, ensure_shop(connection, "shop.example"), "crawl")
        store_page(connection, run, Capture("https://shop.example/all", day(1)), page)
        if repaired:
            note_repair(connection, run)
        summary = finish_run(connection, run)

    assert (summary.held, summary.changed) == (held, moved - held)
    visit(warehouse, day(2), *page.products)
    assert stored_history(warehouse, "Chair 0") == [(40, day(0), day(1)), (48, day(1), None)]


def test_accepting_from_the_command_line(run, db, warehouse):
    nightly(warehouse, 1299, 99)
    [held] = json.loads(run("quarantine", "--db", db, "--format", "json").out)

    assert "no held price 999" in run("quarantine", "accept", held["id"], 999, "--db", db).err
    assert stored_offers(warehouse)[0].price == 1299
    assert run("quarantine", "--db", db, "accept", held["id"]).code == 0
    assert stored_offers(warehouse)[0].price == 99
    assert "No price is held" in run("quarantine", "--db", db).err


@sqlite_only
def test_a_rejected_price_stays_out_however_often_it_is_read(run, db, warehouse):
    nightly(warehouse, 1299, "12.99")
    assert run("quarantine", "reject", "--db", db).code == 2
    run("quarantine", "reject", "--shop", "shop.example", "--db", db)
    assert waiting(warehouse) == []

    nightly(warehouse, "12.99", "12.99", "12.99", start=1)

    assert stored_history(warehouse, "Laptop") == [(1299, day(0), None)]
    assert "rejected" in run("quarantine", "--all", "--db", db).out
