"""`webominer merge`."""

from typing import Annotated

import typer

from webominer.cli.console import say
from webominer.cli.options import DEFAULT_DB, DbOption
from webominer.comparison.compare import find_product
from webominer.comparison.corrections import merge_products
from webominer.comparison.grouping import group_offers
from webominer.model import UsageError
from webominer.warehouse import Warehouse


def command(
    products: Annotated[list[str], typer.Argument(help="Two or more products, by their numbers from `compare`.")],
    db: DbOption = DEFAULT_DB,
) -> None:
    """Make one product of several that matching kept apart. Later crawls leave it so."""
    if len(products) < 2:
        raise UsageError("A merge needs two products or more, as in: webominer merge 12 31.")
    with Warehouse.open(db) as warehouse:
        group_offers(warehouse)
        with warehouse.write() as connection:
            kept = merge_products(connection, [find_product(connection, product) for product in products])
    say(f"They are now product {kept}.")
