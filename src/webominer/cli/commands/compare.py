"""`webominer compare`."""

from dataclasses import fields
from typing import Annotated

import typer

from webominer.cli import filters
from webominer.cli.console import say
from webominer.cli.options import DEFAULT_DB, DbOption
from webominer.cli.output import Format, FormatOption, Output, OutputOption
from webominer.cli.price_display import results_parts
from webominer.comparison.compare import OFFER_COLUMNS, Comparison, Results, compare, offer_rows
from webominer.comparison.grouping import catch_up
from webominer.comparison.query import Query
from webominer.warehouse import Warehouse
from webominer.warehouse.search import Sort

_SCREENFUL = 20
_MOST_PRODUCTS = 10**9
_JSON_FIELDS = [field.name for field in fields(Comparison) if field.name != "trend"]


def command(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="QUERY", help="As in '17-inch Samsung monitors under $200 near Windsor'."),
    ] = None,
    category: filters.CategoryOption = None,
    brand: filters.BrandOption = None,
    min_price: filters.MinPriceOption = None,
    max_price: filters.MaxPriceOption = None,
    shops: filters.ShopsOption = None,
    region: filters.RegionOption = None,
    min_rating: filters.MinRatingOption = None,
    in_stock: filters.InStockOption = False,
    on_sale: filters.OnSaleOption = False,
    currency: filters.CurrencyOption = None,
    sort: Annotated[Sort, typer.Option(case_sensitive=False, help="The order of the products.")] = "relevance",
    limit: Annotated[
        int | None,
        typer.Option(
            min=1, max=_MOST_PRODUCTS, metavar="N", help=f"Products to show: {_SCREENFUL} in a table, else all."
        ),
    ] = None,
    brief: Annotated[bool, typer.Option("--brief", help="In a table, only the prices.")] = False,
    format: FormatOption = None,
    output: OutputOption = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Find products, with each shop's price, the last year's prices, and where and when to buy."""
    out = Output.choose(format, output)
    query = Query(
        " ".join(words or ()),
        category=category,
        brand=brand,
        min_price=min_price,
        max_price=max_price,
        currency=currency,
        shops=tuple(shops or ()),
        region=region,
        min_rating=min_rating,
        in_stock=in_stock,
        on_sale=on_sale,
    )
    with Warehouse.open(db) as warehouse:
        catch_up(warehouse)
        with warehouse.read() as connection:
            results = compare(
                connection, query, sort=sort, limit=limit or (_SCREENFUL if out.format is Format.TABLE else None)
            )
    _write(out, results, brief)
    for remark in results.remarks:
        say(remark)
    if not results.total:
        say("No product matches; try fewer words or filters.")
    elif results.total > len(results.products):
        say(f"These are {len(results.products)} of {results.total:,} products; --limit shows more.")


def _write(out: Output, results: Results, brief: bool) -> None:
    if out.format is Format.TABLE:
        out.show(*results_parts(results.products, brief=brief))
    elif out.format is Format.JSON:
        out.document([{name: getattr(product, name) for name in _JSON_FIELDS} for product in results.products])
    else:
        out.rows(OFFER_COLUMNS, offer_rows(results.products))
