"""`webominer export`."""

from typing import Annotated

import typer

from webominer.cli.options import DEFAULT_DB, DbOption
from webominer.cli.output import Format, FormatOption, Output, OutputOption
from webominer.model import UsageError
from webominer.warehouse import Warehouse
from webominer.warehouse.database.queries import table_rows
from webominer.warehouse.offers.exports import history_rows, offer_rows
from webominer.warehouse.shops import find_shop

_SOURCES = {"offers": offer_rows, "history": history_rows}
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
    if shop and name not in _SOURCES:
        raise UsageError("--shop narrows only offers and history; for another table, use `webominer sql`.")
    with Warehouse.open(db) as warehouse, warehouse.read() as connection:
        if name in _SOURCES:
            columns, rows = _SOURCES[name](connection, find_shop(connection, shop) if shop else None)
            out.rows(columns, rows, brief=_BRIEF[name])
        else:
            out.rows(*table_rows(connection, name))
