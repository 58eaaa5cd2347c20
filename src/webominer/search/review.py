"""Pairs of offers for a person to judge: the matches in doubt, and those that were ruled on."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from webominer.warehouse import Connection
from webominer.warehouse.history.prices import offers_by_id
from webominer.warehouse.products.rulings import all_rulings, open_doubts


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


def doubtful_pairs(connection: Connection, *, limit: int | None = None, offset: int = 0) -> list[Pair]:
    """The matches in doubt, the nearest to even odds first."""
    doubts = open_doubts(connection, limit=limit, offset=offset)
    return _pairs(connection, [(doubt.offer_id, doubt.other_id, None, doubt.probability) for doubt in doubts])


def decided_pairs(connection: Connection) -> list[Pair]:
    """The pairs that the user ruled on, oldest first, which is the order in which to apply them elsewhere."""
    return _pairs(connection, [(made.offer_id, made.other_id, made.same, None) for made in all_rulings(connection)])


def _pairs(connection: Connection, facts: Sequence[tuple[int, int, bool | None, float | None]]) -> list[Pair]:
    offers = offers_by_id(connection, {id for one, other, *_ in facts for id in (one, other)})
    pairs = []
    for one_id, other_id, same, probability in facts:
        one, other = offers[one_id], offers[other_id]
        sides = (one.shop, one.name, one.price, one.currency, other.shop, other.name, other.price, other.currency)
        joined = one.product_id == other.product_id
        pairs.append(Pair(same, joined, probability, *sides, one.url, other.url, one_id, other_id))
    return pairs
