"""Crawling several sites side by side, so that one's failure costs the others nothing."""

import asyncio
import gc
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

from webominer.crawler.mining_pool import MiningPool
from webominer.crawler.options import CrawlOptions, SharedResources
from webominer.crawler.report import SiteReport
from webominer.crawler.site import Site
from webominer.crawler.site_crawl import SiteCrawl
from webominer.crawler.store import CrawlStore
from webominer.crawler.worker import Worker
from webominer.fetching.browser import Browser
from webominer.fetching.http import HttpClient, Limits
from webominer.fetching.politeness import PoliteClient
from webominer.fetching.warc_writer import WarcWriter
from webominer.model import WebOMinerError
from webominer.warehouse import Warehouse, WarehouseError

_log = logging.getLogger(__name__)
MAX_SITES_AT_ONCE = 32  # each has a thread, and on PostgreSQL up to two connections
_OBJECTS_PER_COLLECTION = 10_000


async def crawl_sites(warehouse: Warehouse, sites: Sequence[Site], options: CrawlOptions) -> list[SiteReport]:
    """Crawl the sites side by side. One that fails is reported, and the others go on."""
    room = asyncio.Semaphore(MAX_SITES_AT_ONCE)

    async def in_turn(site: Site) -> SiteReport:
        async with room:
            return await crawl_site(site, shared)

    async with Browser() as browser, MiningPool() as pool, _collecting_seldom():
        warc = WarcWriter(options.warc) if options.warc else None
        shared = SharedResources(warehouse, options, browser, pool, warc)
        async with asyncio.TaskGroup() as group:
            crawls = [group.create_task(in_turn(site)) for site in sites]
    return [crawl.result() for crawl in crawls]


@asynccontextmanager
async def _collecting_seldom() -> AsyncIterator[None]:
    """A crawl keeps much and makes few cycles, which the garbage collector would search for again and again."""
    usual = gc.get_threshold()
    if is_raised := 0 < usual[0] < _OBJECTS_PER_COLLECTION:
        gc.set_threshold(_OBJECTS_PER_COLLECTION)
    try:
        yield
    finally:
        if is_raised:
            gc.set_threshold(*usual)


async def crawl_site(site: Site, shared: SharedResources) -> SiteReport:
    """Crawl one site. If this is cancelled, or the process dies, the run stays open for the next crawl to resume."""
    worker, store = Worker(), CrawlStore(shared.warehouse, site)
    named = (*site.addresses, *filter(None, [site.catalogue_address])) if shared.options.allow_private else ()
    try:
        async with HttpClient(named, Limits(seconds=site.timeout), site.proxy) as http:
            client = PoliteClient(http, shared.throttles, site.delay)
            return await SiteCrawl(site, shared, client, store, worker).run()
    except WarehouseError as error:  # the run stays open, to be resumed once the warehouse is back
        return SiteReport(store.shop_name, "failed", message=str(error))
    except WebOMinerError as error:
        return _fail_run(store, worker, str(error))
    except Exception as error:  # a fault of ours on one site must not cost the others their night
        _log.exception("The crawl of %s broke down", store.shop_name)
        return _fail_run(store, worker, f"Internal error ({type(error).__name__}); please report it.")
    finally:
        worker.close()
        store.close()


def _fail_run(store: CrawlStore, worker: Worker, message: str) -> SiteReport:
    """End the run as failed. Left open, it would look healthy, and be resumed at the very page that ended it."""
    worker.close()
    summary = None
    with suppress(WarehouseError):
        summary = store.finish("failed", (), {}, message)
    return SiteReport(store.shop_name, "failed", message=message, run=summary)
