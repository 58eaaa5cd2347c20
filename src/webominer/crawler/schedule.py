"""Which shops are due to be crawled again."""

import math
import time
from collections.abc import Mapping, Sequence

from webominer.crawler.site import Site, StoredSite
from webominer.warehouse import Connection, Warehouse
from webominer.warehouse.runs.lifecycle import latest_crawl
from webominer.warehouse.shops import Shop, all_shops

DEFAULT_INTERVAL_SECONDS = 86400
# Cron starts a little earlier on some nights than on others, which must not cost a daily shop its day.
_EARLY_SHARE = 0.02
_RETRY_SECONDS = 3600  # for a shop that was down; one that blocks us gets its whole interval


def site_of_shop(shop: Shop) -> Site:
    """A shop as the warehouse remembers it."""
    return StoredSite.checked({"name": shop.name, "start": shop.url or ()}, where=f"{shop.name}: ")


def scheduled_sites(connection: Connection) -> list[Site]:
    """The stored shops that have an address and a re-crawl interval."""
    return [site_of_shop(shop) for shop in all_shops(connection) if shop.url and shop.recrawl_seconds]


def due_sites(
    warehouse: Warehouse, sites: Sequence[Site], tried: Mapping[str, float] | None = None
) -> tuple[list[Site], float]:
    """The sites that are due now, and the seconds until the next of the others is.

    `tried` gives the time of this process's last attempt by shop, since one that failed early has left no run.
    """
    with warehouse.read() as connection:
        times = [due_at(connection, site, (tried or {}).get(site.shop, -math.inf)) for site in sites]
    now = time.time()
    due = [site for site, at in zip(sites, times, strict=True) if at <= now]
    return due, min((at - now for at in times if at > now), default=math.inf)


def due_at(connection: Connection, site: Site, tried_at: float = 0) -> float:
    """When a site is next due, as a timestamp."""
    shop = site.stored_shop(connection)
    interval = (site.every or (shop and shop.recrawl_seconds) or DEFAULT_INTERVAL_SECONDS) * (1 - _EARLY_SHARE)
    retry = min(interval, _RETRY_SECONDS)
    latest = latest_crawl(connection, shop) if shop else None
    if not latest or latest.status == "running":
        return tried_at + retry
    return max(tried_at + retry, latest.started_at.timestamp() + (retry if latest.status == "failed" else interval))
