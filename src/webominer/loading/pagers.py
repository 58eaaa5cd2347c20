"""Signs that a list goes on where no link leads: "load more" buttons, and pagers that only scripts can turn."""

import re
from collections.abc import Iterator

from webominer.document import NONE, Document
from webominer.mining.pagination import NEXT, PAGE_WORD
from webominer.model import Page
from webominer.vocabulary import page_words
from webominer.vocabulary.load_more import LOAD_MORE

_LOAD_MORE = re.compile("|".join(LOAD_MORE), re.IGNORECASE)
_BUTTONS = "button, [role=button]"
_SCRIPTED_LINKS = 'a[href="#"], a[href^="javascript:" i], a:not([href])'


def has_load_more(document: Document, page: Page) -> bool:
    return any(_LOAD_MORE.match(label) for label in _labels_after_list(document, page, _BUTTONS))


def has_scripted_pager(document: Document, page: Page) -> bool:
    for label in map(str.lower, _labels_after_list(document, page, f"{_BUTTONS}, {_SCRIPTED_LINKS}")):
        says_next = label in page_words.NEXT_ARROWS or NEXT.is_all(label.strip(" >›»→"))
        # A carousel has a bare "Next" too.
        if label == "2" or (says_next and (not page.related_products or PAGE_WORD.search(label))):
            return True
    return False


def _labels_after_list(document: Document, page: Page, controls: str) -> Iterator[str]:
    """The labels of working controls after the list's last price; filters and descriptions have theirs elsewhere."""
    tree, stop = document.tree, _recommendations_start(document, page)
    prices = (mark.first for mark in document.prices if document.zones.body_start <= mark.first < stop)
    last_price = max(prices, default=stop)
    for node in tree.select(controls):
        is_disabled = tree.has_attr(node, "disabled") or tree.attr(node, "aria-disabled") == "true"
        if last_price < node < stop and tree.veil[node] == NONE and not is_disabled:
            yield tree.text(node) or tree.attr(node, "aria-label")


def _recommendations_start(document: Document, page: Page) -> int:
    """Where the first related product below the list is linked; failing one, where the body ends."""
    first_link = {document.href(anchor): anchor for anchor in reversed(document.tree.find("a"))}
    last_card = max((first_link.get(product.url, 0) for product in page.products if product.url), default=0)
    related = (first_link.get(product.url, 0) for product in page.related_products if product.url)
    return min([document.zones.body_stop, *(anchor for anchor in related if anchor > last_card > 0)])
