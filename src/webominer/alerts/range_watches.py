"""Watching the own range for rivals that undercut it, or that sell under the minimum advertised price."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from functools import cache

from webominer.alerts.delivery import check_targets
from webominer.model import UsageError
from webominer.reports.market import Market, RivalPrice, own_shop, read_market
from webominer.reports.rivals import is_under
from webominer.search.query import Query
from webominer.search.rates import money
from webominer.warehouse import Connection, Warehouse
from webominer.warehouse.alerts.outbox import raise_alert
from webominer.warehouse.alerts.range_watches import (
    RangeWatch,
    all_range_watches,
    insert_range_watch,
    update_range_watch,
)
from webominer.warehouse.offers.own_range import OwnOffer
from webominer.warehouse.shops import all_shops, own_shop_id

_LISTED = 30  # a rival's sale undercuts thousands of prices at once


def _checked(connection: Connection, watch: RangeWatch) -> RangeWatch:
    if watch.threshold is not None and not (watch.threshold.is_finite() and 0 <= watch.threshold < 100):
        raise UsageError(f"A rival cannot be {watch.threshold}% cheaper; give a percentage between 0 and 100.")
    brand, category = (" ".join((words or "").split()) or None for words in (watch.brand, watch.category))
    watch = replace(watch, brand=brand, category=category, threshold=watch.threshold or None)
    if (brand or category) and not read_market(connection, Query(brand=brand, category=category)).contests:
        raise UsageError(
            f"Your range has no product of {' in '.join(filter(None, (brand, category)))}; check the name."
        )
    return watch


def add_range_watch(connection: Connection, watch: RangeWatch) -> RangeWatch:
    """Store a watch, unless it exists already."""
    own_shop(all_shops(connection))
    check_targets(watch.targets)
    watch = _checked(connection, watch)
    same = (known for known in all_range_watches(connection) if replace(known, id=0, told_of=frozenset()) == watch)
    return next(same, None) or insert_range_watch(connection, watch)


def change_range_watch(connection: Connection, old: RangeWatch, new: RangeWatch) -> RangeWatch:
    """What the user has been told of stays known, unless the condition is now another."""
    new = _checked(connection, new if new.kind == old.kind else replace(new, told_of=frozenset()))
    update_range_watch(connection, new)
    return new


def watched_range(watch: RangeWatch) -> str:
    return f"Your {watch.brand or ''} products".replace("  ", " ") + (f" in {watch.category}" if watch.category else "")


def describe(watch: RangeWatch) -> str:
    """A watch's condition in words."""
    condition = "a rival undercuts you" if watch.kind == "undercut" else "a rival is under MAP"
    return f"{condition} by {watch.threshold.normalize():f}% or more" if watch.threshold else condition


def check_range_watches(warehouse: Warehouse, at: datetime | None = None) -> list[str]:
    """Queue one alert for each watch that rivals' offers have newly met, and return the titles."""
    with warehouse.read() as connection:
        if not all_range_watches(connection) or not own_shop_id(connection):
            return []
    with warehouse.write() as connection:

        @cache
        def market(brand: str | None, category: str | None) -> Market:
            return read_market(connection, Query(brand=brand, category=category), at=at)

        watches = all_range_watches(connection, locking=True)
        return [title for each in watches if (title := _check(connection, each, market(each.brand, each.category)))]


def _limit(watch: RangeWatch, mine: OwnOffer) -> Decimal | None:
    return mine.map if watch.kind == "under_map" else mine.price


def _is_met(watch: RangeWatch, mine: OwnOffer, rival: RivalPrice) -> bool:
    if not (limit := _limit(watch, mine)) or not rival.price or not is_under(rival, limit):
        return False
    is_contested = watch.kind == "under_map" or (rival.in_stock and mine.in_stock and not mine.held)
    return is_contested and 100 * (limit - rival.price) >= limit * (watch.threshold or 0)


def _check(connection: Connection, watch: RangeWatch, market: Market) -> str | None:
    pairs = [(contest.mine, rival) for contest in market.contests for rival in contest.rivals]
    met = [(mine, rival) for mine, rival in pairs if _is_met(watch, mine, rival)]
    # A price in doubt has not ended anything, so its return is no news.
    unsure = watch.told_of.intersection(rival.offer_id for mine, rival in pairs if rival.doubt or mine.held)
    if (told_of := unsure.union(rival.offer_id for _, rival in met)) != watch.told_of:
        update_range_watch(connection, replace(watch, told_of=told_of))
    if not (news := [(mine, rival) for mine, rival in met if rival.offer_id not in watch.told_of]):
        return None
    news.sort(key=lambda pair: ((pair[1].price or 0) / (_limit(watch, pair[0]) or Decimal(1)), pair[0].name))
    title, product_id = _title(watch, news), news[0][0].product_id if len(news) == 1 else None
    lines = [text for mine, rival in news[:_LISTED] for text in (_line(watch, mine, rival), rival.url) if text]
    lines += [f"and {len(news) - _LISTED:,} more"] * (len(news) > _LISTED)
    raise_alert(connection, watch.kind, title, "\n".join(lines), watch.targets, product_id=product_id)
    return title


def _line(watch: RangeWatch, mine: OwnOffer, rival: RivalPrice) -> str:
    theirs, limit = (money(amount or Decimal(0), mine.currency) for amount in (rival.price, _limit(watch, mine)))
    against = f"under the MAP of {limit}" if watch.kind == "under_map" else f"undercutting your {limit}"
    return f"{mine.name}: {theirs} at {rival.shop}, {against}"


def _title(watch: RangeWatch, news: Sequence[tuple[OwnOffer, RivalPrice]]) -> str:
    if len(news) == 1:
        return _line(watch, *news[0])
    event = "are now under MAP" if watch.kind == "under_map" else "now undercut you"
    return f"{watched_range(watch)}: {len(news):,} rival offers {event}"
