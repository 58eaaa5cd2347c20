"""The options by which commands narrow offers; each is a field of `comparison.query.Query`."""

from decimal import Decimal
from typing import Annotated, Any

import typer

from webominer.comparison.query import parse_amount


def amount_option(name: str, help: str, **settings: Any) -> Any:
    return typer.Option(name, parser=parse_amount, metavar="AMOUNT", help=help, **settings)


_PANEL: dict[str, Any] = {"rich_help_panel": "Filters"}

CategoryOption = Annotated[str | None, typer.Option("--category", help="Words of the shop's category.", **_PANEL)]
BrandOption = Annotated[str | None, typer.Option("--brand", help="Only this brand.", **_PANEL)]
MinPriceOption = Annotated[Decimal | None, amount_option("--min-price", "Only offers at or over this.", **_PANEL)]
MaxPriceOption = Annotated[Decimal | None, amount_option("--max-price", "Only offers at or under this.", **_PANEL)]
ShopsOption = Annotated[list[str] | None, typer.Option("--shop", help="Only this shop; may be repeated.", **_PANEL)]
RegionOption = Annotated[str | None, typer.Option("--region", help="Only shops of this region.", **_PANEL)]
MinRatingOption = Annotated[float | None, typer.Option("--min-rating", help="At least this rating of 5.", **_PANEL)]
InStockOption = Annotated[bool, typer.Option("--in-stock", help="Leave out sold-out offers.", **_PANEL)]
OnSaleOption = Annotated[bool, typer.Option("--on-sale", help="Only offers below their regular price.", **_PANEL)]
CurrencyOption = Annotated[
    str | None, typer.Option("--currency", help="Of all amounts; by default the warehouse's commonest.")
]
