"""Watches, and the alerts that they raise."""

from dataclasses import dataclass
from decimal import Decimal

from fastapi import APIRouter, BackgroundTasks, HTTPException
from pydantic import Field

from webominer.alerts.delivery import deliver_alerts, shown_target
from webominer.alerts.watches import Conditions, add_watches, check_watches, describe, watched_name
from webominer.warehouse import Connection
from webominer.warehouse.alerts.outbox import Alert, recent_alerts
from webominer.warehouse.alerts.watches import Watch, WatchKind, all_watches, delete_watch
from webominer.warehouse.products.grouping import current_product
from webominer.web.api.products import known_product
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


@dataclass(frozen=True, slots=True)
class ShownWatch:
    """`price` is the best in stock at the last check. `notify` leaves out the secrets in its addresses."""

    id: int
    product_id: int
    product: str | None
    kind: WatchKind
    threshold: Decimal | None
    condition: str
    price: Decimal | None
    currency: str | None
    notify: tuple[str, ...]


def shown_watches(connection: Connection, watches: list[Watch]) -> list[ShownWatch]:
    return [
        ShownWatch(
            id=watch.id,
            product_id=current_product(connection, watch.product_id) or watch.product_id,
            product=watched_name(connection, watch),
            kind=watch.kind,
            threshold=watch.threshold,
            condition=describe(watch),
            price=watch.price,
            currency=watch.currency,
            notify=tuple(map(shown_target, watch.targets)),
        )
        for watch in watches
    ]


def raise_alerts(board: Dashboard, afterwards: BackgroundTasks) -> None:
    """For a change that may meet a watch. Sending may be slow, so it waits until the answer has gone."""
    if check_watches(board.warehouse):
        afterwards.add_task(deliver_alerts, board.warehouse)


@router.get("/watches")
def list_watches(board: Board, window: Paging) -> Items[ShownWatch]:
    """Every watch, the oldest first."""
    with board.warehouse.read() as connection:
        watches = all_watches(connection)
        return Items(shown_watches(connection, watches[window.slice]), len(watches))


@router.post("/watches", status_code=201)
def add_watch(board: Board, body: NewWatch, afterwards: BackgroundTasks) -> Items[ShownWatch]:
    """Add one watch for each condition. A target that is met already raises its alert at once."""
    if body.notify and not board.access.is_local:
        raise HTTPException(403, "Alerts of a shared dashboard go where its WEBOMINER_NOTIFY says; leave out notify.")
    conditions = Conditions(amount(body.below), amount(body.drop), body.new_low, body.back_in_stock)
    with board.warehouse.write() as connection:
        product_id = known_product(connection, body.product_id)
        added = add_watches(connection, product_id, conditions, body.notify or board.notify, body.currency)
        shown = shown_watches(connection, added)
    raise_alerts(board, afterwards)
    return within(Window(), shown)


@router.delete("/watches/{id}", status_code=204)
def remove_watch(board: Board, id: int) -> None:
    """Stop watching."""
    with board.warehouse.write() as connection:
        if not delete_watch(connection, id):
            raise HTTPException(404, f"There is no watch {id}; it may have been removed already.")


@router.get("/alerts")
def list_alerts(board: Board, window: Paging) -> Items[Alert]:
    """Every alert, the newest first."""
    with board.warehouse.read() as connection:
        return within(window, recent_alerts(connection))
