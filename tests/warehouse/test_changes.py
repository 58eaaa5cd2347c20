from decimal import Decimal

import pytest

from tests.support.stocking import crawl, day, item, list_page, news, on_sale
from webominer.warehouse.history.quarantine import held_prices, rule, ruled_prices

PRICES = {"Lamp": "23.99", "Desk": "149.00", "Sofa": "699.00", "Mug": "7.49"}


def shop(times=1, struck=False, **fields):
    cards = (
        item(name, round(Decimal(price) * Decimal(times), 2), regular_price=price if struck else None, **fields)
        for name, price in PRICES.items()
    )
    return list_page(*cards)


def waiting(warehouse):
    with warehouse.read() as connection:
        return held_prices(connection)


def settle(warehouse, held, ruling):
    with warehouse.write() as connection:
        rule(connection, [price.id for price in held], ruling)


def test_what_the_first_crawl_finds_is_not_new_even_if_it_takes_two_runs(warehouse):
    lamp, desk, sofa, _ = shop().products
    crawl(warehouse, day(0), list_page(lamp), outcome="limited")
    crawl(warehouse, day(1), list_page(lamp), list_page(desk, path="/desks"))
    crawl(warehouse, day(2), list_page(lamp), list_page(desk, path="/desks"), list_page(sofa, path="/sofas"))

    assert news(warehouse, day(0)) == [("new", "Sofa", 699)]


def test_an_offer_that_returns_cheaper_is_also_a_drop(store):
    for number, lamps in enumerate([[item("Lamp", 20)], [], [item("Lamp", 15)]]):
        crawl(store, day(number), list_page(item("Desk", 150), *lamps))

    assert news(store, day(2)) == [("price_drop", "Lamp", 15), ("returned", "Lamp", 15)]


@pytest.mark.parametrize(
    ("times", "looks_like", "next_crawl_confirms"),
    [
        (1 / 1.2, "20% tax (VAT) taken off", False),
        (1.19, "19% tax (VAT) added", False),
        (100, "a misread decimal mark", False),
        (0.8, "a sale of 20%", True),
        (1.1, "a rise of 10%", True),
        (1.37, "another currency or price list, at 1.37 times the old prices", True),
    ],
)
def test_a_shop_wide_move_by_one_factor_is_held_and_named(store, times, looks_like, next_crawl_confirms):
    crawl(store, day(0), shop())
    crawl(store, day(1), shop(times))
    assert [held.reason for held in waiting(store)] == [f"shop-wide shift: looks like {looks_like}"] * 4
    assert news(store, day(0)) == []

    crawl(store, day(2), shop(times))
    crawl(store, day(3), list_page(*shop(times).products[:2]), outcome="limited")
    assert (len(waiting(store)), len(news(store, day(0)))) == ((0, 4) if next_crawl_confirms else (4, 0))


def test_a_sale_that_strikes_out_the_known_prices_is_not_held_and_neither_is_its_end(warehouse):
    for number, page in enumerate([shop(), shop(0.7, struck=True), shop()]):
        assert crawl(warehouse, day(number), page).held == 0

    assert len(news(warehouse, day(0))) == 8


def test_a_stated_switch_of_the_tax_basis_is_no_drop_even_once_accepted(warehouse):
    crawl(warehouse, day(0), shop(tax_included=True))
    for number in (1, 2):
        crawl(warehouse, day(number), shop(1 / 1.2, tax_included=False))
    assert on_sale(warehouse)["Desk"] == 149
    settle(warehouse, waiting(warehouse), "accepted")

    assert (on_sale(warehouse)["Desk"], waiting(warehouse), news(warehouse, day(0))) == (Decimal("124.17"), [], [])


def test_a_rejected_price_neither_returns_to_the_queue_nor_confirms_a_neighbour(store):
    def read(number, price):
        crawl(store, day(number), list_page(item("Desk", price)))
        return [str(held.price) for held in waiting(store)]

    read(0, 179), read(1, "1.79")
    settle(store, waiting(store), "rejected")

    assert [read(n, price) for n, price in enumerate(["1.79", "1.75", "1.79", "1.75"], 2)] == [[], ["1.75"]] * 2
    assert (on_sale(store), news(store, day(0))) == ({"Desk": 179}, [])


def test_a_ruling_can_be_seen_and_undone(warehouse):
    crawl(warehouse, day(0), list_page(item("Desk", 179)))
    crawl(warehouse, day(1), list_page(item("Desk", 9)))
    held = waiting(warehouse)
    settle(warehouse, held, "accepted")
    with warehouse.read() as connection:
        assert [(p.price, p.trusted_price, p.ruling) for p in ruled_prices(connection)] == [(9, 179, "accepted")]
    settle(warehouse, held, None)

    assert (waiting(warehouse), on_sale(warehouse)) == (held, {"Desk": 179})


@pytest.mark.parametrize(
    ("price", "confidence", "is_held"), [(90, 0.6, False), (90, 0.4, True), (40, 0.8, True), (40, 0.95, False)]
)
def test_a_larger_move_takes_more_confidence(store, price, confidence, is_held):
    crawl(store, day(0), list_page(item("Desk", 100, confidence=0.4)))
    crawl(store, day(1), list_page(item("Desk", price, confidence=confidence)))

    assert on_sale(store) == {"Desk": 100 if is_held else price}
