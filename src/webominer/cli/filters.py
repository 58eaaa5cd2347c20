"""The options by which commands narrow offers; each is a field of `search.query.Query`."""

from collections.abc import Callable
from decimal import Decimal
from functools import wraps
from inspect import signature
from typing import Annotated, Any

import typer

from webominer.search.query import Query
from webominer.values.amounts import parse_amount


def amount_option(name: str, help: str, **settings: Any) -> Any:
    return typer.Option(name, parser=parse_amount, metavar="AMOUNT", help=help, **settings)


_PANEL: dict[str, Any] = {"rich_help_panel": "Filters"}

CategoryOption = Annotated[str | None, typer.Option("--category", help="Words of the shop's category.", **_PANEL)]
BrandOption = Annotated[str | None, typer.Option("--brand", help="Only this brand.", **_PANEL)]
ShopsOption = Annotated[list[str] | None, typer.Option("--shop", help="Only this shop; may be repeated.", **_PANEL)]
RegionOption = Annotated[str | None, typer.Option("--region", help="Only shops of this region.", **_PANEL)]
CurrencyOption = Annotated[
    str | None, typer.Option("--currency", help="Of all amounts; by default the warehouse's commonest.")
]


def _filters(
    category: CategoryOption = None,
    brand: BrandOption = None,
    min_price: Annotated[Decimal | None, amount_option("--min-price", "Only offers at or over this.", **_PANEL)] = None,
    max_price: Annotated[
        Decimal | None, amount_option("--max-price", "Only offers at or under this.", **_PANEL)
    ] = None,
    shops: ShopsOption = None,
    region: RegionOption = None,
    min_rating: Annotated[float | None, typer.Option(help="At least this rating of 5.", **_PANEL)] = None,
    in_stock: Annotated[bool, typer.Option("--in-stock", help="Leave out sold-out offers.", **_PANEL)] = False,
    on_sale: Annotated[
        bool, typer.Option("--on-sale", help="Only offers below their regular price.", **_PANEL)
    ] = False,
) -> Query:
    return Query(
        category=category,
        brand=brand,
        min_price=min_price,
        max_price=max_price,
        shops=tuple(shops or ()),
        region=region,
        min_rating=min_rating,
        in_stock=in_stock,
        on_sale=on_sale,
    )


def _range_filters(
    category: CategoryOption = None, brand: BrandOption = None, shops: ShopsOption = None, region: RegionOption = None
) -> Query:
    return Query(category=category, brand=brand, shops=tuple(shops or ()), region=region)


def with_range_filters(command: Callable[..., None]) -> Callable[..., None]:
    """As `with_filters`, with only those that choose among the own products and the rivals."""
    return with_filters(command, _range_filters)


def with_filters(command: Callable[..., None], query_of: Callable[..., Query] = _filters) -> Callable[..., None]:
    """Give a command every filter option. Its first parameter receives them as a `Query`."""
    shared = signature(query_of).parameters
    _, *own = signature(command).parameters.values()

    @wraps(command)
    def run(**options: Any) -> None:
        filters = query_of(**{name: options.pop(name) for name in shared})
        command(filters, **options)

    # Typer reads a command's options from its signature.
    run.__signature__ = signature(command).replace(parameters=[*own, *shared.values()])  # type: ignore[attr-defined]
    return run
