"""What every step of product mining needs to know about the page."""

import re
from bisect import bisect_left
from functools import cached_property

from webominer.document import NONE, Document, Objects, PriceMark, facts
from webominer.document.prices import NUMBER
from webominer.document.tree import within
from webominer.mining.evidence import is_marked_hidden, markup
from webominer.mining.money import MoneyFormat, page_money_format
from webominer.mining.phrases import Phrases
from webominer.mining.products.headers import Headers
from webominer.mining.products.tax_notes import TaxNotes
from webominer.vocabulary.currencies import SIGNS
from webominer.vocabulary.price_labels import PRICE_MARKUP
from webominer.vocabulary.shop_words import RESULT_COUNT

_BARE_NUMBER = re.compile(
    rf"[\x1f\x1e\n](?P<label>(?i:{PRICE_MARKUP}):? )?(?P<digits>{NUMBER})(?:[.,]-)?(?=[\x1f\x1e\n])"
)
_PRICE_MARKUP = re.compile(PRICE_MARKUP)
_NOT_AN_AMOUNT = re.compile(r"filter|range|slider|count|qty|quantity|percent|rate|rating")
_RATING_SELECTOR = "[aria-label*=' 5'], img[alt*=' star'], [data-rating]"
_SORTING = "select[name*=sort i], select[id*=sort i], [class*=sort-by i], [class*=sortby i], a[href*='sort=']"
_RESULT_COUNT = Phrases(RESULT_COUNT)
TAG_LABEL = 18  # characters: the most that share a text node with a price that stands as a tag
_LONGEST_COUNT = 60  # characters
_CENTS = re.compile(r"\d\d")


class Context:
    def __init__(self, document: Document, money: MoneyFormat, language: str | None = None) -> None:
        self.document, self.tree, self.money = document, document.tree, money
        self.language = language or document.language
        self.headers = Headers(self.tree)
        self._markup: dict[int, str] = {}
        self._selected: dict[str, list[int]] = {}

    @classmethod
    def of(cls, document: Document, language: str | None = None, currency: str | None = None) -> "Context":
        """`language` and `currency` are the user's, and outrank the page's."""
        return cls(document, page_money_format(document, language, currency), language)

    @cached_property
    def objects(self) -> Objects:
        return Objects(self.document)

    @cached_property
    def tax_notes(self) -> TaxNotes:
        return TaxNotes(self.document)

    @cached_property
    def marks(self) -> list[PriceMark]:
        """The page's prices. Where a stylesheet or an icon draws the sign, numbers that the markup calls prices."""
        signed = self.document.prices
        bare = self._bare_prices({mark.first for mark in signed} | {mark.last for mark in signed}, len(signed))
        return sorted(signed + bare, key=lambda mark: mark.first) if len(bare) > len(signed) else signed

    def _bare_prices(self, taken: set[int], signed: int) -> list[PriceMark]:
        tree, flow, found = self.tree, self.document.flow, list[PriceMark]()
        numbers = {flow.node_at(number.end() - 1): number for number in _BARE_NUMBER.finditer(flow.string)}
        numbers = {node: number for node, number in numbers.items() if node not in taken}
        for node, number in numbers.items() if len(numbers) > signed else ():
            holder = tree.parent[node]
            header = self.headers.above(node)
            names = header.lower() + " " + self.markup(holder) + " " + self.markup(max(tree.parent[holder], 0))
            if not (number["label"] or _PRICE_MARKUP.search(names)) or _NOT_AN_AMOUNT.search(self.markup(holder)):
                continue
            last = found[-1] if found else None
            if last and last.stop == number.start() and not last.cents and self._are_cents(last, node):
                found[-1] = PriceMark(
                    last.first, node, last.start, number.end(), "", last.digits, number["digits"][-2:]
                )
            else:
                found.append(
                    PriceMark(node, node, number.start("digits"), number.end(), _sign_in(header), number["digits"])
                )
        return found

    def _are_cents(self, whole: PriceMark, node: int) -> bool:
        tree = self.tree
        return (
            bool(_CENTS.fullmatch(tree.value[node].lstrip(".")))
            and not re.search(r"[.,]\d\d?$", whole.digits)
            and tree.path[node] != tree.path[whole.first]
            and not (tree.facts[node] ^ tree.facts[whole.first]) & facts.STRUCK
            and tree.text_length(tree.common_ancestor(whole.first, node)) <= len(whole.digits) + 3
        )

    @cached_property
    def _mark_nodes(self) -> list[int]:
        return [mark.first for mark in self.marks]

    @cached_property
    def price_lengths(self) -> dict[int, int]:
        """The characters of the price that starts in each text node."""
        return {mark.first: mark.stop - mark.start for mark in self.marks}

    def marks_in(self, start: int, stop: int) -> list[PriceMark]:
        """The prices in this range of nodes."""
        nodes = self._mark_nodes
        return self.marks[bisect_left(nodes, start) : bisect_left(nodes, stop)]

    def mark_range(self, start: int, stop: int) -> range:
        """The positions in `marks` of the prices in this range of nodes."""
        return range(bisect_left(self._mark_nodes, start), bisect_left(self._mark_nodes, stop))

    def beside(self, mark: PriceMark) -> int:
        """How many other characters the price's text node has. A name that a dash parts from it does not count."""
        text, flow = self.tree.value[mark.first], self.document.flow.string
        if flow[mark.start - 3 : mark.start] in (" - ", " – ", " — ") and text.endswith(mark.digits):
            return 0
        return len(text) - (mark.stop - mark.start)

    def select(self, selector: str) -> list[int]:
        """The page's elements that a selector matches, in page order. Each selector is run once."""
        if selector not in self._selected:
            self._selected[selector] = sorted(self.tree.select(selector))
        return self._selected[selector]

    @cached_property
    def _rating_nodes(self) -> list[int]:
        return sorted({*self.tree.classed(_speaks_of_stars), *self.tree.select(_RATING_SELECTOR)})

    def rating_nodes(self, start: int, stop: int) -> list[int]:
        """The first few elements in the range whose markup speaks of stars or ratings."""
        return within(self._rating_nodes, start + 1, stop)[:6]

    @cached_property
    def can_be_sorted(self) -> bool:
        return bool(self.tree.select(_SORTING))

    @cached_property
    def counts_results(self) -> bool:
        """A short line of the body, such as "Showing 25 of 25 products", stands before the last price."""
        tree, start = self.tree, self.document.zones.body_start
        lines = (
            tree.text(tree.parent[node])
            for node in within(tree.texts, start, self.marks[-1].first if self.marks else start)
            if tree.text_length(tree.parent[node]) <= _LONGEST_COUNT
            and tree.anchor[node] == tree.veil[node] == NONE
            and not tree.facts[node] & (facts.CONTROL | facts.NAV | facts.DIALOG)
        )
        return any(_RESULT_COUNT.search(line.lower()) and not line.startswith("0") for line in lines)

    def is_hidden(self, node: int) -> bool:
        """By an attribute, or by a class that usually hides."""
        near = (node, max(self.tree.parent[node], 0))
        return self.tree.veil[node] != NONE or any(is_marked_hidden(self.markup(one)) for one in near)

    def markup(self, node: int) -> str:
        if (names := self._markup.get(node)) is None:
            names = self._markup[node] = markup(self.tree, node)
        return names


def _sign_in(header: str) -> str:
    """The currency sign of a header such as "Price (USD)"; or ""."""
    return next((word for word in re.split(r"[\s(),/\[\]]+", header) if word in SIGNS), "")


def _speaks_of_stars(name: str) -> bool:
    return "ating" in name or "star" in name
