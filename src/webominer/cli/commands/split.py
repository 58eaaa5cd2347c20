"""`webominer split`."""

from typing import Annotated

import typer

from webominer.api.warehouse import open_warehouse
from webominer.cli.console import say
from webominer.cli.options import DEFAULT_DB, DbOption


def command(
    offers: Annotated[list[int], typer.Argument(help="Offers of one product, by their numbers from `compare`.")],
    db: DbOption = DEFAULT_DB,
) -> None:
    """Take wrongly matched offers out of their product, into a new one. Later crawls leave it so."""
    with open_warehouse(db) as warehouse:
        new = warehouse.split(*offers)
    say(f"Split off as product {new}.")
