"""The own shop against its rivals."""

from typing import Annotated

from fastapi import APIRouter

from webominer.api.reports import own_position
from webominer.reports.position import USUAL_MARGIN, ProductPosition
from webominer.web.api.shapes import Items
from webominer.web.dashboard import Board
from webominer.web.parameters import Filters, Paging, described

router = APIRouter(tags=["Position"])
Margin = Annotated[float, described("Further below all rivals, in percent, is needlessly cheap.", ge=0, le=100)]


@router.get("/position")
def get_position(board: Board, query: Filters, window: Paging, margin: Margin = USUAL_MARGIN) -> Items[ProductPosition]:
    """Each product of the own shop against its rivals, the most urgent first. `shop` and `region` choose the rivals."""
    found = own_position(board.warehouse, query, margin)
    return Items(found.products[window.slice], len(found.products), found.remarks)
