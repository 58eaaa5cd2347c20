"""`webominer report`."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from typing import Annotated, Any

import typer

from webominer.api import alerts, selling
from webominer.api.connections import Warehouse
from webominer.cli.console import PARTLY_FAILED, say
from webominer.cli.filters import with_range_filters
from webominer.cli.options import DEFAULT_DB, DbOption, time_option
from webominer.cli.output import Format, FormatOption, Output, OutputOption
from webominer.cli.seller_display import BRIEF, index_table
from webominer.exporting.workbook import Sheet
from webominer.model import UsageError, WebOMinerError
from webominer.model.times import now
from webominer.reports import sheets
from webominer.reports.chart import index_chart
from webominer.reports.price_index import Grouping, IndexPoint
from webominer.reports.rivals import USUAL_RIVALS, MapViolation, MissingProduct, SoldOutRivals
from webominer.search.query import Query

command = typer.Typer(no_args_is_help=True, help="Reports on your rivals, your price index, and the morning's mail.")

_ChangesSince = Annotated[datetime | None, time_option("--since", "Of the changes; by default the last 24 hours.")]


def _write(
    out: Output, kind: type, found: Sequence[Any], sheet: Callable[[Any], Sheet], brief: Sequence[str], if_none: str
) -> None:
    if out.format is Format.XLSX:
        out.workbook([sheet(found)])
    else:
        out.records(kind, found, brief=brief, if_none=if_none)


@command.command("under-map")
@with_range_filters
def under_map(
    query: Query, format: FormatOption = None, output: OutputOption = None, db: DbOption = DEFAULT_DB
) -> None:
    """List the rivals under your minimum advertised price, with when it began and the link."""
    out = Output.choose(format, output)
    with Warehouse.open(db) as warehouse:
        found = selling.list_map_violations(warehouse, query)
    if_none = "No rival is under MAP, which is the column `map` of your price list."
    _write(out, MapViolation, found, sheets.map_sheet, BRIEF["under-map"], if_none)


@command.command("sold-out")
@with_range_filters
def sold_out(query: Query, format: FormatOption = None, output: OutputOption = None, db: DbOption = DEFAULT_DB) -> None:
    """List your products in stock that rivals have sold out of."""
    out = Output.choose(format, output)
    with Warehouse.open(db) as warehouse:
        found = selling.list_sold_out_rivals(warehouse, query)
    if_none = "No rival is sold out of what you have in stock."
    _write(out, SoldOutRivals, found, sheets.sold_out_sheet, BRIEF["sold-out"], if_none)


@command.command()
@with_range_filters
def missing(
    query: Query,
    rivals: Annotated[int, typer.Option(min=1, max=1000, help="Sold by at least so many.")] = USUAL_RIVALS,
    format: FormatOption = None,
    output: OutputOption = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """List what several rivals sell and you do not."""
    out = Output.choose(format, output)
    with Warehouse.open(db) as warehouse:
        found = selling.list_missing_products(warehouse, query, rivals)
    if_none = "You sell all that so many rivals do."
    _write(out, MissingProduct, found, sheets.missing_sheet, BRIEF["missing"], if_none)


@command.command()
@with_range_filters
def index(
    query: Query,
    by: Annotated[Grouping, typer.Option(case_sensitive=False, help="A line for each of these.")] = "brand",
    since: Annotated[datetime | None, time_option("--since", "By default the last 90 days.")] = None,
    format: FormatOption = None,
    output: OutputOption = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Show your prices against the rivals' over time, where 100 is level. -o chart.svg draws it."""
    as_picture = bool(output and not format and output.suffix.lower() == ".svg")
    out = Output.choose(Format.TABLE if as_picture else format, output)
    with Warehouse.open(db) as warehouse:
        points = selling.own_price_index(warehouse, query, by, since)
    if_none = "No product had both your price and a rival's in that time"
    if as_picture and not points:
        raise WebOMinerError(f"{if_none}, so there is nothing to draw; try an earlier --since.")
    if as_picture:
        out.write(index_chart(points))
    elif out.format is Format.TABLE and points:
        out.show(index_table(points, by))
    else:
        _write(out, IndexPoint, points, lambda found: sheets.index_sheet(found, by), (), f"{if_none}.")


@command.command()
def workbook(output: OutputOption = None, since: _ChangesSince = None, db: DbOption = DEFAULT_DB) -> None:
    """Write the morning's workbook, with a sheet for each report."""
    if output and output.suffix.lower() not in (".xlsx", ""):
        raise UsageError("A workbook is an xlsx file; name it so, as in -o morning.xlsx.")
    out = Output.choose(Format.XLSX, output)
    with Warehouse.open(db) as warehouse:
        content = selling.morning_workbook(warehouse, since or now() - timedelta(days=1))
    with out.stream() as stream:
        stream.write(content)


@command.command()
def mail(
    targets: Annotated[
        list[str] | None,
        typer.Argument(envvar="WEBOMINER_NOTIFY", metavar="URL…", help="By default those of `notify digest`."),
    ] = None,
    since: _ChangesSince = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Send the morning's mail now: your position, the changes and troubles, and the workbook."""
    with Warehouse.open(db) as warehouse:
        failures = alerts.send_report(warehouse, since or now() - timedelta(days=1), targets or ())
    for line in failures or ["The report is sent."]:
        say(line)
    if failures:
        raise typer.Exit(PARTLY_FAILED)
