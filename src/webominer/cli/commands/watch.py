"""`webominer watch`."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any

import typer

from webominer.alerts.delivery import deliver_alerts
from webominer.alerts.watches import Conditions
from webominer.api import alerts as service
from webominer.api.connections import Warehouse
from webominer.cli.console import PARTLY_FAILED, say
from webominer.cli.filters import CurrencyOption, amount_option
from webominer.cli.options import DEFAULT_DB, DbOption, NotifyOption, percent_option, time_option
from webominer.cli.output import FormatOption, Output, OutputOption
from webominer.model import UsageError

command = typer.Typer(no_args_is_help=True, help="Be told when a product gets cheaper, or a rival undercuts you.")

_RANGE: dict[str, Any] = {"rich_help_panel": "On your own range, in place of one product"}
_Below = Annotated[Decimal | None, amount_option("--below", "When it is in stock at this price or less.")]
_Drop = Annotated[Decimal | None, percent_option("When it has fallen by this much.")]
_NewLow = Annotated[bool, typer.Option("--new-low", help="When it is cheaper than ever before.")]
_BackInStock = Annotated[bool, typer.Option("--back-in-stock", help="When a shop has it again.")]
_Undercut = Annotated[bool, typer.Option("--undercut", help="When a rival in stock is cheaper than you.", **_RANGE)]
_UnderMap = Annotated[bool, typer.Option("--under-map", help="When a rival is under your `map` price.", **_RANGE)]
_By = Annotated[Decimal | None, percent_option("Only by this much or more.", **_RANGE)]
_Brand = Annotated[str | None, typer.Option(help="Only your products of this brand.", **_RANGE)]
_Category = Annotated[str | None, typer.Option(help="Only your products in this category.", **_RANGE)]


@command.command()
def add(
    product: Annotated[
        list[str] | None, typer.Argument(help="Its number from `compare`, or words that find only it.")
    ] = None,
    below: _Below = None,
    drop: _Drop = None,
    new_low: _NewLow = False,
    back_in_stock: _BackInStock = False,
    notify: NotifyOption = None,
    currency: CurrencyOption = None,
    undercut: _Undercut = False,
    under_map: _UnderMap = False,
    by: _By = None,
    brand: _Brand = None,
    category: _Category = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Watch a product, or your own range. Watches are checked after each crawl and load."""
    conditions = Conditions(below, drop, new_low, back_in_stock)
    on_range = service.RangeConditions(undercut, under_map, by, brand, category)
    if on_range == service.RangeConditions() and not product:
        raise UsageError("Name a product to watch, or watch your range with --undercut or --under-map.")
    if on_range != service.RangeConditions() and (product or conditions != Conditions()):
        raise UsageError("A watch is on one product or on your range; give each its own `watch add`.")
    watches: Sequence[service.ShownWatch | service.ShownRangeWatch]
    with Warehouse.open(db) as warehouse:
        if product:
            watches = service.add_watches(warehouse, " ".join(product), conditions, notify or (), currency)
        else:
            watches = service.add_range_watches(warehouse, on_range, notify or ())
    for watch in watches:
        say(f"Watch {watch.id}: {watch.product}, {watch.condition}.")
    if not notify:
        say("Without --notify, its alerts are shown after a crawl and by `webominer watch alerts`, but not sent.")


@command.command()
def edit(
    watch: Annotated[int, typer.Argument(help="Its number from `watch list`.")],
    below: _Below = None,
    drop: _Drop = None,
    new_low: _NewLow = False,
    back_in_stock: _BackInStock = False,
    notify: Annotated[
        list[str] | None, typer.Option(metavar="URL", help='Replaces its addresses; may be repeated, or "" for none.')
    ] = None,
    undercut: _Undercut = False,
    under_map: _UnderMap = False,
    by: _By = None,
    brand: _Brand = None,
    category: _Category = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Change a watch's condition or addresses. What is not given stays; an empty --brand or --category lifts it."""
    conditions = Conditions(below, drop, new_low, back_in_stock)
    on_range = service.RangeConditions(undercut, under_map, by, brand, category)
    if (conditions, on_range) == (Conditions(), service.RangeConditions()) and not notify:
        raise UsageError("Nothing to change; give a condition or an address, as in --below 179.")
    with Warehouse.open(db) as warehouse:
        targets = list(filter(None, notify)) if notify else None
        edited = service.edit_watch(warehouse, watch, conditions, on_range, targets)
    say(f"Watch {edited.id}: {edited.product}, {edited.condition}.")


@command.command("list")
def list_watches(format: FormatOption = None, output: OutputOption = None, db: DbOption = DEFAULT_DB) -> None:
    """List the watches."""
    out = Output.choose(format, output)
    with Warehouse.open(db) as warehouse:
        found = service.list_all_watches(warehouse)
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
