"""Watching a product for a target price, a drop, a new low or its return to stock."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal

from webominer.alerts.delivery import check_targets
from webominer.alerts.triggers import WatchedProduct, is_newly_met, price_event, seen_until, still_told_of
from webominer.model import MAX_AMOUNT, NotFoundError, UsageError
from webominer.model.times import now
from webominer.reports.basis import comparable
from webominer.reports.history import ProductHistory, product_history, product_name
from webominer.reports.offers import ShopOffer, best_offer
from webominer.search.rates import money
from webominer.warehouse import Connection, Warehouse
from webominer.warehouse.alerts.outbox import raise_alert
from webominer.warehouse.alerts.watches import (
    Watch,
    WatchKind,
    all_watches,
    corrections,
    delete_watch,
    first_reads,
    insert_watch,
    last_read,
    update_watch,
)
from webominer.warehouse.history.prices import StoredOffer, offers_by_product, pasts
from webominer.warehouse.products.grouping import current_product
from webominer.warehouse.shops import own_shop_id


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
    stored = offers_by_product(connection, [history.product_id])[history.product_id]
    rivals = {offer.id for offer in _of_rivals(connection, stored)}
    offers = [offer for offer in history.offers if offer.offer_id in rivals]
    seen = seen_until(stored, pasts(connection, (offer.id for offer in stored)))
    at, best = now(), best_offer(offers, history.currency)
    # One that a merge has brought along does not count, for it leaves again when that is undone.
    known = {
        (watch.kind, watch.threshold): watch
        for watch in all_watches(connection)
        if (watch.product_id, watch.currency, set(watch.targets))
        == (history.product_id, history.currency, set(targets))
    }
    since, checked_at, added = max(seen.values()), last_read(connection) or at, []
    for kind, threshold in conditions.each():
        watch = Watch(history.product_id, kind, threshold, history.currency, list(targets), at, since, checked_at)
        watch = replace(watch, price=best.price if best else None, seen_until=seen)
        added.append(known.get((kind, threshold)) or insert_watch(connection, watch))
    return added


def _of_rivals(connection: Connection, offers: Sequence[StoredOffer]) -> list[StoredOffer]:
    """The offers without the own shop's, whose prices the user has set and need not hear of."""
    own = own_shop_id(connection)
    return [offer for offer in offers if offer.shop_id != own]


def change_watch(connection: Connection, watch: Watch, conditions: Conditions, targets: Sequence[str]) -> Watch:
    """Give a watch other addresses and, if there is one, another condition. A new target that is met is news."""
    changed = replace(watch, targets=list(targets))
    if conditions != Conditions():
        (kind, threshold), *others = conditions.each()
        if others:
            raise UsageError("A watch has one condition; give one, and add another watch for each further one.")
        if (kind, threshold) != (watch.kind, watch.threshold):
            changed = replace(changed, kind=kind, threshold=threshold, told_of=frozenset())
    update_watch(connection, changed)
    return changed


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


def check_watches(warehouse: Warehouse, at: datetime | None = None) -> list[str]:
    """Queue an alert for each new event, and return their titles. An alert and the state that it ends commit as one."""
    with warehouse.read() as connection:
        if not all_watches(connection):
            return []
    titles = []
    with warehouse.write() as connection:
        # Merged products bring their watches along. Each keeps its own product's id, for the day of an undo.
        twins = defaultdict(list)
        for watch in all_watches(connection, locking=True):
            if product_id := current_product(connection, watch.product_id):
                twins[product_id, watch.kind, watch.threshold, watch.currency].append(watch)
        first_read, at = first_reads(connection), at or now()
        for (product_id, *_, currency), alike in twins.items():
            offers = _of_rivals(connection, offers_by_product(connection, [product_id])[product_id])
            if not (stored := comparable(offers)):
                continue
            ids = [offer.id for offer in stored]
            past, corrected = pasts(connection, ids), corrections(connection, ids)
            if title := _check(connection, alike, WatchedProduct(stored, past, first_read, corrected, currency, at)):
                titles.append(title)
    return titles


def _check(connection: Connection, twins: Sequence[Watch], product: WatchedProduct) -> str | None:
    """Check watches with one product and condition. They raise one alert between them, whose title is returned."""
    best, title = product.best, None
    news, targets = _news(twins, product, best) if best else (None, [])
    if best and news:
        history = product_history(connection, product.stored[0].product_id, currency=product.currency)
        title = f"{history.name}: {money(best.price, best.currency)} at {best.shop}, {news}"
        raise_alert(connection, twins[0].kind, title, _body(best, history), targets, product_id=history.product_id)
    seen, checked_at = seen_until(product.stored, product.past), last_read(connection) or product.at
    for watch in twins:
        # An offer that was told of is remembered when it leaves the product, so that its way back is no news.
        known = {id: watch.seen_until[id] for id in watch.told_of} | seen
        checked = replace(watch, checked_at=checked_at, price=best.price if best else None, seen_until=known)
        since = max(seen.values()) if news and set(watch.targets) <= set(targets) else watch.since
        update_watch(connection, replace(checked, since=since, told_of=still_told_of(watch, product, best)))
    return title


def _news(twins: Sequence[Watch], product: WatchedProduct, best: ShopOffer) -> tuple[str | None, list[str]]:
    """What there is to tell, if anything, and the addresses that have yet to hear it."""
    if (first := twins[0]).kind != "below":
        fired = [(watch, news) for watch in twins if (news := price_event(watch, product, best))]
        return fired[0][1] if fired else None, [target for watch, _ in fired for target in watch.targets]
    knowing = [watch for watch in twins if not is_newly_met(watch, product, best)]
    targets = [to for watch in twins for to in watch.targets if not any(to in other.targets for other in knowing)]
    is_news = bool(targets) or not knowing
    return (
        f"within your target of {money(first.threshold or Decimal(0), first.currency)}" if is_news else None
    ), targets


def _body(best: ShopOffer, history: ProductHistory) -> str:
    price = money(best.price, best.currency) + " before tax" * best.before_tax
    if best.converted or best.tax_added:
        price += f" (listed as {money(best.original_price, best.original_currency)}{' before tax' * best.tax_added})"
    lines = [f"{best.shop} sells {best.name} for {price}.", best.url, *history.advice.reasons, *history.advice.warnings]
    return "\n".join(filter(None, lines))
