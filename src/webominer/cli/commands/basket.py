"""`webominer basket`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import RenderableType

from webominer.api import baskets
from webominer.api.connections import Warehouse
from webominer.cli.console import counted, say
from webominer.cli.filters import CurrencyOption
from webominer.cli.options import DEFAULT_DB, DbOption
from webominer.cli.output import Format, FormatOption, Output, OutputOption
from webominer.cli.tables import table
from webominer.reports.basket import PLAN_COLUMNS, Basket, plan_rows
from webominer.search.rates import money
from webominer.sources.wanted_items import read_wanted_items

ItemsArgument = Annotated[
    list[str] | None, typer.Argument(metavar="ITEM…", help="A product's number or words, as in 31 or '2x desk lamp'.")
]
FileOption = Annotated[
    Path | None, typer.Option("--from", metavar="FILE", help="An item a line, or a table with item and quantity.")
]


def command(
    items: ItemsArgument = None,
    file: FileOption = None,
    named: Annotated[str | None, typer.Option("--list", metavar="NAME", help="The items of this named list.")] = None,
    max_shops: Annotated[int | None, typer.Option(min=1, metavar="N", help="Order from at most this many.")] = None,
    currency: CurrencyOption = None,
    format: FormatOption = None,
    output: OutputOption = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Find the cheapest way to buy several products across shops, with delivery."""
    out = Output.choose(format, output)
    wanted = [*(items or ()), *(read_wanted_items(file) if file else ())]
    with Warehouse.open(db) as warehouse:
        basket = baskets.basket(warehouse, wanted, named, currency, max_shops)
    if out.format is Format.JSON:
        out.document(basket)
    elif out.format is Format.TABLE:
        out.show(*basket_parts(basket))
    else:
        out.rows(PLAN_COLUMNS, plan_rows(basket))
    for remark in basket.remarks:
        say(remark)


def basket_parts(basket: Basket) -> Iterator[RenderableType]:
    """A basket for a person to read."""

    def shown(row: dict[str, Any]) -> dict[str, Any]:
        amounts = {key: money(row[key], basket.currency) for key in ("price", "total") if row[key] is not None}
        return row | {"total": "unknown"} | amounts

    if not basket.shops:
        yield "Nothing of it can be bought."
        return
    yield table(("shop", "name", "quantity", "price", "total", "url"), map(shown, plan_rows(basket)))
    yield f"\nTotal: {money(basket.total, basket.currency)} at {counted(len(basket.shops), 'shop')}."
    if (single := basket.single_shop) and len(basket.shops) > 1:
        lacking = [name for name in single.missing if name not in basket.missing]
        more = (
            f"without {', '.join(lacking)}"
            if lacking
            else f"{money(single.total - basket.total, basket.currency)} more"
        )
        yield f"The best single shop is {single.shops[0].shop}: {money(single.total, basket.currency)}, {more}."
    for wait in basket.wait_for:
        yield " ".join([f"The advice would wait for {wait.name}.", *wait.reasons[:1]])
