"""Analysis of a mined page for the crawl: its items, its next page, the links to follow, and what to store."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from webominer.crawler.cards import Card
from webominer.crawler.fetcher import FetchedPage
from webominer.crawler.frontier import Frontier
from webominer.crawler.item_pages import item_state, says_not_found
from webominer.crawler.pagination import is_truncated
from webominer.crawler.parameters import with_plain_links
from webominer.crawler.scope import Scope
from webominer.crawler.store import CrawlStore, PendingPage
from webominer.crawler.visits import ITEM_PURPOSES, Task, Visit
from webominer.fetching.politeness import PoliteClient
from webominer.loading.readings import Layout
from webominer.model import Capture, Page, Product
from webominer.model.page import amended
from webominer.values.addresses import address_of, next_by_number
from webominer.values.links import clean_link, digest, link_identity, without_parameters

Links = Sequence[tuple[str, str]]  # each one's text and address
_LONGEST_PAGE_NUMBER = 6
_MAX_CARDS_OF_ITEM = 2  # new and refurbished may share a link; one that more cards share is the cart's or the list's


class PageAnalyzer:
    def __init__(self, scope: Scope, frontier: Frontier, client: PoliteClient, store: CrawlStore) -> None:
        self._store = store
        self._scope = scope
        self._frontier = frontier
        self._client = client
        self._lead_depths: dict[str, int] = {}  # spares judging the same menu again on every page

    def of_page(self, task: Task, fetched: FetchedPage) -> tuple[Visit, PendingPage | None]:
        url, page = fetched.response.url, fetched.page
        known = list(self._store.offers_at(task.url).values()) if task.purpose in ITEM_PURPOSES else []
        is_for_item = task.purpose in ("detail", "check") or bool(known)
        may_have_moved = is_for_item or task.purpose in ("link", "paging", "tracked")
        if address_of(url).is_home and may_have_moved and not address_of(task.url).is_home:
            # The home page's teasers must not pass for what is left of the list.
            return Visit(task, task.url, error="not found", message=f"{task.url} now leads to the home page."), None
        if (is_for_item or page.products) and says_not_found(page, task.url):
            return Visit(task, task.url, error="not found", message=f"{task.url} says that it was not found."), None
        if is_for_item:
            return self._of_item_page(task, fetched, known)
        if (
            task.purpose == "tracked"
            and page.kind == "product_list"
            and address_of(url).steps != address_of(task.url).steps
        ):
            return Visit(
                task, url, message=f"{task.url} leads to a list, {url}; crawl that to store its products."
            ), None
        if task.purpose == "paging" and page.kind == "product":
            # A last page with one card, taken for an item's page, would give an offer named after the list.
            page = amended(page, kind="other", products=(), variants=())
        page, links = self._with_plain_links(page), fetched.reading.links
        leads_to = self._item_links(page, fetched)
        visit = Visit(task, url, page.kind, _items(page, leads_to))
        if visit.is_list:
            visit = self._with_next_page(visit, page, links, fetched)
        if task.explores:
            visit = replace(visit, links=self._leads(links, fetched.page, visit))
        # A product that a list has shown, met again under another address, would become a second offer.
        is_known_item = page.kind == "product" and not self._frontier.products.count_new(visit.items)
        if task.purpose == "form" or (task.purpose == "link" and is_known_item):
            return replace(visit, kind="other", items=()), None
        pending = self._pending(visit, fetched, page)
        if page.kind != "product_list":
            return visit, pending
        to_keep = (fetched.key, fetched.reading) if fetched.key else None
        pending = replace(pending, for_audit=fetched.response, to_keep=to_keep)
        return with_cards(visit, pending, leads_to, fetched.reading.layouts), pending

    def read_again(self, visit: Visit, fetched: FetchedPage) -> tuple[Visit, PendingPage]:
        """A list that was stored before, as it is now read."""
        page = self._with_plain_links(fetched.page)
        pending = self._pending(visit, fetched, page)
        return with_cards(visit, pending, self._item_links(page, fetched), fetched.reading.layouts), pending

    def _of_item_page(self, task: Task, fetched: FetchedPage, known: list[Product]) -> tuple[Visit, PendingPage | None]:
        """Only the item that was asked for is stored, or the one that has taken over a tracked address."""
        state = item_state(fetched, task, known)
        visit = Visit(task, fetched.response.url, item_state=state)
        if state == "shown" or (state == "replaced" and task.purpose == "tracked"):
            page = self._with_plain_links(fetched.page)
            visit = replace(visit, kind=page.kind, items=_items(page, self._item_links(page, fetched)))
            return visit, self._pending(visit, fetched, page)
        if task.purpose == "tracked":
            return replace(visit, message=f"{task.url} no longer shows {known[0].name}."), None
        return visit, None

    def _pending(self, visit: Visit, fetched: FetchedPage, page: Page) -> PendingPage:
        task = visit.task
        is_front = task.purpose == "start" and address_of(visit.url).is_home and visit.links and not visit.next_page
        if task.is_search or is_front:
            page = amended(page, heading=None, breadcrumbs=())  # "Welcome" and "Results for lamp" are no categories
        # What a search finds depends on more than what is on sale, so absence from its results delists nothing.
        list_url = None if task.is_search else task.list_url or task.url
        capture = Capture(visit.url, fetched.at, fetched.digest, list_url)
        # A link that happens to redirect to an item says nothing of the offer that it once led to.
        if page.kind == "product" and (task.purpose in ITEM_PURPOSES or visit.url == task.url):
            capture = replace(capture, asked_url=without_parameters(task.url, self._store.ignored_parameters))
        return PendingPage(capture, replace(fetched.reading.mined, page=page), fetched.plain)

    def _with_plain_links(self, page: Page) -> Page:
        if not (ignored := self._store.ignored_parameters):
            return page
        products, variants = (with_plain_links(each, ignored) for each in (page.products, page.variants))
        return amended(page, products=products, variants=variants)

    def _with_next_page(self, visit: Visit, page: Page, links: Links, fetched: FetchedPage) -> Visit:
        """Say where a list goes on: on a next page, nowhere, or out of the crawl's reach."""
        numbered = {url: text for text, url in links if text.isdecimal() and self._scope.is_on_site(url)}
        following = page.next_page or next_by_number(visit.url, numbered)
        if following and self._scope.is_on_site(following):
            there = address_of(following)
            pages = {address for address in map(address_of, numbered) if address.base == there.base}
            is_last_number = bool(pages and there.page) and there not in pages
            after = _page_after(following, numbered)
            following = following.partition("#")[0]
            visit = replace(visit, next_page=following, is_last_number=is_last_number, page_after_next=after)
        elif following:
            return replace(visit, cut_short=True, message="A list goes on at another site, where it was not followed.")
        if fetched.drawn and not fetched.drawn.complete:
            message = f"The list at {visit.url} could not be loaded to its end."
            return replace(visit, cut_short=True, error="browser", message=message)
        if not following and is_truncated(fetched.response.body):
            return replace(visit, cut_short=True, message=f"The list at {visit.url} breaks off in mid-page.")
        is_only_page = not following and visit.task.purpose != "paging"
        if is_only_page and not fetched.drawn and fetched.reading.has_load_more:
            message = 'A list has a "load more" button, so only its beginning was read; use --render always.'
            return replace(visit, cut_short=True, message=message)
        if is_only_page and fetched.reading.has_scripted_pager:
            message = "A list is paged by scripts, so only its first page was read; give its other pages as a rule."
            return replace(visit, cut_short=True, message=message)
        return visit

    def _item_links(self, page: Page, fetched: FetchedPage) -> list[str]:
        """For each product, the address of its own page on this site, or an empty text."""
        if page.kind not in ("product_list", "product"):
            return []
        # A tile such as "Monitors from $99" can pass for a product, but its link is in the menu too.
        urls, menu = [product.url or "" for product in page.products], set(fetched.reading.menu)
        shared = Counter(map(link_identity, urls))
        is_own = (url and url not in menu and shared[link_identity(url)] <= _MAX_CARDS_OF_ITEM for url in urls)
        return [url if own and self._scope.is_on_site(url) else "" for url, own in zip(urls, is_own, strict=True)]

    def _leads(self, links: Links, page: Page, visit: Visit) -> tuple[str, ...]:
        depth = visit.task.depth + 1
        item_urls = {product.url for product, (link, _) in zip(page.products, visit.items, strict=False) if link}
        this_list = address_of(visit.url).base if visit.is_list else None
        is_paged = visit.next_page is not None or visit.task.purpose == "paging"
        leads = {}
        for text, url in links:
            is_pager = is_paged and (text.isdecimal() or url == page.next_page)
            if is_pager or url in item_urls or self._lead_depths.get(url, math.inf) <= depth:
                continue
            if self.is_lead(url, depth, text) and (address := address_of(url)).base != this_list:
                leads[address] = clean_link(url).partition("#")[0]
                self._lead_depths[url] = depth
        return tuple(leads.values())

    def is_lead(self, url: str, depth: int, text: str = "") -> bool:
        worthwhile = self._scope.is_worth_following(url, text) and self._frontier.is_new(url, depth)
        return worthwhile and not self._client.forbids(url)


def with_cards(visit: Visit, pending: PendingPage, links: Sequence[str], layouts: Sequence[Layout]) -> Visit:
    """The visit with what an audit needs of its list. `links` has each product's own page, or an empty text."""
    page, records, capture = pending.mined.page, pending.mined.records, pending.capture
    return replace(
        visit,
        cards=tuple(map(Card.of, links, page.products, layouts)),
        template=records.template if records else "",
        repaired=bool(records and records.repaired),
        fetched_at=capture.at.isoformat(),
        digest=capture.digest,
    )


def _page_after(url: str, numbered: Mapping[str, str]) -> str | None:
    """Of a pager's links with their numbers, the one whose number follows this one's."""
    number = numbered.get(url, "")
    wanted = str(int(number) + 1) if 0 < len(number) <= _LONGEST_PAGE_NUMBER else None
    return next((other.partition("#")[0] for other, text in numbered.items() if text == wanted), None)


def _items(page: Page, links: Sequence[str]) -> tuple[tuple[str, str], ...]:
    if page.kind == "record_list" and page.record_sets:
        return tuple(("", digest(repr(row))) for row in page.record_sets[0].rows)
    said = (digest(f"{product.name} {product.price}") for product in page.products)
    return tuple((link and link_identity(link), text) for link, text in zip(links, said, strict=False))
