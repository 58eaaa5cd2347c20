"""`webominer merge`."""

from typing import Annotated

import typer

from webominer.api.warehouse import open_warehouse
from webominer.cli.console import say
from webominer.cli.options import DEFAULT_DB, DbOption
from webominer.model import UsageError


def command(
    products: Annotated[list[str], typer.Argument(help="Two or more products, by their numbers from `compare`.")],
    db: DbOption = DEFAULT_DB,
) -> None:
    """Make one product of several that matching kept apart. Later crawls leave it so."""
    if len(products) < 2:
        raise UsageError("A merge needs two products or more, as in: webominer merge 12 31.")
    with open_warehouse(db) as warehouse:
        kept = warehouse.merge(*products)
    say(f"They are now product {kept}.")
