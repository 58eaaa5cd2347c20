"""Fetching and mining one page: the login, the request, revalidation, parsing and, where needed, the browser."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from http import HTTPStatus
from typing import NamedTuple

from webominer.crawler.login import log_in
from webominer.crawler.mining_pool import MiningPool, Order
from webominer.crawler.read_ahead import ReadAhead
from webominer.crawler.scope import Scope
from webominer.crawler.site import Site
from webominer.crawler.store import CrawlStore
from webominer.crawler.visits import ITEM_PURPOSES, Task, Visit
from webominer.crawler.worker import Worker
from webominer.document import Document
from webominer.fetching import sitemaps
from webominer.fetching.browser import Browser, BrowserError
from webominer.fetching.messages import FetchError, Network, Request, Response
from webominer.fetching.politeness import PoliteClient
from webominer.fetching.rendering import Rendered, render
from webominer.fetching.rules import form_request
from webominer.loading.readings import Reading
from webominer.loading.responses import mine_response
from webominer.loading.site_reader import MinedCards, SiteReader
from webominer.mining import mine
from webominer.mining.obstacles import could_be_challenge
from webominer.mining.products import Context
from webominer.model import MissingExtraError, Page
from webominer.model.times import now
from webominer.values.links import digest
from webominer.warehouse.runs.readings import ReadingKey

_SHARED_TYPES = re.compile(r"text/css|(?:text|application)/(?:x-)?javascript")
_CHALLENGE_STATUSES = (401, 403, 405, 429, 503)


@dataclass(frozen=True, slots=True)
class FetchedPage:
    """A mined page. `response` holds what Chromium drew, if it did; `plain` is the answer to keep for a later 304.

    `digest` is that of the response's body. `key` is what to keep its reading under, if that is to be kept.
    """

    reading: Reading
    reader: SiteReader
    at: datetime
    digest: str
    key: ReadingKey | None = None
    plain: Response | None = None
    drawn: Rendered | None = None

    @property
    def response(self) -> Response:
        return self.reading.response

    @property
    def document(self) -> Document:
        return self.reading.document

    @property
    def page(self) -> Page:
        return self.reading.mined.page

    def context(self) -> Context:
        return self.reader.context(self.document)


class _Arrival(NamedTuple):
    """A page that is yet to be read. Either its kept reading holds, or there is an `order` for it, or neither."""

    response: Response
    at: datetime
    digest: str
    plain: Response | None = None
    is_kept: bool = False
    order: Order | None = None


class PageFetcher:
    def __init__(
        self,
        site: Site,
        scope: Scope,
        client: PoliteClient,
        browser: Browser,
        pool: MiningPool,
        store: CrawlStore,
        worker: Worker,
    ) -> None:
        self._site = site
        self._scope = scope
        self._client = client
        self._browser = browser
        self._pool = pool
        self._store = store
        self._worker = worker
        self._rules = {rule.name: rule for rule in site.rule}
        self._credentials = site.credentials(site.addresses)
        self._scripts: dict[str, Response] = {}
        self.ahead = ReadAhead[_Arrival]()

    async def log_in(self) -> None:
        """Send each login rule. Raises `FetchError` if one is not accepted."""
        network = Network(partial(self._client.fetch, vet=self._scope.vet_redirect), self._client.cookies)
        for rule in self._rules.values():
            for values in rule.combinations() if rule.login else ():
                self._client.credentials = [self._credentials, rule.credentials((rule.address(values),), values)]
                await log_in(rule, values, network, next(iter((*self._site.start, *self._site.urls)), None))

    async def fetch(self, task: Task) -> Response:
        request = form_request(task.url, task.form) if task.form is not None else Request(task.url)
        self._client.credentials = [self._credentials]
        if task.rule:
            rule = self._rules[task.rule]
            self._client.credentials.append(rule.credentials((rule.address(task.values),), task.values))
            request = request if task.purpose == "paging" else rule.request(task.values)
        if task.purpose == "sitemap":  # it may lie on any host; only the addresses in it must be on the site
            return await self._client.fetch(replace(request, largest=sitemaps.MAX_BYTES))
        # An address that the user gave may have moved anywhere; a link must stay on the site.
        vet = None if task.purpose in ("start", "form", "tracked") else self._scope.vet_redirect
        conditions = self._store.conditions if self._is_cacheable(task) else None
        return await self._client.fetch(request, vet, conditions)

    async def send(self, request: Request, vet: Callable[[str], None] | None) -> Response:
        """Any other request, with the site's credentials."""
        self._client.credentials = [self._credentials]
        return await self._client.fetch(request, vet)

    def _is_cacheable(self, task: Task) -> bool:
        return task.form is None and task.rule is None and task.purpose != "sitemap"

    async def read(self, task: Task, following: Task | None = None) -> FetchedPage:
        """Fetch and mine a page. Raises `FetchError` if it is lost. `following` is all but sure to be read next."""
        arrival = await self.ahead.take(task) or await self._arrive(task)
        may_go_on = arrival.order and not self._site.delay and not could_be_challenge(arrival.response.body)
        if following and may_go_on and not following.rule:
            self.ahead.begin(following, partial(self._arrive, following, is_early=True))
        fetched = await self._mine(arrival)
        if fetched.page.obstacle == "challenge":
            raise _challenged(fetched.response.url)
        if self._site.render == "always" or fetched.page.obstacle == "shell":
            return await self._rendered(fetched)
        return fetched

    async def _arrive(self, task: Task, *, is_early: bool = False) -> _Arrival:
        """Fetch a page, and send it to another process if it has to be mined and one has time."""
        response = await self.fetch(task)
        at = now()
        plain = response if self._is_cacheable(task) else None
        if response.status == HTTPStatus.NOT_MODIFIED and plain and self._store.conditions(response.url):
            response, plain = await self._worker.call(self._store.unchanged, response), None
        if response.status in _CHALLENGE_STATUSES and await self._worker.call(_is_challenge, response):
            raise _challenged(response.url)
        response.raise_for_status()
        arrival = _Arrival(response, at, digest(response.body), plain)
        reader, cache = self._store.reader, self._store.readings
        # A start page is searched for forms and for signs of a catalogue, and one for Chromium is needed whole.
        if not (reader and cache) or task.purpose in ("start", "form") or self._site.render == "always":
            return arrival
        if cache.has(response, arrival.digest):
            return arrival._replace(is_kept=True)
        order = self._pool.order(reader, response, for_item=task.purpose in ITEM_PURPOSES, may_queue=is_early)
        return arrival._replace(order=order)

    async def _mine(self, arrival: _Arrival) -> FetchedPage:
        store, (response, at, body_digest, plain, is_kept, order) = self._store, arrival
        self._worker.release()
        if is_kept and store.readings and store.readings.has(response, body_digest):  # still, if it came early
            reading = await self._worker.call(store.read, store.readings.recall, response)
        elif order and (ordered := await order.reading()):
            reading = ordered
        else:
            reading, seconds = await self._worker.call(_timed, partial(store.mine, response, at))
            if store.reader and self._site.render != "always":
                self._pool.note_mined(store.reader, response, seconds)
        return replace(self._fetched(reading, at, body_digest), plain=plain)

    def _fetched(self, reading: Reading, at: datetime, body_digest: str) -> FetchedPage:
        reader, cache = self._store.reader, self._store.readings
        assert reader
        return FetchedPage(reading, reader, at, body_digest, cache.key_of(reading, body_digest) if cache else None)

    def read_again(self, visit: Visit) -> FetchedPage:
        """Mine a list of this run once more, from the copy that was kept. This blocks."""
        reading = self._store.mine(self._store.kept_list(visit))
        return self._fetched(reading, datetime.fromisoformat(visit.fetched_at), visit.digest)

    def cards_of(self, visit: Visit) -> MinedCards:
        """As `read_again`, for a close look at the cards."""
        assert self._store.reader
        return mine_response(self._store.kept_list(visit), self._store.reader.read)[1]

    async def _rendered(self, fetched: FetchedPage) -> FetchedPage:
        url = fetched.response.url
        if self._site.render == "never":
            raise FetchError(f"{url} is drawn by JavaScript; crawl it with --render auto.", "needs rendering")
        try:
            network = Network(self._fetch_for_browser, self._client.cookies)
            drawn = await render(self._browser, fetched.document.html, url, network, fetched.document.encoding)
        except (BrowserError, MissingExtraError) as error:
            raise FetchError(f"{url} needs a browser. {error}", "needs rendering") from error
        headers = {"content-type": "text/html; charset=utf-8"}
        response = Response(url, HTTPStatus.OK, headers, drawn.html.encode(errors="replace"))
        read = await self._mine(_Arrival(response, fetched.at, digest(response.body), fetched.plain))
        if read.page.obstacle == "challenge":
            raise _challenged(url)
        if read.page.obstacle == "shell":
            cause = drawn.failure or "Its scripts drew nothing; open it in a browser, and load the saved page."
            raise FetchError(f"{url} stayed empty in Chromium. {cause}", "browser")
        return replace(read, drawn=drawn)

    async def _fetch_for_browser(self, request: Request) -> Response:
        """Answer a request of Chromium's. Scripts and styles are fetched once, however many pages use them."""
        if request.method == "GET" and request.url in self._scripts:
            return self._scripts[request.url]
        response = await self._client.fetch(request)
        if response.status == HTTPStatus.OK and _SHARED_TYPES.fullmatch(response.media_type):
            self._scripts[request.url] = response
        return response


def _timed(mine: Callable[[], Reading]) -> tuple[Reading, float]:
    started = time.thread_time()
    return mine(), time.thread_time() - started


def _is_challenge(response: Response) -> bool:
    try:
        return mine_response(response, mine)[1].obstacle == "challenge"
    except FetchError:
        return False


def _challenged(url: str) -> FetchError:
    message = f"{url} is a challenge page that blocks programs; ask the site's owner for access, or load saved pages."
    return FetchError(message, "challenge")
