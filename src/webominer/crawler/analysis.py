"""Analysis of a mined page for the crawl: its items, its next page, the links to follow, and what to store."""

import math
from collections import Counter
from dataclasses import replace

from webominer.crawler.fetcher import FetchedPage
from webominer.crawler.frontier import Frontier
from webominer.crawler.pagination import has_load_more, has_scripted_pager, is_truncated
from webominer.crawler.scope import Scope
from webominer.crawler.store import PendingPage
from webominer.crawler.visits import Task, Visit
from webominer.document import Document
from webominer.fetching.politeness import PoliteClient
from webominer.loading.session_ids import session_key, without_key
from webominer.model import Capture, Link, Page
from webominer.values.addresses import address_of, next_by_number
from webominer.values.links import clean_link, digest, link_identity

_MAX_CARDS_OF_ITEM = 2  # new and refurbished may share a link; one that more cards share is the cart's or the list's


class PageAnalyzer:
    def __init__(self, scope: Scope, frontier: Frontier, client: PoliteClient) -> None:
        self._scope = scope
        self._frontier = frontier
        self._client = client
        self._lead_depths: dict[str, int] = {}  # spares judging the same menu again on every page

    def of_page(self, task: Task, fetched: FetchedPage) -> tuple[Visit, PendingPage | None]:
        url = fetched.response.url
        is_home = address_of(url).is_home
        if is_home and task.purpose in ("link", "paging", "detail") and not address_of(task.url).is_home:
            # The home page's teasers must not pass for what is left of the list.
            return Visit(task, task.url, error="not found", message=f"{task.url} now leads to the home page."), None
        page, links = _fitted_to_task(task, fetched.page), _links_without_session(fetched.document, fetched.page)
        visit = Visit(task, url, page.kind, self._items(page))
        if visit.is_list:
            visit = self._with_next_page(visit, page, links, fetched)
        if task.explores:
            visit = replace(visit, links=self._leads(links, page, visit))
        # A product that a list has shown, met again under another address, would become a second offer.
        is_known_item = page.kind == "product" and not self._frontier.products.count_new(visit.items)
        if task.purpose == "form" or (task.purpose == "link" and is_known_item):
            return replace(visit, kind="other", items=()), None
        if task.is_search or (is_home and visit.links and not visit.next_page and task.purpose == "start"):
            page = replace(page, heading=None, breadcrumbs=())  # "Welcome" and "Results for lamp" are no categories
        # What a search finds depends on more than what is on sale, so absence from its results delists nothing.
        list_url = None if task.is_search else task.list_url or task.url
        capture = Capture(url, fetched.at, digest(fetched.response.body), list_url)
        return visit, PendingPage(capture, replace(fetched.mined, page=page), fetched.plain)

    def _with_next_page(self, visit: Visit, page: Page, links: list[Link], fetched: FetchedPage) -> Visit:
        """Say where a list goes on: on a next page, nowhere, or out of the crawl's reach."""
        numbered = (link.url for link in links if link.text.isdecimal() and self._scope.is_on_site(link.url))
        following = page.next_page or next_by_number(visit.url, numbered)
        if following and self._scope.is_on_site(following):
            visit = replace(visit, next_page=following.partition("#")[0])
        elif following:
            return replace(visit, cut_short=True, message="A list goes on at another site, where it was not followed.")
        if fetched.drawn and not fetched.drawn.complete:
            message = f"The list at {visit.url} could not be loaded to its end."
            return replace(visit, cut_short=True, error="browser", message=message)
        if not following and is_truncated(fetched.response.body):
            return replace(visit, cut_short=True, message=f"The list at {visit.url} breaks off in mid-page.")
        is_only_page = not following and visit.task.purpose != "paging"
        if is_only_page and not fetched.drawn and has_load_more(fetched.document, page):
            message = 'A list has a "load more" button, so only its beginning was read; use --render always.'
            return replace(visit, cut_short=True, message=message)
        if is_only_page and has_scripted_pager(fetched.document, page):
            message = "A list is paged by scripts, so only its first page was read; give its other pages as a rule."
            return replace(visit, cut_short=True, message=message)
        return visit

    def _items(self, page: Page) -> tuple[tuple[str, str], ...]:
        if page.kind == "record_list" and page.record_sets:
            return tuple(("", digest(repr(row))) for row in page.record_sets[0].rows)
        if page.kind not in ("product_list", "product"):
            return ()
        # A tile such as "Monitors from $99" can pass for a product, but its link is in the menu too.
        menu = {link.url for found in page.lists if found.zone != "body" for link in found.links}
        links = [link_identity(product.url or "") for product in page.products]
        cards = Counter(links)
        items = []
        for product, link in zip(page.products, links, strict=True):
            leads_to_item = product.url and product.url not in menu and self._scope.is_on_site(product.url)
            is_own = leads_to_item and cards[link] <= _MAX_CARDS_OF_ITEM
            items.append((link if is_own else "", digest(f"{product.name} {product.price}")))
        return tuple(items)

    def _leads(self, links: list[Link], page: Page, visit: Visit) -> tuple[str, ...]:
        depth = visit.task.depth + 1
        item_urls = {product.url for product, (link, _) in zip(page.products, visit.items, strict=False) if link}
        this_list = address_of(visit.url).base if visit.is_list else None
        is_paged = visit.next_page is not None or visit.task.purpose == "paging"
        leads = {}
        for link in links:
            is_pager = is_paged and (link.text.isdecimal() or link.url == page.next_page)
            if is_pager or link.url in item_urls or self._lead_depths.get(link.url, math.inf) <= depth:
                continue
            if self.is_lead(link.url, depth, link.text) and (address := address_of(link.url)).base != this_list:
                leads[address] = clean_link(link.url).partition("#")[0]
                self._lead_depths[link.url] = depth
        return tuple(leads.values())

    def is_lead(self, url: str, depth: int, text: str = "") -> bool:
        worthwhile = self._scope.is_worth_following(url, text) and self._frontier.is_new(url, depth)
        return worthwhile and not self._client.forbids(url)


def _fitted_to_task(task: Task, page: Page) -> Page:
    if task.purpose == "paging" and page.kind == "product":
        # A last page with one card, taken for an item's page, would give an offer named after the list.
        page = replace(page, kind="other", products=())
    if task.purpose == "detail" and page.kind == "product":
        # The offer is known by its card's link, which need not be the one that its own page gives.
        page = replace(page, products=tuple(replace(product, url=task.url) for product in page.products))
    if task.purpose == "detail" and page.kind != "product":
        page = replace(page, kind="other")  # accessories beside an item that could not be read are no list
    return page


def _links_without_session(document: Document, page: Page) -> list[Link]:
    links, key = document.links(), session_key(document, page)
    return [replace(link, url=without_key(link.url, key)) for link in links] if key else links
