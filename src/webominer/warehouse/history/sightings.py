"""Storing sightings, and keeping the intervals and each offer's current state true to them."""

from collections.abc import Collection, Container, Iterable, Sequence
from dataclasses import fields
from datetime import datetime
from itertools import groupby
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, bindparam, delete, exists, select

from webominer.model import Product
from webominer.model.fields import HISTORY_FIELDS
from webominer.warehouse.database.batches import (
    batches,
    columns_of,
    insert_columns,
    insert_rows,
    update_rows,
    without_empty,
)
from webominer.warehouse.database.prepared import Prepared, among
from webominer.warehouse.history.suspicion import ONE_VISIT, REJECTED, SETTLED, holds, suspicion
from webominer.warehouse.history.timeline import Interval, Sighting, contradict, extend, history_values, intervals_of
from webominer.warehouse.schema.history import intervals, sightings
from webominer.warehouse.schema.offers import offers

_SIGHTING = tuple(field.name for field in fields(Sighting))
_STORED = tuple(name for name in _SIGHTING if name != "id")
_INTERVAL = tuple(field.name for field in fields(Interval))
_STATE = ("id", *HISTORY_FIELDS, "price_since", "confirmed_at", "first_seen", "last_seen", "gone_at", "held")
IS_OPEN = exists().where(
    intervals.c.offer_id == offers.c.id, intervals.c.valid_from == offers.c.price_since, intervals.c.valid_to.is_(None)
)
_STATES = Prepared(select(*offers.c[_STATE], IS_OPEN.label("is_open")).where(among(offers.c.id, "ids")))
_EVER_HELD = Prepared(
    select(sightings.c.offer_id).where(among(sightings.c.offer_id, "ids"), sightings.c.held.is_not(None))
)
_SIGHTINGS = select(*sightings.c[_SIGHTING]).order_by(*sightings.c["offer_id", "seen_at", "id"])
_SIGHTINGS_OF_OFFERS = Prepared(_SIGHTINGS.where(among(sightings.c.offer_id, "ids")))
_SIGHTINGS_OF_VISIT = Prepared(
    _SIGHTINGS.where(
        among(sightings.c.offer_id, "ids"),
        sightings.c.seen_at.between(bindparam("start"), bindparam("stop")),
        sightings.c.run_id + 0 == bindparam("run"),  # by its index, SQLite would go through the whole run for each page
    )
)
_SIGHTINGS_OF_FETCH = Prepared(_SIGHTINGS.where(sightings.c.fetch_id == bindparam("fetch")))
_OFFERS_PER_REBUILD = 100  # each may bring years of daily sightings


def insert_sightings(connection: Connection, seen: Sequence[Sighting]) -> None:
    """Store sightings without deriving anything; `rebuild` their offers afterwards."""
    insert_columns(connection, sightings, without_empty(columns_of(seen, _STORED)), {})


def first_states(cards: Sequence[Product], at: datetime) -> dict[str, list[Any]]:
    """The columns of `offers` that follow from a first sighting of each card, unless it is held."""
    since = [at if card.price or card.availability else None for card in cards]
    read = {
        name: [value if begins else None for value, begins in zip(values, since, strict=True)]
        for name, values in columns_of(cards, HISTORY_FIELDS).items()
    }
    return {**read, "price_since": since, "confirmed_at": since}


def record(
    connection: Connection, seen: Sequence[Sighting], *, begun: Container[int] = (), also_rebuild: Collection[int] = ()
) -> None:
    """Store one sighting each of some offers. Those that are `begun` were just made, with their `first_states`.

    Nearly every sighting is its offer's newest and arouses no suspicion, and then only the open interval is touched.
    Any other makes its offer's history be derived afresh.
    """
    insert_sightings(connection, seen)
    doubted = _begin_histories(connection, [each for each in seen if each.offer_id in begun])
    afresh = _extend_histories(connection, [each for each in seen if each.offer_id not in begun], also_rebuild)
    rebuild(connection, doubted | afresh)


def _begin_histories(connection: Connection, first: Sequence[Sighting]) -> set[int]:
    """Open each offer's first interval. Returns the offers that need rebuilding instead."""
    doubted = {each.offer_id for each in first if suspicion(None, None, each)}
    read = [each for each in first if (each.price or each.availability) and each.offer_id not in doubted]
    times = [each.seen_at for each in read]
    columns = {**columns_of(read, ("offer_id", *HISTORY_FIELDS)), "valid_from": times, "last_seen": times}
    insert_columns(connection, intervals, without_empty(columns), {})
    return doubted


def _extend_histories(connection: Connection, seen: Sequence[Sighting], passed_over: Collection[int]) -> set[int]:
    """Lengthen or close each offer's open interval. Returns the offers that need rebuilding instead."""
    afresh = set(passed_over)
    if not seen:
        return afresh
    states = {state.id: state for state in _STATES.run(connection, ids=[each.offer_id for each in seen])}
    # A new price may be one that was rejected, or may confirm one that was held.
    moved = [each.offer_id for each in seen if each.price and states[each.offer_id].price not in (None, each.price)]
    if moved:
        afresh.update(_EVER_HELD.scalars(connection, ids=moved))
    kept, opened, updated = [], [], []
    for sighting in seen:
        id, state = sighting.offer_id, states[sighting.offer_id]
        if id in afresh or not _simply_follows(state, sighting):
            afresh.add(id)
            continue
        current = _open_interval(state)
        latest = extend(current, sighting)
        kept += [_interval_row(id, interval) for interval in latest[: bool(current)]]
        opened += [_interval_row(id, interval) for interval in latest[bool(current) :]]
        updated.append({"id": id, "last_seen": sighting.seen_at, **_latest_state(latest)})
    update_rows(connection, intervals, kept)
    insert_rows(connection, intervals, opened)
    update_rows(connection, offers, updated)
    return afresh


def sightings_of_visit(connection: Connection, offer_ids: Iterable[int], run_id: int, at: datetime) -> list[Sighting]:
    """The run's sightings of these offers around this time. A run may span days, as an archive or a resumed crawl."""
    if not (ids := list(offer_ids)):
        return []
    rows = _SIGHTINGS_OF_VISIT.run(connection, ids=ids, run=run_id, start=at - ONE_VISIT, stop=at + ONE_VISIT)
    return [Sighting(*row) for row in rows]


def supersede(connection: Connection, seen: Sequence[Sighting], run_id: int, at: datetime) -> set[int]:
    """Make a page's sightings corrections of those of the same visit that they contradict. Returns their offers.

    A shop whose pages disagree, as a cached front page does with its category, would else change price twice a crawl.
    """
    latest = {sighting.offer_id: sighting for sighting in seen}
    earlier = sightings_of_visit(connection, latest, run_id, at)
    disputed = {each.offer_id for each in earlier if contradict(each, latest[each.offer_id])}
    moved = [{"id": each.id, "seen_at": at} for each in earlier if each.offer_id in disputed]
    update_rows(connection, sightings, moved)
    return disputed


def _simply_follows(state: Row[*tuple[Any, ...]], sighting: Sighting) -> bool:
    if sighting.gone or sighting.ruling or state.gone_at or state.held:
        return False
    if suspicion(state.price, state.tax_included, sighting):
        return False
    if state.price_since is None:
        return bool(sighting.seen_at == state.first_seen == state.last_seen)
    return bool(state.price and state.is_open and sighting.seen_at > state.last_seen)


def _open_interval(state: Row[*tuple[Any, ...]]) -> Interval | None:
    if state.price_since is None:
        return None
    return Interval(state.price_since, None, state.confirmed_at, **history_values(state))


def _interval_row(offer_id: int, interval: Interval) -> dict[str, Any]:
    return {"offer_id": offer_id} | {name: getattr(interval, name) for name in _INTERVAL}


def _latest_state(history: Sequence[Interval]) -> dict[str, Any]:
    if not history:
        return dict.fromkeys((*HISTORY_FIELDS, "price_since", "confirmed_at"))
    return {**history_values(history[-1]), "price_since": history[-1].valid_from, "confirmed_at": history[-1].last_seen}


def sightings_where(connection: Connection, condition: ColumnElement[bool]) -> list[Sighting]:
    """The sightings that meet a condition, in order of offer, time and storing."""
    return [Sighting(*row) for row in connection.execute(_SIGHTINGS.where(condition))]


def sightings_of_fetch(connection: Connection, fetch_id: int) -> list[Sighting]:
    return [Sighting(*row) for row in _SIGHTINGS_OF_FETCH.run(connection, fetch=fetch_id)]


def is_news_of(connection: Connection, offer_id: int, run_id: int | None) -> bool:
    """Whether the offer first appeared in this run, and as news."""
    first = select(*sightings.c["run_id", "quiet"]).where(sightings.c.offer_id == offer_id)
    row = connection.execute(first.order_by(*sightings.c["seen_at", "id"]).limit(1)).first()
    return bool(row and row.run_id == run_id and not row.quiet)


def sightings_of(connection: Connection, offer_ids: Sequence[int]) -> dict[int, list[Sighting]]:
    found = (Sighting(*row) for row in _SIGHTINGS_OF_OFFERS.run(connection, ids=offer_ids))
    return {id: list(own) for id, own in groupby(found, key=lambda sighting: sighting.offer_id)}


def rebuild(connection: Connection, offer_ids: Iterable[int]) -> None:
    """Derive holds, intervals and current state from all sightings. An offer that nothing shows any more is deleted."""
    for ids in batches(sorted(offer_ids), _OFFERS_PER_REBUILD):
        derived, states, verdicts = [], [], []
        for id, seen in sightings_of(connection, ids).items():
            if not (present := [sighting for sighting in seen if not sighting.gone]):
                continue
            held = holds(seen)
            history = intervals_of(sighting for sighting in seen if sighting.id not in held)
            verdicts += [
                {"id": s.id, "held": held.get(s.id), "released_at": None if s.id in held else present[-1].seen_at}
                for s in seen
                if s.held != held.get(s.id)
            ]
            derived += [_interval_row(id, interval) for interval in history]
            states.append({"id": id, **_latest_state(history), **_presence(seen, present, held)})
        connection.execute(delete(intervals).where(intervals.c.offer_id.in_(ids)))
        insert_rows(connection, intervals, derived)
        update_rows(connection, sightings, verdicts)
        update_rows(connection, offers, states)
        if unseen := set(ids) - {state["id"] for state in states}:
            connection.execute(delete(offers).where(offers.c.id.in_(unseen)))


def _presence(seen: Sequence[Sighting], present: Sequence[Sighting], held: dict[int, str]) -> dict[str, Any]:
    last_seen = present[-1].seen_at
    last_priced = next((sighting for sighting in reversed(present) if sighting.price), present[-1])
    return {
        "first_seen": present[0].seen_at,
        "last_seen": last_seen,
        "gone_at": next((s.seen_at for s in seen if s.gone and s.seen_at > last_seen), None),
        "held": held.get(last_priced.id, REJECTED) not in SETTLED,
    }
