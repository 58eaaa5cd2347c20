"""Watches, subscriptions, and the alerts that they raise."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from typing import Any

from webominer.alerts import range_watches, watches
from webominer.alerts.basket_watches import check_basket_watches
from webominer.alerts.bulletin import as_text
from webominer.alerts.delivery import check_targets, deliver_alerts, shown_target
from webominer.alerts.digests import check_health, position_sections, queue_report
from webominer.api.connections import changing_products, reading_products
from webominer.model import NotFoundError, UsageError
from webominer.reports.compare import find_product
from webominer.reports.morning import read_desk
from webominer.search.grouping import group_offers
from webominer.warehouse import Connection, Warehouse
from webominer.warehouse.alerts import subscriptions
from webominer.warehouse.alerts.outbox import Alert, recent_alerts
from webominer.warehouse.alerts.range_watches import RangeKind, RangeWatch, all_range_watches
from webominer.warehouse.alerts.subscriptions import Subscription, Topic
from webominer.warehouse.alerts.watches import Watch, WatchCopy, WatchKind, all_watches, copy_watch, restore_watch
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


@dataclass(frozen=True, slots=True)
class ShownRangeWatch:
    """`product` says which part of the own range it covers. The last three fields let it share a table with others."""

    id: int
    product: str
    kind: RangeKind
    threshold: Decimal | None
    condition: str
    brand: str | None
    category: str | None
    notify: tuple[str, ...]
    product_id: None = None
    price: None = None
    currency: None = None


@dataclass(frozen=True, slots=True)
class RangeConditions:
    """What to watch the rivals for, and on which own products. `by` is the least gap in percent.

    In an edit, None leaves a part as it is, and an empty text or 0 lifts it.
    """

    undercut: bool = False
    under_map: bool = False
    by: Decimal | None = None
    brand: str | None = None
    category: str | None = None

    @property
    def kinds(self) -> list[RangeKind]:
        asked: dict[RangeKind, bool] = {"undercut": self.undercut, "under_map": self.under_map}
        return [kind for kind, is_asked in asked.items() if is_asked]


def _shown_range(watch: RangeWatch) -> ShownRangeWatch:
    return ShownRangeWatch(
        id=watch.id,
        product=range_watches.watched_range(watch),
        kind=watch.kind,
        threshold=watch.threshold,
        condition=range_watches.describe(watch),
        brand=watch.brand,
        category=watch.category,
        notify=tuple(map(shown_target, watch.targets)),
    )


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


def add_range_watches(warehouse: Warehouse, asked: RangeConditions, notify: Sequence[str]) -> list[ShownRangeWatch]:
    """Add a watch on the own range for each condition."""
    if not asked.kinds:
        raise UsageError("A watch on your range needs a condition: a rival undercuts you, or is under MAP.")
    with changing_products(warehouse) as connection:
        new = (RangeWatch(kind, asked.by, asked.brand, asked.category, list(notify)) for kind in asked.kinds)
        return [_shown_range(range_watches.add_range_watch(connection, watch)) for watch in new]


def edit_watch(
    warehouse: Warehouse,
    id: int,
    conditions: watches.Conditions,
    on_range: RangeConditions,
    notify: Sequence[str] | None,
) -> ShownWatch | ShownRangeWatch:
    """Change what is given of a watch, which keeps its number. `notify` replaces its addresses, unless it is None."""
    check_targets(notify or ())
    with changing_products(warehouse) as connection:
        known: list[Watch | RangeWatch] = [*all_watches(connection), *all_range_watches(connection)]
        if not (watch := next((watch for watch in known if watch.id == id), None)):
            raise NotFoundError("watch", id, "`webominer watch list` shows each one's number")
        targets = list(watch.targets if notify is None else notify)
        if isinstance(watch, Watch):
            if on_range != RangeConditions():
                raise UsageError(f"Watch {id} is on one product; give it a target price, a drop, a low or stock.")
            return _shown(connection, watches.change_watch(connection, watch, conditions, targets))
        if conditions != watches.Conditions() or len(on_range.kinds) > 1:
            raise UsageError(f"Watch {id} is on your range; give it one condition, undercut or under MAP.")
        given = {"threshold": on_range.by, "brand": on_range.brand, "category": on_range.category}
        changes: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
        changed = replace(watch, kind=next(iter(on_range.kinds), watch.kind), targets=targets, **changes)
        return _shown_range(range_watches.change_range_watch(connection, watch, changed))


def list_watches(warehouse: Warehouse, product_id: int | None = None) -> list[ShownWatch]:
    """Every watch on a product, or one product's; the oldest first."""
    with warehouse.read() as connection:
        return [
            _shown(connection, watch)
            for watch in all_watches(connection)
            if not product_id or current_product(connection, watch.product_id) == product_id
        ]


def list_range_watches(warehouse: Warehouse) -> list[ShownRangeWatch]:
    with warehouse.read() as connection:
        return list(map(_shown_range, all_range_watches(connection)))


def list_all_watches(warehouse: Warehouse) -> list[ShownWatch | ShownRangeWatch]:
    found: list[ShownWatch | ShownRangeWatch] = [*list_watches(warehouse), *list_range_watches(warehouse)]
    return sorted(found, key=lambda watch: watch.id)


def remove_watches(warehouse: Warehouse, ids: Iterable[int]) -> list[WatchCopy]:
    """Stop watching, and return what `restore_watches` needs."""
    copies = []
    with warehouse.write() as connection:
        for id in set(ids):
            copies.append(copy_watch(connection, id))
            watches.remove_watch(connection, id)
    return [copy for copy in copies if copy]


def restore_watches(warehouse: Warehouse, copies: Iterable[WatchCopy]) -> None:
    with warehouse.write() as connection:
        for copy in copies:
            restore_watch(connection, copy)


def raise_alerts(warehouse: Warehouse, *, health: bool = False, at: datetime | None = None) -> list[str]:
    """Check the watches and, if asked, the shops' health. Returns the titles of the alerts, still unsent."""
    if not warehouse.matches_in_background:
        group_offers(warehouse)
    return [
        *watches.check_watches(warehouse, at),
        *range_watches.check_range_watches(warehouse, at),
        *check_basket_watches(warehouse),
        *(check_health(warehouse) if health else ()),
    ]


def send_report(warehouse: Warehouse, since: datetime, notify: Sequence[str] = ()) -> list[str]:
    """Send the morning report now: to some addresses, else to the digest's subscribers. Returns what went wrong."""
    check_targets(notify)
    with changing_products(warehouse) as connection:
        targets = notify or subscriptions.subscribers(connection, "digest")
    if not targets:
        raise UsageError("There is nobody to send it to; give an address, such as mailto://user:password@host.")
    queue_report(warehouse, since, targets)
    return deliver_alerts(warehouse)


def position_in_brief(warehouse: Warehouse) -> str:
    """The text with which the morning report begins."""
    with reading_products(warehouse) as connection:
        return as_text(position_sections(read_desk(connection)))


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


def unsubscribe(warehouse: Warehouse, ids: Collection[int]) -> list[Subscription]:
    """End subscriptions, and return them with their whole addresses."""
    with warehouse.write() as connection:
        ended = [each for each in subscriptions.all_subscriptions(connection) if each.id in ids]
        for id in set(ids):
            subscriptions.unsubscribe(connection, id)
    return ended
