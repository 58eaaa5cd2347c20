"""Which shops' data can be trusted today, and what is wrong with the others."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from webominer.model.times import now
from webominer.warehouse import Connection
from webominer.warehouse.offers.stock import Stock, stock_by_shop
from webominer.warehouse.runs.audits import Audit, last_audits
from webominer.warehouse.runs.lifecycle import RunSummary, last_ended_run, run_summaries
from webominer.warehouse.runs.yields import lost_many, lost_pages, shortfall
from webominer.warehouse.shops import MISSED_VISITS, Shop, all_shops

Health = Literal["ok", "blocked", "failed", "yielding less", "stale", "empty", "losing pages", "misread"]

_USUAL_INTERVAL = timedelta(days=1)
_CAUSES = {"blocked": "refused, as with status 403", "mining": "unreadable"}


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
    audit: Audit


def fresh_for(shop: Shop) -> timedelta:
    """How old the shop's prices may be before they count as stale."""
    usual = timedelta(seconds=shop.recrawl_seconds) if shop.recrawl_seconds else _USUAL_INTERVAL
    return MISSED_VISITS * usual


def shop_health(connection: Connection, at: datetime | None = None) -> list[ShopHealth]:
    stocks, audits = stock_by_shop(connection), last_audits(connection)
    return [
        _health(connection, shop, stocks.get(shop.id, Stock()), audits.get(shop.id, Audit()), at or now())
        for shop in all_shops(connection)
    ]


def _health(connection: Connection, shop: Shop, stock: Stock, audit: Audit, at: datetime) -> ShopHealth:
    run = last_ended_run(connection, shop)
    # A site that yields records and no offers is as fresh as its last run that read a page.
    last_seen = stock.last_seen or (run.ended_at if run and run.pages else None)
    stale = bool(last_seen and at - last_seen > fresh_for(shop))
    health: Health = "ok"
    problem = None
    if run and (trouble := _trouble(connection, run)):
        health, problem = trouble
    elif audit.disagreements:
        health, problem = "misread", f"{audit.summary}. {audit.findings[0]}"
    elif stale:
        health, problem = "stale", f"Nothing has been seen there since {last_seen:%Y-%m-%d %H:%M} UTC."
    elif not last_seen:
        health = "empty"
    unfinished = any(latest.status == "running" for latest in run_summaries(connection, shop=shop, limit=1))
    return ShopHealth(
        shop.name, health, problem, stale, stock.offers, stock.gone, stock.held, last_seen, unfinished, run, audit
    )


def _trouble(connection: Connection, run: RunSummary) -> tuple[Health, str] | None:
    """What went wrong in a run, from what is stored of it."""
    if run.status == "blocked":
        return "blocked", run.message or "Its last crawl was blocked."
    if run.status == "failed":
        return "failed", run.message or "Its last crawl failed."
    lost = lost_pages(run.errors)
    causes = ", ".join(f"{_CAUSES.get(cause, cause)}: {count:,}" for cause, count in sorted(lost.items()))
    loss = f"lost {sum(lost.values()):,} of {run.pages + sum(lost.values()):,} pages ({causes})"
    if not (run.offers or run.records) and lost.keys() - {"not found"}:
        return "blocked" if "blocked" in lost else "failed", f"Its last crawl found nothing, and {loss}."
    if fall := shortfall(connection, run.id):
        found = f"Its last crawl found {fall.found:,} {fall.unit}, against {fall.usual:,} as a rule."
        return "yielding less", f"{found} It {loss}." if lost else found
    return ("losing pages", f"Its last crawl {loss}.") if lost_many(run.pages, run.errors) else None
