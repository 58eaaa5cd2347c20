"""The tables of records other than products."""

from typing import Any

from fastapi import APIRouter, Request, Response

from webominer.web.api.records import get_records, list_tables
from webominer.web.dashboard import Board
from webominer.web.downloads import download
from webominer.web.parameters import Format, PageNumber, RecordFilters, Window
from webominer.web.rendering import clock, render

router = APIRouter()
_ROWS = 50


@router.get("/records")
def tables(request: Request, board: Board) -> Response:
    return render(request, "tables", tables=list_tables(board, Window()).items)


@router.get("/records/{name}")
def records(
    request: Request, board: Board, name: str, query: RecordFilters, page: PageNumber = 1, format: Format = None
) -> Response:
    window = Window() if format else Window.of_page(page, _ROWS)
    view = get_records(board, name, query, window)
    if format:
        rows = (
            {column.name: _as_shown(row[column.name], column.type) for column in view.columns} for row in view.items
        )
        return download(
            view.name if view.name.isascii() else "records", format, [each.name for each in view.columns], rows
        )
    return render(request, "records", view=view, query=query, window=window)


def _as_shown(value: Any, type: str) -> Any:
    """A value for a file, as the page shows it: a list as one text, and a duration by the clock."""
    if isinstance(value, list):
        return "; ".join(str(_as_shown(each, type)) for each in value if each is not None) or None
    if isinstance(value, dict):
        return " · ".join(str(each) for each in value.values() if each is not None)
    return clock(value, hours=True) if type == "duration" and isinstance(value, int) else value
