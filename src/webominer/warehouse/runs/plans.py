"""Stored crawl settings, and how often a shop is crawled."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection, select, update

from webominer.warehouse.database.engines import upsert
from webominer.warehouse.schema.crawls import crawl_plans
from webominer.warehouse.schema.shops import shops


def all_plans(connection: Connection) -> dict[int, dict[str, Any]]:
    """The stored crawl settings, by the shop's id."""
    return {row.shop_id: row.settings for row in connection.execute(select(crawl_plans))}


def store_plan(connection: Connection, shop_id: int, settings: Mapping[str, Any]) -> None:
    row = {"settings": dict(settings)}
    statement = upsert(connection, crawl_plans).values(shop_id=shop_id, **row)
    connection.execute(statement.on_conflict_do_update(index_elements=["shop_id"], set_=row))


def set_interval(connection: Connection, shop_id: int, seconds: int | None) -> None:
    """Set how often the shop is crawled; None means only when someone asks."""
    connection.execute(update(shops).where(shops.c.id == shop_id).values(recrawl_seconds=seconds))
