"""Shops: their health, their runs, their wrappers and their settings."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from webominer.api import shops
from webominer.api.shops import ShopDetail, ShopSummary
from webominer.crawler.site import Amount, Span, TaxRate
from webominer.web.api.shapes import Body, Items, within
from webominer.web.dashboard import Board
from webominer.web.parameters import Blank, Paging

router = APIRouter(prefix="/shops", tags=["Shops"])
_PLANNED = {"max_pages", "delay", "details"}

Interval = Annotated[Span | None, Blank, Field(description="Between crawls: seconds, or a span such as 12h or 1d.")]


class ShopSettings(Body):
    name: str | None = Field(None, description="The old name goes on leading to the shop.")
    every: Interval = None
    region: str | None = Field(None, max_length=100)
    own: bool | None = None
    max_pages: Annotated[int | None, Blank] = None
    delay: Annotated[float | None, Blank] = None
    details: bool | None = None
    tax_included: Annotated[bool | None, Blank] = None
    tax_rate: Annotated[TaxRate | None, Blank] = None
    shipping: Annotated[Amount | None, Blank] = None
    free_shipping_from: Annotated[Amount | None, Blank] = None


@router.get("")
def list_shops(board: Board, window: Paging) -> Items[ShopSummary]:
    """Every shop with its health and its last run."""
    return within(window, shops.shop_summaries(board.warehouse))


@router.get("/{id}")
def get_shop(board: Board, id: int) -> ShopDetail:
    """One shop, with its runs and the changes to its wrappers."""
    return shops.shop_detail(board.warehouse, id)


@router.patch("/{id}")
def change_shop(board: Board, id: int, body: ShopSettings) -> ShopDetail:
    """Change the settings that are given. A null `every` ends its re-crawls; a null tax or delivery is unknown."""
    region, seconds = body.region and " ".join(body.region.split()), max(round(body.every), 1) if body.every else None
    planner = board.crawls.planner if "every" in body.model_fields_set else None
    terms = {
        name: getattr(body, name) for name in body.model_fields_set - _PLANNED - {"name", "every", "region", "own"}
    }
    if body.name is not None:
        shops.rename_shop(board.warehouse, id, body.name)
    shops.change_plan(board.warehouse, id, body.model_dump(include=_PLANNED, exclude_unset=True))
    shops.change_shop(
        board.warehouse, id, planner, terms, region=region, own=body.own, recrawl_seconds=seconds, **terms
    )
    return get_shop(board, id)


@router.delete("/{id}", status_code=204)
def remove_shop(board: Board, id: int) -> None:
    """Delete the shop with its offers and their whole history."""
    name = shops.get_shop(board.warehouse, id).name
    shops.remove_shop(board.warehouse, id)
    board.crawls.forget(name)
