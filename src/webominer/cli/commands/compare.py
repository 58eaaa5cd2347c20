"""`webominer compare`."""

from dataclasses import replace
from typing import Annotated

import typer

from webominer.api.connections import Warehouse
from webominer.api.products import Sort, search
from webominer.cli.console import say
from webominer.cli.filters import CurrencyOption, with_filters
from webominer.cli.options import DEFAULT_DB, DbOption
from webominer.cli.output import Format, FormatOption, Output, OutputOption, columns_of
from webominer.cli.price_display import results_parts
from webominer.reports.compare import OFFER_COLUMNS, Comparison, Results, offer_rows
from webominer.search.query import Query

_SCREENFUL = 20
_MOST_PRODUCTS = 10**9
_JSON_FIELDS = [name for name in columns_of(Comparison) if name != "trend"]


@with_filters
def command(
    filters: Query,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="QUERY", help="As in '17-inch Samsung monitors under $200 near Windsor'."),
    ] = None,
    currency: CurrencyOption = None,
    sort: Annotated[Sort, typer.Option(case_sensitive=False, help="The order of the products.")] = "relevance",
    limit: Annotated[
        int | None,
        typer.Option(
            min=1, max=_MOST_PRODUCTS, metavar="N", help=f"Products to show: {_SCREENFUL} in a table, else all."
        ),
    ] = None,
    with_shipping: Annotated[
        bool, typer.Option("--with-shipping", help="Rank and limit by the total with delivery.")
    ] = False,
    brief: Annotated[bool, typer.Option("--brief", help="In a table, only the prices.")] = False,
    format: FormatOption = None,
    output: OutputOption = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Find products, with each shop's price, the last year's prices, and where and when to buy."""
    out = Output.choose(format, output)
    query = replace(filters, text=" ".join(words or ()), currency=currency, with_shipping=with_shipping)
    limit = limit or (_SCREENFUL if out.format is Format.TABLE else None)
    with Warehouse.open(db) as warehouse:
        results = search(warehouse, query, sort, limit)
    _write(out, results, brief, with_shipping)
    for remark in results.remarks:
        say(remark)
    if not results.total:
        say("No product matches; try fewer words or filters.")
    elif results.total > len(results.products):
        say(f"These are {len(results.products)} of {results.total:,} products; --limit shows more.")


def _write(out: Output, results: Results, brief: bool, with_shipping: bool) -> None:
    if out.format is Format.TABLE:
        out.show(*results_parts(results.products, brief=brief, with_shipping=with_shipping))
    elif out.format is Format.JSON:
        out.document([{name: getattr(product, name) for name in _JSON_FIELDS} for product in results.products])
    else:
        out.rows(OFFER_COLUMNS, offer_rows(results.products))
