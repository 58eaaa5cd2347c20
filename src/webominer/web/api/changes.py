"""What changed."""

from typing import Annotated

from fastapi import APIRouter

from webominer.api import reports
from webominer.api.reports import Change, ChangeKind
from webominer.reports.highlights import Highlights
from webominer.web.api.shapes import Items, within
from webominer.web.dashboard import Board
from webominer.web.parameters import Filters, Paging, Since, described

router = APIRouter(tags=["Changes"])
Kinds = Annotated[list[ChangeKind] | None, described("May be repeated.")]


@router.get("/changes")
def list_changes(board: Board, since: Since, query: Filters, window: Paging, kind: Kinds = None) -> Items[Change]:
    """Price moves, stock changes, and new and gone offers: kind by kind, the largest first."""
    return within(window, reports.list_changes(board.warehouse, query, since, None, kind or ()))


@router.get("/highlights")
def get_highlights(
    board: Board, since: Since, limit: Annotated[int, described("Of each group.", ge=1, le=100)] = 6
) -> Highlights:
    """The biggest drops that still hold, the new lows, and the latest new and gone offers."""
    return reports.list_highlights(board.warehouse, since, limit)
