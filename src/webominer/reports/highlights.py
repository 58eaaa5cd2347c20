"""The few changes that are worth a shopper's glance."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from webominer.reports.changes import changes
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
    """The home page's changes. `drops` still hold, and `lows` are all-time lows among them. `images` are by offer."""

    drops: Highlight
    lows: Highlight
    new: Highlight
    gone: Highlight
    images: dict[int, str]


def highlights(connection: Connection, since: datetime, most: int) -> Highlights:
    found = changes(connection, since, kinds=("price_drop", "new", "gone"))
    offers = offers_by_id(connection, {change.offer_id for change in found if change.kind != "new"})
    listed_at = {id: offer.price for id, offer in offers.items() if not offer.gone_at}
    drops = _first_of_each_offer(c for c in found if c.kind == "price_drop" and listed_at.get(c.offer_id) == c.price)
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
    return Highlights(first_drops, lows, new, gone, {id: offer.image for id, offer in shown.items() if offer.image})


def _first_of_each_offer(found: Iterable[Change]) -> Sequence[Change]:
    first: dict[int, Change] = {}
    for change in found:
        first.setdefault(change.offer_id, change)
    return list(first.values())
