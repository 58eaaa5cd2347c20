"""What follows a load or a crawl."""

from collections.abc import Sequence

from webominer.warehouse import Warehouse
from webominer.warehouse.runs import RunSummary


def after_run(warehouse: Warehouse, runs: Sequence[RunSummary]) -> list[str]:
    """Call it once, outside any transaction, when all shops' runs have ended. Returns messages for the user."""
    return []
