"""Sending queued alerts through Apprise."""

import re
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from webominer.model import MissingExtraError, UsageError
from webominer.model.secrets import SECRET, with_secrets
from webominer.model.text import printable
from webominer.model.times import now
from webominer.warehouse import Warehouse
from webominer.warehouse.alerts.outbox import Delivery, claim_delivery, drop_sent_mail, due_targets, settle_delivery

# A failed send is tried again at every later check, until the news is too old to be of use.
RETRY_FOR = timedelta(days=14)
# Longer than any send takes. Only if the sender dies meanwhile does another process take the message over.
CLAIM_FOR = timedelta(minutes=5)
_FAILURES_IN_A_ROW = 5  # fewer may be messages that the service refuses; this many mean that it is down

_TARGET = re.compile(r"(?P<scheme>[a-z][a-z0-9]*)://(?P<user>[^/?#]*@)?(?P<host>[^/?#]*)(?P<rest>.*)", re.I | re.S)
_HOST = re.compile(r"(?:[\w.${}-]+|\[[\da-f:]+\])(?::\d+)?", re.IGNORECASE)
# Webhooks and mail. They name a host where other services have a token, and take a message of any length.
_OWN_SERVERS = ("json", "xml", "form", "mailto", "http")
# The services that send mail, which takes HTML and an attachment.
_MAIL = (
    "mailto",
    "mailgun",
    "sendgrid",
    "ses:",
    "smtp2go",
    "sparkpost",
    "o365",
    "azure",
    "resend",
    "brevo",
    "postmark",
)
# Characters. ntfy takes 4,096 bytes of text in 8,192 of JSON, where Apprise allows 7,800 characters of any width.
_NTFY_ASCII, _NTFY_OTHER = 4000, 1200


def shown_target(target: str) -> str:
    """An address as it may be shown: its service and host only, as the rest is often a password or a token."""
    if not (parts := _TARGET.match(target)):
        return target if SECRET.fullmatch(target) else "the address"
    # After a "/", "?" or "#" in a password, what looks like the host is a piece of that password.
    is_clear = "@" not in parts["rest"] or (parts["user"] and re.match(r"/?\?[\w+:-]+=", parts["rest"]))
    has_host = is_clear and parts["scheme"].lower().startswith(_OWN_SERVERS) and _HOST.fullmatch(parts["host"])
    return f"{parts['scheme']}://{parts['host']}/…" if has_host else f"{parts['scheme']}://…"


def is_mail(target: str) -> bool:
    """Whether an address is one for mail. One whose secret is not at hand here may be."""
    try:
        return with_secrets(target).lower().startswith(_MAIL)
    except UsageError:
        return True


def check_targets(targets: Iterable[str]) -> None:
    for target in targets:
        _service(target)


def _service(target: str) -> Any:
    """The Apprise service for an address, set to split a long message unless the address says otherwise."""
    try:
        from apprise import Apprise, OverflowMode
    except ImportError as error:
        raise MissingExtraError.of("Sending alerts", "alerts") from error
    address = with_secrets(target)
    service: Any = Apprise.instantiate(address)
    if service is None and address.lower().startswith(("http://", "https://")):
        service = Apprise.instantiate(_as_webhook(address))
    if service is None:
        raise UsageError(
            f"Alerts cannot be sent to {shown_target(target)}; give an Apprise address, "
            "such as ntfy://topic or mailto://user:password@host, or a webhook's https:// address."
        )
    if not re.search(r"[?&]overflow=", address) and not service.url().startswith(_OWN_SERVERS):
        service.overflow_mode = OverflowMode.SPLIT
    return service


def _as_webhook(address: str) -> str:
    """A web address as Apprise's JSON webhook, which passes on only the parameters that begin with "-"."""
    place, _, query = address[len("http") :].partition("?")
    passed_on = "&".join(f"-{parameter}" for parameter in query.split("&") if parameter)
    return f"json{place}?{passed_on}".removesuffix("?")


def deliver_alerts(warehouse: Warehouse) -> list[str]:
    """Send what is queued, oldest first. Returns a message for each target that did not take all of it."""
    with warehouse.read() as connection:
        targets = due_targets(connection, now() - RETRY_FOR)
    problems = []
    for target in targets:
        failed = f"An alert could not be sent to {shown_target(target)}"
        try:
            if not _deliver_to(warehouse, target):
                problems.append(f"{failed}; it will be tried again after the next crawl or `webominer watch check`.")
        except UsageError as error:
            problems.append(f"{failed}. {error}")
    return problems


def _deliver_to(warehouse: Warehouse, target: str) -> bool:
    """Send one target's messages, and say whether all arrived.

    After a failure the least tried go first, so that messages which the service refuses cannot hold up the others.
    """
    service = _service(target)
    failed: list[int] = []
    in_a_row = 0
    while in_a_row < _FAILURES_IN_A_ROW:
        with warehouse.write() as connection:
            delivery = claim_delivery(connection, target, now() - RETRY_FOR, now() + CLAIM_FOR, failed)
        if delivery is None:
            break
        sent = False
        try:
            sent = _send(service, delivery)
        finally:
            with warehouse.write() as connection:
                settle_delivery(connection, delivery, sent=sent)
                if delivery.mail:
                    drop_sent_mail(connection, now() - RETRY_FOR)
        in_a_row = 0 if sent else in_a_row + 1
        if not sent:
            failed.append(delivery.id)
    return not failed


def _send(service: Any, delivery: Delivery) -> bool:
    from apprise import Apprise, NotifyFormat

    title, body = printable(delivery.title), printable(delivery.body)
    if delivery.mail and is_mail(delivery.target):
        with TemporaryDirectory(prefix="webominer-") as folder:
            workbook = Path(folder, f"prices-{delivery.raised_at:%Y-%m-%d}.xlsx")
            workbook.write_bytes(delivery.mail.workbook)
            html, attach = delivery.mail.html, str(workbook)
            return bool(Apprise(service).notify(title=title, body=html, body_format=NotifyFormat.HTML, attach=attach))
    if service.service_name == "ntfy":
        service.body_maxlen = _NTFY_ASCII if (title + body).isascii() else _NTFY_OTHER
    # Declared as text, names from pages are escaped for services that speak HTML.
    return bool(Apprise(service).notify(title=title, body=body, body_format=NotifyFormat.TEXT))
