"""Search results, and a product's page."""

from datetime import timedelta
from typing import Annotated, Any

import fastapi
from fastapi import APIRouter, Request, Response

from webominer.api import products
from webominer.api.alerts import list_watches
from webominer.api.baskets import named_lists
from webominer.api.products import Sort, currencies_in_use
from webominer.api.shops import list_shops
from webominer.model import WebOMinerError
from webominer.model.times import now
from webominer.reports.compare import OFFER_COLUMNS, by_item, offer_rows
from webominer.reports.history import SPAN_COLUMNS, ProductHistory, span_rows
from webominer.reports.offers import best_offer, pooled_rating
from webominer.search.query import Query
from webominer.web.api.products import get_product, get_similar, search_products
from webominer.web.api.shapes import Items
from webominer.web.dashboard import Board
from webominer.web.downloads import download
from webominer.web.parameters import FilterFields, Format, PageNumber, Window, Words, query_of
from webominer.web.rendering import render

router = APIRouter()
_RESULTS = 15
_MERGE_CHOICES = 8
_PERIOD_DAYS = {"1m": 30, "3m": 91, "6m": 182, "1y": 365}


@router.get("/search")
def search(
    request: Request,
    board: Board,
    fields: FilterFields,
    sort: Sort = "relevance",
    page: PageNumber = 1,
    format: Format = None,
) -> Response:
    if format:
        everything = search_products(board, query_of(fields), Window(), sort)
        return download("products", format, OFFER_COLUMNS, offer_rows(everything.items))
    window, problem = Window.of_page(page, _RESULTS), None
    try:
        found = search_products(board, query_of(fields), window, sort)
    except WebOMinerError as error:  # such as a town with no shop; the filters stay, to put it right
        found, problem = Items((), 0), error
    shops, in_use = list_shops(board.warehouse), currencies_in_use(board.warehouse)
    regions = sorted({shop.region for shop in shops if shop.region})
    choices = {"shops": shops, "regions": regions, "currencies": in_use, "with_shipping": fields["with_shipping"]}
    response = render(
        request,
        "search",
        found=found,
        items=by_item(found.items),
        best_offer=best_offer,
        window=window,
        problem=problem,
        **choices,
    )
    response.status_code = 422 if problem else 200
    return response


@router.get("/products/{id}")
def product(
    request: Request,
    board: Board,
    id: int,
    currency: Words = None,
    since: Words = None,
    merge: Words = None,
    period: Annotated[str, fastapi.Query(alias="range")] = "all",
    format: Format = None,
) -> Response:
    """`merge` are words that find the products to offer for merging with this one."""
    history = get_product(board, id, currency, since)
    id = history.product_id
    days = _PERIOD_DAYS.get(period)
    in_period = products.history(board.warehouse, id, currency, now() - timedelta(days)) if days else history
    if format:
        return download(f"product-{id}", format, SPAN_COLUMNS, span_rows(in_period))
    found = search_products(board, Query(merge), Window(_MERGE_CHOICES)).items if merge else ()
    return render(
        request,
        "product",
        product=history,
        chart=_chart(history),
        statistics=in_period.statistics,
        similar=get_similar(board, id, history.currency),
        lists=named_lists(board.warehouse),
        best=best_offer(history.offers, history.currency),
        rating=pooled_rating(history.offers),
        watches=list_watches(board.warehouse, id),
        merge_choices=[choice for choice in found if choice.product_id != id],
        may_notify=board.access.is_local,
        notifies=bool(board.notify),
    )


def _chart(history: ProductHistory) -> dict[str, Any]:
    """What static/chart.js draws. Prices that could not be converted do not belong on the same axis."""
    lines = [
        {
            "shop": shop.shop,
            "spans": [[s.start.timestamp(), s.end.timestamp(), float(s.price), s.in_stock] for s in shop.spans],
        }
        for shop in history.shops
        if shop.spans and shop.currency == history.currency
    ]
    return {"currency": history.currency, "now": now().timestamp(), "lines": lines, "periods": _PERIOD_DAYS}
