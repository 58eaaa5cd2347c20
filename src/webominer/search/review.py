"""Pairs of offers for a person to judge: the matches in doubt, and those that were ruled on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal

from webominer.matching.regrouping import Groups
from webominer.warehouse import Connection
from webominer.warehouse.history.prices import offers_by_id
from webominer.warehouse.offers.merging import all_joins
from webominer.warehouse.products.rulings import Doubt, all_doubts, all_rulings


@dataclass(frozen=True, slots=True)
class Pair:
    """Two offers side by side. `same` is the user's answer, if any; `joined` says that they are one product now."""

    same: bool | None
    joined: bool
    probability: float | None
    shop: str
    name: str
    price: Decimal | None
    currency: str | None
    other_shop: str
    other_name: str
    other_price: Decimal | None
    other_currency: str | None
    url: str | None
    other_url: str | None
    offer_id: int
    other_id: int
    ruling_id: int | None = None
    ruled_at: datetime | None = None


def open_doubts(connection: Connection) -> list[Doubt]:
    """The doubts that no ruling settles, by itself or with others; the nearest to even odds first."""
    rulings = all_rulings(connection)
    groups = Groups(ruling.link for ruling in rulings if ruling.same)
    apart = {groups[ruling.offer_id] | groups[ruling.other_id] for ruling in rulings if not ruling.same}
    return [
        doubt
        for doubt in all_doubts(connection)
        if doubt.other_id not in groups[doubt.offer_id] and groups[doubt.offer_id] | groups[doubt.other_id] not in apart
    ]


def doubtful_pairs(connection: Connection, doubts: Sequence[Doubt] | None = None) -> list[Pair]:
    """Some doubts as pairs; by default, all the open ones."""
    doubts = open_doubts(connection) if doubts is None else doubts
    return _pairs(connection, [(doubt.offer_id, doubt.other_id, None, doubt.probability) for doubt in doubts])


def decided_pairs(connection: Connection) -> list[Pair]:
    """The pairs that the user ruled on, oldest first, which is the order in which to apply them elsewhere."""
    rulings = all_rulings(connection)
    pairs = _pairs(connection, [(*ruling.link, ruling.same, None) for ruling in rulings])
    # Where a merge made one offer of two, the earlier one is shown as it was then.
    for join in all_joins(connection):
        [pair] = _pairs(connection, [(join.ruling.offer_id, join.ruling.offer_id, True, None)])
        pairs.append(replace(pair, name=join.earlier_name, url=join.earlier_url, other_id=join.ruling.other_id))
        rulings.append(join.ruling)
    ruled = sorted(zip(pairs, rulings, strict=True), key=lambda both: both[1].id)
    return [replace(pair, ruling_id=made.id, ruled_at=made.made_at) for pair, made in ruled]


def _pairs(connection: Connection, facts: Sequence[tuple[int, int, bool | None, float | None]]) -> list[Pair]:
    offers = offers_by_id(connection, {id for one, other, *_ in facts for id in (one, other)})
    pairs = []
    for one_id, other_id, same, probability in facts:
        one, other = offers[one_id], offers[other_id]
        sides = (one.shop, one.name, one.price, one.currency, other.shop, other.name, other.price, other.currency)
        joined = one.product_id == other.product_id
        pairs.append(Pair(same, joined, probability, *sides, one.url, other.url, one_id, other_id))
    return pairs
