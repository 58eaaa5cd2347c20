"""Sending queued alerts through Apprise."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from webominer.model import MissingExtraError, UsageError
from webominer.model.times import now
from webominer.warehouse import Warehouse
from webominer.warehouse.alerts.outbox import Delivery, claim_delivery, has_due_deliveries, settle_delivery

# A failed send is tried again at every later check, until the news is too old to be of use.
RETRY_FOR = timedelta(days=14)
# Longer than any send takes. Only if the sender dies meanwhile does another process take the message over.
CLAIM_FOR = timedelta(minutes=5)


def _service(target: str) -> Any:
    """The Apprise service for an address. None for one that Apprise does not understand."""
    try:
        from apprise import Apprise
    except ImportError as error:
        raise MissingExtraError.of("Sending alerts", "alerts") from error
    return Apprise.instantiate(target)


def shown_target(target: str) -> str:
    """An address as it may be shown: its service and host only, as the rest is often a password or a token."""
    scheme, _, rest = target.partition("://")
    host = rest.partition("?")[0].rpartition("@")[2].partition("/")[0]
    has_host = scheme.lower().startswith(("json", "xml", "form", "mailto", "http"))
    return f"{scheme}://{host}/…" if has_host else f"{scheme}://…" if rest else "the address"


def check_targets(targets: Iterable[str]) -> None:
    for target in targets:
        if _service(target) is None:
            raise UsageError(
                f"Alerts cannot be sent to {shown_target(target)}; give an Apprise address, "
                "such as json://host/path for a webhook, ntfy://topic or mailto://user:password@host."
            )


def deliver_alerts(warehouse: Warehouse) -> list[str]:
    """Send what is queued, oldest first. Returns a message for each target that could not be reached."""
    with warehouse.read() as connection:
        if not has_due_deliveries(connection, now() - RETRY_FOR):
            return []
    failed: list[str] = []
    while True:
        with warehouse.write() as connection:
            delivery = claim_delivery(connection, now() - RETRY_FOR, now() + CLAIM_FOR, failed)
        if delivery is None:
            retry = "it will be tried again after the next crawl or `webominer watch check`"
            return [f"An alert could not be sent to {shown_target(target)}; {retry}." for target in failed]
        sent = False
        try:
            sent = _send(delivery)
        finally:
            with warehouse.write() as connection:
                settle_delivery(connection, delivery, sent=sent)
        if not sent:
            failed.append(delivery.target)


def _send(delivery: Delivery) -> bool:
    if (service := _service(delivery.target)) is None:
        return False
    from apprise import Apprise, NotifyFormat

    # Declared as text, names from pages are escaped for services that speak HTML.
    return bool(Apprise(service).notify(title=delivery.title, body=delivery.body, body_format=NotifyFormat.TEXT))
