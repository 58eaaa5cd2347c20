"""Shops: their settings, health, runs and wrapper changes. A `shop` is an id, a name or an address."""

import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from webominer.api.ties import tie_offers
from webominer.crawler.plans import Planner
from webominer.crawler.schedule import due_at
from webominer.loading.records.tables import rebuild
from webominer.model import MAX_AMOUNT, NotFoundError, UsageError
from webominer.reports.health import ShopHealth, shop_health
from webominer.search.summaries import refresh_summaries
from webominer.warehouse import Connection, Warehouse
from webominer.warehouse.database.leases import is_leased
from webominer.warehouse.history import housekeeping
from webominer.warehouse.records.tables import lock_tables
from webominer.warehouse.records.templates import site_templates, versions
from webominer.warehouse.runs.audits import Audit, last_audits
from webominer.warehouse.runs.lifecycle import RunSummary, run_summaries
from webominer.warehouse.runs.plans import all_plans
from webominer.warehouse.shops import (
    Shop,
    all_shops,
    change_name,
    clear_settings,
    ensure_shop,
    find_shop,
    shop_called,
    shop_for,
)

_RUNS_SHOWN = 60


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
    """Its latest runs, and every change to its wrappers; the newest first.

    `crawl` is the dashboard's settings for it, and `next_crawl` when its schedule is due. `interrupted` says that its
    newest crawl never ended and is not under way.
    """

    runs: list[RunSummary]
    wrapper_changes: list[WrapperChange]
    crawl: dict[str, Any]
    next_crawl: datetime | None
    interrupted: bool


def known_shop(connection: Connection, shop: int | str) -> Shop:
    if isinstance(shop, str):
        return find_shop(connection, shop)
    if found := next((each for each in all_shops(connection) if each.id == shop), None):
        return found
    raise NotFoundError("shop", shop, "`webominer shop list` shows them")


def get_shop(warehouse: Warehouse, shop: int | str) -> Shop:
    with warehouse.read() as connection:
        return known_shop(connection, shop)


def shop_at(warehouse: Warehouse, address: str) -> Shop | None:
    with warehouse.read() as connection:
        return shop_called(connection, address)


def list_shops(warehouse: Warehouse) -> list[Shop]:
    with warehouse.read() as connection:
        return all_shops(connection)


def audited_shops(warehouse: Warehouse) -> list[tuple[Shop, Audit]]:
    """Each shop with its last audit."""
    with warehouse.read() as connection:
        audits = last_audits(connection)
        return [(shop, audits.get(shop.id, Audit())) for shop in all_shops(connection)]


def _summaries(connection: Connection) -> list[ShopSummary]:
    planned = all_plans(connection)
    return [
        ShopSummary(shop.id, shop, health, bool(shop.recrawl_seconds) and shop.id in planned)
        for shop, health in zip(all_shops(connection), shop_health(connection), strict=True)
    ]


def shop_summaries(warehouse: Warehouse) -> list[ShopSummary]:
    with warehouse.read() as connection:
        return _summaries(connection)


def shop_detail(warehouse: Warehouse, shop: int | str) -> ShopDetail:
    with warehouse.read() as connection:
        found = known_shop(connection, shop)
        summary = next(summary for summary in _summaries(connection) if summary.id == found.id)
        changes = [
            WrapperChange(template.number, version.version, version.reason, version.by_user, version.created_at)
            for template in site_templates(connection, found.id)
            for version in versions(connection, template.id)
        ]
        runs = run_summaries(connection, shop=found, limit=_RUNS_SHOWN)
        plan = all_plans(connection).get(found.id, {})
        due = max(due_at(connection, Planner().site_of(connection, found)), time.time()) if summary.scheduled else None
    is_open = any(run.kind == "crawl" and run.status == "running" for run in runs)
    changes.sort(key=lambda change: (change.at, change.version), reverse=True)
    return ShopDetail(
        id=found.id,
        settings=found,
        status=summary.status,
        scheduled=summary.scheduled,
        runs=runs,
        wrapper_changes=changes,
        crawl=plan,
        next_crawl=datetime.fromtimestamp(due, UTC) if due else None,
        interrupted=is_open and not is_leased(warehouse, found),
    )


def change_shop(
    warehouse: Warehouse, shop: int | str, planner: Planner | None = None, clear: Collection[str] = (), **settings: Any
) -> Shop:
    """Store each setting (a field of `Shop`) that is not None, and make those named in `clear` unknown.

    With a `planner`, `recrawl_seconds` also schedules the shop in the dashboard, and there None ends its re-crawls.
    """
    for amount in (settings.get("shipping"), settings.get("free_shipping_from")):
        if amount is not None and not (amount.is_finite() and 0 <= amount < MAX_AMOUNT):
            raise UsageError(f"{amount} cannot be a delivery fee or an order's sum; give an amount such as 4.95.")
    with warehouse.write() as connection:
        known = known_shop(connection, shop)
        clear_settings(connection, known.id, clear)
        changed = ensure_shop(connection, known.name, **settings)
        if planner:
            planner.schedule(connection, changed, settings.get("recrawl_seconds"))
    if changed.own and not known.own:
        tie_offers(warehouse)
    refresh_summaries(warehouse)  # they rest on the shops' tax and delivery
    return changed


def change_plan(warehouse: Warehouse, shop: int | str, settings: Mapping[str, Any]) -> None:
    with warehouse.write() as connection:
        Planner().change_plan(connection, known_shop(connection, shop), settings)


def declare_shop(warehouse: Warehouse, address: str, is_shop: bool) -> Shop:
    """Say whether the site at an address, which may be new, sells goods."""
    with warehouse.write() as connection:
        shop = shop_for(connection, address)
        return ensure_shop(connection, shop.name, url=shop.url or address, is_shop=is_shop)


def rename_shop(warehouse: Warehouse, shop: int | str, name: str) -> Shop:
    """Give a shop a new name. It keeps its history, and files that use the old name still reach it."""
    with warehouse.write() as connection:
        return change_name(connection, known_shop(connection, shop), name)


def remove_shop(warehouse: Warehouse, shop: int | str) -> int:
    """Delete a shop with its whole history, and return how many offers it had."""
    with warehouse.read() as connection:
        found = known_shop(connection, shop)
        tables = {template.table_name for template in site_templates(connection, found.id) if template.table_name}
    count = housekeeping.remove_shop(warehouse, found)
    for name in sorted(tables):  # without its columns, or not at all
        with warehouse.write() as connection:
            lock_tables(connection)
            rebuild(connection, name)
    return count
