"""`webominer load`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

from webominer.cli.console import FAILURE, PARTLY_FAILED, say
from webominer.cli.options import DEFAULT_DB, DbOption, time_option
from webominer.cli.output import counted
from webominer.ingest.loading import LoadOptions, load
from webominer.ingest.price_tables import DateOrder
from webominer.ingest.price_tables.amounts import currency_named
from webominer.model import UsageError
from webominer.warehouse.runs import RunSummary

_TABLES = "Price tables"


def command(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH…", help="Saved pages, folders, CSV or xlsx tables.")],
    url: Annotated[str | None, typer.Option(help="The address that the pages were saved from.")] = None,
    at: Annotated[
        datetime | None, time_option("--at", "When they were seen; by default, when they were saved.")
    ] = None,
    shop: Annotated[str | None, typer.Option(help="The shop's name; by default, the host of its address.")] = None,
    currency: Annotated[str | None, typer.Option(help="Of prices that name none, and which dollar a $ is.")] = None,
    dates: Annotated[
        DateOrder | None, typer.Option(help="Whether 01/02/2025 puts the day or month first.", rich_help_panel=_TABLES)
    ] = None,
    decimal: Annotated[
        Literal[".", ","] | None,
        typer.Option(help="The decimal mark, for amounts like 1.299.", rich_help_panel=_TABLES),
    ] = None,
    table: Annotated[
        str | None, typer.Option(help="Put the pages' records in this table; sites given one name share it.")
    ] = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Store saved pages, and price tables with the columns date, shop, name, price and currency."""
    try:
        code = currency and currency_named(currency)
    except ValueError as error:
        raise UsageError(f"{error}.") from error
    result = load(db, paths, LoadOptions(url, at, shop, code, dates, decimal, table), say)
    for run in result.runs:
        say(_summary(run))
    for failure in result.failures:
        say(f"Error: {failure}")
    if result.failures:
        raise typer.Exit(PARTLY_FAILED if result.runs else FAILURE)


def _summary(run: RunSummary) -> str:
    if not run.pages:
        return f"{run.shop}: these prices were stored already."
    if not run.offers:
        return f"{run.shop}: {counted(run.pages, 'page')} with no offers, in run {run.id}."
    held = f", {run.held:,} held (see `webominer quarantine`)" if run.held else ""
    return (
        f"{run.shop}: {counted(run.offers, 'offer')}, {run.new:,} new, {run.changed:,} changed{held}, in run {run.id}."
    )
