"""`webominer backup`."""

from pathlib import Path
from typing import Annotated

import typer

from webominer.cli.console import say
from webominer.cli.options import DEFAULT_DB, DbOption
from webominer.warehouse import Warehouse
from webominer.warehouse.database.backups import back_up


def command(
    file: Annotated[Path, typer.Argument(help="A warehouse itself; from PostgreSQL, an archive for pg_restore.")],
    db: DbOption = DEFAULT_DB,
) -> None:
    """Copy the warehouse as it stands at this instant. A crawl may go on meanwhile."""
    with Warehouse.open(db) as warehouse:
        back_up(warehouse, file)
    say(f"{warehouse.name} is backed up in {file}.")
