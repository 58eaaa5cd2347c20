"""`webominer export`."""

from typing import Annotated

import typer

from webominer.api.connections import Warehouse
from webominer.api.tables import export
from webominer.cli.options import DEFAULT_DB, DbOption
from webominer.cli.output import Format, FormatOption, Output, OutputOption

_BRIEF = {
    "offers": ("shop", "name", "price", "regular_price", "currency", "availability", "last_seen", "gone_at"),
    "history": ("shop", "name", "price", "currency", "availability", "valid_from", "valid_to"),
}


def command(
    what: Annotated[
        str, typer.Argument(metavar="offers|history|TABLE", help="TABLE is a table of records, or a view.")
    ],
    shop: Annotated[str | None, typer.Option(help="Only this shop's offers or history.")] = None,
    format: FormatOption = None,
    output: OutputOption = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Write out the offers, their price history, or another table. CSV by default, when not on a terminal."""
    out = Output.choose(format, output, piped=Format.CSV)
    name = what.strip().lower()
    with Warehouse.open(db) as warehouse, export(warehouse, name, shop) as (columns, rows):
        out.rows(columns, rows, brief=_BRIEF.get(name))
