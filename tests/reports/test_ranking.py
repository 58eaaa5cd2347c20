"""Searches give the same answers from the products' summaries as from their offers, whatever has changed since."""

import random
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from typing import get_args

import pytest
from sqlalchemy import func, insert, select, update

from tests.support.comparing import crawled, found
from tests.support.stocking import item, visit
from webominer.api.shops import change_shop, remove_shop
from webominer.api.warehouse import PriceWarehouse
from webominer.model.times import now
from webominer.search.grouping import catch_up, group_offers
from webominer.search.query import Query, select_offers
from webominer.warehouse.products import ranking, search
from webominer.warehouse.products.ranking import Sort, ranked_products
from webominer.warehouse.products.summaries import SHOP_BITS
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.schema.products import changed_products
from webominer.warehouse.schema.shops import shops
from webominer.warehouse.shops import ensure_shop

NAMES = [f"{wood} {kind}" for wood in ("Oak", "Pine", "Elm") for kind in ("desk D", "lamp L", "shelf S")]
NAMES += ["Case for Oak lamp C", "Case for Elm desk C"]
FILTERS = {
    "text": ("lamp", "oak", "desk"),
    "brand": ("elm",),
    "min_price": (Decimal(30), Decimal("35.01")),
    "max_price": (Decimal(40), Decimal(50)),
    "currency": ("EUR", "GBP", "AED"),
    "shops": (("a",), ("b",), ("a", "b")),
    "min_rating": (3,),
    "in_stock": (True,),
    "on_sale": (True,),
    "with_shipping": (True,),
}


@pytest.fixture(autouse=True)
def short_passes(monkeypatch):
    """A few products must take several batches and passes, as thousands do."""
    for name in ("_SPARE", "_LOOSE_SPARE", "_STEP"):
        monkeypatch.setattr(ranking, name, 1)


def stock(warehouse, chance, shop, days_ago, currency="USD"):
    items = [
        item(
            f"{name}{number}00",
            chance.randrange(20, 60),
            currency=currency,
            regular_price=chance.choice((None, 70)),
            availability=chance.choice(("InStock", "InStock", "OutOfStock")),
            rating=chance.choice((None, 2.0, 4.5)),
            shipping=chance.choice((None, None, Decimal(15))),
        )
        for number, name in enumerate(NAMES, 1)
        if chance.random() < 0.8
    ]
    visit(warehouse, now() - timedelta(days=days_ago), *items, shop=shop)


def assert_summaries_change_nothing(warehouse, chance, later=timedelta(), searches=25):
    """With no limit, a search takes the plain way."""
    with warehouse.read() as connection:
        for _ in range(searches):
            names = chance.sample(list(FILTERS), chance.randrange(4))
            query = Query(**{name: chance.choice(FILTERS[name]) for name in names})
            selection, sort = select_offers(connection, query), chance.choice(get_args(Sort))
            selection = replace(selection, basis=replace(selection.basis, at=now() + later))
            hits, total = ranked_products(connection, selection, sort, None, 0)
            for limit, offset in ((1, 0), (2, 2), (20, 5)):
                page = ranked_products(connection, selection, sort, limit, offset)
                assert page == (hits[offset : offset + limit], total), (query, sort, limit, offset)


@pytest.fixture
def chance(warehouse):
    """What has stocked three shops: one stale, one in euros that adds tax, and one that states its delivery."""
    chance = random.Random(0)
    for shop, days_ago, currency in (("a", 30, "USD"), ("b", 5, "USD"), ("c", 1, "EUR")):
        stock(warehouse, chance, shop, days_ago, currency)
    change_shop(warehouse, "b", shipping=Decimal(8), free_shipping_from=Decimal(45))
    change_shop(warehouse, "c", tax_included=False, tax_rate=Decimal(20))
    group_offers(warehouse)
    return chance


def test_summaries_change_no_answer(warehouse, chance):
    with warehouse.read() as connection:
        assert connection.scalar(select(func.count()).select_from(changed_products)) == 0
    assert_summaries_change_nothing(warehouse, chance, searches=150)


def test_summaries_change_no_answer_once_they_are_untrue(warehouse, chance):
    assert_summaries_change_nothing(warehouse, chance, later=timedelta(days=3))

    stock(warehouse, chance, "a", 0)
    catch_up(warehouse)
    assert_summaries_change_nothing(warehouse, chance)

    group_offers(warehouse)
    remove_shop(warehouse, "c")
    assert_summaries_change_nothing(warehouse, chance)


def test_summaries_change_no_answer_where_shops_share_a_bit_or_a_currency_has_no_rate(warehouse, chance):
    with warehouse.write() as connection:
        connection.execute(insert(shops), [{"id": SHOP_BITS + 1, "name": "d"}, {"id": SHOP_BITS - 1, "name": "e"}])
    stock(warehouse, chance, "d", 0)
    stock(warehouse, chance, "e", 0, "AED")
    group_offers(warehouse)
    assert_summaries_change_nothing(warehouse, chance, searches=100)


@pytest.mark.parametrize("counts", [(5, 1, 3), (1, 9, 7), (2, 3, 2)])
def test_currencies_are_ordered_by_use_however_far_they_must_be_counted(warehouse, monkeypatch, counts):
    monkeypatch.setattr(search, "_FIRST_COUNTED", 2)
    monkeypatch.setattr(search, "_COUNTED_FURTHER", 2)
    used = dict(zip(("CHF", "EUR", "USD"), counts, strict=True))
    for currency, count in used.items():
        visit(warehouse, now(), *(item(name, 9, currency=currency) for name in NAMES[:count]), shop=currency)
    with warehouse.read() as connection:
        assert search.currencies_by_use(connection) == sorted(used, key=used.get, reverse=True)


def test_the_order_follows_a_change_of_delivery_alone(warehouse):
    def first():
        return PriceWarehouse(warehouse).compare(with_shipping=True, limit=1)[0].name

    crawled(warehouse, 0, "a", item("Kettle", 30), item("Toaster", 32, shipping=Decimal(5)))
    assert first() == "Toaster"
    with warehouse.write() as connection:
        ensure_shop(connection, "a", shipping=Decimal(1))
    assert first() == "Kettle"
    group_offers(warehouse)
    with warehouse.write() as connection:
        connection.execute(update(offers).where(offers.c.name == "Kettle").values(shipping=9))
    assert first() == "Toaster"


def test_the_order_follows_a_change_of_tax_and_is_that_of_the_prices_shown(warehouse):
    chance = random.Random(1)
    for shop, days_ago in (("a", 30), ("b", 0), ("c", 0)):
        stock(warehouse, chance, shop, days_ago)
    group_offers(warehouse)
    for settings in ({"region": "North"}, {"tax_included": False, "tax_rate": Decimal(50)}):
        change_shop(warehouse, "b", **settings)
        prices = [product.price for product in PriceWarehouse(warehouse).compare(sort="price", limit=20)]
        assert prices == sorted(prices)


def test_a_product_is_found_by_the_words_of_the_offers_that_it_has_now(warehouse):
    def sizes(words):
        return [len(product.offers) for product in found(warehouse, words)]

    for shop, name in {"a": "Kettle", "b": "Wasserkocher"}.items():
        crawled(warehouse, 0, shop, item(name, 30))
    prices = PriceWarehouse(warehouse)
    prices.merge(1, 2)
    assert sizes("kettle") == sizes("wasserkocher") == [2]
    prices.split(2)
    assert sizes("kettle") == sizes("wasserkocher") == [1]
    prices.merge(1, 2)
    remove_shop(warehouse, "b")
    group_offers(warehouse)
    assert (sizes("kettle"), sizes("wasserkocher")) == ([1], [])
