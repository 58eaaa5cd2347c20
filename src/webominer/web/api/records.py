"""The tables of records other than products."""

from fastapi import APIRouter, HTTPException

from webominer.warehouse.records.tables import table_schemas
from webominer.warehouse.records.views import RecordView, TableSummary, table_summaries, view_records
from webominer.web.api.shapes import Items, within
from webominer.web.dashboard import Board
from webominer.web.parameters import Paging, RecordFilters

router = APIRouter(prefix="/records", tags=["Records"])


@router.get("")
def list_tables(board: Board, window: Paging) -> Items[TableSummary]:
    """Every table of records."""
    with board.warehouse.read() as connection:
        return within(window, table_summaries(connection))


@router.get("/{name}")
def get_records(board: Board, name: str, query: RecordFilters, window: Paging) -> RecordView:
    """A table's typed rows, filtered and sorted."""
    with board.warehouse.read() as connection:
        if not (schema := table_schemas(connection).get(name)):
            raise HTTPException(404, f"There is no table {name!r}; choose one under Records.")
        return view_records(connection, schema, query, window.limit, window.offset)
