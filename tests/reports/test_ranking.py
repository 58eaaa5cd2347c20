"""Searches give the same answers from the products' summaries as from their offers, whatever has changed since."""

import random
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from typing import get_args

from sqlalchemy import delete, func, select

from tests.support.comparing import crawled, found
from tests.support.stocking import item, visit
from webominer.api.shops import change_shop, remove_shop
from webominer.api.warehouse import PriceWarehouse
from webominer.model.times import now
from webominer.search.grouping import catch_up, group_offers
from webominer.search.query import Query, select_offers
from webominer.warehouse.products.ranking import Sort, ranked_products
from webominer.warehouse.schema.products import changed_products, product_summaries

NAMES = [f"{wood} {kind}" for wood in ("Oak", "Pine", "Elm") for kind in ("desk D", "lamp L", "shelf S")]
QUERIES = [
    Query(),
    Query("lamp"),
    Query("oak", in_stock=True),
    Query(max_price=Decimal(40), min_rating=3),
    Query("desk", min_price=Decimal(35), on_sale=True),
]


def stock(warehouse, chance, shop, days_ago, currency="USD"):
    offers = [
        item(
            f"{name}{number}00",
            chance.randrange(20, 60),
            currency=currency,
            regular_price=chance.choice((None, 70)),
            availability=chance.choice(("InStock", "InStock", "OutOfStock")),
            rating=chance.choice((None, 2.0, 4.5)),
        )
        for number, name in enumerate(NAMES, 1)
        if chance.random() < 0.8
    ]
    visit(warehouse, now() - timedelta(days=days_ago), *offers, shop=shop)


def answers(connection, later):
    selections = [select_offers(connection, query) for query in QUERIES]
    moved = [replace(each, basis=replace(each.basis, at=now() + later)) for each in selections]
    return [ranked_products(connection, each, sort, 20, 0) for each in moved for sort in get_args(Sort)[1:]]


def assert_summaries_change_nothing(warehouse, later=timedelta()):
    with warehouse.write() as connection:
        summed = answers(connection, later)
        assert connection.execute(delete(product_summaries)).rowcount > 0
        assert summed == answers(connection, later)
        connection.rollback()


def test_summaries_change_no_answer(warehouse):
    chance = random.Random(0)
    for shop, days_ago, currency in (("a", 30, "USD"), ("b", 5, "USD"), ("c", 1, "EUR")):
        stock(warehouse, chance, shop, days_ago, currency)
    group_offers(warehouse)
    with warehouse.read() as connection:
        assert connection.scalar(select(func.count()).select_from(changed_products)) == 0
    assert_summaries_change_nothing(warehouse)
    assert_summaries_change_nothing(warehouse, later=timedelta(days=3))

    stock(warehouse, chance, "a", 0)
    catch_up(warehouse)
    assert_summaries_change_nothing(warehouse)

    group_offers(warehouse)
    remove_shop(warehouse, "c")
    assert_summaries_change_nothing(warehouse)


def test_the_order_follows_a_change_of_tax_and_is_that_of_the_prices_shown(warehouse):
    chance = random.Random(1)
    for shop, days_ago in (("a", 30), ("b", 0), ("c", 0)):
        stock(warehouse, chance, shop, days_ago)
    group_offers(warehouse)
    for settings in ({"region": "North"}, {"tax_included": False, "tax_rate": Decimal(50)}):
        change_shop(warehouse, "b", **settings)
        prices = [product.price for product in found(warehouse, sort="price")]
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
