"""Messages about the warehouse as a whole: the digest of a run, and alerts about a shop's health."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from webominer.reports.changes import by_importance, changes
from webominer.reports.health import shop_health
from webominer.search.query import Query
from webominer.search.rates import money
from webominer.warehouse import Connection, Warehouse
from webominer.warehouse.alerts.digests import claim_changes, claim_runs, has_undigested_runs, last_digest_at
from webominer.warehouse.alerts.outbox import raise_alert, recent_alerts
from webominer.warehouse.alerts.subscriptions import note_trouble, subscribers, withdraw_deliveries
from webominer.warehouse.history.changes import Change, ChangeKind
from webominer.warehouse.history.quarantine import HeldPrice, held_prices
from webominer.warehouse.runs.lifecycle import RunSummary, time_span
from webominer.warehouse.shops import all_shops

_LINES_A_SECTION = 15  # a sale moves thousands of prices, and chat services cut long messages
_HEADINGS: dict[ChangeKind, str] = {
    "price_drop": "Price drops",
    "price_rise": "Price rises",
    "out_of_stock": "Out of stock",
    "back_in_stock": "Back in stock",
    "new": "New",
    "gone": "Gone",
    "returned": "Listed again",
}


def check_health(warehouse: Warehouse) -> list[str]:
    """Queue an alert for each trouble that has newly begun, if anyone subscribes to them. Returns their titles."""
    with warehouse.read() as connection:
        if not (targets := subscribers(connection, "health")):
            return []
        health = {shop.shop: shop for shop in shop_health(connection)}
    titles = []
    with warehouse.write() as connection:
        for shop in all_shops(connection):
            state = health.get(shop.name)
            if state and note_trouble(connection, shop.id, state.health if state.problem else None):
                titles.append(title := f"{shop.name}: {state.health}")
                raise_alert(connection, "health", title, state.problem or title, targets)
    return titles


def queue_digest(warehouse: Warehouse, runs: Sequence[RunSummary], alerts_since: datetime) -> None:
    """Queue the digest of some runs, and of any that ended without one because their process was killed.

    For its subscribers it replaces the alerts raised since `alerts_since`, or since such a run ended.
    """
    with warehouse.read() as connection:
        if not runs and not has_undigested_runs(connection):
            return
    with warehouse.write() as connection:
        given = {run.id for run in runs}
        missed = [run for run in claim_runs(connection) if run.id not in given and run.status != "undone"]
        if not (runs or missed) or not (targets := subscribers(connection, "digest")):
            return
        since = min([alerts_since, *(run.ended_at for run in missed if run.ended_at)])
        alerts = recent_alerts(connection, since=max(since, last_digest_at(connection) or since))
        watched = [alert.title for alert in reversed(alerts) if alert.kind not in ("health", "digest")]
        found = {"Alerts": watched, **_sections(connection, [*runs, *missed])}
        if sections := {heading: lines for heading, lines in found.items() if lines}:
            title = "Prices: " + ", ".join(f"{heading.lower()} {len(lines):,}" for heading, lines in sections.items())
            body = "\n\n".join("\n".join(_section(heading, lines)) for heading, lines in sections.items())
            withdraw_deliveries(connection, [alert.id for alert in alerts if alert.kind != "digest"], targets)
            raise_alert(connection, "digest", title, body, targets)


def _sections(connection: Connection, runs: Sequence[RunSummary]) -> dict[str, list[str]]:
    spans = [(run.shop, span) for run in runs if (span := time_span(connection, run.id))]
    during = [change for shop, span in spans for change in changes(connection, *span, Query(shops=(shop,)))]
    found = by_importance(claim_changes(connection, during))
    return {
        "Shops in trouble": [f"{shop.shop}: {shop.problem}" for shop in shop_health(connection) if shop.problem],
        "Held for review": [_held_line(held) for held in held_prices(connection)],
        **{heading: [_change_line(c) for c in found if c.kind == kind] for kind, heading in _HEADINGS.items()},
    }


def _section(heading: str, lines: Sequence[str]) -> Iterator[str]:
    shown = lines if heading == "Alerts" else lines[:_LINES_A_SECTION]
    yield heading
    yield from (f"- {line}" for line in shown)
    if len(shown) < len(lines):
        yield f"- and {len(lines) - len(shown):,} more"


def _change_line(change: Change) -> str:
    amounts = dict.fromkeys(money(amount, change.currency) for amount in (change.old_price, change.price) if amount)
    size = f" ({change.percent:+.1f}%)" if change.percent else ""
    return f"{change.name} at {change.shop}" + (f": {' to '.join(amounts)}{size}" if amounts else "")


def _held_line(held: HeldPrice) -> str:
    was = f", against {money(held.trusted_price, held.currency)}" if held.trusted_price else ""
    return f"{held.name} at {held.shop}: read as {money(held.price, held.currency)}{was} ({held.reason})"
