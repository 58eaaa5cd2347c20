"""The analyst's pages: the position table, and the queues that wait for a ruling."""

from collections import Counter
from dataclasses import replace
from itertools import groupby
from typing import Annotated

from fastapi import APIRouter, Request, Response

from webominer.api import products
from webominer.api.reports import own_position
from webominer.api.review import HeldPrice, list_decided_matches, list_decided_prices
from webominer.api.shops import list_shops
from webominer.reports.position import USUAL_MARGIN, Standing
from webominer.reports.position_sheet import PositionSheet
from webominer.search.review import Pair
from webominer.web.api.position import Margin
from webominer.web.api.review import list_doubtful_matches, list_held_prices
from webominer.web.api.shapes import within
from webominer.web.dashboard import Board
from webominer.web.downloads import download, download_records
from webominer.web.parameters import Blank, Filters, Format, PageNumber, Window
from webominer.web.rendering import render

router = APIRouter()
_ROWS = 50
_QUESTIONS = 20


@router.get("/position")
def position_table(
    request: Request,
    board: Board,
    query: Filters,
    standing: Annotated[Standing | None, Blank] = None,
    margin: Margin = USUAL_MARGIN,
    page: PageNumber = 1,
    format: Format = None,
) -> Response:
    shops = list_shops(board.warehouse)
    if not format and not any(shop.own for shop in shops):
        return render(request, "own_shop", shops=shops)
    report = own_position(board.warehouse, query, margin)
    counts = Counter(product.standing for product in report.products)
    report = replace(report, products=tuple(one for one in report.products if standing in (None, one.standing)))
    if format:
        sheet = PositionSheet(report)
        return download("position", format, sheet.columns, sheet.rows(), sheet.highlight)
    window = Window.of_page(page, _ROWS)
    found = within(window, report.products)
    return render(request, "position", report=report, found=found, window=window, counts=counts, shops=shops)


@router.get("/held-prices")
def held_prices(request: Request, board: Board, page: PageNumber = 1, format: Format = None) -> Response:
    if format:
        return download_records("held-prices", format, HeldPrice, list_held_prices(board, Window()).items)
    window = Window.of_page(page, _QUESTIONS)
    held, doubts = list_held_prices(board, window), list_doubtful_matches(board, Window(1))
    return render(request, "held_prices", held=held, doubts=doubts, window=window)


@router.get("/doubtful-matches")
def doubtful_matches(request: Request, board: Board, page: PageNumber = 1, format: Format = None) -> Response:
    if format:
        return download_records("doubtful-matches", format, Pair, list_doubtful_matches(board, Window()).items)
    window = Window.of_page(page, _QUESTIONS)
    held, doubts = list_held_prices(board, Window(1)), list_doubtful_matches(board, window)
    offers = products.offers(board.warehouse, {id for pair in doubts.items for id in (pair.offer_id, pair.other_id)})
    return render(request, "doubtful_matches", held=held, doubts=doubts, window=window, offers=offers)


@router.get("/rulings")
def rulings(request: Request, board: Board, page: PageNumber = 1) -> Response:
    window = Window.of_page(page, _QUESTIONS)
    by_ruling = groupby(list_decided_matches(board.warehouse), key=lambda pair: pair.ruling_id)
    matches = within(window, [list(pairs) for _, pairs in by_ruling][::-1])
    prices = within(window, list_decided_prices(board.warehouse))
    held, doubts = list_held_prices(board, Window(1)), list_doubtful_matches(board, Window(1))
    return render(request, "rulings", held=held, doubts=doubts, window=window, matches=matches, prices=prices)
