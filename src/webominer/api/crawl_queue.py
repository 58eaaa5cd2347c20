"""The crawls that the dashboard has started, and the upkeep that starts those that are due."""

import logging
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import count
from multiprocessing.connection import Connection as Pipe
from multiprocessing.process import BaseProcess
from typing import Any, Literal

from webominer.api import jobs
from webominer.api.shops import known_shop
from webominer.api.tables import site_records
from webominer.crawler import CrawlReport, Progress, Site
from webominer.crawler.plans import Planner
from webominer.crawler.schedule import due_sites
from webominer.fetching.blocking import run_blocking
from webominer.fetching.http import refuse_private
from webominer.model import WebOMinerError
from webominer.model.times import now
from webominer.warehouse import Warehouse
from webominer.warehouse.products.grouping import has_unmatched
from webominer.warehouse.runs.plans import set_interval

MOST_AT_ONCE = 4  # each is a process; further crawls wait their turn
_ENDED_KEPT = 20
_RECENT, _RECENT_SHOWN = timedelta(minutes=30), 3  # of the ended ones, on a page
_UPKEEP_SECONDS = 5

Status = Literal["waiting", "running", "stopping", "finished", "limited", "blocked", "failed"]


@dataclass(frozen=True, slots=True)
class Crawl:
    """`url` is the page that was read last. A crawl that was stopped, or that reached a limit, is `limited`.

    `rows` counts the records that its site has in `tables`.
    """

    id: int
    shop: str
    status: Status
    started_at: datetime
    url: str | None = None
    pages: int = 0
    offers: int = 0
    errors: int = 0
    messages: tuple[str, ...] = ()
    rows: int = 0
    tables: tuple[str, ...] = ()
    ended_at: datetime | None = None

    @property
    def is_active(self) -> bool:
        return self.status in ("waiting", "running", "stopping")


class CrawlQueue:
    """Runs crawls in the background, a few at a time. Threads may share it."""

    def __init__(self, warehouse: Warehouse, planner: Planner, allow_private: bool) -> None:
        self.planner = planner
        self._warehouse = warehouse
        self._allow_private = allow_private
        self._crawls: dict[int, Crawl] = {}
        self._waiting: dict[int, Site] = {}
        self._running: dict[int, tuple[BaseProcess, Pipe]] = {}
        self._matcher: tuple[BaseProcess, Pipe] | None = None
        self._tried: dict[str, float] = {}
        self._ids = count(1)
        self._lock = threading.RLock()
        self._closed = threading.Event()
        self._upkeep = threading.Thread(target=self._keep_up, daemon=True)

    def __enter__(self) -> "CrawlQueue":
        self._upkeep.start()
        return self

    def __exit__(self, *_: object) -> None:
        """A crawl that is cut off here resumes when its shop is next crawled."""
        self._closed.set()
        self._upkeep.join()
        with self._lock:
            self._waiting.clear()
            processes = [process for process, _ in filter(None, [*self._running.values(), self._matcher])]
        for process in processes:
            process.terminate()
            process.join()

    def all(self) -> list[Crawl]:
        """The newest first."""
        with self._lock:
            return list(reversed(self._crawls.values()))

    def recent(self, shop: str | None = None) -> list[Crawl]:
        """What a page shows: those under way, and the last few that have just ended."""
        crawls = [crawl for crawl in self.all() if shop in (None, crawl.shop)]
        ended = [each for each in crawls if not each.is_active and now() - (each.ended_at or each.started_at) < _RECENT]
        return [crawl for crawl in crawls if crawl.is_active or crawl in ended[:_RECENT_SHOWN]]

    def forget(self, shop: str) -> None:
        with self._lock:
            self._crawls = {id: each for id, each in self._crawls.items() if each.is_active or each.shop != shop}

    def start_shop(self, shop: int | str, settings: Mapping[str, Any]) -> Crawl:
        """Crawl a known shop, by its id, or any shop from an address of it. A setting that is None is cleared."""
        given = {name: value for name, value in settings.items() if value is not None}
        with self._warehouse.read() as connection:
            if isinstance(shop, int):
                site = self.planner.site_of(connection, known_shop(connection, shop)).with_settings(given)
            else:
                site = self.planner.site_at(connection, shop, given)
            known = site.stored_shop(connection)
        cleared = settings.keys() - given.keys()
        crawl = self.start(site.checked(site.model_dump(exclude_unset=True, exclude=cleared)))
        if known and "every" in cleared:
            with self._warehouse.write() as connection:
                set_interval(connection, known.id, None)
        return crawl

    def start(self, site: Site) -> Crawl:
        self._tried[site.shop] = time.time()
        if not self._allow_private:  # our own refusal must not become a failed run of the shop
            run_blocking(refuse_private(site.start or site.addresses[:1]))
        with self._lock:
            if any(crawl.is_active and crawl.shop == site.shop for crawl in self._crawls.values()):
                raise WebOMinerError(f"{site.shop} is being crawled already; wait for that crawl, or stop it.")
            for place, ended in enumerate(crawl for crawl in self.all() if not crawl.is_active):
                if place >= _ENDED_KEPT or ended.shop == site.shop:
                    del self._crawls[ended.id]
            id = next(self._ids)
            self._crawls[id], self._waiting[id] = Crawl(id, site.shop, "waiting", now()), site
            self._fill_places()
            return self._crawls[id]

    def stop(self, id: int) -> Crawl | None:
        """What it has stored is kept. None when there is no such crawl."""
        with self._lock:
            if self._waiting.pop(id, None):
                self._crawls[id] = replace(self._crawls[id], status="limited", messages=("Stopped on request.",))
            elif id in self._running and self._crawls[id].is_active:
                self._crawls[id] = replace(self._crawls[id], status="stopping")
                with suppress(OSError):  # it has just ended by itself
                    self._running[id][1].send(jobs.STOP)
            return self._crawls.get(id)

    def _fill_places(self) -> None:
        while self._waiting and len(self._running) < MOST_AT_ONCE:
            site = self._waiting.pop(id := min(self._waiting))
            self._running[id] = jobs.start(jobs.crawl, self._warehouse, site, self._allow_private)
            self._crawls[id] = replace(self._crawls[id], status="running")
            threading.Thread(target=self._follow, args=(id, *self._running[id]), daemon=True).start()

    def _follow(self, id: int, process: BaseProcess, pipe: Pipe) -> None:
        ending: CrawlReport | str = "The crawl ended unexpectedly; start it again, and it resumes."
        with suppress(EOFError, OSError):
            while isinstance(news := pipe.recv(), Progress):
                with self._lock:
                    self._crawls[id] = replace(
                        self._crawls[id], url=news.url, pages=news.pages, offers=news.products, errors=news.errors
                    )
            ending = news
        rows, tables = self._records_of(self._crawls[id].shop)
        with self._lock:
            self._crawls[id] = replace(_ended(self._crawls[id], ending), rows=rows, tables=tables, ended_at=now())
        process.join()
        with self._lock:
            pipe.close()
            del self._running[id]
            self._fill_places()

    def _records_of(self, name: str) -> tuple[int, tuple[str, ...]]:
        with suppress(WebOMinerError):
            return site_records(self._warehouse, name)
        return 0, ()

    def _keep_up(self) -> None:
        complaint = ""
        while not self._closed.wait(_UPKEEP_SECONDS):
            try:
                self.attend()
            except WebOMinerError as error:  # a half-edited shops.toml or a database restart will pass
                if complaint != (complaint := str(error)):
                    logging.getLogger(__name__).warning(complaint)

    def attend(self) -> None:
        """Start the crawls that are due, and have the offers matched that any crawl or load has left unmatched."""
        with self._warehouse.read() as connection:
            scheduled, is_behind = self.planner.scheduled(connection), has_unmatched(connection)
        if is_behind and not (self._matcher and self._matcher[0].is_alive()):
            self._matcher = jobs.start(jobs.match, self._warehouse)
        busy = {crawl.shop for crawl in self.all() if crawl.is_active}
        for site in due_sites(self._warehouse, scheduled, self._tried)[0]:
            if site.shop not in busy:
                self.start(site)


def _ended(crawl: Crawl, ending: CrawlReport | str) -> Crawl:
    if isinstance(ending, str):
        return replace(crawl, status="failed", messages=(ending,))
    [report] = ending.sites
    checked = f"{report.audit.summary}." if report.audit.checked else None
    messages = tuple(filter(None, (report.message, checked, *report.warnings, *ending.messages)))
    errors = sum(report.errors.values())
    return replace(
        crawl, status=report.status, pages=report.pages, offers=report.offers, errors=errors, messages=messages
    )
