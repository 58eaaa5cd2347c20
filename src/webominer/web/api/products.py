"""Searching, a product's history, and correcting a match."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, HTTPException
from pydantic import Field

from webominer.model import UsageError
from webominer.model.times import parse_time
from webominer.reports.compare import Comparison, compare
from webominer.reports.history import ProductHistory, product_history
from webominer.search.corrections import merge_products, split_offers
from webominer.warehouse import Connection
from webominer.warehouse.history.prices import offers_by_product
from webominer.warehouse.products.grouping import current_product
from webominer.warehouse.products.search import Sort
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


def known_product(connection: Connection, id: int) -> int:
    if current := current_product(connection, id):
        return current
    raise HTTPException(404, f"There is no product {id}; search for it by its name.")


@router.get("")
def search_products(board: Board, query: Filters, window: Paging, sort: Sort = "relevance") -> Items[Comparison]:
    """Matched products, each with every shop's offer, the cheapest first."""
    with board.warehouse.read() as connection:
        found = compare(connection, query, sort=sort, limit=window.limit, offset=window.offset)
    return Items(found.products, found.total, found.remarks)


@router.get("/{id}")
def get_product(
    board: Board,
    id: int,
    currency: Words = None,
    since: Annotated[Words, described("Leave out earlier prices; the advice still rests on all.")] = None,
) -> ProductHistory:
    """Its offers, each shop's price history, and the advice. The id of a merged product leads to its successor."""
    start = parse_time(since) if since else None
    with board.warehouse.read() as connection:
        return product_history(connection, known_product(connection, id), currency=currency, since=start)


@router.post("/{id}/merge")
def merge(board: Board, id: int, body: Merge) -> ProductId:
    """Join other products to this one."""
    with board.warehouse.write() as connection:
        ids = [known_product(connection, each) for each in (id, *body.product_ids)]
        return ProductId(merge_products(connection, ids))


@router.post("/{id}/split")
def split(board: Board, id: int, body: Split) -> ProductId:
    """Move some of its offers to a new product, whose id is returned."""
    with board.warehouse.write() as connection:
        id = known_product(connection, id)
        if strangers := set(body.offer_ids) - {offer.id for offer in offers_by_product(connection, [id])[id]}:
            raise UsageError(f"Offer {min(strangers)} is not one of product {id}'s; look at the product again.")
        return ProductId(split_offers(connection, set(body.offer_ids)))
