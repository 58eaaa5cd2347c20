"""Keeping up to date the summaries by which broad searches rank products."""

import time

from webominer.search.query import price_basis
from webominer.warehouse import Connection, Warehouse
from webominer.warehouse.products.amounts import Basis
from webominer.warehouse.products.grouping import lock_grouping
from webominer.warehouse.products.search import currencies_by_use
from webominer.warehouse.products.summaries import needs_summaries, update_summaries
from webominer.warehouse.shops import all_shops

# SQLite has one writer at a time, so each batch is brief and a waiting crawl gets its turn after it.
_BATCH, _PAUSE = 5000, 0.02


def refresh_summaries(warehouse: Warehouse) -> None:
    """Sum up the products whose offers have changed. Searches are right without this, only slower."""
    with warehouse.read() as connection:
        if not needs_summaries(connection, _usual_basis(connection)):
            return
    while True:
        with warehouse.write() as connection:
            lock_grouping(connection)
            if update_summaries(connection, _usual_basis(connection), _BATCH) < _BATCH:
                return
        time.sleep(_PAUSE)


def _usual_basis(connection: Connection) -> Basis:
    in_use = currencies_by_use(connection)
    return price_basis(connection, next(iter(in_use), None), in_use, all_shops(connection))
