"""Stocking a warehouse as a crawl or a price table would, and asking it questions."""

import pytest

from tests.support.stocking import day, item, visit
from webominer.api.runs import match_and_alert
from webominer.reports.compare import compare
from webominer.search.query import Query
from webominer.warehouse.offers.price_tables import store_prices
from webominer.warehouse.runs.lifecycle import begin_run, finish_run
from webominer.warehouse.shops import ensure_shop

# For rules that are worked out in Python, whose queries other tests run on both databases.
sqlite_only = pytest.mark.parametrize("db", ["sqlite"], indirect=True)


def crawled(warehouse, number, shop, *products):
    """A whole crawl of one shop on `day(number)`, with all that follows it. Returns the messages for the user."""
    return match_and_alert(warehouse, [visit(warehouse, day(number), *products, shop=shop)])


def loaded(warehouse, shop, products_by_day, categories=None, **settings):
    with warehouse.write() as connection:
        run = begin_run(connection, ensure_shop(connection, shop, **settings), "load")
        prices = {day(number): products for number, products in products_by_day.items()}
        store_prices(connection, run, "prices.csv", prices, categories)
        summary = finish_run(connection, run)
    return match_and_alert(warehouse, [summary])


def daily(name, prices, **fields):
    """One item's prices for `loaded`, from day 0 on. None is a day on which it was not seen."""
    return {number: [item(name, price, **fields)] for number, price in enumerate(prices) if price}


def found(warehouse, text="", sort="relevance", **filters):
    with warehouse.read() as connection:
        return compare(connection, Query(text, **filters), sort=sort).products


def groups(warehouse):
    """The shops that sell each product."""
    return sorted(sorted(offer.shop for offer in product.offers) for product in found(warehouse))
