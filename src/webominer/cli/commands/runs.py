"""`webominer runs`."""

from typing import Annotated

import typer

from webominer.api.connections import Warehouse
from webominer.api.runs import RunSummary, list_runs
from webominer.cli.options import DEFAULT_DB, DbOption
from webominer.cli.output import FormatOption, Output, OutputOption

_BRIEF = ("id", "shop", "kind", "status", "started_at", "offers", "new", "changed", "gone", "held", "pages", "message")


def command(
    shop: Annotated[str | None, typer.Option(help="Only this shop's runs.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=10**9, metavar="N", help="How many to list.")] = 50,
    format: FormatOption = None,
    output: OutputOption = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """List crawls and loads, the newest first. Each shop has a run of its own."""
    out = Output.choose(format, output)
    with Warehouse.open(db) as warehouse:
        out.records(RunSummary, list_runs(warehouse, shop, limit), brief=_BRIEF, if_none="There has been no run.")
