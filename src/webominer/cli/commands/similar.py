"""`webominer similar`."""

from collections.abc import Iterator
from typing import Annotated

import typer
from rich.console import RenderableType

from webominer.api.connections import Warehouse
from webominer.api.products import similar_products
from webominer.cli.filters import CurrencyOption
from webominer.cli.options import DEFAULT_DB, DbOption, ProductArgument
from webominer.cli.output import Format, FormatOption, Output, OutputOption, columns_of, row_of
from webominer.cli.tables import table
from webominer.reports.similar import Similar, Suggestion
from webominer.search.rates import money


def command(
    product: ProductArgument,
    limit: Annotated[int, typer.Option(min=1, max=50, metavar="N", help="Of each of the two answers.")] = 6,
    currency: CurrencyOption = None,
    format: FormatOption = None,
    output: OutputOption = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Show alternatives to a product, the cheapest first, and what is often chosen with it."""
    out = Output.choose(format, output)
    with Warehouse.open(db) as warehouse:
        found = similar_products(warehouse, " ".join(product), currency, limit)
    if out.format is Format.TABLE:
        out.show(*similar_parts(found))
    else:
        groups = {"alternative": found.alternatives, "often_chosen_with": found.often_chosen_with}
        rows = ({"kind": kind} | row_of(each) for kind, group in groups.items() for each in group)
        out.rows(["kind", *columns_of(Suggestion)], rows)


def similar_parts(found: Similar) -> Iterator[RenderableType]:
    """The two answers for a person to read."""
    for title, group, if_none in (
        (f"Alternatives to {found.name}", found.alternatives, "No other product of its kind and size is in stock."),
        ("Often chosen with it", found.often_chosen_with, "There is too little evidence of what is chosen with it."),
    ):
        rows = [
            row_of(each) | {"product": each.product_id, "price": money(each.price, each.currency)} for each in group
        ]
        yield table(("product", "name", "price", "shop", "reasons"), rows, title=title) if rows else if_none
        yield ""
