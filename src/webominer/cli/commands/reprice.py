"""`webominer reprice`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from webominer.api import selling
from webominer.api.connections import Warehouse
from webominer.api.shops import change_shop
from webominer.cli import filters
from webominer.cli.console import counted, say
from webominer.cli.options import DEFAULT_DB, DbOption, OwnOption, OwnQueryArgument
from webominer.cli.output import Format, Output, OutputOption, columns_of, row_of
from webominer.cli.seller_display import repricing_table
from webominer.model import UsageError
from webominer.reports.repricing.import_files import Platform
from webominer.reports.repricing.suggestions import Repricing, Suggestion
from webominer.reports.sheets import repricing_sheet
from webominer.search.query import Query

_PLATFORMS: dict[str, Platform] = {"shopify": "shopify", "woocommerce": "woocommerce"}
PriceFormat = StrEnum("PriceFormat", [*Format, *_PLATFORMS])  # type: ignore[misc]


def command(
    words: OwnQueryArgument = None,
    own: OwnOption = None,
    rules: Annotated[Path | None, typer.Option(metavar="FILE", help="Rules in TOML; by default the saved.")] = None,
    save: Annotated[bool, typer.Option("--save", help="Keep these rules, also for the dashboard and mail.")] = False,
    undercut: Annotated[str | None, typer.Option(metavar="AMOUNT", help="Below the rival, as in 0.01 or 2%.")] = None,
    min_margin: Annotated[
        str | None, typer.Option(metavar="PERCENT", help="The least margin, of the price without tax.")
    ] = None,
    category: filters.CategoryOption = None,
    brand: filters.BrandOption = None,
    shops: filters.ShopsOption = None,
    region: filters.RegionOption = None,
    format: Annotated[
        PriceFormat | None,
        typer.Option("--format", "-f", case_sensitive=False, help="The last two are CSV files for a shop to import."),
    ] = None,
    output: OutputOption = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Suggest a new price for each of your products, with the reason. Nothing is written to any shop."""
    platform = _PLATFORMS.get(str(format))
    out = Output.choose(Format.CSV if platform else Format(str(format)) if format else None, output)
    if save and not rules:
        raise UsageError("There are no rules to save; name their file with --rules.")
    query = Query(" ".join(words or ()), category=category, brand=brand, shops=tuple(shops or ()), region=region)
    pricing = selling.Pricing(rules, undercut, min_margin)
    with Warehouse.open(db) as warehouse:
        if own:
            change_shop(warehouse, own, own=True)
        if save and rules:
            selling.save_rules(warehouse, rules)
        found = selling.suggest_prices(warehouse, query, pricing)
        if platform:
            file = selling.price_files(warehouse, found)[platform]
            out.rows(file.columns, file.rows)
            remarks = (*found.remarks, f"The file has {counted(len(file.rows), 'row')}.", *file.remarks)
        else:
            _write(out, found)
            remarks = found.remarks
    for line in (f"{found.shop}: {found.summary}.", *remarks):
        say(line)


def _write(out: Output, found: Repricing) -> None:
    if out.format is Format.TABLE:
        out.show(repricing_table(found.suggestions))
    elif out.format is Format.XLSX:
        out.workbook([repricing_sheet(found.suggestions)])
    else:
        out.rows(columns_of(Suggestion), map(row_of, found.suggestions))
