"""Which runs and changes the digests have covered, so that each is in exactly one."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection, exists, func, select

from webominer.warehouse.database.batches import batches
from webominer.warehouse.database.engines import upsert
from webominer.warehouse.history.changes import Change
from webominer.warehouse.runs.lifecycle import RunSummary, run_summaries
from webominer.warehouse.schema.shops import runs
from webominer.warehouse.schema.watches import alerts, digested_changes, digested_runs

_UNDIGESTED = (runs.c.status != "running", ~exists().where(digested_runs.c.run_id == runs.c.id))


def has_undigested_runs(connection: Connection) -> bool:
    return bool(connection.scalar(select(select(runs.c.id).where(*_UNDIGESTED).exists())))


def claim_runs(connection: Connection) -> list[RunSummary]:
    """Mark as covered the runs that have ended and are in no digest yet, and return them."""
    ended = select(runs.c.id).where(*_UNDIGESTED)
    marking = upsert(connection, digested_runs).from_select(["run_id"], ended).on_conflict_do_nothing()
    claimed = connection.scalars(marking.returning(digested_runs.c.run_id)).all()
    return [run for ids in batches(claimed) for run in run_summaries(connection, runs.c.id.in_(ids))]


def claim_changes(connection: Connection, found: Sequence[Change]) -> list[Change]:
    """Mark as covered those of the changes that are in no digest yet, and return them."""
    by_key = {(change.offer_id, change.kind, change.at): change for change in found}
    marking = upsert(connection, digested_changes).on_conflict_do_nothing().returning(*digested_changes.c)
    rows = [dict(zip(("offer_id", "kind", "at"), key, strict=True)) for key in by_key]
    return [by_key[row.offer_id, row.kind, row.at] for row in (connection.execute(marking, rows) if rows else ())]


def last_digest_at(connection: Connection) -> datetime | None:
    at: datetime | None = connection.scalar(select(func.max(alerts.c.raised_at)).where(alerts.c.kind == "digest"))
    return at
