"""What changed."""

from typing import Annotated

from fastapi import APIRouter

from webominer.reports.changes import changes
from webominer.reports.highlights import Highlights, highlights
from webominer.warehouse.history.changes import Change, ChangeKind
from webominer.web.api.shapes import Items, within
from webominer.web.dashboard import Board
from webominer.web.parameters import Filters, Paging, Since, described

router = APIRouter(tags=["Changes"])
Kinds = Annotated[list[ChangeKind] | None, described("May be repeated.")]


@router.get("/changes")
def list_changes(board: Board, since: Since, query: Filters, window: Paging, kind: Kinds = None) -> Items[Change]:
    """Price moves, stock changes, and new and gone offers: kind by kind, the largest first."""
    with board.warehouse.read() as connection:
        return within(window, changes(connection, since, query=query, kinds=kind or ()))


@router.get("/highlights")
def get_highlights(
    board: Board, since: Since, limit: Annotated[int, described("Of each group.", ge=1, le=100)] = 6
) -> Highlights:
    """The biggest drops that still hold, the new lows, and the latest new and gone offers."""
    with board.warehouse.read() as connection:
        return highlights(connection, since, limit)
