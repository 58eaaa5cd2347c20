"""What changed, and what is being watched."""

from typing import Annotated

from fastapi import APIRouter, Request, Response

from webominer.api import alerts
from webominer.api.alerts import ShownWatch
from webominer.api.reports import Change, ChangeKind
from webominer.api.shops import list_shops, shop_summaries
from webominer.api.tables import list_record_tables
from webominer.web.api.changes import get_highlights, list_changes
from webominer.web.api.watches import list_alerts
from webominer.web.dashboard import Board
from webominer.web.downloads import download_records
from webominer.web.parameters import Blank, Filters, Format, PageNumber, Since, Window
from webominer.web.rendering import render

router = APIRouter()
_ROWS = 50
_HIGHLIGHTS = 5


@router.get("/")
def home(request: Request, board: Board, since: Since) -> Response:
    shops = [shop.status for shop in shop_summaries(board.warehouse)]
    if not any(shop.offers or shop.gone for shop in shops):
        return render(request, "welcome", has_shops=bool(shops), has_records=bool(list_record_tables(board.warehouse)))
    recent = alerts.list_alerts(board.warehouse, None if isinstance(since, str) else since, _HIGHLIGHTS)
    return render(request, "home", news=get_highlights(board, since, _HIGHLIGHTS), shops=shops, alerts=recent)


@router.get("/changes")
def changes(
    request: Request,
    board: Board,
    since: Since,
    query: Filters,
    kind: Annotated[ChangeKind | None, Blank] = None,
    page: PageNumber = 1,
    format: Format = None,
) -> Response:
    window = Window() if format else Window.of_page(page, _ROWS)
    found = list_changes(board, since, query, window, [kind] if kind else None)
    if format:
        return download_records("changes", format, Change, found.items)
    return render(request, "changes", found=found, window=window)


@router.get("/watches")
def watches(request: Request, board: Board, page: PageNumber = 1, format: Format = None) -> Response:
    found = alerts.list_all_watches(board.warehouse)
    if format:
        return download_records("watches", format, ShownWatch, found)
    window = Window.of_page(page, _ROWS)
    return render(
        request,
        "watches",
        watches=found,
        alerts=list_alerts(board, window),
        window=window,
        subscriptions=alerts.list_subscriptions(board.warehouse),
        has_range=any(shop.own for shop in list_shops(board.warehouse)),
        may_address=board.access.is_local,
    )
