"""Crawling: from a site's start addresses to its lists, stored page by page so that a crawl can always resume."""

from webominer.ingest.crawl.config import read_config, sites_of
from webominer.ingest.crawl.options import CrawlOptions
from webominer.ingest.crawl.report import CrawlReport, Progress, SiteReport
from webominer.ingest.crawl.session import concluded, crawl_sites
from webominer.ingest.crawl.site import Site

__all__ = [
    "CrawlOptions",
    "CrawlReport",
    "Progress",
    "Site",
    "SiteReport",
    "concluded",
    "crawl_sites",
    "read_config",
    "sites_of",
]
