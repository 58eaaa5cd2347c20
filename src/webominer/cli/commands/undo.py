"""`webominer undo`."""

from typing import Annotated

import typer

from webominer.api.connections import Warehouse
from webominer.api.runs import undo_runs
from webominer.cli.console import counted, say
from webominer.cli.options import DEFAULT_DB, DbOption
from webominer.model.schema import MAX_ID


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
