"""`webominer export`."""

from typing import Annotated

import typer

from webominer.cli.options import DEFAULT_DB, DbOption
from webominer.cli.output import Format, FormatOption, Output, OutputOption
from webominer.model import UsageError
from webominer.warehouse import Warehouse
from webominer.warehouse.exports import history_rows, offer_rows
from webominer.warehouse.shops import find_shop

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
    if what not in _BRIEF:
        raise UsageError(f"There is no table {what!r}; choose offers or history.")
    with Warehouse.open(db) as warehouse, warehouse.read() as connection:
        chosen = find_shop(connection, shop) if shop else None
        columns, rows = (offer_rows if what == "offers" else history_rows)(connection, chosen)
        out.rows(columns, rows, brief=_BRIEF[what])
