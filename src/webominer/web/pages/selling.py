"""The seller's pages, which stand beside the position table."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request, Response

from webominer.api import selling
from webominer.api.shops import list_shops, shop_summaries
from webominer.exporting.workbook import Sheet
from webominer.model import UsageError
from webominer.model.times import now
from webominer.reports import sheets
from webominer.reports.price_index import Grouping, IndexPoint, by_group, index_spans
from webominer.reports.repricing.import_files import Platform
from webominer.reports.repricing.suggestions import Suggestion
from webominer.reports.rivals import USUAL_RIVALS, MapViolation, MissingProduct, SoldOutRivals
from webominer.web.api.selling import LeastRivals, Period, Pricing
from webominer.web.api.shapes import within
from webominer.web.dashboard import Board, Dashboard
from webominer.web.downloads import attachment, download_import_file, download_records, download_sheet
from webominer.web.parameters import Blank, Filters, Format, PageNumber, Window
from webominer.web.rendering import render

router = APIRouter(prefix="/position")
_ROWS = 50
_LINES = 6  # of the index chart, which has so many colours


def _without_own_shop(request: Request, board: Dashboard) -> Response | None:
    shops = list_shops(board.warehouse)
    return None if any(shop.own for shop in shops) else render(request, "own_shop", shops=shops)


def _file(name: str, format: str, kind: type, found: Sequence[Any], sheet: Callable[[Any], Sheet]) -> Response:
    return download_sheet(name, sheet(found)) if format == "xlsx" else download_records(name, format, kind, found)


def _listing(request: Request, template: str, found: Sequence[Any], page: int, **values: Any) -> Response:
    window = Window.of_page(page, _ROWS)
    return render(request, template, found=within(window, found), window=window, **values)


@router.get("/new-prices")
def new_prices(
    request: Request,
    board: Board,
    query: Filters,
    pricing: Pricing,
    page: PageNumber = 1,
    format: Annotated[Literal["csv", "xlsx"] | Platform | None, Blank] = None,
) -> Response:
    if format:
        found = selling.suggest_prices(board.warehouse, query, pricing)
        if format in ("csv", "xlsx"):
            return _file("new-prices", format, Suggestion, found.suggestions, sheets.repricing_sheet)
        file = selling.price_files(board.warehouse, found)[format]
        return download_import_file(f"prices-{format}", file.columns, file.rows)
    if choice := _without_own_shop(request, board):
        return choice
    rules = selling.saved_rules(board.warehouse)
    try:
        found = selling.suggest_prices(board.warehouse, query, pricing)
    except UsageError as error:  # the page is where the rules and settings are put right
        return _listing(request, "new_prices", (), page, repricing=None, files={}, rules=rules, problem=str(error))
    files = selling.price_files(board.warehouse, found)
    return _listing(
        request, "new_prices", found.suggestions, page, repricing=found, files=files, rules=rules, problem=None
    )


@router.get("/under-map")
def under_map(request: Request, board: Board, query: Filters, page: PageNumber = 1, format: Format = None) -> Response:
    if not format and (choice := _without_own_shop(request, board)):
        return choice
    found = selling.list_map_violations(board.warehouse, query)
    if format:
        return _file("under-map", format, MapViolation, found, sheets.map_sheet)
    return _listing(request, "under_map", found, page)


@router.get("/sold-out")
def sold_out(request: Request, board: Board, query: Filters, page: PageNumber = 1, format: Format = None) -> Response:
    if not format and (choice := _without_own_shop(request, board)):
        return choice
    found = selling.list_sold_out_rivals(board.warehouse, query)
    if format:
        return _file("rivals-sold-out", format, SoldOutRivals, found, sheets.sold_out_sheet)
    return _listing(request, "sold_out", found, page)


@router.get("/missing")
def missing(
    request: Request,
    board: Board,
    query: Filters,
    rivals: LeastRivals = USUAL_RIVALS,
    page: PageNumber = 1,
    format: Format = None,
) -> Response:
    if not format and (choice := _without_own_shop(request, board)):
        return choice
    found = selling.list_missing_products(board.warehouse, query, rivals)
    if format:
        return _file("not-in-your-range", format, MissingProduct, found, sheets.missing_sheet)
    return _listing(request, "missing", found, page, rivals=rivals)


@router.get("/index")
def price_index(
    request: Request, board: Board, query: Filters, since: Period, by: Grouping = "brand", format: Format = None
) -> Response:
    if not format and (choice := _without_own_shop(request, board)):
        return choice
    points = selling.own_price_index(board.warehouse, query, by, since)
    if format:
        return _file("price-index", format, IndexPoint, points, partial(sheets.index_sheet, by=by))
    spans = index_spans(points)
    lines = [
        {"shop": group, "spans": [(s.start.timestamp(), s.end.timestamp(), float(s.price), True) for s in own]}
        for group, own in list(spans.items())[:_LINES]
    ]
    chart = {"currency": None, "now": now().timestamp(), "lines": lines}
    return render(request, "price_index", groups=by_group(points), spans=spans, chart=chart, by=by)


@router.get("/range")
def own_range(request: Request, board: Board) -> Response:
    own = next((shop for shop in shop_summaries(board.warehouse) if shop.settings.own), None)
    return render(request, "own_range", own=own)


@router.get("/workbook")
def workbook(board: Board) -> Response:
    content = selling.morning_workbook(board.warehouse, now() - timedelta(days=1))
    return attachment(f"prices-{now():%Y-%m-%d}", "xlsx", content)
