"""Crawling: once, as a dry run, or for ever."""

import asyncio
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NoReturn

from webominer.api.runs import match_and_alert
from webominer.crawler import (
    CrawlOptions,
    CrawlReport,
    Progress,
    Site,
    SiteReport,
    crawl_sites,
    read_config,
    sites_of,
)
from webominer.crawler.cluster import crawl_on_cluster
from webominer.crawler.schedule import due_sites
from webominer.crawler.selection import Selection
from webominer.fetching.blocking import run_blocking
from webominer.model import UsageError, WebOMinerError
from webominer.warehouse import Warehouse

Sites = str | Site | Iterable[str | Site]
_LONGEST_NAP_SECONDS = 60  # so that a changed shops.toml is soon noticed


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
        return await asyncio.to_thread(finish_crawl, warehouse, chosen, await crawl_sites(warehouse, chosen, options))


def crawl(sites: Sites = (), **options: Any) -> CrawlReport:
    """As `crawl_async`, but it waits for the end. It also works where an event loop is running, as in a notebook."""
    return run_blocking(crawl_async(sites, **options))


def finish_crawl(warehouse: Warehouse, sites: Sequence[Site], reports: Sequence[SiteReport]) -> CrawlReport:
    """Match the new offers and send the alerts, once for all sites."""
    runs = [report.run for report in reports if report.run]
    with warehouse.read() as connection:
        ties = {shop.name: site.skus for site in sites if site.skus and (shop := site.stored_shop(connection))}
    return CrawlReport(tuple(reports), tuple(match_and_alert(warehouse, runs, ties)) if runs else ())


def crawl_into(
    warehouse: Warehouse,
    sites: Sequence[Site],
    options: CrawlOptions,
    scheduler: str | None = None,
    tell: Callable[[str], None] = print,
) -> CrawlReport:
    """Crawl here, or on the Dask cluster at `scheduler`, whose remarks go to `tell`."""
    if scheduler:
        reports = crawl_on_cluster(scheduler, warehouse, sites, options.on_progress or (lambda _: None), tell)
    else:
        reports = run_blocking(crawl_sites(warehouse, sites, options))
    return finish_crawl(warehouse, sites, reports)


@contextmanager
def dry_run(sites: Sequence[Site], options: CrawlOptions) -> Iterator[tuple[Warehouse, list[SiteReport]]]:
    """A real crawl into a warehouse that is thrown away, so that what is shown is exactly what would be stored."""
    with TemporaryDirectory() as folder, Warehouse.open(Path(folder, "dry-run.db"), create=True) as scratch:
        sites = [site.with_settings({"images": False}) for site in sites]
        yield scratch, run_blocking(crawl_sites(scratch, sites, options))


def keep_crawling(
    warehouse: Warehouse, selection: Selection, crawl: Callable[[Sequence[Site]], object], tell: Callable[[str], None]
) -> NoReturn:
    """Call `crawl` with the sites that are due, whenever there are any."""
    tried: dict[str, float] = {}
    while True:
        wait: float = _LONGEST_NAP_SECONDS
        try:
            sites, until_next = due_sites(warehouse, selection.sites(), tried)
            if sites:
                tried |= {site.shop: time.time() for site in sites}
                crawl(sites)
            wait = 0 if sites else min(wait, until_next)
        except WebOMinerError as error:  # a half-edited file or a database restart should not end the service
            tell(f"Error: {error}")
        time.sleep(wait)
