"""Filling a warehouse without any HTML."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

from sqlalchemy import select

from webominer.model import Capture, Page, Product
from webominer.warehouse.runs.lifecycle import begin_run, finish_run
from webominer.warehouse.runs.pages import store_page
from webominer.warehouse.schema.history import intervals
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.shops import ensure_shop

NEVER_STALE = 50 * 365 * 86400  # a re-crawl interval at which the prices of `day(0)` are still fresh


def day(number):
    return datetime(2025, 3, 1, tzinfo=UTC) + timedelta(days=number)


def item(name, price=None, **fields):
    """A product in dollars, with a link made from its name."""
    fields = {"currency": "USD", "url": f"https://shop.example/{name.replace(' ', '-')}"} | fields
    amounts = {"price": price, "regular_price": fields.pop("regular_price", None)}
    return Product(name, **{key: None if n is None else Decimal(str(n)) for key, n in amounts.items()}, **fields)


def visit(warehouse, at, *products, shop="shop.example", path="/all", kind="product_list", outcome="finished"):
    """One whole crawl, of one page that is a whole list. Returns the run's summary."""
    url = f"https://{shop}{path}"
    with warehouse.write() as connection:
        run = begin_run(connection, ensure_shop(connection, shop), "crawl", at)
        store_page(connection, run, Capture(url, at, list_url=url), Page(url=url, kind=kind, products=products))
        return finish_run(connection, run, outcome, complete_lists=[url], at=at)


def stored_offers(warehouse):
    with warehouse.read() as connection:
        return connection.execute(select(offers).order_by(offers.c.id)).all()


def stored_history(warehouse, name):
    """The intervals of the offers with this name, as (price, from, to)."""
    query = select(intervals).join(offers).where(offers.c.name == name).order_by(offers.c.id, intervals.c.valid_from)
    with warehouse.read() as connection:
        return [(row.price, row.valid_from, row.valid_to) for row in connection.execute(query)]
