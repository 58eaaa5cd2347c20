"""What follows a load or a crawl."""

from collections.abc import Sequence

from webominer.comparison.bulletins import check_health, queue_digest
from webominer.comparison.delivery import deliver_alerts
from webominer.comparison.grouping import group_offers
from webominer.comparison.watches import check_watches
from webominer.model import MissingExtraError
from webominer.model.times import now
from webominer.warehouse import Warehouse
from webominer.warehouse.runs import RunSummary


def after_run(warehouse: Warehouse, runs: Sequence[RunSummary]) -> list[str]:
    """Call it once, outside any transaction, when all shops' runs have ended. Returns messages for the user."""
    group_offers(warehouse)
    began = now()
    messages = [f"Alert: {title}" for title in [*check_watches(warehouse), *check_health(warehouse)]]
    queue_digest(warehouse, runs, began)
    try:
        return messages + deliver_alerts(warehouse)
    except MissingExtraError as error:
        return [*messages, str(error)]
