"""The crawl loop: several sites side by side, each one page at a time."""

import asyncio
import logging
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import quote, urlencode

from webominer.crawler.analysis import PageAnalyzer
from webominer.crawler.error_counts import Ending, ErrorCounts
from webominer.crawler.fetcher import FetchedPage, PageFetcher
from webominer.crawler.files import Mirror, photo_folder, save_image
from webominer.crawler.frontier import SITEMAP_DEPTH, Frontier
from webominer.crawler.report import Progress, SiteReport
from webominer.crawler.scope import Scope
from webominer.crawler.search_forms import search_tasks
from webominer.crawler.site import Site
from webominer.crawler.sitemaps import sitemap_tasks, sitemap_visit, sitemap_warnings
from webominer.crawler.store import CrawlStore, PendingPage
from webominer.crawler.visits import Task, Visit
from webominer.crawler.worker import Worker
from webominer.fetching.browser import Browser
from webominer.fetching.http import HttpClient, Limits
from webominer.fetching.messages import FetchError
from webominer.fetching.politeness import PoliteClient
from webominer.fetching.throttle import Throttle
from webominer.fetching.warc_writer import SHOP_FIELD, WarcWriter
from webominer.model import WebOMinerError
from webominer.warehouse import Warehouse, WarehouseError

_log = logging.getLogger(__name__)
MAX_SITES_AT_ONCE = 32  # each has a thread, and on PostgreSQL up to two connections
_STOP_CHECK_SECONDS = 0.1
_MAX_PAGE_WARNINGS = 5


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
    warc: WarcWriter | None
    throttles: defaultdict[str, Throttle] = field(default_factory=lambda: defaultdict(Throttle))


async def crawl_sites(warehouse: Warehouse, sites: Sequence[Site], options: CrawlOptions) -> list[SiteReport]:
    """Crawl the sites side by side. One that fails is reported, and the others go on."""
    room = asyncio.Semaphore(MAX_SITES_AT_ONCE)

    async def in_turn(site: Site) -> SiteReport:
        async with room:
            return await crawl_site(site, shared)

    async with Browser() as browser:
        shared = SharedResources(warehouse, options, browser, WarcWriter(options.warc) if options.warc else None)
        async with asyncio.TaskGroup() as group:
            crawls = [group.create_task(in_turn(site)) for site in sites]
    return [crawl.result() for crawl in crawls]


async def crawl_site(site: Site, shared: SharedResources) -> SiteReport:
    """Crawl one site. If this is cancelled, or the process dies, the run stays open for the next crawl to resume."""
    worker, store = Worker(), CrawlStore(shared.warehouse, site)
    named = site.addresses if shared.options.allow_private else ()
    try:
        async with HttpClient(named, Limits(seconds=site.timeout), site.proxy) as http:
            client = PoliteClient(http, shared.throttles, site.delay)
            return await _SiteCrawl(site, shared, client, store, worker).run()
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


def _seeds(site: Site) -> Iterator[Task]:
    for url in site.start:
        yield Task(url, "form") if site.search else Task(url, "start", explores=True)
    for rule in site.rule:
        for values in () if rule.login else rule.combinations():
            url = rule.address(values)
            # Requests that differ only in their bodies share an address, and still are different lists.
            list_url = f"{url}#!{quote(rule.name)}/{urlencode(values)}"
            yield Task(url, "query", list_url=list_url, rule=rule.name, values=values)
    yield from (Task(url, "tracked") for url in site.urls)


class _SiteCrawl:
    def __init__(
        self, site: Site, shared: SharedResources, client: PoliteClient, store: CrawlStore, worker: Worker
    ) -> None:
        self._site = site
        self._shared = shared
        self._client = client
        self._store = store
        self._worker = worker
        self._scope = Scope(site)
        self._frontier = Frontier(_seeds(site), site.depth)
        self._fetcher = PageFetcher(site, self._scope, client, shared.browser, store, worker)
        self._analyzer = PageAnalyzer(self._scope, self._frontier, client)
        self._mirror = Mirror(shared.options.mirror, client.fetch) if shared.options.mirror else None
        self._counts = ErrorCounts()
        self._details: deque[Task] | None = None
        self._warnings: dict[str, None] = {}
        self._sitemap_visits: list[Visit] = []

    async def run(self) -> SiteReport:
        earlier = await self._worker.call(self._store.open)
        for visit in earlier:
            self._frontier.next()  # choosing discards links, and must do so at the same points as it did then
            self._note(visit)
        ending = await self._until_stopped(resumed=bool(earlier))
        complete = [url for url, paged in self._frontier.lists.items() if paged.complete]
        errors = dict(self._counts.errors)
        summary = await self._worker.call(self._store.finish, ending.outcome, complete, errors, ending.message)
        report = SiteReport(self._store.shop_name, ending.outcome, self._counts.read, message=ending.message)
        report = replace(report, lists=len(self._frontier.lists), errors=errors, resumed=bool(earlier), run=summary)
        if summary:
            counts = {name: getattr(summary, name) for name in ("offers", "new", "changed", "gone", "held")}
            report = replace(report, **counts)
        return replace(report, warnings=tuple(await self._all_warnings(report)))

    async def _until_stopped(self, resumed: bool) -> Ending:
        """Crawl until the end, a stop or the time limit; those two act at once, also during a pause or a slow page."""
        stop, limit, started = self._shared.options.stop, self._site.max_time, time.monotonic()
        work = asyncio.create_task(self._crawl(resumed))
        try:
            while not (await asyncio.wait([work], timeout=_STOP_CHECK_SECONDS))[0]:
                if stop and stop.is_set():
                    return Ending("limited", "Stopped on request.")
                if limit and time.monotonic() - started > limit:
                    return Ending("limited", f"Reached the limit of {limit:g} seconds.")
            return work.result()
        finally:
            work.cancel()
            await asyncio.wait([work])

    async def _crawl(self, resumed: bool) -> Ending:
        if resumed:
            await asyncio.sleep(self._site.delay)  # the interrupted run's last request may be only moments old
        try:
            await self._fetcher.log_in()
        except FetchError as error:
            return Ending("blocked" if error.cause == "blocked" else "failed", f"Could not log in: {error}")
        ending = await self._visit_all()
        if self._site.images and ending.outcome in ("finished", "limited"):
            await self._save_photos()
        return ending

    async def _visit_all(self) -> Ending:
        while True:
            if ending := self._counts.forced_ending():
                return ending
            if not (task := await self._next_task()):
                return self._counts.natural_ending()
            if ending := self._limit_reached():
                return ending
            visit, pending = await self._visit(task)
            await self._worker.start(self._store.save, visit, pending)
            self._note(visit)
            self._show_progress(visit)

    async def _next_task(self) -> Task | None:
        """The frontier's choice, then the lists that could show an offer to be gone, then the offers' own pages."""
        if self._details is None:
            if task := self._frontier.next():
                return task
            if task := self._frontier.recheck(await self._worker.call(self._store.lists_with_missing_offers)):
                return task
            urls = await self._worker.call(self._store.pages_to_detail) if self._site.details else []
            self._details = deque(Task(url, "detail") for url in urls if self._scope.holds(url))
        while self._details and self._frontier.is_done(self._details[0]):
            self._details.popleft()
        return self._details[0] if self._details else None

    def _limit_reached(self) -> Ending | None:
        site = self._site
        if self._counts.requested >= site.max_pages:
            return Ending("limited", f"Reached the limit of {site.max_pages} pages.")
        if site.max_products and self._frontier.products.count >= site.max_products:
            return Ending("limited", f"Reached the limit of {site.max_products} products.")
        return None

    async def _visit(self, task: Task) -> tuple[Visit, PendingPage | None]:
        try:
            if task.purpose == "sitemap":
                response = await self._fetcher.fetch(task)
                response.raise_for_status()
                known = (self._scope, self._frontier.products, self._analyzer.is_lead)
                return await self._worker.call(sitemap_visit, task, response, *known), None
            fetched = await self._fetcher.read(task)
        except FetchError as error:
            return Visit(task, task.url, error=error.cause, message=str(error)), None
        if task.purpose in ("start", "form"):
            self._scope.enter(fetched.response.url)
        visit, pending = await self._worker.call(self._analyzer.of_page, task, fetched)
        await self._keep_copies(task, fetched)
        if task.purpose in ("start", "tracked", "query") or visit.items:
            self._warnings |= dict.fromkeys(fetched.page.warnings)
        if visit.message and not visit.error:
            self._warnings.setdefault(visit.message)
        if task.purpose == "form":
            return self._with_searches(visit, fetched), pending
        if task.purpose == "start" and (self._site.depth is None or self._site.depth >= SITEMAP_DEPTH):
            visit = replace(visit, follow_ups=await sitemap_tasks(self._client, self._scope, visit.url))
        return visit, pending

    def _with_searches(self, visit: Visit, fetched: FetchedPage) -> Visit:
        searches = search_tasks(fetched.page.forms, visit.url, self._site.search)
        if searches and all(self._scope.is_on_site(task.url) for task in searches):
            return replace(visit, follow_ups=searches)
        message = f"{visit.url} has no search form of its own; give the address of a page of results, or a rule."
        return replace(visit, error="no search form", message=message)

    async def _keep_copies(self, task: Task, fetched: FetchedPage) -> None:
        if warc := self._shared.warc:
            await self._worker.call(warc.add, fetched.response, fetched.at, {SHOP_FIELD: quote(self._store.shop_name)})
        if self._mirror:
            posted = task.list_url if task.purpose == "query" else None
            await self._mirror.add(fetched.document, posted or fetched.response.url)

    def _note(self, visit: Visit) -> None:
        if visit.task.purpose in ("start", "form") and not visit.error:
            self._scope.enter(visit.url)
        if visit.task.purpose == "sitemap":
            self._sitemap_visits.append(replace(visit, links=()))
        self._frontier.record(visit)
        self._counts.count(visit)

    def _show_progress(self, visit: Visit) -> None:
        if tell := self._shared.options.on_progress:
            counts = (self._counts.read, self._frontier.products.count, self._counts.errors.total())
            tell(Progress(self._store.shop_name, visit.url, *counts))

    async def _save_photos(self) -> None:
        folder = photo_folder(self._shared.warehouse)
        for photo in await self._worker.call(self._store.photos):
            file = photo.file if photo.file and (folder / photo.file).exists() else None
            if file and photo.tied:
                continue
            try:
                file = file or await save_image(self._client.fetch, photo.url, folder)
            except FetchError as error:
                self._counts.count_lost_image(str(error))
                if error.cause == "rate limit":
                    return
            else:
                await self._worker.call(self._store.tie_photo, photo, file)

    async def _all_warnings(self, report: SiteReport) -> list[str]:
        warnings = [example for example in self._counts.examples.values() if example not in (report.message or "")]
        if report.run and (fall := await self._worker.call(self._store.shortfall, report.run)):
            warnings.append(
                f"The yield fell to {fall.found} {fall.unit} from the usual {fall.usual}; the site may have changed."
            )
        if self._mirror and self._mirror.missing_images:
            warnings.append(f"The mirror lacks {self._mirror.missing_images} images that could not be fetched.")
        if not report.failed and not report.offers and not report.lists:
            warnings.append("No products or other lists were found; try a list's own address, or --render always.")
        warnings += sitemap_warnings(self._sitemap_visits, self._frontier.sitemaps_past_limit)
        return [*warnings, *list(self._warnings)[:_MAX_PAGE_WARNINGS]]
