"""The tables of records other than products."""

from fastapi import APIRouter, Request, Response

from webominer.web.api.records import get_records, list_tables
from webominer.web.dashboard import Board
from webominer.web.downloads import download
from webominer.web.parameters import Format, PageNumber, RecordFilters, Window
from webominer.web.rendering import render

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
        return download(view.name, format, [column.name for column in view.columns], view.items)
    return render(request, "records", view=view, query=query, window=window)
