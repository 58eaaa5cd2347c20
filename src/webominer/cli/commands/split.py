"""`webominer split`."""

from typing import Annotated

import typer

from webominer.cli.console import say
from webominer.cli.options import DEFAULT_DB, DbOption
from webominer.comparison.corrections import split_offers
from webominer.comparison.grouping import group_offers
from webominer.warehouse import Warehouse


def command(
    offers: Annotated[list[int], typer.Argument(help="Offers of one product, by their numbers from `compare`.")],
    db: DbOption = DEFAULT_DB,
) -> None:
    """Take wrongly matched offers out of their product, into a new one. Later crawls leave it so."""
    with Warehouse.open(db) as warehouse:
        group_offers(warehouse)
        with warehouse.write() as connection:
            new = split_offers(connection, offers)
    say(f"Split off as product {new}.")
