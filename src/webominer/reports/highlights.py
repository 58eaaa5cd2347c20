"""The few changes that are worth a shopper's glance."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from webominer.reports.changes import changes
from webominer.warehouse import Connection
from webominer.warehouse.history.changes import Change
from webominer.warehouse.history.lows import at_new_low
from webominer.warehouse.history.prices import offers_by_id


@dataclass(frozen=True, slots=True)
class Highlight:
    """The first few of `total` changes."""

    items: tuple[Change, ...]
    total: int


@dataclass(frozen=True, slots=True)
class Highlights:
    """`drops` still hold, and `lows` are those of them that no shop has beaten before. `images` are by offer."""

    drops: Highlight
    lows: Highlight
    new: Highlight
    gone: Highlight
    images: dict[int, str]


def highlights(connection: Connection, since: datetime, most: int) -> Highlights:
    found = changes(connection, since, kinds=("price_drop", "new", "gone"))
    offers = offers_by_id(connection, {change.offer_id for change in found if change.kind != "new"})
    drops = _one_an_offer(
        change
        for change in found
        if change.kind == "price_drop"
        and (offer := offers[change.offer_id]).price == change.price
        and not offer.gone_at
    )
    lowest = at_new_low(connection, (change.offer_id for change in drops))
    newest_first = sorted(found, key=lambda change: change.at, reverse=True)
    groups = (
        drops,
        [change for change in drops if change.offer_id in lowest],
        [change for change in newest_first if change.kind == "new"],
        _one_an_offer(change for change in newest_first if change.kind == "gone" and offers[change.offer_id].gone_at),
    )
    shown = offers_by_id(connection, {change.offer_id for group in groups for change in group[:most]})
    first_drops, lows, new, gone = (Highlight(tuple(group[:most]), len(group)) for group in groups)
    return Highlights(first_drops, lows, new, gone, {id: offer.image for id, offer in shown.items() if offer.image})


def _one_an_offer(found: Iterable[Change]) -> Sequence[Change]:
    first: dict[int, Change] = {}
    for change in found:
        first.setdefault(change.offer_id, change)
    return list(first.values())
