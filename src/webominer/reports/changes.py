"""What changed: price moves, stock changes, and new and gone offers."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import get_args

from webominer.model import UsageError
from webominer.search.query import Query, select_offers
from webominer.warehouse import Connection
from webominer.warehouse.history.changes import Change, ChangeKind, changes_between
from webominer.warehouse.products.search import selected_offers

KINDS: tuple[ChangeKind, ...] = get_args(ChangeKind)


def changes(
    connection: Connection,
    since: datetime,
    until: datetime | None = None,
    query: Query | None = None,
    kinds: Collection[ChangeKind] = (),
) -> list[Change]:
    """The changes in a period, by kind and the largest first. The query's filters see each offer as it is now."""
    if until and until < since:
        raise UsageError(f"{until:%Y-%m-%d %H:%M} comes before {since:%Y-%m-%d %H:%M}; give an earlier --since.")
    selection = select_offers(connection, query or Query(), include_gone=True)
    found = changes_between(connection, since, until, selected_offers(connection, selection))
    return by_importance(change for change in found if not kinds or change.kind in kinds)


def by_importance(found: Iterable[Change]) -> list[Change]:
    return sorted(found, key=lambda c: (KINDS.index(c.kind), -abs(c.percent or 0), c.shop, c.name, c.at, c.offer_id))
