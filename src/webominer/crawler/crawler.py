"""The crawl of one site."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from urllib.parse import quote, urlencode, urljoin

from webominer.crawler.files import Mirror, photo_folder, save_image
from webominer.crawler.findings import Findings
from webominer.crawler.frontier import SITEMAP_DEPTH, Frontier
from webominer.crawler.ledger import Ledger, PageToStore
from webominer.crawler.options import Shared
from webominer.crawler.reader import FetchedPage, Reader
from webominer.crawler.report import Progress, SiteReport
from webominer.crawler.scope import Scope
from webominer.crawler.search import search_tasks
from webominer.crawler.site import Site
from webominer.crawler.tally import Ending, RunTally
from webominer.crawler.visits import Task, Visit
from webominer.crawler.worker import Worker
from webominer.fetching.http import HttpClient, Limits
from webominer.fetching.messages import FetchError
from webominer.fetching.politeness import PoliteClient
from webominer.fetching.warc_writer import SHOP_FIELD
from webominer.model import WebOMinerError
from webominer.warehouse import WarehouseError

_log = logging.getLogger(__name__)
_STOP_CHECK_SECONDS = 0.1
_MAX_PAGE_WARNINGS = 5


async def crawl_site(site: Site, shared: Shared) -> SiteReport:
    """When this is cancelled, or the process dies, the run stays open and the next crawl of the site resumes it."""
    worker, ledger = Worker(), Ledger(shared.warehouse, site)
    named = site.addresses if shared.options.allow_private else ()
    try:
        async with HttpClient(named, Limits(seconds=site.timeout)) as http:
            client = PoliteClient(http, shared.pacers, site.delay)
            return await _SiteCrawl(site, shared, client, ledger, worker).run()
    except WarehouseError as error:  # the run stays open, to be resumed once the warehouse is back
        return SiteReport(ledger.shop_name, "failed", message=str(error))
    except WebOMinerError as error:
        return _given_up(ledger, worker, str(error))
    except Exception as error:  # a fault of ours on one site must not cost the others their night
        _log.exception("The crawl of %s broke down", ledger.shop_name)
        return _given_up(ledger, worker, f"Internal error ({type(error).__name__}); please report it.")
    finally:
        worker.close()
        ledger.close()


def _given_up(ledger: Ledger, worker: Worker, message: str) -> SiteReport:
    """Left open, the run would look healthy, and each later crawl would resume it at the very page that ended it."""
    worker.close()
    summary = None
    with suppress(WarehouseError):
        summary = ledger.finish("failed", (), {}, message)
    return SiteReport(ledger.shop_name, "failed", message=message, run=summary)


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
    def __init__(self, site: Site, shared: Shared, client: PoliteClient, ledger: Ledger, worker: Worker) -> None:
        self._site = site
        self._shared = shared
        self._client = client
        self._ledger = ledger
        self._worker = worker
        self._scope = Scope(site)
        self._frontier = Frontier(_seeds(site), site.depth)
        self._reader = Reader(site, self._scope, client, shared.browser, ledger, worker)
        self._findings = Findings(self._scope, self._frontier, client)
        self._mirror = Mirror(shared.options.mirror, client.fetch) if shared.options.mirror else None
        self._tally = RunTally()
        self._details: deque[Task] | None = None
        self._warnings: dict[str, None] = {}

    async def run(self) -> SiteReport:
        earlier = await self._worker.call(self._ledger.open)
        for visit in earlier:
            self._frontier.next()  # choosing discards links, and must do so at the same points as it did then
            self._note(visit)
        ending = await self._until_stopped(resumed=bool(earlier))
        complete = [url for url, paged in self._frontier.lists.items() if paged.complete]
        errors = dict(self._tally.errors)
        summary = await self._worker.call(self._ledger.finish, ending.outcome, complete, errors, ending.message)
        report = SiteReport(self._ledger.shop_name, ending.outcome, self._tally.read, message=ending.message)
        report = replace(report, lists=len(self._frontier.lists), errors=errors, resumed=bool(earlier), run=summary)
        if summary:
            counts = {name: getattr(summary, name) for name in ("offers", "new", "changed", "gone", "held")}
            report = replace(report, **counts)
        return replace(report, warnings=tuple(await self._all_warnings(report)))

    async def _until_stopped(self, resumed: bool) -> Ending:
        """A stop or the time limit takes effect at once, also in the middle of a long pause or a slow page."""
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
            await self._reader.log_in()
        except FetchError as error:
            return Ending("blocked" if error.cause == "blocked" else "failed", f"Could not log in: {error}")
        ending = await self._visit_all()
        if self._site.images and ending.outcome in ("finished", "limited"):
            await self._save_photos()
        return ending

    async def _visit_all(self) -> Ending:
        while True:
            if ending := self._tally.forced_ending():
                return ending
            if not (task := await self._next_task()):
                return self._tally.natural_ending()
            if ending := self._limit_reached():
                return ending
            visit, to_store = await self._visit(task)
            await self._worker.start(self._ledger.save, visit, to_store)
            self._note(visit)
            self._show_progress(visit)

    async def _next_task(self) -> Task | None:
        """The frontier's choice, then the lists that could show an offer to be gone, then the offers' own pages."""
        if self._details is None:
            if task := self._frontier.next():
                return task
            if task := self._frontier.recheck(await self._worker.call(self._ledger.lists_with_missing_offers)):
                return task
            urls = await self._worker.call(self._ledger.pages_to_detail) if self._site.details else []
            self._details = deque(Task(url, "detail") for url in urls if self._scope.holds(url))
        while self._details and self._frontier.is_done(self._details[0]):
            self._details.popleft()
        return self._details[0] if self._details else None

    def _limit_reached(self) -> Ending | None:
        site = self._site
        if self._tally.requested >= site.max_pages:
            return Ending("limited", f"Reached the limit of {site.max_pages} pages.")
        if site.max_products and self._frontier.products.count >= site.max_products:
            return Ending("limited", f"Reached the limit of {site.max_products} products.")
        return None

    async def _visit(self, task: Task) -> tuple[Visit, PageToStore | None]:
        try:
            if task.purpose == "sitemap":
                response = await self._reader.fetch(task)
                response.raise_for_status()
                return await self._worker.call(self._findings.of_sitemap, task, response), None
            reading = await self._reader.read(task)
        except FetchError as error:
            return Visit(task, task.url, error=error.cause, message=str(error)), None
        if task.purpose in ("start", "form"):
            self._scope.enter(reading.response.url)
        visit, to_store = await self._worker.call(self._findings.of_page, task, reading)
        await self._keep_copies(task, reading)
        if task.purpose in ("start", "tracked", "query") or visit.items:
            self._warnings |= dict.fromkeys(reading.page.warnings)
        if visit.message and not visit.error:
            self._warnings.setdefault(visit.message)
        if task.purpose == "form":
            return self._with_searches(visit, reading), to_store
        if task.purpose == "start" and (self._site.depth is None or self._site.depth >= SITEMAP_DEPTH):
            named = (await self._client.robots(visit.url)).sitemaps or [urljoin(visit.url, "/sitemap.xml")]
            visit = replace(visit, follow_ups=tuple(Task(url, "sitemap") for url in named if self._scope.holds(url)))
        return visit, to_store

    def _with_searches(self, visit: Visit, reading: FetchedPage) -> Visit:
        searches = search_tasks(reading.page.forms, visit.url, self._site.search)
        if searches and all(self._scope.is_on_site(task.url) for task in searches):
            return replace(visit, follow_ups=searches)
        message = f"{visit.url} has no search form of its own; give the address of a page of results, or a rule."
        return replace(visit, error="no search form", message=message)

    async def _keep_copies(self, task: Task, reading: FetchedPage) -> None:
        if warc := self._shared.warc:
            await self._worker.call(warc.add, reading.response, reading.at, {SHOP_FIELD: quote(self._ledger.shop_name)})
        if self._mirror:
            posted = task.list_url if task.purpose == "query" else None
            await self._mirror.add(reading.document, posted or reading.response.url)

    def _note(self, visit: Visit) -> None:
        if visit.task.purpose in ("start", "form") and not visit.error:
            self._scope.enter(visit.url)
        self._frontier.record(visit)
        self._tally.count(visit)

    def _show_progress(self, visit: Visit) -> None:
        if tell := self._shared.options.on_progress:
            counts = (self._tally.read, self._frontier.products.count, self._tally.errors.total())
            tell(Progress(self._ledger.shop_name, visit.url, *counts))

    async def _save_photos(self) -> None:
        folder = photo_folder(self._shared.warehouse)
        for photo in await self._worker.call(self._ledger.photos):
            file = photo.file if photo.file and (folder / photo.file).exists() else None
            if file and photo.tied:
                continue
            try:
                file = file or await save_image(self._client.fetch, photo.url, folder)
            except FetchError as error:
                self._tally.count_lost_image(str(error))
                if error.cause == "rate limit":
                    return
            else:
                await self._worker.call(self._ledger.tie_photo, photo, file)

    async def _all_warnings(self, report: SiteReport) -> list[str]:
        warnings = [example for example in self._tally.examples.values() if example not in (report.message or "")]
        if report.run and (usual := await self._worker.call(self._ledger.usual_yield_if_fallen, report.run)):
            warnings.append(
                f"The yield fell to {report.offers} offers from the usual {usual}; the site may have changed."
            )
        if self._mirror and self._mirror.missing_images:
            warnings.append(f"The mirror lacks {self._mirror.missing_images} images that could not be fetched.")
        if not report.failed and not report.offers and not report.lists:
            warnings.append("No products or other lists were found; try a list's own address, or --render always.")
        return [*warnings, *list(self._warnings)[:_MAX_PAGE_WARNINGS]]
