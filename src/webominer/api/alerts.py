"""Watches, subscriptions, and the alerts that they raise."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal

from webominer.alerts import watches
from webominer.alerts.basket_watches import check_basket_watches
from webominer.alerts.delivery import check_targets, shown_target
from webominer.alerts.digests import check_health
from webominer.api.connections import changing_products
from webominer.reports.compare import find_product
from webominer.search.grouping import group_offers
from webominer.warehouse import Connection, Warehouse
from webominer.warehouse.alerts import subscriptions
from webominer.warehouse.alerts.outbox import Alert, recent_alerts
from webominer.warehouse.alerts.subscriptions import Subscription, Topic
from webominer.warehouse.alerts.watches import Watch, WatchKind, all_watches
from webominer.warehouse.products.grouping import current_product


@dataclass(frozen=True, slots=True)
class ShownWatch:
    """`price` is the best in stock at the last check. `notify` leaves out the secrets in its addresses."""

    id: int
    product_id: int
    product: str | None
    kind: WatchKind
    threshold: Decimal | None
    condition: str
    price: Decimal | None
    currency: str | None
    notify: tuple[str, ...]


def _shown(connection: Connection, watch: Watch) -> ShownWatch:
    return ShownWatch(
        id=watch.id,
        product_id=current_product(connection, watch.product_id) or watch.product_id,
        product=watches.watched_name(connection, watch),
        kind=watch.kind,
        threshold=watch.threshold,
        condition=watches.describe(watch),
        price=watch.price,
        currency=watch.currency,
        notify=tuple(map(shown_target, watch.targets)),
    )


def add_watches(
    warehouse: Warehouse,
    product: int | str,
    conditions: watches.Conditions,
    notify: Sequence[str],
    currency: str | None,
) -> list[ShownWatch]:
    """Add a watch for each condition. `notify` is Apprise addresses."""
    with changing_products(warehouse) as connection:
        added = watches.add_watches(connection, find_product(connection, product), conditions, notify, currency)
        return [_shown(connection, watch) for watch in added]


def list_watches(warehouse: Warehouse, product_id: int | None = None) -> list[ShownWatch]:
    """Every watch, or one product's; the oldest first."""
    with warehouse.read() as connection:
        return [
            _shown(connection, watch)
            for watch in all_watches(connection)
            if not product_id or current_product(connection, watch.product_id) == product_id
        ]


def remove_watches(warehouse: Warehouse, ids: Iterable[int]) -> None:
    with warehouse.write() as connection:
        for id in set(ids):
            watches.remove_watch(connection, id)


def raise_alerts(warehouse: Warehouse, *, health: bool = False, at: datetime | None = None) -> list[str]:
    """Check the watches and, if asked, the shops' health. Returns the titles of the alerts, still unsent."""
    if not warehouse.matches_in_background:
        group_offers(warehouse)
    return [
        *watches.check_watches(warehouse, at),
        *check_basket_watches(warehouse),
        *(check_health(warehouse) if health else ()),
    ]


def list_alerts(warehouse: Warehouse, since: datetime | None = None, limit: int | None = None) -> list[Alert]:
    with warehouse.read() as connection:
        return recent_alerts(connection, since=since, limit=limit)


def subscribe(warehouse: Warehouse, topic: Topic, targets: Sequence[str]) -> None:
    check_targets(targets)
    with warehouse.write() as connection:
        for target in targets:
            subscriptions.subscribe(connection, topic, target)


def list_subscriptions(warehouse: Warehouse) -> list[Subscription]:
    """Every subscription, without the secrets in its address."""
    with warehouse.read() as connection:
        return [replace(each, target=shown_target(each.target)) for each in subscriptions.all_subscriptions(connection)]


def unsubscribe(warehouse: Warehouse, ids: Iterable[int]) -> None:
    with warehouse.write() as connection:
        for id in set(ids):
            subscriptions.unsubscribe(connection, id)
