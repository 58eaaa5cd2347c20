"""`webominer shop`."""

import sys
from datetime import timedelta
from decimal import Decimal
from typing import Annotated, Any

import typer

from webominer.api import shops
from webominer.api.connections import Warehouse
from webominer.cli.console import counted, say
from webominer.cli.filters import amount_option
from webominer.cli.options import DEFAULT_DB, DbOption, percent_option, span_option
from webominer.cli.output import FormatOption, Output, OutputOption, columns_of, row_of
from webominer.model import UsageError
from webominer.model.text import printable

command = typer.Typer(no_args_is_help=True, help="List the shops, change one's settings or name, or remove one.")

_MOST_SECONDS = 2**31 - 1  # what the warehouse's column holds
_Name = Annotated[str, typer.Argument(metavar="SHOP", help="Its name, or its address.")]


@command.command("list")
def list_shops(format: FormatOption = None, output: OutputOption = None, db: DbOption = DEFAULT_DB) -> None:
    """Show every shop's settings, and how its last audit went."""
    out = Output.choose(format, output)
    with Warehouse.open(db) as warehouse:
        found = shops.audited_shops(warehouse)
    rows = [row_of(shop) | {"checked": one.checked, "agreed": one.agreed, "audit": one.summary} for shop, one in found]
    settings = columns_of(shops.Shop)
    out.listing(
        [*settings, "checked", "agreed", "audit"], rows, brief=[*settings, "audit"], if_none="There is no shop."
    )


@command.command("set")
def set_shop(
    name: _Name,
    tax_included: Annotated[
        bool | None, typer.Option("--tax-included/--tax-excluded", help="Whether its prices include tax.")
    ] = None,
    tax_rate: Annotated[Decimal | None, percent_option("As in 19.")] = None,
    region: Annotated[str | None, typer.Option(help="Where it sells, for `compare --region`.")] = None,
    every: Annotated[timedelta | None, span_option("How often its prices come in, as in 7d.")] = None,
    shipping: Annotated[Decimal | None, amount_option("--shipping", "Its delivery fee; 0 if always free.")] = None,
    free_shipping_from: Annotated[
        Decimal | None, amount_option("--free-shipping-from", "The order sum from which delivery is free.")
    ] = None,
    is_shop: Annotated[
        bool | None,
        typer.Option("--shop/--no-shop", help="Whether its priced records are goods, to be kept as offers."),
    ] = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Change a shop's settings. What shops.toml says of a shop replaces them at its next crawl."""
    seconds = None if every is None else min(round(every.total_seconds()), _MOST_SECONDS)
    settings: dict[str, Any] = {
        "tax_included": tax_included,
        "tax_rate": tax_rate,
        "region": region,
        "recrawl_seconds": seconds,
        "shipping": shipping,
        "free_shipping_from": free_shipping_from,
        "is_shop": is_shop,
    }
    if all(value is None for value in settings.values()):
        raise UsageError("Nothing to set; give a setting, as in --tax-included --tax-rate 19.")
    if tax_rate and tax_rate < 1:
        raise UsageError(f"The tax rate is in percent; for 19%, write 19 and not {tax_rate:g}.")
    with Warehouse.open(db) as warehouse:
        shop = shops.change_shop(warehouse, name, **settings)
    say(f"The settings of {shop.name} are saved.")


@command.command()
def rename(
    old: _Name, new: Annotated[str, typer.Argument(metavar="NAME", help="Its new name.")], db: DbOption = DEFAULT_DB
) -> None:
    """Rename a shop. It keeps its history, and its old name still leads to it, in shops.toml too."""
    with Warehouse.open(db) as warehouse:
        say(f"{old} is now called {shops.rename_shop(warehouse, old, new).name}.")


@command.command()
def remove(
    name: _Name,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Delete a shop with its offers and their whole history."""
    with Warehouse.open(db) as warehouse:
        shop = shops.get_shop(warehouse, name)
        if not yes and not sys.stdin.isatty():
            raise UsageError(f"Removing {shop.name} cannot be undone; add --yes to go ahead.")
        if yes or typer.confirm(f"Delete {printable(shop.name)} and its whole price history?", err=True):
            say(f"{shop.name} is removed, with {counted(shops.remove_shop(warehouse, shop.id), 'offer')}.")
