"""Crawling from Python."""

import asyncio
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from webominer.api.after_run import match_and_alert
from webominer.crawler import (
    CrawlOptions,
    CrawlReport,
    Progress,
    Site,
    crawl_sites,
    read_config,
    sites_of,
)
from webominer.fetching.blocking import run_blocking
from webominer.model import UsageError
from webominer.warehouse import Warehouse

Sites = str | Site | Iterable[str | Site]


async def crawl_async(
    sites: Sites = (),
    *,
    db: str | Path = "webominer.db",
    config: str | Path | None = None,
    mirror: str | Path | None = None,
    warc: str | Path | None = None,
    on_progress: Callable[[Progress], None] | None = None,
    stop: threading.Event | None = None,
    **settings: Any,
) -> CrawlReport:
    """Crawl addresses, `Site`s and the shops of a `config` file into the warehouse `db`.

    `settings` are keys of shops.toml, such as `delay=2`, and hold for every site. A site that fails is reported, not
    raised. Setting `stop` ends the runs for good; cancelling the task leaves them to be resumed.
    """
    given = [sites] if isinstance(sites, str | Site) else list(sites)
    chosen = [
        *sites_of([site for site in given if isinstance(site, str)], settings.pop("urls", ())),
        *(site for site in given if isinstance(site, Site)),
        *(read_config(config) if config else ()),
    ]
    if not chosen:
        raise UsageError("There is nothing to crawl; give a shop's address, or a config file.")
    chosen = [site.with_settings(settings) for site in chosen]
    options = CrawlOptions(Path(mirror) if mirror else None, Path(warc) if warc else None, on_progress, stop)
    with await asyncio.to_thread(Warehouse.open, db, create=True) as warehouse:
        return await asyncio.to_thread(match_and_alert, warehouse, await crawl_sites(warehouse, chosen, options))


def crawl(sites: Sites = (), **options: Any) -> CrawlReport:
    """As `crawl_async`, but it waits for the end. It also works where an event loop is running, as in a notebook."""
    return run_blocking(crawl_async(sites, **options))
