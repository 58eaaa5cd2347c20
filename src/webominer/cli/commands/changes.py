"""`webominer changes`."""

from dataclasses import replace
from datetime import datetime
from enum import StrEnum
from typing import Annotated

import typer

from webominer.api.connections import Warehouse
from webominer.api.reports import Change, list_changes
from webominer.cli.filters import with_filters
from webominer.cli.options import DEFAULT_DB, DbOption, time_option
from webominer.cli.output import FormatOption, Output, OutputOption
from webominer.reports.changes import KINDS, parse_since
from webominer.search.query import Query

_Kind = StrEnum("_Kind", KINDS)  # type: ignore[misc]
_BRIEF = ("kind", "shop", "name", "old_price", "price", "percent", "currency", "at")


@with_filters
def command(
    filters: Query,
    words: Annotated[list[str] | None, typer.Argument(metavar="QUERY", help="Only products like this.")] = None,
    since: Annotated[
        str, typer.Option(metavar="TIME", help="As in 7d or 2025-03-01, or last for each shop's last run.")
    ] = "24h",
    until: Annotated[datetime | None, time_option("--until", "Leave out what came later.")] = None,
    kind: Annotated[list[_Kind] | None, typer.Option(help="Only this kind of change; may be repeated.")] = None,
    currency: Annotated[str | None, typer.Option(help="Of the price limits; changes keep their shop's.")] = None,
    format: FormatOption = None,
    output: OutputOption = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """List price moves, stock changes, and new and gone products."""
    out = Output.choose(format, output)
    query = replace(filters, text=" ".join(words or ()), currency=currency)
    start = parse_since(since)
    with Warehouse.open(db) as warehouse:
        found = list_changes(warehouse, query, start, until, [known for known in KINDS if known in (kind or ())])
    nothing = "Nothing that matches" if kind or until or query != Query() else "Nothing"
    when = "the last runs" if isinstance(start, str) else f"{start:%Y-%m-%d %H:%M} UTC"
    out.records(Change, found, brief=_BRIEF, if_none=f"{nothing} has changed since {when}.")
