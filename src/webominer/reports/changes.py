"""What changed: price moves, stock changes, and new and gone offers."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Literal, get_args

from webominer.model import UsageError
from webominer.model.times import now, parse_time
from webominer.search.query import Query, select_offers
from webominer.warehouse import Connection
from webominer.warehouse.history.changes import Change, ChangeKind, changes_between
from webominer.warehouse.products.search import selected_offers
from webominer.warehouse.runs.lifecycle import last_ended_run, time_span
from webominer.warehouse.shops import all_shops

KINDS: tuple[ChangeKind, ...] = get_args(ChangeKind)
ChangesSince = datetime | Literal["last"]  # "last" is the start of each shop's last run


def parse_since(typed: str) -> ChangesSince:
    return "last" if typed.strip().lower() == "last" else parse_time(typed)


def _last_run_starts(connection: Connection) -> dict[str, datetime]:
    runs = {shop.name: last_ended_run(connection, shop) for shop in all_shops(connection)}
    spans = {name: time_span(connection, run.id) for name, run in runs.items() if run}
    return {name: span[0] for name, span in spans.items() if span}


def changes(
    connection: Connection,
    since: ChangesSince,
    until: datetime | None = None,
    query: Query | None = None,
    kinds: Collection[ChangeKind] = (),
) -> list[Change]:
    """The changes in a period, by kind and the largest first. The query's filters see each offer as it is now."""
    if isinstance(since, str):
        starts = _last_run_starts(connection)
        found = changes(connection, min([*starts.values(), until or now()]), until, query, kinds)
        return [change for change in found if change.shop in starts and change.at >= starts[change.shop]]
    if until and until < since:
        raise UsageError(f"{until:%Y-%m-%d %H:%M} comes before {since:%Y-%m-%d %H:%M}; give an earlier --since.")
    selection = select_offers(connection, query or Query(), include_gone=True)
    found = changes_between(connection, since, until, selected_offers(connection, selection))
    return by_importance(change for change in found if not kinds or change.kind in kinds)


def by_importance(found: Iterable[Change]) -> list[Change]:
    return sorted(found, key=lambda c: (KINDS.index(c.kind), -abs(c.percent or 0), c.shop, c.name, c.at, c.offer_id))
