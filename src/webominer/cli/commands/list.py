"""`webominer list`."""

from decimal import Decimal
from typing import Annotated

import typer

from webominer.api import baskets
from webominer.api.connections import Warehouse
from webominer.cli.commands.basket import FileOption, ItemsArgument
from webominer.cli.console import counted, say
from webominer.cli.filters import CurrencyOption, amount_option
from webominer.cli.options import DEFAULT_DB, DbOption, NotifyOption
from webominer.cli.output import FormatOption, Output, OutputOption, columns_of, row_of
from webominer.model import UsageError
from webominer.search.rates import money
from webominer.sources.wanted_items import read_wanted_items

command = typer.Typer(no_args_is_help=True, help="Keep named lists of products, for `basket --list`, and watch them.")

_Name = Annotated[str, typer.Argument(metavar="NAME", help="The list's.")]


@command.command()
def add(name: _Name, items: ItemsArgument = None, file: FileOption = None, db: DbOption = DEFAULT_DB) -> None:
    """Put items on a list, which is made if need be. An item that is on it gets the new quantity."""
    wanted = [*(items or ()), *(read_wanted_items(file) if file else ())]
    with Warehouse.open(db) as warehouse:
        named = baskets.put_on_list(warehouse, name, wanted)
    say(f"{named.name} has {counted(len(named.items), 'item')}.")


@command.command()
def show(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="Show this list's items.")] = None,
    format: FormatOption = None,
    output: OutputOption = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Show the lists, or the items of one."""
    out = Output.choose(format, output)
    with Warehouse.open(db) as warehouse:
        if name:
            out.records(baskets.ListItem, baskets.named_list(warehouse, name).items, if_none="The list is empty.")
        else:
            rows = [row_of(each) | {"items": len(each.items)} for each in baskets.named_lists(warehouse)]
            out.listing(columns_of(baskets.NamedList), rows, if_none="There is no list; `list add` makes one.")


@command.command()
def remove(name: _Name, items: ItemsArgument = None, db: DbOption = DEFAULT_DB) -> None:
    """Take items off a list or, with none named, delete the list."""
    with Warehouse.open(db) as warehouse:
        if items:
            say(f"{name} has {counted(len(baskets.take_off_list(warehouse, name, items).items), 'item')}.")
        else:
            baskets.remove_list(warehouse, name)
            say(f"{name} is deleted.")


@command.command()
def watch(
    name: _Name,
    below: Annotated[Decimal | None, amount_option("--below", "When its basket costs this or less.")] = None,
    off: Annotated[bool, typer.Option("--off", help="End the watch.")] = False,
    notify: NotifyOption = None,
    currency: CurrencyOption = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Be told when a list's whole basket, with delivery, comes within a target."""
    if off == (below is not None):
        raise UsageError("Give either a target, as in --below 200, or --off.")
    with Warehouse.open(db) as warehouse:
        named = baskets.watch_list(warehouse, name, below, notify or (), currency)
    say(
        f"{named.name} is "
        + (f"watched for {money(named.below, named.currency)} or less." if named.below else "not watched.")
    )
