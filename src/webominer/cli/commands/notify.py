"""`webominer notify`."""

from typing import Annotated

import typer

from webominer.alerts.delivery import shown_target
from webominer.api import alerts
from webominer.api.connections import Warehouse
from webominer.cli.console import say
from webominer.cli.options import DEFAULT_DB, DbOption
from webominer.cli.output import FormatOption, Output, OutputOption
from webominer.model.schema import MAX_ID

command = typer.Typer(no_args_is_help=True, help="Be sent a digest after each run, or an alert about a shop's health.")

_Targets = Annotated[list[str], typer.Argument(envvar="WEBOMINER_NOTIFY", metavar="URL…", help="Apprise addresses.")]


@command.command()
def digest(targets: _Targets, db: DbOption = DEFAULT_DB) -> None:
    """After each crawl or load, send one message with all that changed, in place of an alert for each event."""
    _subscribe(db, "digest", targets)


@command.command()
def health(targets: _Targets, db: DbOption = DEFAULT_DB) -> None:
    """Send an alert when a shop becomes blocked, failing, stale or yielding less."""
    _subscribe(db, "health", targets)


def _subscribe(db: str, topic: alerts.Topic, targets: list[str]) -> None:
    with Warehouse.open(db) as warehouse:
        alerts.subscribe(warehouse, topic, targets)
    say(f"{topic.capitalize()} messages will go to {', '.join(map(shown_target, targets))}.")


@command.command("list")
def list_subscriptions(format: FormatOption = None, output: OutputOption = None, db: DbOption = DEFAULT_DB) -> None:
    """List the subscriptions."""
    out = Output.choose(format, output)
    with Warehouse.open(db) as warehouse:
        out.records(alerts.Subscription, alerts.list_subscriptions(warehouse), if_none="There is no subscription.")


@command.command()
def remove(
    ids: Annotated[list[int], typer.Argument(metavar="ID…", min=1, max=MAX_ID, help="As `notify list` gives them.")],
    db: DbOption = DEFAULT_DB,
) -> None:
    """End subscriptions."""
    with Warehouse.open(db) as warehouse:
        alerts.unsubscribe(warehouse, ids)
