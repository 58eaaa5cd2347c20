"""Loading files into a warehouse."""

from collections.abc import Callable, Iterable
from pathlib import Path

from webominer.api.after_run import after_run
from webominer.loading import loader
from webominer.loading.loader import LoadOptions, LoadProgress, LoadResult
from webominer.warehouse import Warehouse

__all__ = ["LoadOptions", "LoadProgress", "LoadResult", "load"]


def load(
    db: str | Path,
    paths: Iterable[Path],
    options: LoadOptions,
    tell: Callable[[str], None],
    on_progress: Callable[[LoadProgress], None] = lambda _: None,
) -> LoadResult:
    """Store the files, then match their offers and send the alerts. `tell` gets remarks on the way."""
    result = loader.load(db, paths, options, tell, on_progress)
    if result.runs:
        with Warehouse.open(db) as warehouse:
            for message in after_run(warehouse, result.runs):
                tell(message)
    return result
