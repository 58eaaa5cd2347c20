"""Storing many dated prices of one shop at once."""

from collections.abc import Hashable, Mapping, Sequence
from datetime import datetime
from operator import attrgetter

from sqlalchemy import Connection, select

from webominer.model import Capture, Product
from webominer.values.links import digest
from webominer.warehouse.history import sightings as history
from webominer.warehouse.offers.storing import identify, storable
from webominer.warehouse.runs.lifecycle import Run
from webominer.warehouse.runs.pages import add_fetch, forget_capture, sightings_at
from webominer.warehouse.schema.history import fetches
from webominer.warehouse.shops import lock_shop

_KIND = "price_table"
_PASSING = ("price", "regular_price", "availability")
_description = attrgetter(*(field for field in Product.__dataclass_fields__ if field not in _PASSING))


def store_prices(
    connection: Connection,
    run: Run,
    source: str,
    prices: Mapping[datetime, Sequence[Product]],
    categories: Mapping[str, str | None] | None = None,
) -> None:
    """Each moment's prices count as one capture of `source`, a file's name. `categories` is by product name.

    A moment that is stored already, unchanged, is passed over: a table that has grown adds only its new rows.
    """
    lock_shop(connection, run.shop.id)
    tables = select(fetches.c.fetched_at, fetches.c.digest).where(
        fetches.c.shop_id == run.shop.id, fetches.c.kind == _KIND
    )
    last_stored = {row.fetched_at: row.digest for row in connection.execute(tables.order_by(fetches.c.id))}
    categories = categories or {}
    captures = [Capture(source, at, _digest(prices[at], categories)) for at in sorted(prices)]
    captures = [capture for capture in captures if last_stored.get(capture.at) != capture.digest]
    known: dict[Hashable, int] = {}
    touched: set[int] = set()
    for capture in captures:
        products = prices[capture.at]
        # Most days list the same items as the day before. The last is always looked up, to leave its description.
        if capture is not captures[-1] and all(_description(product) in known for product in products):
            found = {known[_description(product)]: storable(product) for product in products}
        else:
            found = identify(connection, run.shop.id, products, capture.at, categories)
            known |= {_description(product): id for id, product in found.items()}
        replaced = forget_capture(connection, run.shop, capture) if capture.at in last_stored else {}
        seen = sightings_at(run, add_fetch(connection, run, capture, _KIND), capture.at, found, replaced)
        if len(captures) == 1:
            history.record(connection, seen, also_rebuild=replaced)
        else:
            history.insert_sightings(connection, seen)
            touched.update(found, replaced)
    history.rebuild(connection, touched)


def _digest(products: Sequence[Product], categories: Mapping[str, str | None]) -> str:
    return digest(repr([(product, categories.get(product.name)) for product in products]))
