"""Requests for items' pages that are no visits of their own: an audit's samples, and variants' child pages."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace

from webominer.crawler.error_counts import ErrorCounts
from webominer.crawler.fetcher import FetchedPage, PageFetcher
from webominer.crawler.item_pages import child_pages, unlinked_variants, with_child
from webominer.crawler.parameters import dropped_by_canonical
from webominer.crawler.scope import Scope
from webominer.crawler.site import Site
from webominer.crawler.store import CrawlStore, PendingPage
from webominer.crawler.visits import Task, Visit
from webominer.crawler.worker import Worker
from webominer.fetching.messages import FetchError
from webominer.model import Product
from webominer.model.page import amended


@dataclass(slots=True)
class ExtraRequests:
    """Makes and counts these requests for one site. They are not in the run's journal, so a resumed run repeats them.

    `kept` has the pages that were read and not stored, by address, so that a later visit need not ask again.
    """

    site: Site
    scope: Scope
    fetcher: PageFetcher
    store: CrawlStore
    worker: Worker
    counts: ErrorCounts
    keep_copies: Callable[[Task, FetchedPage], Awaitable[None]]
    kept: dict[str, FetchedPage] = field(default_factory=dict)
    dropped_by_canonical: set[str] = field(default_factory=set)

    async def open_for_audit(self, url: str) -> FetchedPage | None:
        """An item's page; None if it fails, or may not be asked for."""
        if url in self.kept or self.counts.optional_refused or not self._may_ask(url):
            return self.kept.get(url)
        task = Task(url, "detail", optional=True)
        try:
            self.kept[url] = fetched = await self.fetcher.read(task)
        except FetchError as error:
            self.counts.count_audit(Visit(task, url, error=error.cause, message=str(error)))
            return None
        self.counts.count_audit(Visit(task, url))
        self.dropped_by_canonical |= dropped_by_canonical(fetched.response.url, fetched.page)
        return fetched

    async def with_child_pages(self, pending: PendingPage) -> PendingPage:
        """An item's page, with those of its variants completed that only their own pages price."""
        page, capture = pending.mined.page, pending.capture
        if page.products[0].price and not page.variants:
            return pending
        known = await self.worker.call(self.store.variants_at, capture.asked_url or capture.url)
        unlinked = unlinked_variants(page, known)
        variants = (*page.variants, *unlinked)
        for url in child_pages(amended(page, variants=variants)):
            if self._may_ask(url):
                task = Task(url, "check" if any(one.url == url for one in unlinked) else "detail")
                variants = await self._with_child(variants, task)
        return replace(pending, mined=replace(pending.mined, page=amended(page, variants=variants)))

    async def _with_child(self, variants: tuple[Product, ...], task: Task) -> tuple[Product, ...]:
        """The variants after reading one's page. It is left out, and so gone, if that is not found, or if it neither
        is linked nor has a price any more. After any other failure it stays, with its price unknown."""
        try:
            child = await self.fetcher.read(task)
        except FetchError as error:
            self.counts.count(Visit(task, task.url, error=error.cause, message=str(error)))
            needs_price = error.cause == "not found"
        else:
            self.counts.count(Visit(task, task.url))
            await self.keep_copies(task, child)
            await self.worker.call(self.store.cache, child.plain)
            variants, needs_price = with_child(variants, task.url, child.page), task.purpose == "check"
        return tuple(one for one in variants if one.price or one.url != task.url or not needs_price)

    def _may_ask(self, url: str) -> bool:
        has_room = self.counts.requested < self.site.max_pages
        return has_room and not self.counts.forced_ending() and self.scope.holds(url)
