"""`webominer sql`."""

import sys
from typing import Annotated

import typer

from webominer.api.connections import Warehouse
from webominer.api.tables import list_sql_tables, sql
from webominer.cli.options import DEFAULT_DB, DbOption
from webominer.cli.output import Format, FormatOption, Output, OutputOption


def command(
    query: Annotated[str | None, typer.Argument(help="One SELECT, or - to read it from standard input.")] = None,
    format: FormatOption = None,
    output: OutputOption = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Run a query on the warehouse, which it cannot change. With no query, list the tables and their columns."""
    out = Output.choose(format, output, piped=Format.CSV)
    with Warehouse.open(db) as warehouse:
        if query is None:
            tables = list_sql_tables(warehouse)
            out.rows(("table", "columns"), ({"table": name, "columns": ", ".join(own)} for name, own in tables.items()))
            return
        with sql(warehouse, sys.stdin.read() if query == "-" else query) as (columns, rows):
            out.rows(columns, rows)
