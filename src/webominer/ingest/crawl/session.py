"""Crawling several sites side by side."""

import asyncio
from collections.abc import Sequence

from webominer.fetching.browser import Browser
from webominer.fetching.warc_writer import WarcWriter
from webominer.ingest.after_run import after_run
from webominer.ingest.crawl.crawler import crawl_site
from webominer.ingest.crawl.options import CrawlOptions, Shared
from webominer.ingest.crawl.report import CrawlReport, SiteReport
from webominer.ingest.crawl.site import Site
from webominer.warehouse import Warehouse

MAX_SITES_AT_ONCE = 32  # each has a thread, and on PostgreSQL up to two connections


async def crawl_sites(warehouse: Warehouse, sites: Sequence[Site], options: CrawlOptions) -> list[SiteReport]:
    """A site that fails is reported, and the others go on. Follow it with `concluded`."""
    room = asyncio.Semaphore(MAX_SITES_AT_ONCE)

    async def in_turn(site: Site) -> SiteReport:
        async with room:
            return await crawl_site(site, shared)

    async with Browser() as browser:
        shared = Shared(warehouse, options, browser, WarcWriter(options.warc) if options.warc else None)
        async with asyncio.TaskGroup() as group:
            crawls = [group.create_task(in_turn(site)) for site in sites]
    return [crawl.result() for crawl in crawls]


def concluded(warehouse: Warehouse, reports: Sequence[SiteReport]) -> CrawlReport:
    """Match the new offers and send the alerts, once for all sites."""
    runs = [report.run for report in reports if report.run]
    return CrawlReport(tuple(reports), tuple(after_run(warehouse, runs)) if runs else ())
