"""Reports over the whole warehouse: changes, the own shop's position, and status."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from webominer.api.connections import reading_products
from webominer.reports.changes import ChangesSince, changes
from webominer.reports.health import ShopHealth, shop_health
from webominer.reports.highlights import Highlights, highlights
from webominer.reports.position import Position, position
from webominer.search.query import Query
from webominer.warehouse import Warehouse
from webominer.warehouse.history.changes import Change, ChangeKind
from webominer.warehouse.offers.stock import count_products


@dataclass(frozen=True, slots=True)
class Status:
    """What a warehouse holds, and each shop's health."""

    warehouse: str
    offers: int
    products: int
    held: int
    shops: list[ShopHealth]


def list_changes(
    warehouse: Warehouse, query: Query, since: ChangesSince, until: datetime | None, kinds: Collection[ChangeKind]
) -> list[Change]:
    with reading_products(warehouse) as connection:
        return changes(connection, since, until, query, kinds)


def list_highlights(warehouse: Warehouse, since: ChangesSince, limit: int) -> Highlights:
    with reading_products(warehouse) as connection:
        return highlights(connection, since, limit)


def own_position(warehouse: Warehouse, query: Query, margin: float, max_age: timedelta | None = None) -> Position:
    with reading_products(warehouse) as connection:
        return position(connection, query, margin=margin, max_age=max_age)


def status(warehouse: Warehouse) -> Status:
    with warehouse.read() as connection:
        shops, products = shop_health(connection), count_products(connection)
    return Status(warehouse.name, sum(shop.offers for shop in shops), products, sum(shop.held for shop in shops), shops)
