"""Baskets and named lists."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, BackgroundTasks, Response
from pydantic import Field

from webominer.api import baskets
from webominer.api.baskets import NamedList
from webominer.reports.basket import Basket
from webominer.web.api.shapes import Body, Items, within
from webominer.web.api.undos import offer_undo
from webominer.web.api.watches import alert_targets, raise_alerts
from webominer.web.dashboard import Board
from webominer.web.parameters import Amount, Blank, Id, Paging, Words, amount, described

router = APIRouter(tags=["Baskets"])
MaxShops = Annotated[int | None, Blank, described("Order from at most this many shops.")]


class ListEntry(Body):
    name: str = Field(description="The list's; a new name makes a list.")
    product_id: Id | None = None
    item: str | None = Field(None, description="In place of product_id, words that find one product.")
    quantity: int = Field(1, ge=0, le=baskets.MOST_OF_ONE, description="It replaces the quantity on the list.")


class ListWatch(Body):
    below: Amount = Field(None, description="The target for the whole basket; none ends the watch.")
    currency: str | None = None
    notify: list[str] = Field([], description="Apprise addresses; refused where the dashboard has a token.")


@router.get("/basket")
def get_basket(
    board: Board,
    item: Annotated[list[str] | None, described("A product's id or words, as in '2x lamp'; may be repeated.")] = None,
    list_id: Id | None = None,
    max_shops: MaxShops = None,
    currency: Words = None,
) -> Basket:
    """The cheapest way to buy some items and those of a named list, with delivery."""
    return baskets.basket(board.warehouse, item or (), list_id, currency, max_shops)


@router.get("/lists")
def list_lists(board: Board, window: Paging) -> Items[NamedList]:
    """Every named list with its items."""
    return within(window, baskets.named_lists(board.warehouse))


@router.post("/lists")
def put_on_list(board: Board, body: ListEntry, afterwards: BackgroundTasks) -> NamedList:
    """Put an item on a list, or make an empty list."""
    wanted = f"#{body.product_id}" if body.product_id else body.item
    typed = [] if not wanted else [wanted if body.quantity == 1 else f"{body.quantity}x {wanted}"]
    named = baskets.put_on_list(board.warehouse, body.name, typed)
    raise_alerts(board, afterwards)
    return named


@router.delete("/lists/{id}/items/{product_id}")
def take_off_list(board: Board, id: int, product_id: int, response: Response) -> NamedList:
    """Take a product off a list."""
    before = baskets.named_list(board.warehouse, id).items
    left = baskets.take_off_list(board.warehouse, id, [product_id])
    for item in set(before) - set(left.items):
        offer_undo(board, response, partial(baskets.restore_item, board.warehouse, id, item))
    return left


@router.put("/lists/{id}/watch")
def watch_list(board: Board, id: int, body: ListWatch, afterwards: BackgroundTasks) -> NamedList:
    """Set or end the watch on a list's basket."""
    named = baskets.watch_list(
        board.warehouse, id, amount(body.below, "below"), alert_targets(board, body.notify), body.currency
    )
    raise_alerts(board, afterwards)
    return named


@router.delete("/lists/{id}", status_code=204)
def remove_list(board: Board, id: int, response: Response) -> None:
    """Delete a list."""
    removed = baskets.remove_list(board.warehouse, id)
    offer_undo(board, response, partial(baskets.restore_list, board.warehouse, removed))
