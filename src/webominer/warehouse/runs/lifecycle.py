"""Runs: one crawl or load of one shop, from its start to its summary."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from sqlalchemy import ColumnElement, Connection, Select, and_, bindparam, exists, func, insert, select, update

from webominer.model.times import now
from webominer.warehouse.database.batches import batches
from webominer.warehouse.database.prepared import Prepared
from webominer.warehouse.history import sightings as history
from webominer.warehouse.history.changes import is_quiet
from webominer.warehouse.history.shifts import hold_shop_shift
from webominer.warehouse.history.suspicion import ONE_VISIT, SETTLED
from webominer.warehouse.history.timeline import Sighting
from webominer.warehouse.offers.joining import join_moved
from webominer.warehouse.offers.lists import count_lists, missing_offers, note_complete_reads
from webominer.warehouse.schema.history import fetches, intervals, sightings
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.schema.records import records, templates
from webominer.warehouse.schema.shops import runs, shops
from webominer.warehouse.shops import Shop, lock_shop

RunKind = Literal["crawl", "load"]
# `limited` reached a limit or was stopped for good; `blocked` met a refusal or a challenge page.
Outcome = Literal["finished", "limited", "blocked", "failed"]

_FOR_EVER = datetime(1970, 1, 1, tzinfo=UTC)
_LAST_FINISHED = select(func.max(runs.c.ended_at)).where(
    runs.c.shop_id == bindparam("shop"), runs.c.kind == "crawl", runs.c.status == "finished"
)
_OWN_SCOPE = select(runs.c.scope).where(runs.c.id == bindparam("run")).correlate(None).scalar_subquery()
_LAST_OF_SHOP = Prepared(_LAST_FINISHED)
_LAST_OF_SCOPE = Prepared(_LAST_FINISHED.where(runs.c.scope.is_not_distinct_from(_OWN_SCOPE)))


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
    gone: Iterable[int] = (),
    spared: Collection[int] = (),
    errors: Mapping[str, int] | None = None,
    message: str | None = None,
    at: datetime | None = None,
) -> RunSummary:
    """End a run: join offers that have moved, hold a shop-wide shift, and note what is gone.

    A `finished` run delists by its `complete_lists`, those read to their end with no page lost, but not the offers
    that are `spared`. Those whose own pages proved them `gone` are so whatever the outcome.
    """
    lock_shop(connection, run.shop.id)
    ended_at = at or now()
    missed = set(gone)
    if outcome == "finished":
        note_complete_reads(connection, run.shop.id, run.id, complete_lists)
        missed.update(id for id in missing_offers(connection, run.id) if id not in spared)
        if run.kind == "crawl":
            since = last_finished_crawl(connection, run) or _FOR_EVER
            join_moved(connection, run.shop.id, _sighted(run), since, missed)
    _check_for_shift(connection, run)
    listed = select(offers.c.id).where(offers.c.gone_at.is_(None), offers.c.id.not_in(_sighted(run)))
    lost = [id for ids in batches(sorted(missed)) for id in connection.scalars(listed.where(offers.c.id.in_(ids)))]
    history.record(connection, [Sighting(id, run.id, None, ended_at, gone=True) for id in lost])
    ending = {"status": outcome, "ended_at": ended_at, "message": message, "errors": dict(errors or {})}
    connection.execute(update(runs).where(runs.c.id == run.id).values(**ending, **_counts(connection, run)))
    return run_summaries(connection, runs.c.id == run.id)[0]


def _sighted(run: Run, *conditions: ColumnElement[bool]) -> Select[int]:
    return select(sightings.c.offer_id).distinct().where(sightings.c.run_id == run.id, ~sightings.c.gone, *conditions)


def _changed(run: Run) -> Select[int]:
    """The offers for which a sighting of this run ended one interval and began another."""
    began, ended = intervals.alias(), intervals.alias()
    before = exists().where(ended.c.offer_id == began.c.offer_id, ended.c.valid_to == began.c.valid_from)
    at_sighting = and_(began.c.offer_id == sightings.c.offer_id, began.c.valid_from == sightings.c.seen_at)
    return _sighted(
        run,
        select(began.c.offer_id).where(at_sighting, before).exists(),
        ~is_quiet(sightings.c.offer_id, sightings.c.seen_at),
    )


def _count(connection: Connection, query: Select[int]) -> int:
    return connection.execute(select(func.count()).select_from(query.subquery())).scalar_one()


def _counts(connection: Connection, run: Run) -> dict[str, int]:
    earlier = sightings.alias()
    known = select(earlier.c.id).where(earlier.c.offer_id == offers.c.id, earlier.c.run_id != run.id).exists()
    new = select(offers.c.id).where(offers.c.id.in_(_sighted(run)), ~known)
    if last_finished_crawl(connection, run, same_scope=True):  # a first crawl counts all that it adds
        new = new.where(~is_quiet(offers.c.id, offers.c.first_seen))
    ended = (sightings.c.run_id == run.id, sightings.c.gone, sightings.c.quiet.is_not(True))
    read = (templates.c.shop_id == run.shop.id, records.c.last_seen >= run.started_at)
    return {
        "records": _count(connection, select(records.c.id).join(templates).where(*read)),
        "gone": _count(connection, select(sightings.c.offer_id).distinct().where(*ended)),
        "pages": _count(connection, select(fetches.c.id).where(fetches.c.run_id == run.id)),
        "lists": count_lists(connection, run.shop.id, run.id),
        "offers": _count(connection, _sighted(run)),
        "new": _count(connection, new),
        "changed": _count(connection, _changed(run)),
        "held": _count(connection, _sighted(run, sightings.c.held.not_in(SETTLED))),
    }


def _check_for_shift(connection: Connection, run: Run) -> None:
    """A load is checked only if it is one visit's pages: an archive spans many, and a price table is the user's own."""
    if not (span := time_span(connection, run.id)):
        return
    repaired = bool(connection.scalar(select(runs.c.wrapper_repaired).where(runs.c.id == run.id)))
    has_pages = exists().where(fetches.c.run_id == run.id, fetches.c.kind.in_(("product_list", "product")))
    if run.kind == "crawl" or repaired or (span[1] - span[0] < ONE_VISIT and connection.scalar(select(has_pages))):
        hold_shop_shift(connection, run.shop, run.id, span[0], repaired=repaired)


def last_finished_crawl(connection: Connection, run: Run, *, same_scope: bool = False) -> datetime | None:
    """When the shop's last finished crawl ended; with `same_scope`, the last with this run's addresses and limits."""
    query = _LAST_OF_SCOPE if same_scope else _LAST_OF_SHOP
    at: datetime | None = query.scalar(connection, shop=run.shop.id, run=run.id)
    return at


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
