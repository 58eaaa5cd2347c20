"""Counting a shop's offers, and looking them up by the shop's own names and codes."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, func, select

from webominer.warehouse.schema.offers import offers


@dataclass(frozen=True, slots=True)
class Stock:
    """A shop's counts: `offers` leaves out the `gone`; `held` are those whose latest price is in quarantine."""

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


def offers_named(connection: Connection, shop_id: int, name: str, url: str | None) -> list[int]:
    """The shop's offers of this name and link; failing that of this link, or of this name."""
    in_shop = select(offers.c.id).where(offers.c.shop_id == shop_id)
    clues = [{"name": name, "url": url}, {"url": url}, {"name": name}] if url else [{"name": name}]
    return next(filter(None, (list(connection.scalars(in_shop.filter_by(**clue))) for clue in clues)), [])
