"""The crawl loop of one site, one page at a time."""

import asyncio
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from urllib.parse import quote, urlencode

from webominer.crawler.analysis import PageAnalyzer
from webominer.crawler.audit.auditor import FIRST_SAMPLE, Auditor
from webominer.crawler.catalogue import CatalogueReader, catalogue_task, may_use_catalogue
from webominer.crawler.delisting import Delisting, MissedOffers
from webominer.crawler.error_counts import Ending, ErrorCounts
from webominer.crawler.extra_requests import ExtraRequests
from webominer.crawler.fetcher import FetchedPage, PageFetcher
from webominer.crawler.files import Mirror, photo_folder, save_image
from webominer.crawler.frontier import SITEMAP_DEPTH, Frontier
from webominer.crawler.item_pages import hides_variants, pages_to_open
from webominer.crawler.options import SharedResources
from webominer.crawler.parameters import dropped_by_canonical, ignorable_parameters
from webominer.crawler.report import Progress, SiteReport
from webominer.crawler.scope import Scope
from webominer.crawler.search_forms import search_tasks
from webominer.crawler.site import Site
from webominer.crawler.sitemaps import sitemap_tasks, sitemap_visit, sitemap_warnings
from webominer.crawler.store import CrawlStore, PendingPage
from webominer.crawler.visits import ITEM_PURPOSES, Purpose, Task, Visit
from webominer.crawler.worker import Worker
from webominer.fetching.messages import FetchError
from webominer.fetching.politeness import PoliteClient
from webominer.fetching.warc_writer import SHOP_FIELD
from webominer.values.links import link_identity, without_parameters
from webominer.warehouse.offers.photos import photos_of
from webominer.warehouse.runs import frontier
from webominer.warehouse.runs.audits import audit_of_run

_STOP_CHECK_SECONDS = 0.1
_MAX_PAGE_WARNINGS = 5
_PAGES_FOR_AUDIT = 20  # a limit of this many pages leaves room for each item of an audit


def _seeds(site: Site) -> Iterator[Task]:
    if site.catalogue_address:
        yield Task(site.catalogue_address, "catalogue")
    for url in () if site.catalogue_address and not site.search else site.start:
        yield Task(url, "form") if site.search else Task(url, "start", explores=True)
    for rule in site.rule:
        for values in () if rule.login else rule.combinations():
            url = rule.address(values)
            # Requests that differ only in their bodies share an address, and still are different lists.
            list_url = f"{url}#!{quote(rule.name)}/{urlencode(values)}"
            yield Task(url, "query", list_url=list_url, rule=rule.name, values=values)
    yield from (Task(url, "tracked") for url in site.urls)


class SiteCrawl:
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
        self._fetcher = PageFetcher(site, self._scope, client, shared.browser, shared.pool, store, worker)
        self._analyzer = PageAnalyzer(self._scope, self._frontier, client, store)
        self._mirror = Mirror(shared.options.mirror, client.fetch) if shared.options.mirror else None
        self._counts = ErrorCounts()
        self._extra = ExtraRequests(site, self._scope, self._fetcher, store, worker, self._counts, self._keep_copies)
        self._visits: list[Visit] = []
        self._missed: MissedOffers | None = None
        self._warnings: dict[str, None] = {}

    async def run(self) -> SiteReport:
        earlier = await self._worker.call(self._store.open)
        for visit in earlier:
            self._frontier.next()  # choosing discards links, and must do so at the same points as it did then
            self._note(visit)
        ending = await self._until_stopped(resumed=bool(earlier))
        complete = [url for url, paged in self._frontier.lists.items() if paged.complete]
        errors = dict(self._counts.errors)
        delisting = await self._worker.call(self._delisting)
        summary = await self._worker.call(
            self._store.finish, ending.outcome, complete, errors, ending.message, delisting
        )
        report = SiteReport(self._store.shop_name, ending.outcome, self._counts.read, message=ending.message)
        report = replace(report, lists=len(self._frontier.lists), errors=errors, resumed=bool(earlier), run=summary)
        if summary:
            counts = {name: getattr(summary, name) for name in ("offers", "new", "changed", "gone", "held")}
            report = replace(
                report, **counts, audit=await self._worker.call(self._store.read, audit_of_run, summary.id)
            )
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
            await self._fetcher.ahead.drop()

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
        """Read the lists, audit them, open the items' own pages, and ask after the offers that were missed."""
        ending = await self._read_lists()
        if self._site.audit != 0:
            parts = (self._site, self._store, self._worker, self._fetcher, self._analyzer)
            await Auditor(*parts, self._extra.open_for_audit).run(self._visits)
        if not ending:
            items = await self._worker.call(
                self._store.of_run, partial(frontier.listed_items, details=self._site.details)
            )
            ending = await self._read_items(pages_to_open(self._visits, items, self._site.details), "detail")
        await self._learn_parameters()
        if not ending and not self._site.search:
            offers = await self._worker.call(self._store.of_run, frontier.missed_offers)
            offers = await self._without_unread_catalogue(offers)
            missed = MissedOffers(offers, self._frontier.lists, self._visits)
            ending = await self._read_items(missed.pages_to_ask(), "check")
            self._missed = None if ending else missed
        return ending or self._counts.forced_ending() or self._counts.natural_ending()

    async def _without_unread_catalogue(self, missed: list[frontier.MissedOffer]) -> list[frontier.MissedOffer]:
        """A catalogue that could not be used says nothing of its offers, so those that the pages lack are not gone."""
        unread = [visit.url for visit in self._visits if visit.task.purpose == "catalogue" and not visit.items]
        for url in unread:
            await self._worker.call(self._store.leave_list, url)
        return [offer for offer in missed if not any(former.url in unread for former in offer.lists)]

    async def _read_lists(self) -> Ending | None:
        """Follow the frontier, then read the lists that could show an offer to be gone. None if nothing ends that."""
        sample = FIRST_SAMPLE if self._site.audit is None else self._site.audit
        reserve = sample if self._site.max_pages >= sample * _PAGES_FOR_AUDIT else 0
        while not (ending := self._counts.forced_ending()):
            if not (task := self._frontier.next()):
                urls = await self._worker.call(self._store.of_run, frontier.lists_with_missing_offers)
                task = self._frontier.recheck(urls)
            if not task or (ending := self._limit_reached(reserve)):
                break
            is_near_limit = self._site.max_products or self._limit_reached(reserve + 1)
            await self._do(task, None if is_near_limit else self._frontier.after(task))
        await self._fetcher.ahead.drop()
        return ending

    async def _read_items(self, urls: Iterable[str], purpose: Purpose) -> Ending | None:
        def key(url: str) -> str:
            return link_identity(without_parameters(url, self._store.ignored_parameters))

        optional = purpose == "check" or not self._site.details
        read = {key(visit.task.url) for visit in self._visits if visit.task.purpose in ITEM_PURPOSES}
        for url in urls:
            if key(url) not in read and self._scope.holds(url) and not (optional and self._counts.optional_refused):
                if ending := self._counts.forced_ending() or self._limit_reached():
                    return ending
                read.add(key(url))
                if url in self._extra.kept:
                    self._counts.uncount_audit()
                await self._do(Task(url, purpose, optional=optional))
        return None

    async def _do(self, task: Task, following: Task | None = None) -> None:
        visit, pending = await self._visit(task, following)
        # Where another process will mine the next page, this one is best stored during that, and not during the fetch.
        await self._worker.start(partial(self._store.save, visit, pending), held=self._shared.pool.has_room)
        self._note(visit)
        self._show_progress(visit)

    def _limit_reached(self, reserve: int = 0) -> Ending | None:
        site = self._site
        if self._counts.requested + self._fetcher.ahead.wasted + reserve >= site.max_pages:
            return Ending("limited", f"Reached the limit of {site.max_pages} pages.")
        if site.max_products and self._frontier.products.count >= site.max_products:
            return Ending("limited", f"Reached the limit of {site.max_products} products.")
        return None

    async def _visit(self, task: Task, following: Task | None) -> tuple[Visit, PendingPage | None]:
        if task.purpose == "catalogue":
            return await self._visit_catalogue(task), None
        try:
            if task.purpose == "sitemap":
                response = await self._fetcher.fetch(task)
                response.raise_for_status()
                known = (self._scope, self._frontier.products, self._analyzer.is_lead)
                return await self._worker.call(sitemap_visit, task, response, *known), None
            fetched = self._extra.kept.pop(task.url, None) or await self._fetcher.read(task, following)
        except FetchError as error:
            return Visit(task, task.url, error=error.cause, message=str(error)), None
        if task.purpose in ("start", "form"):
            self._scope.enter(fetched.response.url)
        if catalogue := self._catalogue_shown(task, fetched):
            self._extra.kept[task.url] = fetched  # for when the pages have to be read after all
            return Visit(task, fetched.response.url, follow_ups=(catalogue,)), None
        if fetched.reading.is_parsed or task.purpose in ITEM_PURPOSES:
            visit, pending = await self._worker.call(self._analyzer.of_page, task, fetched)
        else:  # it takes neither the tree nor the warehouse, so it need not wait for the last page to be stored
            visit, pending = self._analyzer.of_page(task, fetched)
        await self._keep_copies(task, fetched)
        if pending and visit.kind == "product":
            self._extra.dropped_by_canonical |= dropped_by_canonical(visit.url, fetched.page)
            pending = await self._extra.with_child_pages(pending)
        if task.purpose in ("start", "tracked", "query") or visit.items:
            self._warnings |= dict.fromkeys(fetched.page.warnings)
        if visit.message and not visit.error:
            self._warnings.setdefault(visit.message)
        if task.purpose == "form":
            return self._with_searches(visit, fetched), pending
        if task.purpose == "start" and (self._site.depth is None or self._site.depth >= SITEMAP_DEPTH):
            visit = replace(visit, follow_ups=await sitemap_tasks(self._client, self._scope, visit.url))
        return visit, pending

    def _catalogue_shown(self, task: Task, fetched: FetchedPage) -> Task | None:
        """The catalogue to try before a start page's links are followed, unless the pages themselves are wanted."""
        is_first = task.purpose == "start" and not task.list_url and not (self._mirror or self._shared.warc)
        return catalogue_task(fetched) if is_first and may_use_catalogue(self._site) else None

    async def _visit_catalogue(self, task: Task) -> Visit:
        parts = (self._site, self._scope, self._fetcher, self._store, self._worker, self._counts)
        visit = await CatalogueReader(*parts, self._extra.open_for_audit).visit(task)
        if visit.message and not visit.error:
            self._warnings.setdefault(visit.message)
        if any(start.url in self._extra.kept for start in visit.follow_ups):
            self._counts.uncount_audit()  # the start page is read once more, but not fetched
        return visit

    async def _learn_parameters(self) -> None:
        evidence = (self._visits, self._extra.dropped_by_canonical, self._store.ignored_parameters)
        if names := await self._worker.call(ignorable_parameters, *evidence):
            await self._worker.call(self._store.ignore_parameters, names)

    def _delisting(self) -> Delisting | None:
        """What the items' own pages have shown of the offers that the lists did not. This blocks."""
        if not (run := self._store.run):
            return None
        missed = self._missed or MissedOffers((), {}, ())
        answers = [(one, self._store.offers_at(one.task.url)) for one in self._visits if missed.bears_on_them(one)]
        return missed.decide(answers, self._store.read(frontier.missed_before, run))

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
        self._visits.append(replace(visit, links=visit.links[:1], items=visit.items[:1]))
        self._frontier.record(visit)
        self._counts.count(visit)

    def _show_progress(self, visit: Visit) -> None:
        if tell := self._shared.options.on_progress:
            counts = (self._counts.read, self._frontier.products.count, self._counts.errors.total())
            tell(Progress(self._store.shop_name, visit.url, *counts))

    async def _save_photos(self) -> None:
        folder = photo_folder(self._shared.warehouse)
        for photo in await self._worker.call(self._store.of_run, photos_of):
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

    def _has_catalogue(self) -> bool:
        return any(visit.task.purpose == "catalogue" and visit.items for visit in self._visits)

    async def _all_warnings(self, report: SiteReport) -> list[str]:
        warnings = [example for example in self._counts.examples.values() if example not in (report.message or "")]
        if report.run and (fall := await self._worker.call(self._store.shortfall, report.run)):
            warnings.append(
                f"The yield fell to {fall.found} {fall.unit} from the usual {fall.usual}; the site may have changed."
            )
        warnings += report.audit.findings
        if refusal := self._counts.optional_refused:
            warnings.append(f"The items' own pages were refused, so prices and variants went unchecked. {refusal}")
        if hidden := not self._has_catalogue() and hides_variants(self._extra.kept.values()):
            warnings.append(f"{hidden} has variants that its card does not show; crawl with --details to store each.")
        if self._mirror and self._mirror.missing_images:
            warnings.append(f"The mirror lacks {self._mirror.missing_images} images that could not be fetched.")
        if not report.failed and not report.offers and not report.lists:
            warnings.append("No products or other lists were found; try a list's own address, or --render always.")
        sitemaps = [visit for visit in self._visits if visit.task.purpose == "sitemap"]
        warnings += sitemap_warnings(sitemaps, self._frontier.sitemaps_past_limit)
        return [*warnings, *list(self._warnings)[:_MAX_PAGE_WARNINGS]]
