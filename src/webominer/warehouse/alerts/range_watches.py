"""Stored watches on the own range. They share a table, and so their numbers, with the watches on one product."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, Literal

from sqlalchemy import Connection, delete, insert, select, update

from webominer.model.times import now
from webominer.warehouse.database.batches import insert_rows
from webominer.warehouse.schema.watches import watched_offers, watches

RangeKind = Literal["undercut", "under_map"]
_COLUMNS = ("kind", "threshold", "brand", "category", "targets")


@dataclass(frozen=True, slots=True)
class RangeWatch:
    """A condition on the rivals of the own products of a brand and a category, or of all.

    `threshold` is the least gap in percent. The user has been `told_of` some rivals' offers that meet it.
    """

    kind: RangeKind
    threshold: Decimal | None
    brand: str | None
    category: str | None
    targets: Sequence[str]
    told_of: frozenset[int] = frozenset()
    id: int = 0


def _row(watch: RangeWatch) -> dict[str, Any]:
    return {name: getattr(watch, name) for name in _COLUMNS}


def insert_range_watch(connection: Connection, watch: RangeWatch) -> RangeWatch:
    adding = insert(watches).values(created_at=now(), **_row(watch)).returning(watches.c.id)
    return replace(watch, id=connection.execute(adding).scalar_one())


def update_range_watch(connection: Connection, watch: RangeWatch) -> None:
    connection.execute(update(watches).where(watches.c.id == watch.id), _row(watch))
    connection.execute(delete(watched_offers).where(watched_offers.c.watch_id == watch.id))
    told = {"watch_id": watch.id, "seen_until": now(), "told": True}
    insert_rows(connection, watched_offers, [{"offer_id": id, **told} for id in watch.told_of])


def all_range_watches(connection: Connection, *, locking: bool = False) -> list[RangeWatch]:
    """`locking` makes a second process that checks them wait for this one's findings."""
    on_range = watches.c.product_id.is_(None)
    query = select(*watches.c[_COLUMNS], watches.c.id).where(on_range).order_by(watches.c.id)
    rows = connection.execute(query.with_for_update() if locking else query).all()
    told = defaultdict(set)
    for offer in connection.execute(select(watched_offers).join(watches).where(on_range)):
        told[offer.watch_id].add(offer.offer_id)
    return [RangeWatch(**row._mapping, told_of=frozenset(told[row.id])) for row in rows]
