"""Watches, and the alerts that they raise."""

from collections.abc import Sequence

from fastapi import APIRouter, BackgroundTasks, HTTPException
from pydantic import Field

from webominer.alerts.delivery import deliver_alerts
from webominer.alerts.watches import Conditions
from webominer.api import alerts
from webominer.api.alerts import Alert, ShownWatch
from webominer.web.api.shapes import Body, Items, within
from webominer.web.dashboard import Board, Dashboard
from webominer.web.parameters import Id, Paging, Window, amount

router = APIRouter(tags=["Watches"])


class NewWatch(Body):
    product_id: Id
    below: str | float | None = Field(None, description="A target price.")
    drop: str | float | None = Field(None, description="In percent.")
    new_low: bool = False
    back_in_stock: bool = False
    currency: str | None = None
    notify: list[str] = Field([], description="Apprise addresses; refused where the dashboard has a token.")


def alert_targets(board: Dashboard, given: Sequence[str]) -> Sequence[str]:
    if given and not board.access.is_local:
        raise HTTPException(403, "Alerts of a shared dashboard go where its WEBOMINER_NOTIFY says; leave out notify.")
    return given or board.notify


def raise_alerts(board: Dashboard, afterwards: BackgroundTasks) -> None:
    """For a change that may meet a watch. Sending may be slow, so it waits until the answer has gone."""
    if alerts.raise_alerts(board.warehouse):
        afterwards.add_task(deliver_alerts, board.warehouse)


@router.get("/watches")
def list_watches(board: Board, window: Paging) -> Items[ShownWatch]:
    """Every watch, the oldest first."""
    return within(window, alerts.list_watches(board.warehouse))


@router.post("/watches", status_code=201)
def add_watch(board: Board, body: NewWatch, afterwards: BackgroundTasks) -> Items[ShownWatch]:
    """Add one watch for each condition. A target that is met already raises its alert at once."""
    targets = alert_targets(board, body.notify)
    conditions = Conditions(amount(body.below), amount(body.drop), body.new_low, body.back_in_stock)
    shown = alerts.add_watches(board.warehouse, body.product_id, conditions, targets, body.currency)
    raise_alerts(board, afterwards)
    return within(Window(), shown)


@router.delete("/watches/{id}", status_code=204)
def remove_watch(board: Board, id: int) -> None:
    """Stop watching."""
    alerts.remove_watches(board.warehouse, [id])


@router.get("/alerts")
def list_alerts(board: Board, window: Paging) -> Items[Alert]:
    """Every alert, the newest first."""
    return within(window, alerts.list_alerts(board.warehouse))
