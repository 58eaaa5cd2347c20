"""Surveying a site: reading a few of its pages to learn whether it is a shop, and what it sells."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import unquote, urldefrag, urljoin

from webominer.crawler.scope import Scope
from webominer.crawler.search_forms import search_tasks
from webominer.crawler.site import Site
from webominer.document import Document
from webominer.document.limits import MAX_PAGE_BYTES
from webominer.fetching.hosts import site_of
from webominer.fetching.http import HttpClient
from webominer.fetching.messages import FetchError, Request, Response
from webominer.fetching.politeness import PoliteClient
from webominer.fetching.throttle import Throttle
from webominer.fetching.warc_reader import Damage, read_archive
from webominer.loading.responses import mine_response
from webominer.mining import mine
from webominer.mining.obstacles import WARNINGS
from webominer.mining.shop_page import shop_probability
from webominer.model import Link, Page, Product
from webominer.values.addresses import address_of
from webominer.values.links import link_identity
from webominer.vocabulary.site_sections import CATALOGUE, EDITORIAL, NEVER_A_LIST

MOST_PAGES = 8
_MOST_NAMED, _MOST_SEARCHES = 3, 3  # of those pages, so that some are left for the site's own links
_SITES_AT_ONCE = 8
_WORD = re.compile(r"[^\W_]{3,}")


@dataclass(slots=True)
class Survey:
    """What some pages of one site showed. `products` are those of the pages that read as a shop's."""

    url: str
    pages: int = 0
    products: dict[object, Product] = field(default_factory=dict)
    problem: str | None = None

    def read(self, response: Response) -> tuple[Document, Page]:
        document, page = mine_response(response, mine)
        self.pages += 1
        if page.obstacle:
            self.problem = self.problem or WARNINGS[page.obstacle]
        priced = [product for product in page.products if product.price]
        if priced and shop_probability(document, page) >= 0.5:
            for product in priced:
                product = replace(product, url=product.url or page.url) if page.kind == "product" else product
                key = link_identity(product.url) if product.url else product.name
                if page.kind == "product" or key not in self.products:  # an item's own page has its codes
                    self.products[key] = product
        return document, page


def survey_archive(path: Path) -> list[Survey]:
    """Survey each site of a WARC file by its archived pages. Nothing is fetched."""
    surveys: dict[str, Survey] = {}
    for found in read_archive(path, MAX_PAGE_BYTES):
        if isinstance(found, Damage):
            continue
        try:
            url = found.response.url
            survey = surveys.setdefault(site_of(url), Survey(urljoin(url, "/")))
            # An archive's order is not ours to choose, so blog posts and small print must not use up the pages.
            is_aside = not (EDITORIAL | NEVER_A_LIST).isdisjoint(address_of(url).words)
            if survey.pages < (MOST_PAGES // 2 if is_aside else MOST_PAGES):
                survey.read(found.response)
        except FetchError:
            continue
    return list(surveys.values())


async def survey_sites(
    sites: Iterable[Site], named: Iterable[str], searches: Sequence[str], tell: Callable[[Survey], None]
) -> list[Survey]:
    """Survey sites side by side. Only the hosts of `named` addresses may be private; `searches` are what is wanted."""
    room, throttles = asyncio.Semaphore(_SITES_AT_ONCE), defaultdict[str, Throttle](Throttle)

    async def in_turn(site: Site) -> Survey:
        async with room:
            survey = await _Surveyor(site, PoliteClient(http, throttles, site.delay), searches).run()
        tell(survey)
        return survey

    async with HttpClient(named) as http:
        return await asyncio.gather(*map(in_turn, sites))


class _Surveyor:
    """Reads the named pages, then the site's own search results, then its most promising links."""

    def __init__(self, site: Site, client: PoliteClient, searches: Sequence[str]) -> None:
        self._client, self._scope = client, Scope(site)
        self._survey = Survey(urljoin(site.start[0], "/"))
        self._start, self._searches = site.start[:_MOST_NAMED], searches[:_MOST_SEARCHES]
        self._wanted = {word.removesuffix("s") for text in searches for word in _WORD.findall(text.lower())}
        self._promise = dict.fromkeys(self._start, 100.0)
        self._tried: set[str] = set()
        self._patterns: defaultdict[object, int] = defaultdict(int)

    async def run(self) -> Survey:
        for _ in range(MOST_PAGES):
            waiting = [url for url in self._promise if link_identity(url) not in self._tried]
            if not (url := max(waiting, key=self._worth, default=None)):
                break
            self._tried.add(link_identity(url))
            try:
                await self._visit(url)
            except FetchError as error:
                self._survey.problem = self._survey.problem or str(error)
                if error.cause not in ("not found", "not a page", "robots.txt", "off site", "mining"):
                    break
                self._promise.setdefault(self._survey.url, 3)
        return self._survey

    def _worth(self, url: str) -> float:
        """A link's promise, less for each page of its folder that has brought nothing."""
        return self._promise[url] - 2 * self._patterns[address_of(url).steps[:-1]]

    async def _visit(self, url: str) -> None:
        is_start = url in self._start
        response = await self._client.fetch(Request(url), None if is_start else self._scope.vet_redirect)
        response.raise_for_status()
        if is_start:
            self._scope.enter(response.url)
            self._survey.url = urljoin(response.url, "/")
        self._tried.add(link_identity(response.url))
        known = len(self._survey.products)
        document, page = await asyncio.to_thread(self._survey.read, response)
        if page.obstacle == "challenge":
            raise FetchError(WARNINGS["challenge"], "challenge")
        self._patterns[address_of(url).steps[:-1]] += len(self._survey.products) == known and not is_start
        self._promise.setdefault(self._survey.url, 3)
        if self._searches and (tasks := search_tasks(page.forms, response.url, self._searches)):
            self._promise |= {task.url: 50 for task in tasks if not task.form and self._scope.holds(task.url)}
            self._searches = ()
        items = {product.url for product in page.products} if page.kind == "product_list" else set()
        for link in document.links():
            target = urldefrag(link.url).url
            if self._scope.is_worth_following(target, link.text) and not self._client.forbids(target):
                # An item's page adds only its codes to what its card has shown.
                self._promise.setdefault(target, -1 if link.url in items else self._promise_of(link))
        if page.next_page and items and self._scope.holds(page.next_page):
            self._promise[page.next_page] = min(self._promise[url], 6) - 0.5

    def _promise_of(self, link: Link) -> float:
        words = {*address_of(link.url).words, *link.text.lower().split()}
        said = {word.removesuffix("s") for word in _WORD.findall(f"{link.text} {unquote(link.url)}".lower())}
        return 4 * bool(said & self._wanted) + 2 * bool(words & CATALOGUE) - 3 * bool(words & EDITORIAL)
