"""`webominer quarantine`."""

from typing import Annotated

import typer

from webominer.api.after_run import after_run
from webominer.cli.console import counted, say
from webominer.cli.options import DEFAULT_DB, MAX_ID, DbOption
from webominer.cli.output import FormatOption, Output, OutputOption
from webominer.model import UsageError
from webominer.warehouse import Warehouse
from webominer.warehouse.history.quarantine import HeldPrice, held_prices, rule
from webominer.warehouse.history.timeline import Ruling
from webominer.warehouse.shops import find_shop

command = typer.Typer(help="List the prices that are held as likely misreadings, and accept or reject them.")

_BRIEF = ("id", "shop", "name", "price", "trusted_price", "currency", "reason", "seen_at")
_Ids = Annotated[list[int] | None, typer.Argument(metavar="ID…", min=1, max=MAX_ID, help="As the list gives them.")]
_WholeShop = Annotated[str | None, typer.Option("--shop", help="All of this shop's waiting prices.")]


@command.callback(invoke_without_command=True)
def list_held(
    context: typer.Context,
    shop: Annotated[str | None, typer.Option(help="Only this shop's.")] = None,
    all: Annotated[bool, typer.Option("--all", help="Also those that were rejected or overtaken.")] = False,
    format: FormatOption = None,
    output: OutputOption = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"db": db, "shop": shop}}
        return
    out = Output.choose(format, output)
    with Warehouse.open(db) as warehouse, warehouse.read() as connection:
        held = held_prices(connection, shop=find_shop(connection, shop) if shop else None, settled=all)
    out.records(HeldPrice, held, brief=(*_BRIEF, "waiting") if all else _BRIEF, if_none="No price is held.")


@command.command()
def accept(ids: _Ids = None, shop: _WholeShop = None, db: DbOption = DEFAULT_DB) -> None:
    """The price is real: let it into the history, and into alerts."""
    _settle(db, ids or [], shop, "accepted")


@command.command()
def reject(ids: _Ids = None, shop: _WholeShop = None, db: DbOption = DEFAULT_DB) -> None:
    """The price is a misreading: keep it out, even if it is read again."""
    _settle(db, ids or [], shop, "rejected")


def _settle(db: str, ids: list[int], shop: str | None, ruling: Ruling) -> None:
    if bool(ids) == bool(shop):
        raise UsageError("Give either the ids of held prices or --shop; `webominer quarantine` lists them.")
    with Warehouse.open(db) as warehouse:
        with warehouse.write() as connection:
            chosen = [held.id for held in held_prices(connection, shop=find_shop(connection, shop))] if shop else ids
            rule(connection, chosen, ruling)
        say(f"{counted(len(set(chosen)), 'price')} {ruling}.")
        for message in after_run(warehouse, []):
            say(message)
