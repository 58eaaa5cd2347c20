"""A price step of our own making is in no report of changes."""

import pytest

from tests.support.comparing import crawled
from tests.support.stocking import day, item, news
from webominer.api.warehouse import PriceWarehouse
from webominer.reports.highlights import highlights


@pytest.fixture
def prices(warehouse):
    return PriceWarehouse(warehouse)


def drops(prices):
    return [(row["old_price"], row["price"]) for row in prices.sql("SELECT * FROM biggest_drops")]


def index(prices):
    return [float(row["price_index"]) for row in prices.sql("SELECT * FROM price_index")]


def highlighted(warehouse):
    with warehouse.read() as connection:
        return [(drop.old_price, drop.price) for drop in highlights(connection, day(0), 5).drops.items]


def test_the_step_between_merged_offers_is_no_drop_and_a_later_one_is(warehouse, prices):
    for number, name, price in ((0, "Kettle", 100), (31, "Kettle", 90), (62, "Wasserkocher", 60)):
        crawled(warehouse, number, "a", item(name, price))
    prices.merge(1, 2)
    assert (drops(prices), highlighted(warehouse), news(warehouse, day(32))) == ([], [], [])
    assert index(prices) == [100, 90, 90]

    crawled(warehouse, 93, "a", item("Wasserkocher", 54))
    assert drops(prices) == highlighted(warehouse) == [(60, 54)]
    assert index(prices) == [100, 90, 90, 81]

    crawled(warehouse, 124, "a", item("Bouilloire", 70))
    prices.merge(1, "Bouilloire")
    assert index(prices) == [100, 90, 90, 81, 81]


def test_the_step_is_no_drop_when_the_later_offer_came_without_a_price(warehouse, prices):
    crawled(warehouse, 0, "a", item("Kettle", 100))
    crawled(warehouse, 31, "a", item("Wasserkocher", None, availability="OutOfStock"))
    crawled(warehouse, 62, "a", item("Wasserkocher", 60))
    prices.merge(1, 2)
    assert (drops(prices), highlighted(warehouse)) == ([], [])


def test_a_price_stated_without_its_tax_is_no_drop(warehouse, prices):
    crawled(warehouse, 0, "a", item("Kettle", 120, tax_included=True))
    crawled(warehouse, 31, "a", item("Kettle", 100, tax_included=False))
    prices.settle_price(prices.held_prices()[0].id, accept=True)
    assert [row["price"] for row in prices.sql("SELECT price FROM offers")] == [100]
    assert (drops(prices), highlighted(warehouse), index(prices)) == ([], [], [100, 100])


def test_a_fall_is_counted_across_a_time_off_the_list(warehouse):
    for number, price in enumerate((100, 80, None, 95, 90)):
        crawled(warehouse, number, "a", item("Toaster", 30), item("Fan", 9), *[item("Kettle", price)] * bool(price))
    assert highlighted(warehouse) == [(100, 90)]
