"""Subscriptions to digests and health alerts."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection, delete, select

from webominer.warehouse.database.engines import upsert
from webominer.warehouse.database.errors import WarehouseError
from webominer.warehouse.schema.watches import deliveries, subscriptions, troubles

Topic = Literal["digest", "health"]


@dataclass(frozen=True, slots=True)
class Subscription:
    id: int
    topic: Topic
    target: str


def subscribe(connection: Connection, topic: Topic, target: str) -> None:
    connection.execute(upsert(connection, subscriptions).values(topic=topic, target=target).on_conflict_do_nothing())


def unsubscribe(connection: Connection, subscription_id: int) -> None:
    if not connection.execute(delete(subscriptions).where(subscriptions.c.id == subscription_id)).rowcount:
        raise WarehouseError(f"There is no subscription {subscription_id}; `webominer notify list` shows them.")


def all_subscriptions(connection: Connection) -> list[Subscription]:
    return [Subscription(*row) for row in connection.execute(select(subscriptions).order_by(subscriptions.c.id))]


def subscribers(connection: Connection, topic: Topic) -> list[str]:
    return [subscription.target for subscription in all_subscriptions(connection) if subscription.topic == topic]


def note_trouble(connection: Connection, shop_id: int, health: str | None) -> bool:
    """Remember a shop's trouble, or with None that it has none. True when the trouble is a new one."""
    connection.execute(
        delete(troubles).where(troubles.c.shop_id == shop_id, troubles.c.health.is_distinct_from(health))
    )
    noting = upsert(connection, troubles).values(shop_id=shop_id, health=health).on_conflict_do_nothing()
    return health is not None and connection.execute(noting.returning(troubles.c.shop_id)).first() is not None


def withdraw_deliveries(connection: Connection, alert_ids: Collection[int], targets: Collection[str]) -> None:
    """Take back messages that have not been tried yet, because a digest will carry their news."""
    chosen = (deliveries.c.alert_id.in_(alert_ids), deliveries.c.target.in_(targets), deliveries.c.attempts == 0)
    connection.execute(delete(deliveries).where(*chosen))
