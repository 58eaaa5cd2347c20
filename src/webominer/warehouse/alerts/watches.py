"""Stored watches."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from decimal import Decimal
from typing import Literal

from sqlalchemy import Connection, delete, insert, select, update

from webominer.model.schema import MAX_ID
from webominer.warehouse.schema.watches import watches

WatchKind = Literal["below", "drop", "new_low", "back_in_stock"]


@dataclass(frozen=True, slots=True)
class Watch:
    """A condition on a product's best price. `threshold` is an amount, or for a drop a percentage.

    The last check found the best `price` in stock, if any; which offer had it at what price of its own (`best_offer`);
    and the `level` that the next price is held against. `targets` are Apprise addresses. `id` is 0 until it is stored.
    """

    product_id: int
    kind: WatchKind
    threshold: Decimal | None
    currency: str | None
    targets: Sequence[str]
    created_at: datetime
    price: Decimal | None = None
    level: Decimal | None = None
    best_offer: str | None = None
    id: int = 0


def insert_watch(connection: Connection, watch: Watch) -> Watch:
    row = {name: value for name, value in asdict(watch).items() if name != "id"}
    return replace(watch, id=connection.execute(insert(watches).returning(watches.c.id), row).scalar_one())


def update_watch(connection: Connection, watch: Watch) -> None:
    connection.execute(update(watches).where(watches.c.id == watch.id).values(asdict(watch)))


def all_watches(connection: Connection, *, locking: bool = False) -> list[Watch]:
    """Every watch. `locking` makes a second process that checks them wait, and then see what this one found."""
    query = select(watches).order_by(watches.c.id)
    return [Watch(**row._mapping) for row in connection.execute(query.with_for_update() if locking else query)]


def delete_watch(connection: Connection, watch_id: int) -> bool:
    """Delete a watch. False when there is none of that id."""
    deleting = delete(watches).where(watches.c.id == watch_id)
    return 0 < watch_id <= MAX_ID and connection.execute(deleting).rowcount > 0
