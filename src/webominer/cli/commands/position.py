"""`webominer position`."""

from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from decimal import Decimal
from typing import Annotated, Any

from rich.text import Text

from webominer.api.connections import Warehouse
from webominer.api.reports import own_position
from webominer.api.shops import change_shop
from webominer.cli import filters
from webominer.cli.console import say
from webominer.cli.options import DEFAULT_DB, DbOption, OwnOption, OwnQueryArgument, percent_option, span_option
from webominer.cli.output import Format, FormatOption, Output, OutputOption
from webominer.cli.tables import cell, table
from webominer.exporting.workbook import Sheet
from webominer.model.times import now
from webominer.reports.position import USUAL_MARGIN, Position
from webominer.reports.position_sheet import PositionSheet
from webominer.search.query import Query

_USUAL_MARGIN = Decimal(str(USUAL_MARGIN))
_SHOWN = ("name", "price", "standing", "rank", "rival", "gap", "gap %", "age")
_STYLES = {"bad": "red", "good": "green", "faint": "dim"}


def command(
    words: OwnQueryArgument = None,
    own: OwnOption = None,
    margin: Annotated[Decimal, percent_option("Further below all rivals is needlessly cheap.")] = _USUAL_MARGIN,
    max_age: Annotated[timedelta | None, span_option("Leave out older prices, as in 3d.")] = None,
    category: filters.CategoryOption = None,
    brand: filters.BrandOption = None,
    shops: filters.ShopsOption = None,
    region: filters.RegionOption = None,
    format: FormatOption = None,
    output: OutputOption = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Show where your shop is undercut and where it is needlessly cheap. --shop and --region choose the rivals."""
    out = Output.choose(format, output)
    query = Query(" ".join(words or ()), category=category, brand=brand, shops=tuple(shops or ()), region=region)
    with Warehouse.open(db) as warehouse:
        if own:
            change_shop(warehouse, own, own=True)
        report = own_position(warehouse, query, float(margin), max_age)
    _write(out, report)
    standings = Counter(product.standing for product in report.products)
    summary = ", ".join(f"{count:,} {standing}" for standing, count in standings.items())
    for line in (f"{report.shop}: {summary or 'no product with a price matches'}.", *report.remarks):
        say(line)


def _write(out: Output, report: Position) -> None:
    sheet = PositionSheet(report)
    if out.format is Format.JSON:
        out.document(report.products)
    elif out.format is Format.XLSX:
        out.workbook([Sheet(sheet.columns, sheet.rows(), highlight=sheet.highlight)])
    elif out.format is Format.TABLE:
        out.show(table([*_SHOWN, *sheet.price_columns, "notes"], _styled(sheet)))
    else:
        out.rows(sheet.columns, sheet.rows())


def _styled(sheet: PositionSheet) -> Iterator[dict[str, Any]]:
    for row in sheet.rows():
        styles = {
            name: colour
            for name in ("price", "standing", *sheet.price_columns)
            if (colour := sheet.highlight(row, name))
        }
        row |= {name: Text(cell(row[name]).plain, _STYLES[colour]) for name, colour in styles.items()}
        age = row["rival_seen"] and _age(now() - row["rival_seen"])
        yield {"rival": row["cheapest_rival"], "gap %": row["gap_percent"], "age": age} | row


def _age(span: timedelta) -> str:
    hours = max(span // timedelta(hours=1), 0)
    return f"{hours} h" if hours < 48 else f"{span.days} d"
