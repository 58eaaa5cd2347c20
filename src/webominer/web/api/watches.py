"""Watches, and the alerts that they raise."""

import re
from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal
from functools import partial

from fastapi import APIRouter, BackgroundTasks, HTTPException, Response
from pydantic import Field

from webominer.alerts.delivery import deliver_alerts
from webominer.alerts.watches import Conditions
from webominer.api import alerts
from webominer.api.alerts import Alert, ShownRangeWatch, ShownWatch, Subscription
from webominer.model.secrets import SECRET
from webominer.model.times import now
from webominer.web.api.shapes import Body, Items, within
from webominer.web.api.undos import offer_undo
from webominer.web.dashboard import Board, Dashboard
from webominer.web.parameters import Amount, Id, Paging, Window, amount

router = APIRouter(tags=["Watches"])
_BETWEEN_ADDRESSES = re.compile(r"[,;\s]+(?=[a-zA-Z]\w*://)")  # a comma may also stand inside one
_NOTIFY = "Apprise addresses, without `${NAME}`; refused where the dashboard has a token."


class NewWatch(Body):
    product_id: Id
    below: Amount = Field(None, description="A target price.")
    drop: Amount = Field(None, description="In percent.")
    new_low: bool = False
    back_in_stock: bool = False
    currency: str | None = None
    notify: list[str] = Field([], description=_NOTIFY)


class NewRangeWatch(Body):
    undercut: bool = Field(False, description="When a rival in stock is cheaper than the own shop.")
    under_map: bool = Field(False, description="When a rival is under the minimum advertised price.")
    by: Amount = Field(None, description="Only by so many percent or more.")
    brand: str | None = Field(None, max_length=200)
    category: str | None = Field(None, max_length=200)
    notify: list[str] = Field([], description=_NOTIFY)

    def on_range(self) -> alerts.RangeConditions:
        by = None if self.by is None else amount(self.by, "by") or Decimal(0)
        return alerts.RangeConditions(self.undercut, self.under_map, by, self.brand, self.category)


class WatchEdit(NewRangeWatch):
    """One condition at most: of the first two for a watch on the range, and of the last four for one on a product."""

    below: Amount = Field(None, description="A target price.")
    drop: Amount = Field(None, description="In percent.")
    new_low: bool = False
    back_in_stock: bool = False


class Recipients(Body):
    notify: list[str] = Field([], description=_NOTIFY)


def alert_targets(board: Dashboard, given: Sequence[str]) -> Sequence[str]:
    if given and not board.access.is_local:
        raise HTTPException(403, "Alerts of a shared dashboard go where its WEBOMINER_NOTIFY says; leave out notify.")
    # Whoever can reach the dashboard need not be the user whose environment it runs in.
    if any(map(SECRET.search, given)):
        raise HTTPException(422, "An address given here cannot name a variable; add it with the command line.")
    return [target for typed in given for target in _BETWEEN_ADDRESSES.split(typed)] or board.notify


def raise_alerts(board: Dashboard, afterwards: BackgroundTasks) -> None:
    """For a change that may meet a watch. Sending may be slow, so it waits until the answer has gone."""
    if alerts.raise_alerts(board.warehouse):
        afterwards.add_task(deliver_alerts, board.warehouse)


@router.get("/watches")
def list_watches(board: Board, window: Paging) -> Items[ShownWatch]:
    """Every watch on a product, the oldest first."""
    return within(window, alerts.list_watches(board.warehouse))


@router.post("/watches", status_code=201)
def add_watch(board: Board, body: NewWatch, afterwards: BackgroundTasks) -> Items[ShownWatch]:
    """Add one watch for each condition. A target that is met already raises its alert at once."""
    targets = alert_targets(board, body.notify)
    conditions = Conditions(amount(body.below, "below"), amount(body.drop, "drop"), body.new_low, body.back_in_stock)
    shown = alerts.add_watches(board.warehouse, body.product_id, conditions, targets, body.currency)
    raise_alerts(board, afterwards)
    return within(Window(), shown)


@router.get("/watches/range")
def list_range_watches(board: Board, window: Paging) -> Items[ShownRangeWatch]:
    """Every watch on the own range, the oldest first."""
    return within(window, alerts.list_range_watches(board.warehouse))


@router.post("/watches/range", status_code=201)
def add_range_watch(board: Board, body: NewRangeWatch, afterwards: BackgroundTasks) -> Items[ShownRangeWatch]:
    """Watch the rivals of the own range, or of a brand or category in it. What is so already alerts at once."""
    shown = alerts.add_range_watches(board.warehouse, body.on_range(), alert_targets(board, body.notify))
    raise_alerts(board, afterwards)
    return within(Window(), shown)


@router.patch("/watches/{id}")
def edit_watch(board: Board, id: int, body: WatchEdit, afterwards: BackgroundTasks) -> ShownWatch | ShownRangeWatch:
    """Change what is given of a watch. An empty `brand`, `category` or `by` lifts it."""
    conditions = Conditions(amount(body.below, "below"), amount(body.drop, "drop"), body.new_low, body.back_in_stock)
    is_given = "notify" in body.model_fields_set and body.notify != [""]  # a form sends its empty field too
    targets = alert_targets(board, body.notify) if is_given else None
    shown = alerts.edit_watch(board.warehouse, id, conditions, body.on_range(), targets)
    raise_alerts(board, afterwards)
    return shown


@router.delete("/watches/{id}", status_code=204)
def remove_watch(board: Board, id: int, response: Response) -> None:
    """Stop watching."""
    removed = alerts.remove_watches(board.warehouse, [id])
    offer_undo(board, response, partial(alerts.restore_watches, board.warehouse, removed))


@router.get("/alerts")
def list_alerts(board: Board, window: Paging) -> Items[Alert]:
    """Every alert, the newest first."""
    return within(window, alerts.list_alerts(board.warehouse))


@router.get("/subscriptions")
def list_subscriptions(board: Board, window: Paging) -> Items[Subscription]:
    """The addresses that get the digest or health alerts, without their secrets."""
    return within(window, alerts.list_subscriptions(board.warehouse))


@router.post("/subscriptions", status_code=201)
def subscribe(board: Board, body: Recipients) -> Items[Subscription]:
    """Send the digest after each crawl and load; by mail, it has the workbook attached."""
    if not (targets := alert_targets(board, body.notify)):
        raise HTTPException(422, "There is nobody to send it to; give an address, such as mailto://user:password@host.")
    alerts.subscribe(board.warehouse, "digest", targets)
    return list_subscriptions(board, Window())


@router.delete("/subscriptions/{id}", status_code=204)
def unsubscribe(board: Board, id: Id, response: Response) -> None:
    """End a subscription."""
    for ended in alerts.unsubscribe(board.warehouse, [id]):
        offer_undo(board, response, partial(alerts.subscribe, board.warehouse, ended.topic, [ended.target]))


@router.post("/reports/mail", status_code=204)
def send_report(board: Board, body: Recipients) -> None:
    """Send the report of the last 24 hours now; by default to the digest's subscribers."""
    targets = alert_targets(board, body.notify) if body.notify else ()
    if failures := alerts.send_report(board.warehouse, now() - timedelta(days=1), targets):
        raise HTTPException(409, failures[0])
