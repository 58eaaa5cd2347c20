"""Runs: one crawl or load of one shop, from its start to its summary."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import ColumnElement, Connection, Select, and_, func, insert, select, update

from webominer.model.times import now
from webominer.warehouse.history import sightings as history
from webominer.warehouse.history.suspicion import SHOP_SHIFT
from webominer.warehouse.history.timeline import Sighting
from webominer.warehouse.offers.lists import count_lists, missing_offers, note_complete_reads
from webominer.warehouse.schema.history import fetches, intervals, sightings
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.schema.records import records, templates
from webominer.warehouse.schema.shops import runs, shops
from webominer.warehouse.shops import Shop, lock_shop

RunKind = Literal["crawl", "load"]
# `limited` reached a limit or was stopped for good; `blocked` met a refusal or a challenge page.
Outcome = Literal["finished", "limited", "blocked", "failed"]

_MIN_SHIFTED = 3  # fewer prices than this can move together by chance


@dataclass(frozen=True, slots=True)
class Run:
    id: int
    shop: Shop
    kind: RunKind
    started_at: datetime
    resumed: bool = False


@dataclass(frozen=True, slots=True)
class RunSummary:
    """A run's result. `status` is an `Outcome`, `running` or `undone`; `errors` counts lost pages by cause."""

    id: int
    shop: str
    kind: RunKind
    status: str
    started_at: datetime
    ended_at: datetime | None
    pages: int
    lists: int
    offers: int
    new: int
    changed: int
    gone: int
    held: int
    wrapper_repaired: bool
    message: str | None
    errors: Mapping[str, int]
    records: int = 0


def begin_run(
    connection: Connection, shop: Shop, kind: RunKind, at: datetime | None = None, scope: str | None = None
) -> Run:
    """Start a run, or resume the shop's unfinished crawl; so hold the shop's lease first."""
    unfinished = select(runs).where(runs.c.shop_id == shop.id, runs.c.kind == "crawl", runs.c.status == "running")
    if kind == "crawl" and (row := connection.execute(unfinished).first()):
        return Run(row.id, shop, kind, row.started_at, resumed=True)
    started_at = at or now()
    new = insert(runs).values(shop_id=shop.id, kind=kind, status="running", started_at=started_at, scope=scope)
    return Run(connection.execute(new.returning(runs.c.id)).scalar_one(), shop, kind, started_at)


def note_repair(connection: Connection, run: Run) -> None:
    """Say that a wrapper was repaired in this run: if most of the shop's prices then move, they are held."""
    connection.execute(update(runs).where(runs.c.id == run.id).values(wrapper_repaired=True))


def finish_run(
    connection: Connection,
    run: Run,
    outcome: Outcome = "finished",
    *,
    complete_lists: Iterable[str] = (),
    errors: Mapping[str, int] | None = None,
    message: str | None = None,
    at: datetime | None = None,
) -> RunSummary:
    """End a run. A `finished` one delists by its `complete_lists`: those read to their end with no page lost."""
    lock_shop(connection, run.shop.id)
    ended_at = at or now()
    if connection.scalar(select(runs.c.wrapper_repaired).where(runs.c.id == run.id)):
        _doubt_shop_shift(connection, run)
    gone = []
    if outcome == "finished":
        note_complete_reads(connection, run.shop.id, run.id, complete_lists)
        gone = missing_offers(connection, run.id)
        history.record(connection, [Sighting(id, run.id, None, ended_at, gone=True) for id in gone])
    ending = {"status": outcome, "ended_at": ended_at, "message": message, "errors": dict(errors or {})}
    connection.execute(
        update(runs).where(runs.c.id == run.id).values(gone=len(gone), **ending, **_counts(connection, run))
    )
    return run_summaries(connection, runs.c.id == run.id)[0]


def _sighted(run: Run, *conditions: ColumnElement[bool]) -> Select[int]:
    return select(sightings.c.offer_id).distinct().where(sightings.c.run_id == run.id, ~sightings.c.gone, *conditions)


def _changed(run: Run, *, price_only: bool = False) -> Select[int]:
    """The offers for which a sighting of this run ended one interval and began another."""
    began, ended = intervals.alias(), intervals.alias()
    before = select(ended.c.offer_id).where(
        ended.c.offer_id == began.c.offer_id, ended.c.valid_to == began.c.valid_from
    )
    if price_only:
        before = before.where(ended.c.price != began.c.price)
    at_sighting = and_(began.c.offer_id == sightings.c.offer_id, began.c.valid_from == sightings.c.seen_at)
    return _sighted(run, select(began.c.offer_id).where(at_sighting, before.exists()).exists())


def _count(connection: Connection, query: Select[int]) -> int:
    return connection.execute(select(func.count()).select_from(query.subquery())).scalar_one()


def _counts(connection: Connection, run: Run) -> dict[str, int]:
    earlier = sightings.alias()
    known = select(earlier.c.id).where(earlier.c.offer_id == offers.c.id, earlier.c.run_id != run.id).exists()
    read = (templates.c.shop_id == run.shop.id, records.c.last_seen >= run.started_at)
    return {
        "records": _count(connection, select(records.c.id).join(templates).where(*read)),
        "pages": _count(connection, select(fetches.c.id).where(fetches.c.run_id == run.id)),
        "lists": count_lists(connection, run.shop.id, run.id),
        "offers": _count(connection, _sighted(run)),
        "new": _count(connection, select(offers.c.id).where(offers.c.id.in_(_sighted(run)), ~known)),
        "changed": _count(connection, _changed(run)),
        "held": _count(connection, _sighted(run, sightings.c.held.is_not(None))),
    }


def _doubt_shop_shift(connection: Connection, run: Run) -> None:
    """Hold the run's prices if most have moved: a repaired wrapper has then probably taken another column."""
    moved = connection.scalars(_changed(run, price_only=True)).all()
    is_old = select(offers.c.id).where(offers.c.id == sightings.c.offer_id, offers.c.first_seen < sightings.c.seen_at)
    comparable = _count(connection, _sighted(run, is_old.exists(), sightings.c.held.is_(None)))
    if len(moved) >= _MIN_SHIFTED and 2 * len(moved) > comparable:
        connection.execute(update(sightings).where(sightings.c.run_id == run.id).values(doubt=SHOP_SHIFT))
        history.rebuild(connection, connection.scalars(_sighted(run)).all())


def run_summaries(
    connection: Connection, *conditions: ColumnElement[bool], shop: Shop | None = None, limit: int | None = None
) -> list[RunSummary]:
    """The runs that meet the conditions, the newest first."""
    columns = [shops.c.name if name == "shop" else runs.c[name] for name in RunSummary.__dataclass_fields__]
    query = select(*columns).join_from(runs, shops).where(*conditions).order_by(runs.c.id.desc()).limit(limit)
    return [RunSummary(*row) for row in connection.execute(query.where(shops.c.id == shop.id) if shop else query)]


def time_span(connection: Connection, run_id: int) -> tuple[datetime, datetime] | None:
    """From the run's first sighting to its last; for a load, that may be long before it ran."""
    span = select(func.min(sightings.c.seen_at), func.max(sightings.c.seen_at)).where(sightings.c.run_id == run_id)
    first, last = connection.execute(span).one()
    return (first, last) if first else None


def latest_crawl(connection: Connection, shop: Shop) -> RunSummary | None:
    """The shop's newest crawl, ended or not."""
    return next(iter(run_summaries(connection, runs.c.kind == "crawl", shop=shop, limit=1)), None)


def last_ended_run(connection: Connection, shop: Shop) -> RunSummary | None:
    """The last crawl, since a load in between says nothing of the site; for a shop never crawled, the last load."""
    ended = runs.c.status.not_in(("running", "undone"))
    crawls = run_summaries(connection, ended, runs.c.kind == "crawl", shop=shop, limit=1)
    return next(iter(crawls or run_summaries(connection, ended, shop=shop, limit=1)), None)
