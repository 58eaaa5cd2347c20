"""Opening a warehouse, and the transactions for work on products, which needs every offer to be matched first."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from webominer.search.grouping import catch_up, group_offers
from webominer.warehouse import Connection, Warehouse, WarehouseError
from webominer.warehouse.database.engines import map_into_memory


def prepare_to_serve(warehouse: Warehouse) -> None:
    """Ready a warehouse for many quick questions. From now on, the caller's `CrawlQueue` has new offers matched."""
    with suppress(WarehouseError):  # a read-only warehouse is served as it is
        group_offers(warehouse)
    map_into_memory(warehouse.engine)
    warehouse.matches_in_background = True


@contextmanager
def reading_products(warehouse: Warehouse) -> Iterator[Connection]:
    if not warehouse.matches_in_background:
        catch_up(warehouse)
    with warehouse.read() as connection:
        yield connection


@contextmanager
def changing_products(warehouse: Warehouse) -> Iterator[Connection]:
    if not warehouse.matches_in_background:
        group_offers(warehouse)
    with warehouse.write() as connection:
        yield connection
