"""How much the warehouse holds, shop by shop."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, func, select

from webominer.warehouse.schema.offers import offers


@dataclass(frozen=True, slots=True)
class Stock:
    """`offers` leaves out those that are `gone`; `held` counts those whose latest price is in quarantine."""

    offers: int = 0
    gone: int = 0
    held: int = 0
    last_seen: datetime | None = None


def stock_by_shop(connection: Connection) -> dict[int, Stock]:
    listed = func.count().filter(offers.c.gone_at.is_(None))
    counts = (listed, func.count(offers.c.gone_at), func.count().filter(offers.c.held), func.max(offers.c.last_seen))
    rows = connection.execute(select(offers.c.shop_id, *counts).group_by(offers.c.shop_id))
    return {row.shop_id: Stock(*row[1:]) for row in rows}


def count_products(connection: Connection) -> int:
    query = select(func.count(offers.c.product_id.distinct())).where(offers.c.gone_at.is_(None))
    return connection.execute(query).scalar_one()
