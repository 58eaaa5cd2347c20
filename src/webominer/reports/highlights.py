"""The few changes that are worth a shopper's glance."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from webominer.reports.changes import ChangesSince, by_importance, changes
from webominer.warehouse import Connection
from webominer.warehouse.history.changes import Change, at_new_low
from webominer.warehouse.history.prices import offers_by_id


@dataclass(frozen=True, slots=True)
class Highlight:
    """The first few of `total` changes."""

    items: tuple[Change, ...]
    total: int


@dataclass(frozen=True, slots=True)
class Highlights:
    """The home page's changes. `drops` run from the period's start to today, and `lows` are all-time lows among them.

    `images` are by offer, and `sold_out` names the shown offers that are.
    """

    drops: Highlight
    lows: Highlight
    new: Highlight
    gone: Highlight
    images: dict[int, str]
    sold_out: tuple[int, ...]


def highlights(connection: Connection, since: ChangesSince, most: int) -> Highlights:
    found = changes(connection, since, kinds=("price_drop", "price_rise", "returned", "new", "gone"))
    offers = offers_by_id(connection, {change.offer_id for change in found if change.kind != "new"})
    listed_at = {id: offer.price for id, offer in offers.items() if not offer.gone_at}
    moves = defaultdict(list)
    for change in sorted(found, key=lambda change: change.at):
        if change.kind in ("price_drop", "price_rise") or (change.kind == "returned" and (change.percent or 0) > 0):
            moves[change.offer_id].append(change)
    falls = (_whole_fall(steps) for id, steps in moves.items() if listed_at.get(id) == steps[-1].price)
    drops = by_importance(filter(None, falls))
    lowest = at_new_low(connection, (change.offer_id for change in drops))
    newest_first = sorted(found, key=lambda change: change.at, reverse=True)
    groups = (
        drops,
        [change for change in drops if change.offer_id in lowest],
        [change for change in newest_first if change.kind == "new"],
        _first_of_each_offer(c for c in newest_first if c.kind == "gone" and offers[c.offer_id].gone_at),
    )
    shown = offers_by_id(connection, {change.offer_id for group in groups for change in group[:most]})
    first_drops, lows, new, gone = (Highlight(tuple(group[:most]), len(group)) for group in groups)
    images = {id: offer.image for id, offer in shown.items() if offer.image}
    sold_out = tuple(id for id, offer in shown.items() if offer.availability == "OutOfStock" and not offer.gone_at)
    return Highlights(first_drops, lows, new, gone, images, sold_out)


def _whole_fall(steps: Sequence[Change]) -> Change | None:
    """An offer's moves as one drop; None if they add up to none.

    Where a move does not begin at the price of the last, a step of our own lies between, and the count starts anew.
    """
    restarts = [step for last, step in pairwise(steps) if step.old_price != last.price]
    old, new = (restarts[-1] if restarts else steps[0]).old_price, steps[-1].price
    if not (old and new and new < old):
        return None
    return replace(steps[-1], kind="price_drop", old_price=old, percent=round(float(100 * (new - old) / old), 1))


def _first_of_each_offer(found: Iterable[Change]) -> Sequence[Change]:
    first: dict[int, Change] = {}
    for change in found:
        first.setdefault(change.offer_id, change)
    return list(first.values())
