"""The tables of records other than products."""

from fastapi import APIRouter

from webominer.api.tables import RecordView, TableSummary, list_record_tables, records
from webominer.web.api.shapes import Items, within
from webominer.web.dashboard import Board
from webominer.web.parameters import Paging, RecordFilters

router = APIRouter(prefix="/records", tags=["Records"])


@router.get("")
def list_tables(board: Board, window: Paging) -> Items[TableSummary]:
    """Every table of records."""
    return within(window, list_record_tables(board.warehouse))


@router.get("/{name}")
def get_records(board: Board, name: str, query: RecordFilters, window: Paging) -> RecordView:
    """A table's typed rows, filtered and sorted."""
    return records(board.warehouse, name, query, window.limit, window.offset)
