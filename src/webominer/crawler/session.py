"""Crawling several sites side by side."""

import asyncio
from collections.abc import Sequence

from webominer.crawler.crawler import crawl_site
from webominer.crawler.options import CrawlOptions, Shared
from webominer.crawler.report import SiteReport
from webominer.crawler.site import Site
from webominer.fetching.browser import Browser
from webominer.fetching.warc_writer import WarcWriter
from webominer.warehouse import Warehouse

MAX_SITES_AT_ONCE = 32  # each has a thread, and on PostgreSQL up to two connections


async def crawl_sites(warehouse: Warehouse, sites: Sequence[Site], options: CrawlOptions) -> list[SiteReport]:
    """A site that fails is reported, and the others go on."""
    room = asyncio.Semaphore(MAX_SITES_AT_ONCE)

    async def in_turn(site: Site) -> SiteReport:
        async with room:
            return await crawl_site(site, shared)

    async with Browser() as browser:
        shared = Shared(warehouse, options, browser, WarcWriter(options.warc) if options.warc else None)
        async with asyncio.TaskGroup() as group:
            crawls = [group.create_task(in_turn(site)) for site in sites]
    return [crawl.result() for crawl in crawls]
