"""Searching, a product's history, and correcting a match."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from webominer.api import products
from webominer.api.products import Sort
from webominer.model.times import parse_time
from webominer.reports.compare import Comparison
from webominer.reports.history import ProductHistory
from webominer.reports.similar import Similar
from webominer.web.api.shapes import Body, Items
from webominer.web.dashboard import Board
from webominer.web.parameters import Filters, Id, Paging, Words, described

router = APIRouter(prefix="/products", tags=["Products"])


class Merge(Body):
    product_ids: list[Id] = Field(min_length=1, max_length=100)


class Split(Body):
    offer_ids: list[Id] = Field(min_length=1, max_length=100)


@dataclass(frozen=True, slots=True)
class ProductId:
    product_id: int


@router.get("")
def search_products(board: Board, query: Filters, window: Paging, sort: Sort = "relevance") -> Items[Comparison]:
    """Matched products, each with every shop's offer, the cheapest first."""
    found = products.search(board.warehouse, query, sort, window.limit, window.offset)
    return Items(found.products, found.total, found.remarks)


@router.get("/{id}")
def get_product(
    board: Board,
    id: int,
    currency: Words = None,
    since: Annotated[Words, described("Leave out earlier prices; the advice still rests on all.")] = None,
) -> ProductHistory:
    """Its offers, each shop's price history, and the advice. The id of a merged product leads to its successor."""
    return products.history(board.warehouse, id, currency, parse_time(since) if since else None)


@router.get("/{id}/similar")
def get_similar(board: Board, id: int, currency: Words = None) -> Similar:
    """Alternatives of its kind and size, the cheapest first, and what is often chosen with it."""
    return products.similar_products(board.warehouse, id, currency)


@router.post("/{id}/merge")
def merge(board: Board, id: int, body: Merge) -> ProductId:
    """Join other products to this one."""
    return ProductId(products.merge(board.warehouse, (id, *body.product_ids)))


@router.post("/{id}/split")
def split(board: Board, id: int, body: Split) -> ProductId:
    """Move some of its offers to a new product, whose id is returned."""
    return ProductId(products.split(board.warehouse, set(body.offer_ids), of_product=id))
