"""Messages about the whole warehouse: the digest of a run, the morning report, and alerts about a shop's health."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from io import BytesIO
from itertools import pairwise
from typing import get_args

from webominer.alerts.bulletin import Line, Section, as_html, as_text
from webominer.alerts.delivery import is_mail
from webominer.exporting.workbook import write_sheets
from webominer.reports.changes import by_importance, changes
from webominer.reports.health import shop_health
from webominer.reports.morning import Desk, morning_sheets, read_desk
from webominer.reports.position import ProductPosition
from webominer.search.query import Query
from webominer.search.rates import money
from webominer.warehouse import Connection, Warehouse
from webominer.warehouse.alerts.digests import claim_changes, claim_runs, has_undigested_runs, last_digest_at
from webominer.warehouse.alerts.outbox import Alert, Mail, raise_alert, recent_alerts
from webominer.warehouse.alerts.range_watches import RangeKind
from webominer.warehouse.alerts.subscriptions import note_trouble, subscribers, withdraw_deliveries
from webominer.warehouse.history.changes import Change, ChangeKind
from webominer.warehouse.history.quarantine import HeldPrice, held_prices
from webominer.warehouse.runs.lifecycle import RunSummary, time_span
from webominer.warehouse.shops import all_shops

_UNDERCUTS = 5
_NOT_WATCHES = ("health", "digest", "report")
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
        found = _claim_changes(connection, [*runs, *missed])
        watched = [line for alert in reversed(alerts) if alert.kind not in _NOT_WATCHES for line in _told(alert)]
        if news := _news(connection, watched, found):
            withdraw_deliveries(
                connection, [alert.id for alert in alerts if alert.kind not in ("digest", "report")], targets
            )
            _queue(connection, "digest", news, found, targets)


def queue_report(warehouse: Warehouse, since: datetime, targets: Sequence[str]) -> None:
    """Queue the same message as a digest, for the time `since` then, and even if nothing has happened."""
    with warehouse.write() as connection:
        found = changes(connection, since)
        alerts = [alert for alert in recent_alerts(connection, since=since) if alert.kind not in _NOT_WATCHES]
        watched = [line for alert in reversed(alerts) for line in _told(alert)]
        _queue(connection, "report", _news(connection, watched, found), found, targets)


def _claim_changes(connection: Connection, runs: Sequence[RunSummary]) -> list[Change]:
    spans = [(run.shop, span) for run in runs if (span := time_span(connection, run.id))]
    during = [change for shop, span in spans for change in changes(connection, *span, Query(shops=(shop,)))]
    return by_importance(claim_changes(connection, during))


def _queue(
    connection: Connection, kind: str, news: Sequence[Section], found: Sequence[Change], targets: Sequence[str]
) -> None:
    counts = ", ".join(f"{section.heading.lower()} {len(section.lines):,}" for section in news)
    desk = read_desk(connection)
    sections = [*position_sections(desk), *(news or [Section("Changes", [Line("Nothing has changed.")])])]
    mail = None
    if any(map(is_mail, targets)):
        write_sheets(morning_sheets(connection, desk, found), workbook := BytesIO())
        mail = Mail(as_html(sections), workbook.getvalue())
    raise_alert(connection, kind, f"Prices: {counts or 'no change'}", as_text(sections), targets, mail=mail)


def _news(connection: Connection, watched: Sequence[Line], found: Sequence[Change]) -> list[Section]:
    troubles = [Line(f"{shop.shop}: {shop.problem}") for shop in shop_health(connection) if shop.problem]
    sections = [
        Section("Alerts", watched, whole=True),
        Section("Shops in trouble", troubles),
        Section("Held for review", [_held_line(held) for held in held_prices(connection)]),
        *(Section(words, [_change_line(c) for c in found if c.kind == kind]) for kind, words in _HEADINGS.items()),
    ]
    return [section for section in sections if section.lines]


def _told(alert: Alert) -> Iterator[Line]:
    """An alert as the digest that replaces it tells it. One on a range lists offers, each followed by its link."""
    if alert.kind not in get_args(RangeKind):
        yield Line(alert.title)
        return
    for text, following in pairwise([*alert.body.splitlines(), ""]):
        if not Line("", url=text).link:
            yield Line(text, url=following)


def position_sections(desk: Desk | None) -> Iterator[Section]:
    if not desk:
        return
    products, repricing = desk.position.products, desk.repricing
    standings = ", ".join(f"{count:,} {word}" for word, count in Counter(each.standing for each in products).items())
    brief = [
        f"Products: {standings or 'none has a price'}",
        repricing if isinstance(repricing, str) else f"New prices: {repricing.summary}",
        *[f"Rivals' offers under MAP: {len(desk.under_map):,}"] * bool(desk.under_map),
        *[f"In stock with you and sold out at a rival: {len(desk.sold_out):,}"] * bool(desk.sold_out),
    ]
    yield Section(f"Position of {desk.position.shop}", [Line(text) for text in brief])
    if worst := [each for each in products if each.standing == "undercut" and not each.rivals[0].doubt][:_UNDERCUTS]:
        yield Section("Undercut the most", [_undercut_line(each) for each in worst])


def _undercut_line(product: ProductPosition) -> Line:
    theirs, ours = (money(amount or Decimal(0), product.currency) for amount in (product.rival_price, product.price))
    return Line(product.name, f": {theirs} at {product.cheapest_rival}, against your {ours}", product.rivals[0].url)


def _change_line(change: Change) -> Line:
    amounts = dict.fromkeys(money(amount, change.currency) for amount in (change.old_price, change.price) if amount)
    size = f" ({change.percent:+.1f}%)" if change.percent else ""
    return Line(change.name, f" at {change.shop}" + (f": {' to '.join(amounts)}{size}" if amounts else ""), change.url)


def _held_line(held: HeldPrice) -> Line:
    was = f", against {money(held.trusted_price, held.currency)}" if held.trusted_price else ""
    return Line(
        held.name, f" at {held.shop}: read as {money(held.price, held.currency)}{was} ({held.reason})", held.url
    )
