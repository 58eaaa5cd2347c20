"""Messages about the whole warehouse: the digest of a run, the morning report, and alerts about a shop's health."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from io import BytesIO
from itertools import pairwise
from typing import get_args

from webominer.alerts.bulletin import Line, Section, as_html, as_text
from webominer.alerts.delivery import is_mail
from webominer.exporting.workbook import Sheet, write_sheets
from webominer.reports.changes import by_importance, changes
from webominer.reports.health import shop_health
from webominer.reports.morning import Desk, desk_sheets, news_sheets, read_desk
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


@dataclass(frozen=True, slots=True)
class _Prepared:
    """`sheets` is None where no target is mail."""

    targets: Sequence[str]
    position: Sequence[Section]
    sheets: Sequence[Sheet] | None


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
        targets = subscribers(connection, "digest")
        prepared = _prepare(connection, targets)
    with warehouse.write() as connection:
        given = {run.id for run in runs}
        missed = [run for run in claim_runs(connection) if run.id not in given and run.status != "undone"]
        if not (runs or missed) or not targets:
            return
        since = min([alerts_since, *(run.ended_at for run in missed if run.ended_at)])
        alerts = recent_alerts(connection, since=max(since, last_digest_at(connection) or since))
        found = _claim_changes(connection, [*runs, *missed])
        watched = [line for alert in reversed(alerts) if alert.kind not in _NOT_WATCHES for line in _told(alert)]
        if news := _news(connection, watched, found):
            withdraw_deliveries(
                connection, [alert.id for alert in alerts if alert.kind not in ("digest", "report")], targets
            )
            _queue(connection, "digest", prepared, news, found)


def queue_report(warehouse: Warehouse, since: datetime, targets: Sequence[str]) -> None:
    """Queue the same message as a digest, for the time `since` then, and even if nothing has happened."""
    with warehouse.read() as connection:
        prepared, found = _prepare(connection, targets), changes(connection, since)
        alerts = [alert for alert in recent_alerts(connection, since=since) if alert.kind not in _NOT_WATCHES]
        watched = [line for alert in reversed(alerts) for line in _told(alert)]
    with warehouse.write() as connection:
        _queue(connection, "report", prepared, _news(connection, watched, found), found)


def _claim_changes(connection: Connection, runs: Sequence[RunSummary]) -> list[Change]:
    spans = [(run.shop, span) for run in runs if (span := time_span(connection, run.id))]
    during = [change for shop, span in spans for change in changes(connection, *span, Query(shops=(shop,)))]
    return by_importance(claim_changes(connection, during))


def _prepare(connection: Connection, targets: Sequence[str]) -> _Prepared:
    """What a message says of the own shop. For a large range this is slow, so it is done before the write lock."""
    desk = read_desk(connection) if targets else None
    sheets = list(desk_sheets(connection, desk)) if any(map(is_mail, targets)) else None
    return _Prepared(targets, list(position_sections(desk)), sheets)


def _queue(
    connection: Connection, kind: str, prepared: _Prepared, news: Sequence[Section], found: Sequence[Change]
) -> None:
    counts = ", ".join(f"{section.heading.lower()} {len(section.lines):,}" for section in news)
    sections = [*prepared.position, *(news or [Section("Changes", [Line("Nothing has changed.")])])]
    mail = None
    if prepared.sheets is not None:
        write_sheets([*prepared.sheets, *news_sheets(connection, found)], workbook := BytesIO())
        mail = Mail(as_html(sections), workbook.getvalue())
    raise_alert(connection, kind, f"Prices: {counts or 'no change'}", as_text(sections), prepared.targets, mail=mail)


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
