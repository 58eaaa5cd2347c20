"""Crawling: from a site's start addresses to its lists, stored page by page so that a crawl can always resume."""

from webominer.crawler.config import read_config, sites_of
from webominer.crawler.crawler import crawl_sites
from webominer.crawler.options import CrawlOptions
from webominer.crawler.report import CrawlReport, Progress, SiteReport
from webominer.crawler.site import Site

__all__ = [
    "CrawlOptions",
    "CrawlReport",
    "Progress",
    "Site",
    "SiteReport",
    "crawl_sites",
    "read_config",
    "sites_of",
]
