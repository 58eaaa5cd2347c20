"""The buyer's pages: named lists with their baskets, and finding more shops."""

from fastapi import APIRouter, Request, Response

from webominer.api import baskets
from webominer.api.discovery import Wanted
from webominer.api.shops import list_shops, shop_at
from webominer.reports.basket import PLAN_COLUMNS, plan_rows
from webominer.web.api.baskets import MaxShops
from webominer.web.dashboard import Board
from webominer.web.downloads import download
from webominer.web.parameters import Format, Words
from webominer.web.rendering import render

router = APIRouter()


@router.get("/lists")
def named_lists(request: Request, board: Board) -> Response:
    return render(request, "lists", lists=baskets.named_lists(board.warehouse))


@router.get("/lists/{id}")
def named_list(request: Request, board: Board, id: int, max_shops: MaxShops = None, format: Format = None) -> Response:
    named, basket = (
        baskets.named_list(board.warehouse, id),
        baskets.basket(board.warehouse, (), id, max_shops=max_shops),
    )
    if format:
        return download(f"basket-{id}", format, PLAN_COLUMNS, plan_rows(basket))
    return render(request, "list", list=named, basket=basket, may_notify=board.access.is_local)


@router.get("/discover")
def discover(request: Request, board: Board, found: Words = None) -> Response:
    wanted, candidates = board.discoveries.get(found or "", (Wanted(searxng=board.searxng), None))
    return render(
        request,
        "discover",
        wanted=wanted,
        candidates=candidates,
        known={each.url: shop_at(board.warehouse, each.url) for each in candidates or ()},
        has_own=any(shop.own for shop in list_shops(board.warehouse)),
        may_search=board.access.is_local,
    )
