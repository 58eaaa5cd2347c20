"""`webominer shop`."""

import sys
from decimal import Decimal
from typing import Annotated

import typer

from webominer.cli.console import counted, say
from webominer.cli.options import DEFAULT_DB, DbOption
from webominer.cli.output import FormatOption, Output, OutputOption
from webominer.model import UsageError
from webominer.model.times import parse_span
from webominer.warehouse import Warehouse
from webominer.warehouse.housekeeping import remove_shop
from webominer.warehouse.shops import Shop, all_shops, ensure_shop, find_shop

command = typer.Typer(no_args_is_help=True, help="List the shops, change one's settings, or remove one.")

_Name = Annotated[str, typer.Argument(metavar="SHOP", help="Its name, or its address.")]


@command.command("list")
def list_shops(format: FormatOption = None, output: OutputOption = None, db: DbOption = DEFAULT_DB) -> None:
    """Show every shop's settings."""
    out = Output.choose(format, output)
    with Warehouse.open(db) as warehouse, warehouse.read() as connection:
        out.records(Shop, all_shops(connection), if_none="There is no shop.")


@command.command("set")
def set_shop(
    name: _Name,
    tax_included: Annotated[
        bool | None, typer.Option("--tax-included/--tax-excluded", help="Whether its prices include tax.")
    ] = None,
    tax_rate: Annotated[float | None, typer.Option(min=0, max=100, metavar="PERCENT", help="As in 19.")] = None,
    region: Annotated[str | None, typer.Option(help="Where it sells, for `compare --region`.")] = None,
    every: Annotated[str | None, typer.Option(metavar="SPAN", help="How often its prices come in, as in 7d.")] = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Change a shop's settings. What shops.toml says of a shop replaces them at its next crawl."""
    settings = {
        "tax_included": tax_included,
        "tax_rate": None if tax_rate is None else Decimal(str(tax_rate)),
        "region": region,
        "recrawl_seconds": every and min(round(parse_span(every).total_seconds()), 2**31 - 1),
    }
    if all(value is None for value in settings.values()):
        raise UsageError("Nothing to set; give a setting, as in --tax-included --tax-rate 19.")
    if tax_rate and not 1 <= tax_rate <= 100:
        raise UsageError(f"The tax rate is in percent; for 19%, write 19 and not {tax_rate:g}.")
    with Warehouse.open(db) as warehouse, warehouse.write() as connection:
        shop = ensure_shop(connection, find_shop(connection, name).name, **settings)
    say(f"The settings of {shop.name} are saved.")


@command.command()
def remove(
    name: _Name,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Delete a shop with its offers and their whole history."""
    with Warehouse.open(db) as warehouse:
        with warehouse.read() as connection:
            shop = find_shop(connection, name)
        if not yes and not sys.stdin.isatty():
            raise UsageError(f"Removing {shop.name} cannot be undone; add --yes to go ahead.")
        if yes or typer.confirm("Delete this shop and its whole price history?", err=True):
            say(f"{shop.name} is removed, with {counted(remove_shop(warehouse, shop), 'offer')}.")
