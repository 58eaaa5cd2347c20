"""The parts of a page that are mined only when somebody asks for them: its record sets, menus, forms and texts."""

import weakref
from collections import deque
from collections.abc import Callable, Sequence
from functools import cache, partial

from webominer.document import Document
from webominer.mining.products import Span
from webominer.mining.tuples import find_tuples
from webominer.model import Page, RecordSet
from webominer.model.collector import collector_paused
from webominer.model.page import deferring

TUPLE_FIELDS = ("lists", "forms", "texts", "ads", "singletons", "media")
_LATEST = deque[Document](maxlen=2)  # kept alive, as a page is mostly used straight after it is mined


def with_the_rest(
    page: Page, document: Document, cards: Sequence[Span], record_sets: Callable[[Document], tuple[RecordSet, ...]]
) -> Page:
    """The page with its record sets, and the tuples outside its `cards`, to be mined on first use.

    It holds only the HTML, and parses that again if it must: a thousand parsed pages would fill the memory.
    """
    _LATEST.append(document)
    parsed, html, url = weakref.ref(document), document.html, document.url

    @collector_paused()
    def mined(find: Callable[[Document], object]) -> object:
        return find(parsed() or Document(html, url))

    tuples = cache(partial(mined, partial(find_tuples, products=cards)))
    parts = {name: partial(_part, tuples, name) for name in TUPLE_FIELDS}
    return deferring(page, {**parts, "record_sets": partial(mined, record_sets)})


def _part(tuples: Callable[[], object], name: str) -> tuple[object, ...]:
    return tuple(getattr(tuples(), name))
