"""The sightings that are held out of the history, and the user's rulings on them."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from sqlalchemy import ColumnElement, Connection, FromClause, Row, exists, func, select, tuple_, update

from webominer.warehouse.database.batches import batches
from webominer.warehouse.database.errors import WarehouseError
from webominer.warehouse.history import sightings as history
from webominer.warehouse.history.suspicion import SETTLED
from webominer.warehouse.history.timeline import Ruling
from webominer.warehouse.schema.history import intervals, sightings
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.schema.shops import shops
from webominer.warehouse.shops import Shop, lock_shop


@dataclass(frozen=True, slots=True)
class HeldPrice:
    """A price in quarantine. `id` is the sighting's, and `trusted_price` what the history has for its time.

    It is `waiting` until the user rules on it or the offer is seen at a price that can be trusted. An amount that
    was read several times waits once, at its first sighting.
    """

    id: int
    shop: str
    name: str
    price: Decimal
    trusted_price: Decimal | None
    currency: str | None
    reason: str
    seen_at: datetime
    waiting: bool
    url: str | None
    offer_id: int
    run_id: int
    ruling: Ruling | None = None


def _is_waiting() -> ColumnElement[bool]:
    def is_open(seen: FromClause) -> ColumnElement[bool]:
        not_superseded = offers.c.confirmed_at.is_(None) | (offers.c.confirmed_at <= seen.c.seen_at)
        return seen.c.held.is_not(None) & seen.c.held.not_in(SETTLED) & not_superseded

    same = sightings.alias()
    is_earlier = tuple_(same.c.seen_at, same.c.id) < tuple_(sightings.c.seen_at, sightings.c.id)
    repeats = exists().where(
        same.c.offer_id == offers.c.id, same.c.price == sightings.c.price, is_open(same), is_earlier
    )
    return offers.c.held & is_open(sightings) & ~repeats


def held_prices(connection: Connection, *, shop: Shop | None = None, settled: bool = False) -> list[HeldPrice]:
    """The held prices that are waiting, the newest first; with `settled`, the others too."""
    return _prices(connection, sightings.c.held.is_not(None) if settled else _is_waiting(), shop)


def ruled_prices(connection: Connection, shop: Shop | None = None) -> list[HeldPrice]:
    """The prices that the user has accepted or rejected, the newest first."""
    return _prices(connection, sightings.c.ruling.is_not(None), shop)


def _prices(connection: Connection, condition: ColumnElement[bool], shop: Shop | None) -> list[HeldPrice]:
    # An accepted price has begun an interval of its own, so it is set against the one before.
    is_earlier = sightings.c.held.is_not(None) | (intervals.c.valid_from < sightings.c.seen_at)
    before = (intervals.c.offer_id == offers.c.id, intervals.c.valid_from <= sightings.c.seen_at, is_earlier)
    trusted = select(intervals.c.price).where(*before).order_by(intervals.c.valid_from.desc()).limit(1)
    query = select(
        *sightings.c["id", "price", "seen_at", "offer_id", "run_id", "ruling"],
        *offers.c["name", "currency", "url"],
        shops.c.name.label("shop"),
        func.coalesce(sightings.c.held, sightings.c.ruling).label("reason"),
        trusted.scalar_subquery().label("trusted_price"),
        _is_waiting().label("waiting"),
    )
    query = query.join_from(sightings, offers).join(shops).where(condition)
    if shop:
        query = query.where(shops.c.id == shop.id)
    found = [HeldPrice(**row) for row in connection.execute(query).mappings()]
    return sorted(found, key=lambda held: (-held.seen_at.timestamp(), held.id))


def rule(connection: Connection, sighting_ids: Collection[int], ruling: Ruling | None) -> None:
    """Store the user's ruling, or with None undo it.

    An accepted price enters the history at the time when it was seen; a rejected one stays out whenever it is read.
    """
    found: list[Row[int, int, int]] = []
    doubted = sightings.c.held.is_not(None) | sightings.c.ruling.is_not(None)
    for ids in batches(sighting_ids):
        query = select(sightings.c.id, sightings.c.offer_id, offers.c.shop_id).join_from(sightings, offers)
        found += connection.execute(query.where(sightings.c.id.in_(ids), doubted)).all()
    if unknown := set(sighting_ids) - {row.id for row in found}:
        raise WarehouseError(f"There is no held price {min(unknown)}; `webominer quarantine` lists their ids.")
    for shop_id in sorted({row.shop_id for row in found}):
        lock_shop(connection, shop_id)
    for ids in batches(sighting_ids):
        connection.execute(update(sightings).where(sightings.c.id.in_(ids)).values(ruling=ruling))
    history.rebuild(connection, {row.offer_id for row in found})
