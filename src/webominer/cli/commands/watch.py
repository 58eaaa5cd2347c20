"""`webominer watch`."""

from dataclasses import asdict
from datetime import datetime
from decimal import Decimal
from typing import Annotated

import typer

from webominer.alerts.delivery import deliver_alerts
from webominer.alerts.watches import Conditions
from webominer.api import alerts as service
from webominer.api.connections import Warehouse
from webominer.cli.console import PARTLY_FAILED, say
from webominer.cli.filters import CurrencyOption, amount_option
from webominer.cli.options import DEFAULT_DB, DbOption, ProductArgument, percent_option, time_option
from webominer.cli.output import FormatOption, Output, OutputOption

command = typer.Typer(no_args_is_help=True, help="Be told when a product gets cheaper or comes back in stock.")


@command.command()
def add(
    product: ProductArgument,
    below: Annotated[Decimal | None, amount_option("--below", "When it is in stock at this price or less.")] = None,
    drop: Annotated[Decimal | None, percent_option("When it has fallen by this much.")] = None,
    new_low: Annotated[bool, typer.Option("--new-low", help="When it is cheaper than ever before.")] = False,
    back_in_stock: Annotated[bool, typer.Option("--back-in-stock", help="When a shop has it again.")] = False,
    notify: Annotated[
        list[str] | None,
        typer.Option(envvar="WEBOMINER_NOTIFY", metavar="URL", help="An Apprise address; may be repeated."),
    ] = None,
    currency: CurrencyOption = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Watch a product. Watches are checked after each crawl and load."""
    conditions = Conditions(below, drop, new_low, back_in_stock)
    with Warehouse.open(db) as warehouse:
        watches = service.add_watches(warehouse, " ".join(product), conditions, notify or (), currency)
    for watch in watches:
        say(f"Watch {watch.id}: {watch.product}, {watch.condition}.")
    if not notify:
        say("Without --notify, its alerts are shown after a crawl and by `webominer watch alerts`, but not sent.")


@command.command("list")
def list_watches(format: FormatOption = None, output: OutputOption = None, db: DbOption = DEFAULT_DB) -> None:
    """List the watches."""
    out = Output.choose(format, output)
    with Warehouse.open(db) as warehouse:
        found = service.list_watches(warehouse)
    columns = ("id", "product_id", "product", "condition", "price", "currency", "notify")
    rows = [{name: getattr(watch, name) for name in columns} for watch in found]
    out.listing(columns, rows, if_none="Nothing is watched.")


@command.command()
def remove(
    watches: Annotated[list[int], typer.Argument(help="Their numbers from `watch list`.")], db: DbOption = DEFAULT_DB
) -> None:
    """Stop watching."""
    with Warehouse.open(db) as warehouse:
        service.remove_watches(warehouse, watches)


@command.command()
def check(db: DbOption = DEFAULT_DB) -> None:
    """Check the watches and the shops' health now, and try again to send the alerts that failed."""
    with Warehouse.open(db) as warehouse:
        titles = service.raise_alerts(warehouse, health=True)
        for message in [f"Alert: {title}" for title in titles] or ["No new alert."]:
            say(message)
        failures = deliver_alerts(warehouse)
    for failure in failures:
        say(failure)
    if failures:
        raise typer.Exit(PARTLY_FAILED)


@command.command()
def alerts(
    since: Annotated[datetime | None, time_option("--since", "Only alerts from this time on.")] = None,
    format: FormatOption = None,
    output: OutputOption = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """List the alerts, newest first, with how many of their messages are still unsent."""
    out = Output.choose(format, output)
    with Warehouse.open(db) as warehouse:
        rows = [asdict(alert) for alert in service.list_alerts(warehouse, since)]
    columns = ("id", "raised_at", "kind", "product_id", "title", "body", "unsent")
    out.listing(columns, rows, brief=("raised_at", "title", "unsent"), if_none="There is no alert.")
