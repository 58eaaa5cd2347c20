"""Connections for work on products, which needs every offer to be matched first."""

from collections.abc import Iterator
from contextlib import contextmanager

from webominer.search.grouping import catch_up, group_offers
from webominer.warehouse import Connection, Warehouse


@contextmanager
def reading_products(warehouse: Warehouse) -> Iterator[Connection]:
    catch_up(warehouse)
    with warehouse.read() as connection:
        yield connection


@contextmanager
def changing_products(warehouse: Warehouse) -> Iterator[Connection]:
    group_offers(warehouse)
    with warehouse.write() as connection:
        yield connection
