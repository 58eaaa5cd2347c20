"""Whether the records that a site's wrapper has read are what their page is for, and whether it outranks mining."""

from collections.abc import Sequence

from webominer.document import Document
from webominer.mining.findings import Findings
from webominer.mining.goods import priced_records
from webominer.mining.products import Context
from webominer.mining.products.traits import says_sold_out
from webominer.mining.records.choice import SURE_LISTING, has_support
from webominer.mining.records.siblings import Span
from webominer.wrappers import Wrapper
from webominer.wrappers.coverage import covers
from webominer.wrappers.locator import locate, locator_for
from webominer.wrappers.reading import Extraction, read_sample
from webominer.wrappers.verification import verify

# Mining finds cards by comparing them, so with this few it may prefer a carousel, or take the page for one product's.
_FEW_CARDS = 3


def could_read(wrapper: Wrapper, document: Document, findings: Findings) -> bool:
    """Whether a wrapper is worth trying. A list on a product's own page is only of recommendations."""
    if wrapper.kind == "detail" or findings.source != "detail":
        return True
    return wrapper.kind == "products" and 0 < len(locate(wrapper.locator, document.tree)) <= _FEW_CARDS


def plain_listing(wrapper: Wrapper, context: Context) -> Extraction | None:
    """A sample of the wrapper's cards, if the page is surely their listing and nothing about it is new."""
    spans = locate(wrapper.locator, context.tree)
    if len(spans) < SURE_LISTING or not all(column.examples for column in wrapper.corrections):
        return None
    if priced_records(context.tree, spans):
        return None
    reading = read_sample(wrapper, context, spans)
    is_known = 2 * sum(map(bool, reading.left_over)) <= len(reading.spans) and not verify(wrapper, reading)
    is_whole = len(reading.spans) + len(reading.unread) >= SURE_LISTING and covers(wrapper, context, reading)
    return reading if is_known and is_whole and _stands_in_place(wrapper, reading) else None


def is_the_page(reading: Extraction, findings: Findings, is_its_address: bool) -> bool:
    """Whether records that fit are what the page is about, and not its sidebar or carousel."""
    if findings.source == "detail":
        return False
    if (cards := findings.cards) and len(reading.spans) < 2 * len(cards):
        return _overlap(reading.spans, cards)
    return is_its_address or has_support(reading.reader.document, reading.spans)


def is_short_listing(wrapper: Wrapper, reading: Extraction, findings: Findings, is_its_address: bool) -> bool:
    """Whether a few cards stand just where the site's listings have theirs, as on a list's last page."""
    spans = reading.spans
    if not 0 < len(spans) <= _FEW_CARDS or not _stands_in_place(wrapper, reading):
        return False
    if findings.detail:
        price = findings.detail.shown.pricing.price
        return _overlap(spans, [(price.mark.first, price.mark.last + 1)]) if price else is_its_address
    cards = findings.cards
    if {*spans} < {*cards} and not any(shelf.doubts for shelf in findings.listing.shelves if shelf.is_main):
        return False  # mining has found the same cards, and more of their list
    if cards and len(cards) <= len(spans) and _overlap(spans, cards):
        return True
    return is_its_address and (findings.source == "embedded" or len(findings.products) < SURE_LISTING)


def is_sold_out_listing(wrapper: Wrapper, reading: Extraction, findings: Findings) -> bool:
    """Whether this is a listing of sold-out cards only. Many shops show those with no price, at the list's end."""
    tree = reading.reader.tree
    if findings.source == "detail" or not reading.spans:
        return False
    if any(item.type == "money" for record in reading.records for item in record):
        return False
    are_sold_out = all(
        any(says_sold_out(tree.value[node].lower()) for node in tree.visible_texts(*span)) for span in reading.spans
    )
    return are_sold_out and _stands_in_place(wrapper, reading)


def _stands_in_place(wrapper: Wrapper, reading: Extraction) -> bool:
    """Whether the cards are at the list's own path, and were not just found by a class that carousels have too."""
    if wrapper.kind != "products":
        return False
    return set(locator_for(reading.reader.tree, reading.spans).lists) <= set(wrapper.locator.lists)


def _overlap(spans: Sequence[Span], cards: Sequence[Span]) -> bool:
    return spans[0][0] < cards[-1][1] and cards[0][0] < spans[-1][1]
