"""Which shops' data can be trusted today, and what is wrong with the others."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from webominer.model.times import now
from webominer.warehouse import Connection
from webominer.warehouse.offers.stock import Stock, stock_by_shop
from webominer.warehouse.runs.lifecycle import RunSummary, last_ended_run, run_summaries, usual_yield_if_fallen
from webominer.warehouse.shops import Shop, all_shops

Health = Literal["ok", "blocked", "failed", "yielding less", "stale", "empty"]

_USUAL_INTERVAL = timedelta(days=1)
_MISSED_VISITS = 2  # one late or slow crawl is not yet staleness


@dataclass(frozen=True, slots=True)
class ShopHealth:
    """A shop's state: `health` is the worst that applies, and `problem` says it in words.

    `unfinished` means that a run is under way or was interrupted.
    """

    shop: str
    health: Health
    problem: str | None
    stale: bool
    offers: int
    gone: int
    held: int
    last_seen: datetime | None
    unfinished: bool
    last_run: RunSummary | None


def fresh_for(shop: Shop) -> timedelta:
    """How old the shop's prices may be before they count as stale."""
    usual = timedelta(seconds=shop.recrawl_seconds) if shop.recrawl_seconds else _USUAL_INTERVAL
    return _MISSED_VISITS * usual


def shop_health(connection: Connection, at: datetime | None = None) -> list[ShopHealth]:
    stocks = stock_by_shop(connection)
    return [_health(connection, shop, stocks.get(shop.id, Stock()), at or now()) for shop in all_shops(connection)]


def _health(connection: Connection, shop: Shop, stock: Stock, at: datetime) -> ShopHealth:
    run = last_ended_run(connection, shop)
    # A site that yields records and no offers is as fresh as its last run that read a page.
    last_seen = stock.last_seen or (run.ended_at if run and run.pages else None)
    stale = bool(last_seen and at - last_seen > fresh_for(shop))
    health: Health = "ok"
    problem = None
    if run and run.status in ("blocked", "failed"):
        health = "blocked" if run.status == "blocked" else "failed"
        problem = run.message or f"Its last crawl {'was blocked' if health == 'blocked' else 'failed'}."
    elif run and (usual := usual_yield_if_fallen(connection, run)):
        health, problem = "yielding less", f"Its last crawl found {run.offers:,} offers, against {usual:,} as a rule."
    elif stale:
        health, problem = "stale", f"Nothing has been seen there since {last_seen:%Y-%m-%d %H:%M} UTC."
    elif not last_seen:
        health = "empty"
    unfinished = any(latest.status == "running" for latest in run_summaries(connection, shop=shop, limit=1))
    return ShopHealth(
        shop.name, health, problem, stale, stock.offers, stock.gone, stock.held, last_seen, unfinished, run
    )
