"""The shops, the preview of a new one, and the inspector."""

from fastapi import APIRouter, Request, Response

from webominer.api.runs import RunSummary
from webominer.api.shops import get_shop as stored_shop
from webominer.api.shops import shop_at
from webominer.crawler.schedule import DEFAULT_INTERVAL_SECONDS
from webominer.document.facsimile import facsimile_html
from webominer.model.plain import plain
from webominer.web.access import MINED_PAGE_POLICY
from webominer.web.api.previews import get_preview, shown
from webominer.web.api.shops import get_shop, list_shops
from webominer.web.dashboard import Board
from webominer.web.downloads import download, download_records
from webominer.web.parameters import Format, Window
from webominer.web.rendering import render
from webominer.wrappers.offers import FIELD_TYPES
from webominer.wrappers.outlines import cell_places, outlines

router = APIRouter()
_SHOP_COLUMNS = ("shop", "health", "problem", "offers", "gone", "held", "last_seen")


def _newest_crawl(board: Board) -> int:
    return max((crawl.id for crawl in board.crawls.all()), default=0)


@router.get("/shops")
def shops(request: Request, board: Board, format: Format = None) -> Response:
    newest, crawls = _newest_crawl(board), board.crawls.recent()  # first, so an ended one's results show
    found = list_shops(board, Window()).items
    if format:
        rows = ({name: getattr(shop.status, name) for name in _SHOP_COLUMNS} for shop in found)
        return download("shops", format, _SHOP_COLUMNS, rows)
    return render(request, "shops", shops=found, crawls=crawls, newest=newest)


@router.get("/shops/{id}")
def shop(request: Request, board: Board, id: int, format: Format = None) -> Response:
    newest, crawls = _newest_crawl(board), board.crawls.recent(stored_shop(board.warehouse, id).name)
    found = get_shop(board, id)
    if format:
        return download_records(f"shop-{id}-runs", format, RunSummary, found.runs)
    return render(request, "shop", shop=found, crawls=crawls, newest=newest)


@router.get("/previews/{id}")
def preview(request: Request, board: Board, id: str) -> Response:
    found = get_preview(board, id)
    known = shop_at(board.warehouse, found.address)
    interval = known.recrawl_seconds if known else DEFAULT_INTERVAL_SECONDS
    return render(
        request, "preview", preview=found, interval=interval, plan=get_shop(board, known.id).crawl if known else {}
    )


@router.get("/previews/{id}/inspector")
def inspector(request: Request, board: Board, id: str) -> Response:
    with (draft := board.drafts.get(id)).lock:
        current, preview = draft.current, shown(draft)
    marks = {
        "outlines": plain(outlines(current.document, current.findings, current.outcome)),
        "cells": plain(cell_places(current.outcome)) if current.outcome else [],
    }
    return render(request, "inspector", preview=preview, marks=marks, fields=FIELD_TYPES)


@router.get("/previews/{id}/page")
def mined_page(request: Request, board: Board, id: str) -> Response:
    response = render(request, "mined", facsimile=facsimile_html(board.drafts.get(id).current.document))
    response.headers["Content-Security-Policy"] = MINED_PAGE_POLICY
    return response
