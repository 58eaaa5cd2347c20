"""`webominer load`."""

from datetime import datetime
from typing import Annotated, Literal

import typer

from webominer.api.loading import LoadOptions, load
from webominer.api.runs import RunSummary
from webominer.cli.console import FAILURE, INTERRUPTED, PARTLY_FAILED, counted, say
from webominer.cli.load_display import showing_progress
from webominer.cli.options import DEFAULT_DB, DbOption, time_option
from webominer.loading.pools import usable_cores
from webominer.model import UsageError
from webominer.values.amounts import currency_named
from webominer.values.dates import DateOrder

_TABLES, _MANY = "Price tables and catalogues", "Many pages"
_MOST_WORKERS = 60  # about the most that Windows allows, and far more than one process can store for


def command(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH…", help="Files, folders, or catalogues' addresses."),
    ],
    url: Annotated[str | None, typer.Option(help="The address that the pages were saved from, or the shop's.")] = None,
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
    column: Annotated[
        list[str] | None,
        typer.Option(help="Where a field is, as in price=PRICE_VAT.", metavar="FIELD=NAME", rich_help_panel=_TABLES),
    ] = None,
    replace: Annotated[
        bool,
        typer.Option("--replace", help="Mark as gone what the files lack.", rich_help_panel=_TABLES),
    ] = False,
    table: Annotated[
        str | None, typer.Option(help="Put the pages' records in this table; sites given one name share it.")
    ] = None,
    workers: Annotated[
        int | None,
        typer.Option(
            help="Processes that mine; 0 for one on each core.", min=0, max=_MOST_WORKERS, rich_help_panel=_MANY
        ),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(help="Mine on this Dask cluster.", metavar="ADDRESS", rich_help_panel=_MANY)
    ] = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Store saved pages, WARC files, price tables, and catalogues such as merchant feeds and shops' exports."""
    if scheduler and workers is not None:
        raise UsageError("A cluster has its own workers; give --workers or --scheduler, not both.")
    try:
        code = currency and currency_named(currency)
    except ValueError as error:
        raise UsageError(f"{error}.") from error
    processes = 1 if workers is None else workers or min(usable_cores(), _MOST_WORKERS)
    options = LoadOptions(url, at, shop, code, dates, decimal, table, processes, scheduler, _columns(column), replace)
    try:
        with showing_progress() as show:
            result = load(db, paths, options, say, show)
    except KeyboardInterrupt:
        say("Interrupted; what was mined is stored, and the same command resumes.")
        raise typer.Exit(INTERRUPTED) from None
    for run in result.runs:
        say(_summary(run))
    for failure in result.failures:
        say(f"Error: {failure}")
    if result.failures:
        raise typer.Exit(PARTLY_FAILED if result.runs else FAILURE)


def _columns(typed: list[str] | None) -> dict[str, str]:
    if mistake := next((each for each in typed or () if "=" not in each), None):
        raise UsageError(f"{mistake!r} does not say which field it is; write it as --column price=PRICE_VAT.")
    pairs = (each.partition("=") for each in typed or ())
    return {"_".join(field.lower().replace("-", " ").split()): name.strip() for field, _, name in pairs}


def _summary(run: RunSummary) -> str:
    gone = f", {run.gone:,} gone" if run.gone else ""
    if not run.pages:
        return f"{run.shop}: these prices were stored already{gone}."
    if not run.offers:
        return f"{run.shop}: {counted(run.pages, 'page')} with no offers, in run {run.id}."
    held = f", {run.held:,} held (see `webominer quarantine`)" if run.held else ""
    news = f"{run.new:,} new, {run.changed:,} changed{gone}{held}"
    return f"{run.shop}: {counted(run.offers, 'offer')}, {news}, in run {run.id}."
