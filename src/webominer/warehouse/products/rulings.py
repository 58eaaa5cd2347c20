"""Matches in doubt, and the user's rulings on matches."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import Connection, delete, func, insert, select

from webominer.model.times import now
from webominer.warehouse.database.batches import insert_rows
from webominer.warehouse.database.engines import upsert
from webominer.warehouse.database.prepared import Prepared, among
from webominer.warehouse.schema.products import match_doubts, match_rulings, rulings

RulingKind = Literal["pair", "merge", "split"]

_RULINGS = select(*match_rulings.c["offer_id", "other_id", "same", "made_at"], rulings).join_from(
    match_rulings, rulings, rulings.c.id == match_rulings.c.ruling_id
)
_RULINGS_ON = [Prepared(_RULINGS.where(among(side, "ids"))) for side in match_rulings.c["offer_id", "other_id"]]
_DELETE_DOUBTS = [
    Prepared(delete(match_doubts).where(among(side, "ids"))) for side in match_doubts.c["offer_id", "other_id"]
]


@dataclass(frozen=True, slots=True)
class Doubt:
    """Two offers that were joined, or kept apart, on weak evidence."""

    offer_id: int
    other_id: int
    probability: float


@dataclass(frozen=True, slots=True)
class MatchRuling:
    """What the user said of two offers. A merge or a split says it of several pairs, which share one `id`."""

    offer_id: int
    other_id: int
    same: bool
    made_at: datetime
    id: int
    kind: RulingKind
    was_joined: bool | None

    @property
    def link(self) -> tuple[int, int]:
        return self.offer_id, self.other_id


def replace_doubts(connection: Connection, offer_ids: Collection[int], doubts: Sequence[Doubt]) -> None:
    """Forget what was in doubt about offers that were matched anew, and store what is now."""
    for statement in _DELETE_DOUBTS:
        statement.run(connection, ids=offer_ids)
    insert_rows(connection, match_doubts, [asdict(each) for each in doubts], "ignore")


def delete_doubts_between(connection: Connection, some: Collection[int], others: Collection[int]) -> None:
    for ours, theirs in ((some, others), (others, some)):
        connection.execute(
            delete(match_doubts).where(match_doubts.c.offer_id.in_(ours), match_doubts.c.other_id.in_(theirs))
        )


def all_doubts(connection: Connection) -> list[Doubt]:
    """Every doubt, settled or not, the nearest to even odds first."""
    order = (func.abs(match_doubts.c.probability - 0.5), *match_doubts.c["offer_id", "other_id"])
    return [Doubt(*row) for row in connection.execute(select(match_doubts).order_by(*order))]


def store_ruling(
    connection: Connection, kind: RulingKind, links: Iterable[tuple[int, int]], *, same: bool, was_joined: bool
) -> int:
    """Store one answer for some pairs of offers that have none yet, and return the ruling's id."""
    id = connection.execute(
        insert(rulings).returning(rulings.c.id), {"kind": kind, "was_joined": was_joined}
    ).scalar_one()
    said = {"same": same, "made_at": now(), "ruling_id": id}
    insert_rows(connection, match_rulings, [{"offer_id": min(link), "other_id": max(link), **said} for link in links])
    return int(id)


def delete_rulings(connection: Connection, withdrawn: Iterable[MatchRuling]) -> None:
    for ruling in withdrawn:
        connection.execute(delete(match_rulings).filter_by(offer_id=ruling.offer_id, other_id=ruling.other_id))


def all_rulings(connection: Connection) -> list[MatchRuling]:
    """Every ruling, the oldest first."""
    query = _RULINGS.order_by(rulings.c.id, *match_rulings.c["offer_id", "other_id"])
    return [MatchRuling(**row._mapping) for row in connection.execute(query)]


def rulings_on(connection: Connection, offer_ids: Iterable[int]) -> list[MatchRuling]:
    """The rulings that name any of some offers, the oldest first."""
    ids = list(offer_ids)
    found = {MatchRuling(*row) for query in _RULINGS_ON for row in query.run(connection, ids=ids)}
    return sorted(found, key=lambda ruling: (ruling.id, ruling.link))


def move_rulings(connection: Connection, from_offer: int, to_offer: int) -> None:
    """Hand an offer's rulings to the one that takes over its history. That one's own rulings prevail."""
    for ruling in rulings_on(connection, [from_offer]):
        if (other := sum(ruling.link) - from_offer) != to_offer:
            link = {"offer_id": min(other, to_offer), "other_id": max(other, to_offer)}
            moved = upsert(connection, match_rulings).values(same=ruling.same, made_at=ruling.made_at, **link)
            connection.execute(moved.values(ruling_id=ruling.id).on_conflict_do_nothing())
