"""What follows a load or a crawl."""

from collections.abc import Sequence

from webominer.alerts.delivery import deliver_alerts
from webominer.alerts.digests import check_health, queue_digest
from webominer.alerts.watches import check_watches
from webominer.crawler import CrawlReport, SiteReport
from webominer.model import MissingExtraError
from webominer.model.times import now
from webominer.search.grouping import group_offers
from webominer.warehouse import Warehouse
from webominer.warehouse.runs.lifecycle import RunSummary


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


def match_and_alert(warehouse: Warehouse, reports: Sequence[SiteReport]) -> CrawlReport:
    """Match a crawl's new offers and send the alerts, once for all sites."""
    runs = [report.run for report in reports if report.run]
    return CrawlReport(tuple(reports), tuple(after_run(warehouse, runs)) if runs else ())
