"""`webominer quarantine`."""

from typing import Annotated

import typer

from webominer.api.connections import Warehouse
from webominer.api.review import (
    HeldPrice,
    Ruling,
    list_decided_prices,
    list_held_prices,
    settle_prices,
    undo_price_rulings,
)
from webominer.api.runs import match_and_alert
from webominer.cli.console import counted, say
from webominer.cli.options import DEFAULT_DB, DbOption
from webominer.cli.output import FormatOption, Output, OutputOption
from webominer.model import UsageError
from webominer.model.schema import MAX_ID

command = typer.Typer(help="List the prices that are held as likely misreadings, and accept or reject them.")

_BRIEF = ("id", "shop", "name", "price", "trusted_price", "currency", "reason", "seen_at")
_Ids = Annotated[list[int] | None, typer.Argument(metavar="ID…", min=1, max=MAX_ID, help="As the list gives them.")]
_WholeShop = Annotated[str | None, typer.Option("--shop", help="All of this shop's waiting prices.")]


@command.callback(invoke_without_command=True)
def list_held(
    context: typer.Context,
    shop: Annotated[str | None, typer.Option(help="Only this shop's.")] = None,
    all: Annotated[bool, typer.Option("--all", help="Also those that were rejected or overtaken.")] = False,
    decided: Annotated[bool, typer.Option("--decided", help="List your rulings instead.")] = False,
    format: FormatOption = None,
    output: OutputOption = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"db": db, "shop": shop}}
        return
    out = Output.choose(format, output)
    with Warehouse.open(db) as warehouse:
        held = list_decided_prices(warehouse, shop) if decided else list_held_prices(warehouse, shop, settled=all)
    if decided:
        out.records(HeldPrice, held, brief=(*_BRIEF, "ruling"), if_none="No price has been ruled on.")
    else:
        out.records(HeldPrice, held, brief=(*_BRIEF, "waiting") if all else _BRIEF, if_none="No price is held.")


@command.command()
def accept(ids: _Ids = None, shop: _WholeShop = None, db: DbOption = DEFAULT_DB) -> None:
    """The price is real: let it into the history, and into alerts."""
    _settle(db, ids or [], shop, "accepted")


@command.command()
def reject(ids: _Ids = None, shop: _WholeShop = None, db: DbOption = DEFAULT_DB) -> None:
    """The price is a misreading: keep it out, even if it is read again."""
    _settle(db, ids or [], shop, "rejected")


@command.command()
def undo(
    ids: Annotated[list[int], typer.Argument(metavar="ID…", min=1, max=MAX_ID, help="As --decided gives them.")],
    db: DbOption = DEFAULT_DB,
) -> None:
    """Take back your ruling: the price is judged again as if you had said nothing."""
    with Warehouse.open(db) as warehouse:
        undo_price_rulings(warehouse, ids)
    say(f"{counted(len(set(ids)), 'ruling')} undone.")


def _settle(db: str, ids: list[int], shop: str | None, ruling: Ruling) -> None:
    if bool(ids) == bool(shop):
        raise UsageError("Give either the ids of held prices or --shop; `webominer quarantine` lists them.")
    with Warehouse.open(db) as warehouse:
        say(f"{counted(settle_prices(warehouse, ruling, ids, shop), 'price')} {ruling}.")
        for message in match_and_alert(warehouse, []):
            say(message)
