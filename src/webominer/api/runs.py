"""Runs: what follows one, listing them, and looking after the history that they made."""

from collections.abc import Sequence

from webominer.alerts.delivery import deliver_alerts
from webominer.alerts.digests import queue_digest
from webominer.api.alerts import raise_alerts
from webominer.api.ties import Ties, tie_offers
from webominer.model import MissingExtraError
from webominer.model.times import now
from webominer.search.grouping import group_offers
from webominer.warehouse import Warehouse
from webominer.warehouse.database.backups import back_up
from webominer.warehouse.history.housekeeping import thin, undo_runs
from webominer.warehouse.runs.lifecycle import RunSummary, run_summaries
from webominer.warehouse.shops import find_shop

__all__ = ["back_up", "thin", "undo_runs"]


def match_and_alert(warehouse: Warehouse, runs: Sequence[RunSummary], ties: Ties | None = None) -> list[str]:
    """Match new offers, and send alerts and the digest, once all runs have ended. Returns messages for the user."""
    group_offers(warehouse)
    untied = tie_offers(warehouse, ties)
    began = now()
    ended = max((run.ended_at for run in runs if run.ended_at), default=None)
    messages = untied + [f"Alert: {title}" for title in raise_alerts(warehouse, health=True, at=ended)]
    queue_digest(warehouse, runs, began)
    try:
        return messages + deliver_alerts(warehouse)
    except MissingExtraError as error:
        return [*messages, str(error)]


def list_runs(warehouse: Warehouse, shop: str | None = None, limit: int | None = None) -> list[RunSummary]:
    with warehouse.read() as connection:
        return run_summaries(connection, shop=find_shop(connection, shop) if shop else None, limit=limit)
