"""The tables of records other than products."""

from dataclasses import dataclass

from fastapi import APIRouter
from pydantic import Field

from webominer.api import tables
from webominer.api.tables import RecordView, TableSummary, list_record_tables, records
from webominer.web.api.shapes import Body, Items, within
from webominer.web.dashboard import Board
from webominer.web.parameters import Paging, RecordFilters

router = APIRouter(prefix="/records", tags=["Records"])


class TableName(Body):
    name: str = Field(min_length=1, description="That of another table joins the two.")


@dataclass(frozen=True, slots=True)
class RenamedTable:
    name: str


@router.get("")
def list_tables(board: Board, window: Paging) -> Items[TableSummary]:
    """Every table of records."""
    return within(window, list_record_tables(board.warehouse))


@router.get("/{name}")
def get_records(board: Board, name: str, query: RecordFilters, window: Paging) -> RecordView:
    """A table's typed rows, filtered and sorted."""
    return records(board.warehouse, name, query, window.limit, window.offset)


@router.patch("/{name}")
def rename_table(board: Board, name: str, body: TableName) -> RenamedTable:
    """Give a table another name, in lower case and without signs."""
    return RenamedTable(tables.rename_table(board.warehouse, name, body.name))
