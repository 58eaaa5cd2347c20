"""`webominer backup`."""

from pathlib import Path
from typing import Annotated

import typer

from webominer.api.connections import Warehouse
from webominer.api.runs import back_up
from webominer.cli.console import say
from webominer.cli.options import DEFAULT_DB, DbOption


def command(
    file: Annotated[Path, typer.Argument(help="A warehouse itself; from PostgreSQL, an archive for pg_restore.")],
    db: DbOption = DEFAULT_DB,
) -> None:
    """Copy the warehouse as it stands at this instant. A crawl may go on meanwhile."""
    with Warehouse.open(db) as warehouse:
        back_up(warehouse, file)
    say(f"{warehouse.name} is backed up in {file}.")
