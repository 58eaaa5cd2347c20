"""Watching a product for a target price, a drop, a new low or its return to stock."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from webominer.alerts.delivery import check_targets
from webominer.model import MAX_AMOUNT, NotFoundError, UsageError
from webominer.model.times import now
from webominer.reports.history import ProductHistory, product_history, product_name
from webominer.reports.offers import ShopOffer
from webominer.search.rates import money
from webominer.warehouse import Connection, Warehouse
from webominer.warehouse.alerts.outbox import raise_alert
from webominer.warehouse.alerts.watches import Watch, WatchKind, all_watches, delete_watch, insert_watch, update_watch
from webominer.warehouse.history.prices import offers_by_product
from webominer.warehouse.products.grouping import current_product


@dataclass(frozen=True, slots=True)
class Conditions:
    """What to watch for. `below` is an amount, met by a price at or under it; `drop` is a percentage."""

    below: Decimal | None = None
    drop: Decimal | None = None
    new_low: bool = False
    back_in_stock: bool = False

    def each(self) -> list[tuple[WatchKind, Decimal | None]]:
        if self.below is not None and not (self.below.is_finite() and 0 < self.below < MAX_AMOUNT):
            raise UsageError(f"{self.below} cannot be a target price; give an amount such as 199.99.")
        if self.drop is not None and not (self.drop.is_finite() and 0 < self.drop < 100):
            raise UsageError(f"A price cannot drop by {self.drop}%; give a percentage between 0 and 100.")
        asked: dict[WatchKind, Decimal | bool | None] = {
            "below": self.below,
            "drop": self.drop,
            "new_low": self.new_low,
            "back_in_stock": self.back_in_stock,
        }
        if not any(asked.values()):
            raise UsageError("A watch needs a condition: a target price, a drop, a new low or back in stock.")
        return [(kind, value if isinstance(value, Decimal) else None) for kind, value in asked.items() if value]


def add_watches(
    connection: Connection,
    product_id: int,
    conditions: Conditions,
    targets: Sequence[str] = (),
    currency: str | None = None,
) -> list[Watch]:
    """Add a watch for each condition, unless it exists already. `targets` are Apprise addresses."""
    check_targets(targets)
    history = product_history(connection, product_id, currency=currency)
    needs_prices = conditions != Conditions(back_in_stock=True)
    if needs_prices and history.offers and history.offers[0].currency != history.currency:
        raise UsageError(f"This product's prices cannot be converted to {history.currency}; watch it in its own.")
    best = _best_offer(history)
    price = best.price if best else None
    levels = {"drop": price, "new_low": history.statistics.low if history.statistics else None}
    known = {_identity(watch): watch for watch in all_watches(connection)}
    added = []
    for kind, threshold in conditions.each():
        watch = Watch(
            history.product_id, kind, threshold, history.currency, list(targets), now(), price, levels.get(kind)
        )
        # A target price that is met already is news at the next check; the other kinds wait for a change.
        watch = watch if kind == "below" else replace(watch, best_offer=_signature(best))
        added.append(known.get(_identity(watch)) or insert_watch(connection, watch))
    return added


def _identity(watch: Watch) -> tuple[object, ...]:
    return (watch.product_id, watch.kind, watch.threshold, watch.currency, frozenset(watch.targets))


def remove_watch(connection: Connection, watch_id: int) -> None:
    if not delete_watch(connection, watch_id):
        raise NotFoundError("watch", watch_id, "`webominer watch list` shows each one's number")


def describe(watch: Watch) -> str:
    """A watch's condition in words."""
    threshold = watch.threshold or Decimal(0)
    return {
        "below": f"at or below {money(threshold, watch.currency)}",
        "drop": f"a drop of {threshold.normalize():f}%",
        "new_low": "a new low",
        "back_in_stock": "back in stock",
    }[watch.kind]


def watched_name(connection: Connection, watch: Watch) -> str | None:
    """The name of a watch's product. None when its offers have all been removed."""
    if not (product_id := current_product(connection, watch.product_id)):
        return None
    return product_name(offers_by_product(connection, [product_id])[product_id], watch.currency)


def check_watches(warehouse: Warehouse) -> list[str]:
    """Queue an alert for each new event, and return their titles. An alert and the state that it ends commit as one."""
    with warehouse.read() as connection:
        if not all_watches(connection):
            return []
    titles = []
    with warehouse.write() as connection:
        for watch in all_watches(connection, locking=True):
            if not current_product(connection, watch.product_id):
                continue
            history = product_history(connection, watch.product_id, currency=watch.currency)
            best = _best_offer(history)
            # An exchange rate that moves is no event.
            if _signature(best) == watch.best_offer:
                continue
            news, level = _judge(watch, best.price, history) if best else (None, watch.level)
            if best and news:
                titles.append(title := f"{history.name}: {money(best.price, best.currency)} at {best.shop}, {news}")
                raise_alert(
                    connection, watch.kind, title, _body(best, history), watch.targets, product_id=history.product_id
                )
            price = best.price if best else None
            found = replace(watch, product_id=history.product_id, price=price, level=level, best_offer=_signature(best))
            update_watch(connection, found)
    return titles


def _best_offer(history: ProductHistory) -> ShopOffer | None:
    return next((offer for offer in history.offers if offer.in_stock and offer.currency == history.currency), None)


def _signature(offer: ShopOffer | None) -> str | None:
    return f"{offer.offer_id} {offer.original_price}" if offer else None


def _judge(watch: Watch, price: Decimal, history: ProductHistory) -> tuple[str | None, Decimal | None]:
    """The news that a new best price brings, if any, and the level that the next one is held against."""
    level, threshold = watch.level, watch.threshold or Decimal(0)
    match watch.kind:
        case "below":
            # The level is the last price in stock: a target is met anew only after the price has been above it.
            met = price <= threshold and (level is None or level > threshold)
            return (f"within your target of {money(threshold, watch.currency)}" if met else None), price
        case "drop":
            # The level is the highest price since the last alert, so that small steps add up.
            if level and price <= level * (1 - threshold / 100):
                return f"down {1 - price / level:.0%} from {money(level, watch.currency)}", price
            return None, max(level or price, price)
        case "new_low":
            low = min(price, history.statistics.low) if history.statistics else price
            is_new = level is not None and low == price < level
            return ("its lowest price yet" if is_new else None), min(low, level or low)
        case "back_in_stock":
            return ("back in stock" if watch.price is None else None), None


def _body(best: ShopOffer, history: ProductHistory) -> str:
    price = money(best.price, best.currency)
    if best.converted:
        price += f" (converted from {money(best.original_price, best.original_currency)})"
    lines = [f"{best.shop} sells {best.name} for {price}.", best.url, *history.advice.reasons, *history.advice.warnings]
    return "\n".join(filter(None, lines))
