"""Stored watches."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from decimal import Decimal
from typing import Any, Literal

from sqlalchemy import Connection, delete, func, insert, select, update

from webominer.model import MAX_AMOUNT
from webominer.model.schema import MAX_ID
from webominer.warehouse.database.batches import insert_rows
from webominer.warehouse.schema.history import sightings
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.schema.shops import runs
from webominer.warehouse.schema.watches import watched_offers, watches

WatchKind = Literal["below", "drop", "new_low", "back_in_stock"]
_COLUMNS = ("product_id", "kind", "threshold", "currency", "targets", "created_at", "since", "checked_at", "price")


@dataclass(frozen=True, slots=True)
class Watch:
    """A condition on a product's best price. `threshold` is an amount, or for a drop a percentage.

    `targets` are Apprise addresses. A drop is measured from the highest price `since` the watch began or last fired.
    The last check found the best `price`, and left the user `told_of` some offers that meet a target price. It read
    each offer's history up to `seen_until`; an offer that has joined since counts as read up to `checked_at`.
    `id` is 0 until it is stored.
    """

    product_id: int
    kind: WatchKind
    threshold: Decimal | None
    currency: str | None
    targets: Sequence[str]
    created_at: datetime
    since: datetime
    checked_at: datetime
    price: Decimal | None = None
    seen_until: Mapping[int, datetime] = field(default_factory=dict)
    told_of: frozenset[int] = frozenset()
    id: int = 0


def _row(watch: Watch) -> dict[str, Any]:
    if watch.price and watch.price >= MAX_AMOUNT:  # converting can make a price too large to store
        watch = replace(watch, price=None)
    return {name: getattr(watch, name) for name in _COLUMNS}


def _insert_offers(connection: Connection, watch: Watch) -> None:
    rows = [
        {"watch_id": watch.id, "offer_id": id, "seen_until": until, "told": id in watch.told_of}
        for id, until in watch.seen_until.items()
    ]
    insert_rows(connection, watched_offers, rows)


def insert_watch(connection: Connection, watch: Watch) -> Watch:
    watch = replace(watch, id=connection.execute(insert(watches).returning(watches.c.id), _row(watch)).scalar_one())
    _insert_offers(connection, watch)
    return watch


def update_watch(connection: Connection, watch: Watch) -> None:
    connection.execute(update(watches).where(watches.c.id == watch.id), _row(watch))
    connection.execute(delete(watched_offers).where(watched_offers.c.watch_id == watch.id))
    _insert_offers(connection, watch)


def all_watches(connection: Connection, *, locking: bool = False) -> list[Watch]:
    """Every watch on a product. `locking` makes a second process that checks them wait for this one's findings."""
    query = select(*watches.c[_COLUMNS], watches.c.id).where(watches.c.product_id.is_not(None)).order_by(watches.c.id)
    rows = connection.execute(query.with_for_update() if locking else query).all()
    seen = defaultdict(list)
    for offer in connection.execute(select(watched_offers)):
        seen[offer.watch_id].append(offer)
    return [
        Watch(
            **row._mapping,
            seen_until={offer.offer_id: offer.seen_until for offer in seen[row.id]},
            told_of=frozenset(offer.offer_id for offer in seen[row.id] if offer.told),
        )
        for row in rows
    ]


@dataclass(frozen=True, slots=True)
class WatchCopy:
    """The rows of a watch of any kind, by which its removal can be undone."""

    watch: dict[str, Any]
    offers: list[dict[str, Any]]


def copy_watch(connection: Connection, watch_id: int) -> WatchCopy | None:
    if not (
        0 < watch_id <= MAX_ID and (row := connection.execute(select(watches).where(watches.c.id == watch_id)).first())
    ):
        return None
    own = connection.execute(select(watched_offers).where(watched_offers.c.watch_id == watch_id))
    return WatchCopy(row._asdict(), [each._asdict() for each in own])


def restore_watch(connection: Connection, copy: WatchCopy) -> None:
    connection.execute(insert(watches), copy.watch)
    left = set(connection.scalars(select(offers.c.id).where(offers.c.id.in_(row["offer_id"] for row in copy.offers))))
    insert_rows(connection, watched_offers, [row for row in copy.offers if row["offer_id"] in left])


def delete_watch(connection: Connection, watch_id: int) -> bool:
    """Delete a watch. False when there is none of that id."""
    deleting = delete(watches).where(watches.c.id == watch_id)
    return 0 < watch_id <= MAX_ID and connection.execute(deleting).rowcount > 0


def corrections(connection: Connection, offer_ids: Collection[int]) -> dict[int, datetime]:
    """When each of some offers last changed through our own doing, as when a misreading was put right."""
    quiet = (sightings.c.offer_id.in_(offer_ids), sightings.c.quiet, ~sightings.c.gone)
    query = select(sightings.c.offer_id, func.max(sightings.c.seen_at)).where(*quiet).group_by(sightings.c.offer_id)
    return {offer_id: at for offer_id, at in connection.execute(query)}  # noqa: C416


def last_read(connection: Connection) -> datetime | None:
    """When the latest run ended."""
    ended_at: datetime | None = connection.scalar(select(func.max(runs.c.ended_at)))
    return ended_at


def first_reads(connection: Connection) -> dict[int, datetime]:
    """When each shop's first run that found offers ended, by the shop's id."""
    query = select(runs.c.shop_id, func.min(runs.c.ended_at)).where(runs.c.offers > 0, runs.c.status != "undone")
    return {shop_id: ended for shop_id, ended in connection.execute(query.group_by(runs.c.shop_id)) if ended}
