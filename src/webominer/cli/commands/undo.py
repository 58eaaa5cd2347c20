"""`webominer undo`."""

from typing import Annotated

import typer

from webominer.cli.console import counted, say
from webominer.cli.options import DEFAULT_DB, MAX_ID, DbOption
from webominer.warehouse import Warehouse
from webominer.warehouse.history.housekeeping import undo_runs


def command(
    runs: Annotated[list[int], typer.Argument(metavar="RUN…", min=1, max=MAX_ID, help="As `runs` lists them.")],
    db: DbOption = DEFAULT_DB,
) -> None:
    """Take a crawl or load out of the history, as if it had never run."""
    with Warehouse.open(db) as warehouse:
        for run in undo_runs(warehouse, runs):
            if run.status == "undone":
                say(f"Run {run.id} was undone already.")
            else:
                say(f"Run {run.id} is undone: a {run.kind} of {run.shop} that saw {counted(run.offers, 'offer')}.")
