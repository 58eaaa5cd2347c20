"""Filling a warehouse without any HTML."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

from sqlalchemy import select

from webominer.model import Capture, Page, Product
from webominer.warehouse.history.changes import changes_between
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


def crawl(warehouse, at, *pages, shop="shop.example", outcome="finished", **ending):
    """One whole crawl of these pages, a minute apart. Each is a `Page`, or one with `Capture`'s other arguments."""
    with warehouse.write() as connection:
        run = begin_run(connection, ensure_shop(connection, shop), "crawl", at)
        lists = []
        for page in pages:
            page, more = page if isinstance(page, tuple) else (page, {})
            more = dict(more)
            misread = more.pop("misread", ())
            lists += [page.url] if page.kind == "product_list" else []
            list_url = page.url if page.kind == "product_list" else None
            store_page(connection, run, Capture(page.url, at, list_url=list_url, **more), page, misread)
            at += timedelta(minutes=1)
        return finish_run(connection, run, outcome, complete_lists=lists, at=at, **ending)


def list_page(*products, path="/all"):
    return Page(url=f"https://shop.example{path}", kind="product_list", products=products)


def item_page(product, *variants, url=None):
    return Page(url=url or product.url, kind="product", products=(product,), variants=variants)


def news(warehouse, since):
    """The changes since then, sorted, as (kind, name, price)."""
    with warehouse.read() as connection:
        found = changes_between(connection, since, None, select(offers.c.id))
    return sorted((change.kind, change.name, change.price or change.old_price) for change in found)


def on_sale(warehouse):
    """The price of each offer that is not gone, by name."""
    listed = [offer for offer in stored_offers(warehouse) if not offer.gone_at]
    assert len({offer.name for offer in listed}) == len(listed)
    return {offer.name: offer.price for offer in listed}
