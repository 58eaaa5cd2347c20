"""Minimum support: a page is a product list only when products carry enough of its body."""

import re
from dataclasses import dataclass
from statistics import median_low

from webominer.document import facts
from webominer.document.tree import outside, within
from webominer.mining.embedded import Markup
from webominer.mining.evidence import Evidence, weigh
from webominer.mining.phrases import Phrases
from webominer.mining.products import CardReading, Context, Listing
from webominer.vocabulary.shop_words import NO_RESULTS

WEIGHTS = {
    "base": -7.7,
    "many cards": 3.5,
    "share of the body's text": 4.0,
    "cards have a link and a photo of their own": 3.0,
    "prices stand as tags, not in sentences": 4.0,
    "cards are as long as articles": -4.0,
    "the list can be sorted": 1.5,
    "the page counts its results": 1.5,
    "follows a long text": -2.0,
    "a lone block with no photo and no linked name": -3.0,
    "reads as a timetable": -6.0,
    "stands aside": -2.5,
    "the page is declared an article": -2.5,
    "headed as a recommendation": -3.0,
    "the page says that nothing was found": -6.0,
}
ASIDE = {"stands aside", "headed as a recommendation"}
_MANY = 12
_ENOUGH_SHARE = 0.5
_AFTERWORD = 0.25  # shops put long texts for search engines under their lists, so prose there counts for less
_LONG_TEXT = 80  # characters: a text node this long is prose; shorter ones are menus and filters, which do not count
_ARTICLE_CARD = 1500  # characters
_ARTICLE_PAGE = 3000  # characters of prose
_TIME = re.compile(r"[0-2]?\d:[0-5]\d")
_NO_RESULTS = Phrases(NO_RESULTS)


@dataclass(frozen=True, slots=True)
class Support:
    """`prose` counts the body's characters of running text outside the listing."""

    evidence: Evidence
    prose: int

    @property
    def score(self) -> float:
        """Above 0, the page is a product list."""
        return weigh(self.evidence, WEIGHTS)

    @property
    def is_sparse(self) -> bool:
        """There is too little prose for an article, so what embedded data lists may be what the page is for."""
        return self.prose < _ARTICLE_PAGE

    @property
    def found_nothing(self) -> bool:
        return "the page says that nothing was found" in self.evidence


def measure_support(context: Context, listing: Listing, markup: Markup) -> Support:
    tree, zones, readings = context.tree, context.document.zones, listing.main
    body = within(tree.texts, zones.body_start, zones.body_stop)
    cards = [(reading.card.start, reading.card.stop) for reading in readings]
    rest = [node for node in outside(body, cards) if tree.veil[node] < 0]
    long_texts = [(node, size) for node in rest if (size := len(tree.value[node])) >= _LONG_TEXT]
    prose = sum(size for _, size in long_texts)
    evidence: Evidence = {"base": 1}
    if len(readings) < _MANY and any(_says_nothing_found(context, node) for node in rest[:200]):
        evidence["the page says that nothing was found"] = 1
    if not readings:
        return Support(evidence, prose)
    shelves = [shelf for shelf in listing.shelves if shelf.is_main]
    lead = max(shelves, key=lambda shelf: shelf.worth)
    lengths = [tree.text_length(start, stop) for start, stop in cards]
    carried = min(sum(lengths), tree.text_length(min(cards)[0], max(cards)[1]))  # a table's columns share their rows
    usual_length = median_low(lengths)
    on_sale = sum(bool(reading.product.price) or reading.product.availability != "OutOfStock" for reading in readings)
    tags = sum(reading.has_price_tag for reading in readings)
    before = sum(size for node, size in long_texts if node < readings[0].card.start)
    evidence |= {
        "many cards": min(len(readings) / _MANY, 1 + lead.region.completeness**2 / 2)
        * min(0.3 + lead.region.completeness, 1),
        "share of the body's text": min(
            carried / (carried + before + _AFTERWORD * (prose - before) + 1) / _ENOUGH_SHARE, 1
        ),
        "cards have a link and a photo of their own": min(lead.region.completeness, 1),
        "prices stand as tags, not in sentences": 2 * min(tags / max(on_sale, 1) / 0.6, 1) - 1,
        "follows a long text": min(before / _ARTICLE_PAGE, 1),
        "cards are as long as articles": min(usual_length / _ARTICLE_CARD, 1) ** 2,
    }
    if len(readings) == 1 and not _is_named_card(readings[0]):
        evidence["a lone block with no photo and no linked name"] = 1
    elif len(readings) < _MANY:
        signs = {"the list can be sorted": context.can_be_sorted, "the page counts its results": context.counts_results}
        evidence |= {sign: 1 for sign, is_shown in signs.items() if is_shown}
    if not any(reading.link for reading in readings) and all(_has_times(context, reading) for reading in readings[:3]):
        evidence["reads as a timetable"] = 1
    if markup.is_article and prose + carried > _ARTICLE_PAGE:
        evidence["the page is declared an article"] = 1
    is_showcase = len(shelves) == 1 or len(shelves) > 3  # one hidden grid, or a front page of carousels
    if lead.doubts.keys() - {"headed as a recommendation"} and (len(readings) < 2 * _MANY or not is_showcase):
        evidence["stands aside"] = 1
    if all("headed as a recommendation" in shelf.doubts for shelf in shelves):
        evidence["headed as a recommendation"] = 1
    return Support(evidence, prose)


def _is_named_card(reading: CardReading) -> bool:
    name = reading.naming.name
    return bool(reading.photo or (name and "in the product's link" in name.evidence))


def _has_times(context: Context, reading: CardReading) -> bool:
    return len(_TIME.findall(context.tree.text(reading.card.start, reading.card.stop))) > 1


def _says_nothing_found(context: Context, node: int) -> bool:
    tree = context.tree
    if len(tree.value[node]) > 150 or tree.facts[node] & (facts.CONTROL | facts.FORM | facts.NAV | facts.ASIDE):
        return False
    return bool(_NO_RESULTS.search(tree.value[node].lower())) and not context.is_hidden(tree.parent[node])
