"""What all the sites of one crawl have in common: options and resources."""

import threading
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from webominer.crawler.mining_pool import MiningPool
from webominer.crawler.report import Progress
from webominer.fetching.browser import Browser
from webominer.fetching.throttle import Throttle
from webominer.fetching.warc_writer import WarcWriter
from webominer.warehouse import Warehouse


@dataclass(frozen=True, slots=True)
class CrawlOptions:
    """Options for all the sites of one crawl.

    Any thread may set `stop`, which ends every run for good and keeps what it has stored.
    `allow_private=False` refuses private addresses even on the hosts that were named.
    """

    mirror: Path | None = None
    warc: Path | None = None
    on_progress: Callable[[Progress], None] | None = None
    stop: threading.Event | None = None
    allow_private: bool = True


@dataclass(frozen=True, slots=True)
class SharedResources:
    warehouse: Warehouse
    options: CrawlOptions
    browser: Browser
    pool: MiningPool
    warc: WarcWriter | None
    throttles: defaultdict[str, Throttle] = field(default_factory=lambda: defaultdict(Throttle))
