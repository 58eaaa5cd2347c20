"""The outbox. An alert commits with the event that raised it, and is sent afterwards."""

from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, func, select, update

from webominer.model.times import now
from webominer.warehouse.database.batches import insert_rows
from webominer.warehouse.database.engines import upsert
from webominer.warehouse.schema.watches import alerts, deliveries

_UNSENT = deliveries.c.sent_at.is_(None)


@dataclass(frozen=True, slots=True)
class Alert:
    """A message that was raised. `unsent` counts the targets that it has not reached yet."""

    id: int
    kind: str
    product_id: int | None
    title: str
    body: str
    raised_at: datetime
    unsent: int


@dataclass(frozen=True, slots=True)
class Mail:
    """What a message is where it goes by mail: HTML, with a workbook attached."""

    html: str
    workbook: bytes


@dataclass(frozen=True, slots=True)
class Delivery:
    id: int
    target: str
    title: str
    body: str
    raised_at: datetime
    mail: Mail | None


def raise_alert(
    connection: Connection,
    kind: str,
    title: str,
    body: str,
    targets: Iterable[str],
    *,
    product_id: int | None = None,
    event: str | None = None,
    mail: Mail | None = None,
) -> bool:
    """Queue a message for each target. An `event` names what happened; a second alert for it is dropped (False)."""
    row = {"kind": kind, "title": title, "body": body, "product_id": product_id, "event": event, "raised_at": now()}
    row |= asdict(mail) if mail else {}
    alert_id = connection.scalar(upsert(connection, alerts).values(row).on_conflict_do_nothing().returning(alerts.c.id))
    if alert_id is None:
        return False
    queued = [{"alert_id": alert_id, "target": target, "attempts": 0} for target in dict.fromkeys(targets)]
    insert_rows(connection, deliveries, queued)
    return True


def recent_alerts(connection: Connection, *, since: datetime | None = None, limit: int | None = None) -> list[Alert]:
    """The alerts that were raised, the newest first."""
    unsent = select(func.count()).where(deliveries.c.alert_id == alerts.c.id, _UNSENT).scalar_subquery()
    query = select(*alerts.c["id", "kind", "product_id", "title", "body", "raised_at"], unsent.label("unsent"))
    query = query.where(alerts.c.raised_at >= since) if since else query
    return [Alert(**row._mapping) for row in connection.execute(query.order_by(alerts.c.id.desc()).limit(limit))]


def _due(raised_since: datetime) -> list[ColumnElement[bool]]:
    free = deliveries.c.claimed_until.is_(None) | (deliveries.c.claimed_until < now())
    return [_UNSENT, free, alerts.c.raised_at >= raised_since]


def due_targets(connection: Connection, raised_since: datetime) -> list[str]:
    """The targets for which messages wait."""
    due = select(deliveries.c.target).join(alerts).where(*_due(raised_since)).group_by(deliveries.c.target)
    return list(connection.scalars(due.order_by(func.min(deliveries.c.id))))


def claim_delivery(
    connection: Connection, target: str, raised_since: datetime, until: datetime, failed: Collection[int]
) -> Delivery | None:
    """Take a target's oldest unsent message, so that no other process sends it before `until`.

    The deliveries that have just `failed` are left out, and if there are any, the least tried of the rest is taken.
    """
    query = select(*deliveries.c["id", "target"], *alerts.c["title", "body", "raised_at", "html", "workbook"])
    query = query.join_from(deliveries, alerts)
    query = query.where(*_due(raised_since), deliveries.c.target == target, deliveries.c.id.not_in(failed))
    query = query.order_by(*([deliveries.c.attempts] if failed else []), deliveries.c.id)
    if not (row := connection.execute(query.limit(1).with_for_update(skip_locked=True, of=deliveries)).first()):
        return None
    claim = {"claimed_until": until, "attempts": deliveries.c.attempts + 1}
    connection.execute(update(deliveries).where(deliveries.c.id == row.id).values(claim))
    return Delivery(row.id, row.target, row.title, row.body, row.raised_at, row.html and Mail(row.html, row.workbook))


def settle_delivery(connection: Connection, delivery: Delivery, *, sent: bool) -> None:
    outcome = {"claimed_until": None, "sent_at": now() if sent else None}
    connection.execute(update(deliveries).where(deliveries.c.id == delivery.id).values(outcome))


def drop_sent_mail(connection: Connection, raised_since: datetime) -> None:
    """Delete the HTML and workbook of the messages that have been sent, or are too old to be."""
    waiting = select(deliveries.c.alert_id).where(_UNSENT)
    done = alerts.c.id.not_in(waiting) | (alerts.c.raised_at < raised_since)
    connection.execute(update(alerts).where(alerts.c.html.is_not(None), done).values(html=None, workbook=None))
