"""Loading files into a warehouse."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from pathlib import Path

from webominer.api.runs import match_and_alert
from webominer.loading import loader
from webominer.loading.loader import LoadOptions, LoadProgress, LoadResult
from webominer.model import Product
from webominer.warehouse import Warehouse
from webominer.warehouse.offers.price_tables import store_prices
from webominer.warehouse.runs.lifecycle import begin_run, finish_run
from webominer.warehouse.shops import ensure_shop

__all__ = ["LoadOptions", "LoadProgress", "LoadResult", "load"]


def load(
    db: str | Path,
    paths: Iterable[str | Path],
    options: LoadOptions,
    tell: Callable[[str], None],
    on_progress: Callable[[LoadProgress], None] = lambda _: None,
) -> LoadResult:
    """Store the files, then match their offers and send the alerts. `tell` gets remarks on the way."""
    result = loader.load(db, paths, options, tell, on_progress)
    if result.runs:
        with Warehouse.open(db) as warehouse:
            for message in match_and_alert(warehouse, result.runs):
                tell(message)
    return result


def load_prices(warehouse: Warehouse, shop: str, source: str, prices: Mapping[datetime, Sequence[Product]]) -> None:
    """Store a shop's dated prices as one run."""
    with warehouse.write() as connection:
        run = begin_run(connection, ensure_shop(connection, shop), "load")
        store_prices(connection, run, source, prices)
        finish_run(connection, run)
