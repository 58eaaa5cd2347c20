"""Shops: their health, their runs, their wrappers and their settings."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, HTTPException
from pydantic import Field

from webominer.crawler.site import Span
from webominer.reports.health import ShopHealth, shop_health
from webominer.warehouse import Connection
from webominer.warehouse.history import housekeeping
from webominer.warehouse.records.templates import site_templates, versions
from webominer.warehouse.runs.lifecycle import RunSummary, run_summaries
from webominer.warehouse.runs.plans import all_plans
from webominer.warehouse.shops import Shop, all_shops, ensure_shop
from webominer.web.api.shapes import Body, Items, within
from webominer.web.dashboard import Board
from webominer.web.parameters import Blank, Paging

router = APIRouter(prefix="/shops", tags=["Shops"])
_RUNS_SHOWN = 60

Interval = Annotated[Span | None, Blank, Field(description="Between crawls: seconds, or a span such as 12h or 1d.")]


class ShopSettings(Body):
    every: Interval = None
    region: str | None = Field(None, max_length=100)
    own: bool | None = None


@dataclass(frozen=True, slots=True)
class ShopSummary:
    """`scheduled` says that this dashboard crawls the shop again whenever its interval has passed."""

    id: int
    settings: Shop
    status: ShopHealth
    scheduled: bool


@dataclass(frozen=True, slots=True)
class WrapperChange:
    template: int
    version: int
    reason: str
    by_user: bool
    at: datetime


@dataclass(frozen=True, slots=True)
class ShopDetail(ShopSummary):
    """Its latest runs, and every change to its wrappers; the newest first."""

    runs: list[RunSummary]
    wrapper_changes: list[WrapperChange]


def known_shop(connection: Connection, id: int) -> Shop:
    for shop in all_shops(connection):
        if shop.id == id:
            return shop
    raise HTTPException(404, f"There is no shop {id}; choose one under Shops.")


def _summaries(connection: Connection) -> list[ShopSummary]:
    planned = all_plans(connection)
    return [
        ShopSummary(shop.id, shop, health, bool(shop.recrawl_seconds) and shop.id in planned)
        for shop, health in zip(all_shops(connection), shop_health(connection), strict=True)
    ]


@router.get("")
def list_shops(board: Board, window: Paging) -> Items[ShopSummary]:
    """Every shop with its health and its last run."""
    with board.warehouse.read() as connection:
        return within(window, _summaries(connection))


@router.get("/{id}")
def get_shop(board: Board, id: int) -> ShopDetail:
    """One shop, with its runs and the changes to its wrappers."""
    with board.warehouse.read() as connection:
        shop = known_shop(connection, id)
        summary = next(summary for summary in _summaries(connection) if summary.id == id)
        changes = [
            WrapperChange(template.number, version.version, version.reason, version.by_user, version.created_at)
            for template in site_templates(connection, id)
            for version in versions(connection, template.id)
        ]
        runs = run_summaries(connection, shop=shop, limit=_RUNS_SHOWN)
    changes.sort(key=lambda change: (change.at, change.version), reverse=True)
    return ShopDetail(id, shop, summary.status, summary.scheduled, runs, changes)


@router.patch("/{id}")
def change_shop(board: Board, id: int, body: ShopSettings) -> ShopDetail:
    """Change the settings that are given. A null `every` ends its re-crawls."""
    with board.warehouse.write() as connection:
        region = body.region and " ".join(body.region.split())
        shop = ensure_shop(connection, known_shop(connection, id).name, region=region, own=body.own)
        if "every" in body.model_fields_set:
            board.crawls.planner.schedule(connection, shop, max(round(body.every), 1) if body.every else None)
    return get_shop(board, id)


@router.delete("/{id}", status_code=204)
def remove_shop(board: Board, id: int) -> None:
    """Delete the shop with its offers and their whole history."""
    with board.warehouse.read() as connection:
        shop = known_shop(connection, id)
    housekeeping.remove_shop(board.warehouse, shop)
