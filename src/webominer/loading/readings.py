"""A reading: a mined page with all else that a crawl asks of it, in a form that can do without the parsed page.

So a page can be mined in another process, or not at all if the same bytes have been read before.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import repeat
from typing import Any, NamedTuple

from webominer.document import Document
from webominer.fetching.messages import Response
from webominer.loading.notices import says_discontinued
from webominer.loading.pagers import has_load_more, has_scripted_pager
from webominer.loading.responses import mine_response, parse_response
from webominer.loading.session_ids import session_key, without_key
from webominer.loading.site_reader import Mined, SiteReader
from webominer.mining.products import CardReading
from webominer.model import Product


class Layout(NamedTuple):
    """Cards of one `shape` have their amounts laid out alike, so they tend to be read rightly or wrongly together."""

    shape: str
    has_options: bool
    is_range: bool

    @classmethod
    def of(cls, product: Product, card: CardReading | None = None) -> "Layout":
        """There is no `card` for a product that comes from declared data or a catalogue."""
        values = list(dict.fromkeys(amount.value for amount in card.pricing.amounts)) if card else []
        place = values.index(product.price) if product.price in values else None
        has_options, is_range = (card.has_options, card.pricing.is_range) if card else (False, False)
        marks = (product.regular_price, product.availability == "OutOfStock", has_options, product.variant)
        return cls(f"{place}/{len(values)} " + "".join("1" if mark else "0" for mark in marks), has_options, is_range)


class Reading:
    """`layouts` are those of the page's products, and `menu` the targets of the links in its header and foot.

    Its other `facts` are worked out on first use. If it was mined elsewhere and one is missing, it is parsed again.
    """

    def __init__(self, response: Response, mined: Mined, layouts: Sequence[Layout], menu: Sequence[str]) -> None:
        self.response, self.mined, self.layouts, self.menu = response, mined, layouts, menu

    @classmethod
    def of(cls, response: Response, reader: SiteReader, document: Document | None = None) -> "Reading":
        """Mine a response, which may be parsed already. Raises `FetchError` if it cannot be."""
        document, (mined, _, cards) = mine_response(response, reader.read, document=document)
        layouts = list(map(Layout.of, mined.page.products, cards or repeat(None)))
        reading = cls(response, mined, layouts, _menu(document, cards) if layouts else [])
        reading.document = document
        return reading

    @classmethod
    def restored(cls, response: Response, mined: Mined, facts: Mapping[str, Any]) -> "Reading":
        reading = cls(response, mined, list(map(Layout._make, facts["layouts"])), facts["menu"])
        vars(reading).update({**facts, **vars(reading)})
        return reading

    def facts(self, *, for_item: bool = False) -> dict[str, Any]:
        """As plain values, all that a crawl is likely to ask of a page that it has opened `for_item` or to explore."""
        page, names = self.mined.page, ["layouts", "menu", "says_discontinued" if for_item else "links"]
        if not for_item and not page.next_page and page.kind in ("product_list", "record_list"):
            names += ["has_load_more", "has_scripted_pager"]
        return {name: getattr(self, name) for name in names}

    @property
    def is_parsed(self) -> bool:
        return "document" in vars(self)

    @cached_property
    def document(self) -> Document:
        return parse_response(self.response)

    @cached_property
    def links(self) -> Sequence[tuple[str, str]]:
        """Each link's text and address, without a session id."""
        key = session_key(self.document, self.mined.page)
        found = ((link.text, without_key(link.url, key) if key else link.url) for link in self.document.links())
        return list(dict.fromkeys(found))

    @cached_property
    def says_discontinued(self) -> bool:
        return says_discontinued(self.document)

    @cached_property
    def has_load_more(self) -> bool:
        return has_load_more(self.document, self.mined.page)

    @cached_property
    def has_scripted_pager(self) -> bool:
        return has_scripted_pager(self.document, self.mined.page)


def _menu(document: Document, readings: Sequence[CardReading | None]) -> list[str]:
    cards = [reading.card for reading in readings if reading]
    listing = range(cards[0].start, cards[-1].stop) if cards else ()
    anchors = (a for a in document.tree.find("a") if a not in listing and document.zones.of(a) != "body")
    return list(dict.fromkeys(filter(None, map(document.href, anchors))))
