"""The work that runs in processes of its own.

Mining and matching hold Python's lock for long stretches, and in a thread they would slow every page many times over.
"""

import asyncio
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection as Pipe
from multiprocessing.process import BaseProcess
from typing import Any

from webominer.api.crawling import finish_crawl
from webominer.crawler import CrawlOptions, Progress, Site, crawl_sites
from webominer.crawler.plans import remember
from webominer.model import WebOMinerError
from webominer.search.grouping import group_offers
from webominer.warehouse import Warehouse
from webominer.warehouse.shops import shop_called

STOP = "stop"
_MATCHING_PAUSE_SECONDS = 5
_NICENESS = 5  # where cores are few, a person who waits for a page comes first

Job = Callable[..., None]


def start(job: Job, warehouse: Warehouse, *arguments: Any) -> tuple[BaseProcess, Pipe]:
    """Send `STOP` through the pipe to end the job for good. Closing the pipe ends it at once, as a kill would."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_run, args=(job, warehouse.url, theirs, arguments), daemon=True)
    process.start()
    theirs.close()
    return process, ours


def _run(job: Job, location: Any, pipe: Pipe, arguments: tuple[Any, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the dashboard, which then closes the pipe
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    stop = threading.Event()

    def listen() -> None:
        with suppress(EOFError, OSError):
            while pipe.recv() == STOP:
                stop.set()
        os._exit(1)

    threading.Thread(target=listen, daemon=True).start()
    with Warehouse(location) as warehouse:
        try:
            job(warehouse, pipe, stop, *arguments)
        except WebOMinerError as error:
            pipe.send(str(error))


def crawl(warehouse: Warehouse, pipe: Pipe, stop: threading.Event, site: Site, allow_private: bool) -> None:
    """Sends each `Progress`, and last the `CrawlReport`."""
    is_remembered = False

    def remember_once() -> None:
        """A new shop exists only once its first page has been stored."""
        nonlocal is_remembered
        if not is_remembered:
            with warehouse.write() as connection:
                if shop := shop_called(connection, site.name or site.addresses[0]):
                    remember(connection, shop, site)
            is_remembered = shop is not None

    def tell(progress: Progress) -> None:
        pipe.send(progress)
        if progress.pages:
            remember_once()

    options = CrawlOptions(on_progress=tell, stop=stop, allow_private=allow_private)
    reports = asyncio.run(crawl_sites(warehouse, [site], options))
    if reports[0].pages:
        remember_once()
    pipe.send(finish_crawl(warehouse, [site], reports))


def match(warehouse: Warehouse, _pipe: Pipe, _stop: threading.Event) -> None:
    """Make the offers of a running crawl searchable, for as long as more arrive."""
    while group_offers(warehouse):
        time.sleep(_MATCHING_PAUSE_SECONDS)
