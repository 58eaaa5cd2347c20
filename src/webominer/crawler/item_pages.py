"""Items' own pages: which of them a crawl opens, whether one still shows its item, and its variants' child pages."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial
from urllib.parse import unquote

from webominer.crawler.fetcher import FetchedPage
from webominer.crawler.visits import ItemState, Task, Visit
from webominer.loading.notices import LONGEST_NOTICE
from webominer.mining.evidence import words
from webominer.mining.phrases import Phrases
from webominer.model import Page, Product
from webominer.values.addresses import address_of
from webominer.values.links import link_identity
from webominer.vocabulary import missing_pages
from webominer.vocabulary.site_sections import CATEGORY
from webominer.warehouse.offers.likeness import is_page_of_card, is_same_item
from webominer.warehouse.runs.frontier import ListedItem

_MAX_CHILD_PAGES = 100
_NOT_FOUND = Phrases(missing_pages.NOT_FOUND)


def pages_to_open(visits: Iterable[Visit], items: Collection[ListedItem], details: bool) -> list[str]:
    """The pages of the items whose cards cannot tell all that a crawl is to know.

    That is always so for an item with options or variants. With `details`, it is also so for one that is new or has
    changed, and for one on a list that marks nothing as sold out, since such a list may never do so.
    """
    lists = [visit for visit in visits if visit.cards]
    show_stock = {visit.template for visit in lists for card in visit.cards if card.availability == "OutOfStock"}
    urls: dict[str, str] = {}
    for visit in lists:
        for card in visit.cards:
            if card.url and (card.has_options or (details and visit.template not in show_stock)):
                urls.setdefault(link_identity(card.url), card.url)
    on_cards = {link_identity(card.url) for visit in lists for card in visit.cards} if items else ()
    for item in items:
        link = link_identity(item.url)
        if (item.has_variants and (lists or link in on_cards)) or (details and item.is_stale and link in on_cards):
            urls.setdefault(link, item.url)
    return list(urls.values())


def hides_variants(unstored: Iterable[FetchedPage]) -> str | None:
    """The name of an item whose page, which was not stored, has variants that may differ in price."""
    for page in (fetched.page for fetched in unstored):
        if len({variant.price for variant in page.variants}) > 1 or child_pages(page):
            return page.products[0].name
    return None


def says_not_found(page: Page, asked_url: str) -> bool:
    """Whether a page is a soft 404: one that answers 200 and says "not found" in its heading or title."""
    slug = words(re.sub(r"[\W_]", " ", unquote(asked_url)))
    for text in filter(None, (page.heading, page.title)):
        found = _NOT_FOUND.search(text.lower()) if len(text) < LONGEST_NOTICE and "?" not in text else None
        # A shop may sell a "404 Not Found" mug, whose address then says so too.
        if text.strip() == "404" or (found and not words(found[0]) <= slug):
            return not page.next_page
    return False


def item_state(fetched: FetchedPage, task: Task, known: Collection[Product]) -> ItemState:
    """What a page says of the `known` offers, whose address was asked for."""
    page = fetched.page
    redirected = link_identity(fetched.response.url) != link_identity(task.url)
    if page.kind == "product":
        shown = (*page.products, *page.variants)
        is_same = (
            is_page_of_card
            if task.purpose == "detail" and not redirected
            else partial(is_same_item, same_link=not redirected)
        )
        same = [any(is_same(seen, offer) for seen in shown) for offer in known]
        if fetched.reading.says_discontinued or (redirected and known and not any(same)):
            return "gone"
        if known and not any(same) and not any(seen.price for seen in shown):
            return "unknown"  # a notice such as "Back soon" can pass for an item without a price
        # A tracked address may return to an item that it showed before, and then the one in between has lost it.
        return "shown" if all(same) or (any(same) and task.purpose != "tracked") else "replaced"
    if fetched.reading.says_discontinued:
        return "gone"
    is_list = page.kind == "product_list" or not CATEGORY.isdisjoint(address_of(fetched.response.url).words)
    # A search for the item's name has that name in its heading too, with other words.
    if redirected and is_list and all(words(offer.name) != words(page.heading or "") for offer in known):
        return "gone"
    return "named" if any(words(offer.name) <= words(f"{page.heading} {page.title}") for offer in known) else "unknown"


def child_pages(page: Page) -> list[str]:
    """The addresses of the variants that only their own pages price."""
    own = link_identity(page.products[0].url or "") if page.kind == "product" else None
    urls = (one.url for one in page.variants if one.url and not one.price and link_identity(one.url) != own)
    return list(dict.fromkeys(urls))[:_MAX_CHILD_PAGES]


def unlinked_variants(page: Page, known: Iterable[Product]) -> tuple[Product, ...]:
    """The known variants with a child page that their item's page no longer links to, as when they are sold out."""
    paths = {(one.url or "").partition("?")[0] for one in (*page.products, *page.variants)}
    labels = {one.variant for one in page.variants}
    return tuple(one for one in known if (one.url or "").partition("?")[0] not in paths and one.variant not in labels)


def with_child(variants: Sequence[Product], url: str, child: Page) -> tuple[Product, ...]:
    """The variants, with the one at `url` completed by its own page."""
    return tuple(_completed(one, child) if one.url == url and not one.price else one for one in variants)


def _completed(variant: Product, child: Page) -> Product:
    if child.kind != "product":
        return variant
    shown = [*child.variants, *child.products]
    labelled = (one for one in shown if one.price and one.variant == variant.variant)
    # A page of its own need not call itself a variant; then its name or its address has to be the variant's.
    plain = (one for one in child.products if not one.variant and is_same_item(one, variant))
    if not (own := next(labelled, None) or next(plain, None)):
        return variant
    fields = ("price", "regular_price", "currency", "availability", "shipping", "tax_included", "confidence")
    codes = {name: getattr(own, name) or getattr(variant, name) for name in ("sku", "gtin", "mpn", "image")}
    return replace(variant, **codes, **{name: getattr(own, name) for name in fields})
