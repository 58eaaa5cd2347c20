"""`webominer matches`."""

from pathlib import Path
from typing import Annotated

import typer

from webominer.api.connections import Warehouse
from webominer.api.match_corrections import apply_corrections
from webominer.api.review import list_decided_matches, list_doubtful_matches, undo_match_rulings
from webominer.cli.console import counted, say
from webominer.cli.options import DEFAULT_DB, DbOption
from webominer.cli.output import FormatOption, Output, OutputOption
from webominer.model.schema import MAX_ID
from webominer.search.review import Pair

command = typer.Typer(help="List the matches in doubt. Write them to a sheet, fill in `same`, and apply it.")

_SIDES = ("offer_id", "shop", "name", "other_id", "other_shop", "other_name")


@command.callback(invoke_without_command=True)
def list_pairs(
    context: typer.Context,
    decided: Annotated[bool, typer.Option("--decided", help="List your rulings instead.")] = False,
    format: FormatOption = None,
    output: OutputOption = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"db": db}}
        return
    out = Output.choose(format, output)
    with Warehouse.open(db) as warehouse:
        pairs = list_decided_matches(warehouse) if decided else list_doubtful_matches(warehouse)[0]
    if decided:
        out.records(Pair, pairs, brief=("ruling_id", "same", *_SIDES), if_none="No match has been corrected.")
    else:
        out.records(Pair, pairs, brief=("same", "joined", "probability", *_SIDES), if_none="No match is in doubt.")


@command.command()
def apply(
    file: Annotated[Path, typer.Argument(help="CSV or xlsx, with yes or no under `same`.")], db: DbOption = DEFAULT_DB
) -> None:
    """Merge the pairs marked yes and split those marked no. Later crawls leave them so."""
    with Warehouse.open(db) as warehouse:
        count = apply_corrections(warehouse, file)
    say(f"{counted(count, 'correction')} applied." if count else "Nothing to apply: write yes or no under `same`.")


@command.command()
def undo(
    ids: Annotated[list[int], typer.Argument(metavar="RULING…", min=1, max=MAX_ID, help="As --decided gives them.")],
    db: DbOption = DEFAULT_DB,
) -> None:
    """Take back an answer, a merge or a split, and leave its offers to matching again."""
    with Warehouse.open(db) as warehouse:
        undo_match_rulings(warehouse, ids)
    say(f"{counted(len(set(ids)), 'ruling')} undone.")
