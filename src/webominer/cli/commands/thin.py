"""`webominer thin`."""

from datetime import datetime, timedelta
from typing import Annotated

from webominer.api.connections import Warehouse
from webominer.api.runs import thin
from webominer.cli.console import counted, say
from webominer.cli.options import DEFAULT_DB, DbOption, time_option
from webominer.model.times import now

_KEPT_WHOLE = timedelta(days=90)


def command(
    before: Annotated[datetime | None, time_option("--before", "Leave later sightings alone; 90d by default.")] = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Delete old sightings that only repeat their neighbours. No price interval changes."""
    with Warehouse.open(db) as warehouse:
        deleted = thin(warehouse, before or now() - _KEPT_WHOLE)
    say(f"{counted(deleted, 'sighting')} deleted; the price history is unchanged.")
