"""Storing sightings, and keeping the intervals and each offer's current state true to them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import fields
from datetime import datetime
from itertools import groupby
from typing import Any

from sqlalchemy import BindParameter, ColumnElement, Connection, Row, bindparam, delete, exists, select

from webominer.model.fields import HISTORY_FIELDS
from webominer.warehouse.database.batches import batches, insert_rows, update_rows
from webominer.warehouse.history.suspicion import ONE_VISIT, REJECTED, SETTLED, holds, suspicion
from webominer.warehouse.history.timeline import Interval, Sighting, contradict, extend, history_values, intervals_of
from webominer.warehouse.schema.history import intervals, sightings
from webominer.warehouse.schema.offers import offers

_SIGHTING = tuple(field.name for field in fields(Sighting))
_INTERVAL = tuple(field.name for field in fields(Interval))
_STATE = ("id", *HISTORY_FIELDS, "price_since", "confirmed_at", "first_seen", "last_seen", "gone_at", "held")
_IDS: BindParameter[int] = bindparam("ids", expanding=True)
IS_OPEN = exists().where(
    intervals.c.offer_id == offers.c.id, intervals.c.valid_from == offers.c.price_since, intervals.c.valid_to.is_(None)
)
_STATES = select(*offers.c[_STATE], IS_OPEN.label("is_open")).where(offers.c.id.in_(_IDS))
_EVER_HELD = select(sightings.c.offer_id).where(sightings.c.offer_id.in_(_IDS), sightings.c.held.is_not(None))
_SIGHTINGS = select(*sightings.c[_SIGHTING]).order_by(*sightings.c["offer_id", "seen_at", "id"])
_SIGHTINGS_AROUND = _SIGHTINGS.where(
    sightings.c.offer_id.in_(_IDS),
    sightings.c.seen_at.between(bindparam("start"), bindparam("stop")),
)
_SIGHTINGS_OF_FETCH = _SIGHTINGS.where(sightings.c.fetch_id == bindparam("fetch"))
_OFFERS_PER_REBUILD = 100  # each may bring years of daily sightings


def insert_sightings(connection: Connection, seen: Iterable[Sighting]) -> None:
    """Store sightings without deriving anything; `rebuild` their offers afterwards."""
    columns = [name for name in _SIGHTING if name != "id"]
    insert_rows(connection, sightings, [{name: getattr(sighting, name) for name in columns} for sighting in seen])


def record(connection: Connection, seen: Sequence[Sighting], *, also_rebuild: Collection[int] = ()) -> None:
    """Store one sighting each of some offers.

    Nearly every sighting is its offer's newest and arouses no suspicion, and then only the open interval is touched.
    Any other makes its offer's history be derived afresh.
    """
    insert_sightings(connection, seen)
    states: dict[int, Row[*tuple[Any, ...]]] = {}
    for ids in batches(sighting.offer_id for sighting in seen):
        states |= {state.id: state for state in connection.execute(_STATES, {"ids": ids}).all()}
    afresh = set(also_rebuild)
    # A new price may be one that was rejected, or may confirm one that was held.
    moved = (each.offer_id for each in seen if each.price and states[each.offer_id].price not in (None, each.price))
    afresh.update(id for ids in batches(moved) for id in connection.scalars(_EVER_HELD, {"ids": ids}))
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
    rebuild(connection, afresh)


def sightings_of_visit(connection: Connection, offer_ids: Iterable[int], run_id: int, at: datetime) -> list[Sighting]:
    """The run's sightings of these offers around this time. A run may span days, as an archive or a resumed crawl."""
    span = {"start": at - ONE_VISIT, "stop": at + ONE_VISIT}
    found = (connection.execute(_SIGHTINGS_AROUND, {"ids": ids, **span}) for ids in batches(offer_ids))
    # Given the run in SQL, SQLite would go through all of that run's sightings for every page.
    return [Sighting(*row) for batch in found for row in batch if row.run_id == run_id]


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
    return [Sighting(*row) for row in connection.execute(_SIGHTINGS_OF_FETCH, {"fetch": fetch_id})]


def is_news_of(connection: Connection, offer_id: int, run_id: int | None) -> bool:
    """Whether the offer first appeared in this run, and as news."""
    first = select(*sightings.c["run_id", "quiet"]).where(sightings.c.offer_id == offer_id)
    row = connection.execute(first.order_by(*sightings.c["seen_at", "id"]).limit(1)).first()
    return bool(row and row.run_id == run_id and not row.quiet)


def sightings_of(connection: Connection, offer_ids: Sequence[int]) -> dict[int, list[Sighting]]:
    found = sightings_where(connection, sightings.c.offer_id.in_(offer_ids))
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
