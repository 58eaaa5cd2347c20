"""`webominer watch`."""

from dataclasses import asdict
from datetime import datetime
from decimal import Decimal
from typing import Annotated

import typer

from webominer.alerts.delivery import deliver_alerts, shown_target
from webominer.alerts.digests import check_health
from webominer.alerts.watches import Conditions, add_watches, check_watches, describe, remove_watch, watched_name
from webominer.api.connections import changing_products
from webominer.cli.console import PARTLY_FAILED, say
from webominer.cli.filters import CurrencyOption, amount_option
from webominer.cli.options import DEFAULT_DB, DbOption, ProductArgument, percent_option, time_option
from webominer.cli.output import FormatOption, Output, OutputOption
from webominer.reports.compare import find_product
from webominer.search.grouping import group_offers
from webominer.warehouse import Warehouse
from webominer.warehouse.alerts.outbox import recent_alerts
from webominer.warehouse.alerts.watches import all_watches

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
    with Warehouse.open(db) as warehouse, changing_products(warehouse) as connection:
        product_id = find_product(connection, " ".join(product))
        watches = add_watches(connection, product_id, conditions, notify or (), currency)
        name = watched_name(connection, watches[0])
    for watch in watches:
        say(f"Watch {watch.id}: {name}, {describe(watch)}.")
    if not notify:
        say("Without --notify, its alerts are shown after a crawl and by `webominer watch alerts`, but not sent.")


@command.command("list")
def list_watches(format: FormatOption = None, output: OutputOption = None, db: DbOption = DEFAULT_DB) -> None:
    """List the watches."""
    out = Output.choose(format, output)
    with Warehouse.open(db) as warehouse, warehouse.read() as connection:
        rows = [
            {
                "id": watch.id,
                "product_id": watch.product_id,
                "product": watched_name(connection, watch),
                "condition": describe(watch),
                "price": watch.price,
                "currency": watch.currency,
                "notify": [shown_target(target) for target in watch.targets],
            }
            for watch in all_watches(connection)
        ]
    columns = ("id", "product_id", "product", "condition", "price", "currency", "notify")
    out.listing(columns, rows, if_none="Nothing is watched.")


@command.command()
def remove(
    watches: Annotated[list[int], typer.Argument(help="Their numbers from `watch list`.")], db: DbOption = DEFAULT_DB
) -> None:
    """Stop watching."""
    with Warehouse.open(db) as warehouse, warehouse.write() as connection:
        for watch_id in set(watches):
            remove_watch(connection, watch_id)


@command.command()
def check(db: DbOption = DEFAULT_DB) -> None:
    """Check the watches and the shops' health now, and try again to send the alerts that failed."""
    with Warehouse.open(db) as warehouse:
        group_offers(warehouse)
        titles = [*check_watches(warehouse), *check_health(warehouse)]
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
    with Warehouse.open(db) as warehouse, warehouse.read() as connection:
        rows = [asdict(alert) for alert in recent_alerts(connection, since=since)]
    columns = ("id", "raised_at", "kind", "product_id", "title", "body", "unsent")
    out.listing(columns, rows, brief=("raised_at", "title", "unsent"), if_none="There is no alert.")
