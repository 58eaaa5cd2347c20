"""Matches in doubt, and the user's rulings on matches."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import Connection, delete, exists, func, select, union

from webominer.model.times import now
from webominer.warehouse.database.batches import insert_rows
from webominer.warehouse.database.engines import upsert
from webominer.warehouse.schema.products import match_doubts, match_rulings


@dataclass(frozen=True, slots=True)
class Doubt:
    """Two offers that were joined, or kept apart, on weak evidence."""

    offer_id: int
    other_id: int
    probability: float


@dataclass(frozen=True, slots=True)
class MatchRuling:
    offer_id: int
    other_id: int
    same: bool


def replace_doubts(connection: Connection, offer_ids: Collection[int], doubts: Sequence[Doubt]) -> None:
    """Forget what was in doubt about offers that were matched anew, and store what is now."""
    for column in (match_doubts.c.offer_id, match_doubts.c.other_id):
        connection.execute(delete(match_doubts).where(column.in_(offer_ids)))
    insert_rows(connection, match_doubts, [asdict(doubt) for doubt in doubts])


def open_doubts(connection: Connection, *, limit: int | None = None, offset: int = 0) -> list[Doubt]:
    """The doubts that no ruling has settled, the nearest to even odds first."""
    pair = (match_doubts.c.offer_id, match_doubts.c.other_id)
    settled = exists().where(match_rulings.c.offer_id.in_(pair), match_rulings.c.other_id.in_(pair))
    query = select(match_doubts).where(~settled).order_by(func.abs(match_doubts.c.probability - 0.5), *pair)
    return [Doubt(*row) for row in connection.execute(query.limit(limit).offset(offset))]


def store_rulings(connection: Connection, pairs: Iterable[tuple[int, int]], *, same: bool) -> None:
    """Store one answer for some pairs of offers. It replaces an earlier ruling on a pair."""
    ruling = {"same": same, "made_at": now()}
    statement = upsert(connection, match_rulings)
    statement = statement.on_conflict_do_update(index_elements=["offer_id", "other_id"], set_=ruling)
    if ordered := {(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]}:
        connection.execute(statement, [{"offer_id": low, "other_id": high, **ruling} for low, high in ordered])


def all_rulings(connection: Connection) -> list[MatchRuling]:
    """Every ruling, the oldest first."""
    query = select(*match_rulings.c["offer_id", "other_id", "same"])
    order = match_rulings.c["made_at", "offer_id", "other_id"]
    return [MatchRuling(*row) for row in connection.execute(query.order_by(*order))]


def ruled_offers(connection: Connection, offer_ids: Collection[int]) -> set[int]:
    """Those of the offers whose place the user has decided."""
    columns = (match_rulings.c.offer_id, match_rulings.c.other_id)
    return set(connection.scalars(union(*(select(column).where(column.in_(offer_ids)) for column in columns))))
