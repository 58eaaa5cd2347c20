"""Is the page about one product, and where does that product stand?"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from urllib.parse import urlsplit

from webominer.document import NONE, facts
from webominer.document.tree import within
from webominer.mining.embedded import Declared, Markup
from webominer.mining.evidence import Evidence, overlap, weigh, words
from webominer.mining.products import Card, CardReading, Context, Listing, Span
from webominer.mining.products.context import TAG_LABEL
from webominer.mining.products.listing import PROMOTIONAL, Shelf
from webominer.mining.products.traits import BUY, IN_STOCK, labelled, says_sold_out

WEIGHTS = {
    "base": -3.8,
    "one product is declared": 3.5,
    "the declared product has an offer": 2.0,
    "OpenGraph calls it a product": 2.0,
    "a price tag is near the title": 2.0,
    "a buy button": 2.0,
    "a product code": 2.0,
    "a word on stock": 1.5,
    "a quantity field": 1.0,
    "a picture of what the title names": 1.0,
    "a shelf of related products": 0.5,
    "the title is a card's name": -4.0,
    "the declared product is one of the cards": -2.5,
    "the title is the site's name": -2.5,
    "a grid of products": -2.5,
    "a grid follows the title": -3.0,
    "a choice of sort order": -0.5,
    "the page counts its results": -2.0,
    "declared as a list": -1.5,
    "declared as an article": -2.0,
    "no offer at all": -2.5,
}
_QUANTITY = "input[name*=quantity i], input[name*=qty i], select[name*=quantity i], select[name*=qty i]"
_TITLE_PARTS = re.compile(r"\s[|–—·:-]+\s")
_NEAR = 1500  # characters of text from the title to its price
_SHORT_TEXT = 40  # characters: a button, a label or a code
_FULL_GRID = 16


@dataclass(frozen=True, slots=True)
class Subject:
    """`spans` are the page's body less the cards of other products. `title` is NONE when no element shows the name."""

    title: int
    name: str
    spans: tuple[Span, ...]
    declared: Declared | None
    evidence: Evidence

    @property
    def score(self) -> float:
        """Above 0, the page may be about this one product."""
        return weigh(self.evidence, WEIGHTS) if self.name else WEIGHTS["base"]

    @property
    def has_own_offer(self) -> bool:
        return {"a price tag is near the title", "a buy button", "a picture of what the title names"} <= {
            *self.evidence
        }

    def nodes(self, nodes: list[int]) -> list[int]:
        """Those of a sorted list of nodes that belong to the subject."""
        return [node for start, stop in self.spans for node in within(nodes, start, stop)]


def find_subject(context: Context, listing: Listing, markup: Markup) -> Subject:
    document = context.document
    page_title = document.meta.get("og:title") or document.title or ""
    declared = _declared(context, markup, page_title)
    names = [name for name in (declared.product.name if declared else "", page_title, document.title) if name]
    title = _title(context, names)
    name = context.tree.text(title) if title != NONE else _TITLE_PARTS.split(names[0])[0] if names else ""
    if declared and declared.product.name and (declared.product.name in name or not words(name) & words(names[0])):
        name = declared.product.name
    shelves = _shelves_of_others(context, listing, title, is_declared=bool(declared))
    subject = Subject(title, name, _spans(context, shelves, title), declared, {"base": 1})
    evidence = subject.evidence
    evidence |= _declared_evidence(markup, declared) | _listing_evidence(context, listing, shelves, title)
    if _is_site_name(context, title, name):
        evidence["the title is the site's name"] = 1
    if declared and any(r.product.name == declared.product.name and not r.card.holds(title) for r in listing.main):
        evidence["the declared product is one of the cards"] = len(listing.main) > 2
    # Reading the text can add only so much; most list pages are settled without it.
    if weigh(evidence, WEIGHTS) > -7:
        evidence |= _shown_evidence(context, subject, has_cards=_has_cards(context, listing))
    if not {"the declared product has an offer", "a price tag is near the title", "a word on stock"} & evidence.keys():
        evidence["no offer at all"] = 1
    return subject


def _is_site_name(context: Context, title: int, name: str) -> bool:
    document, letters = context.document, "".join(filter(str.isalnum, name.lower()))
    is_logo = title != NONE and document.zones.of(title) == "header" and context.tree.find("a", title)
    host = urlsplit(document.base_url).hostname or ""
    return bool(is_logo) or name == document.meta.get("og:site_name") or (len(letters) > 3 and letters in host)


def _shelves_of_others(context: Context, listing: Listing, title: int, *, is_declared: bool) -> list[Shelf]:
    """Shelves of whole cards. A product's own buying options also repeat, but lack links and photos."""
    # Beside a declared product, a lone card may be its own buy box.
    lone = () if is_declared and not context.counts_results else listing.main[:2]
    elsewhere = {reading.card for reading in lone if _leads_elsewhere(context, reading, len(listing.main))}

    def is_whole(shelf: Shelf) -> bool:
        least = 0.85 if len(shelf.region.cards) < 6 else 0.6 if len(shelf.cards) < 5 else 0.4
        return elsewhere.issuperset(shelf.cards) or (len(shelf.region.cards) > 2 and shelf.region.completeness > least)

    return [
        shelf for shelf in listing.shelves if is_whole(shelf) and not any(card.holds(title) for card in shelf.cards)
    ]


def _leads_elsewhere(context: Context, reading: CardReading, cards: int) -> bool:
    """The card's name is a link to some other page; a lone card's short one might be a brand's."""
    link, name = reading.link, reading.naming.name
    if not link or not name or link.url.partition("#")[0] == context.document.url:
        return False
    is_pictured = "around a picture" in link.evidence or (
        reading.photo is not None and (cards == 2 or name.text.count(" ") > 1)
    )
    return is_pictured and "in the product's link" in name.evidence


def _declared(context: Context, markup: Markup, page_title: str) -> Declared | None:
    """The declared product that the page is named after, or the only one."""
    tree = context.tree
    titles = [words(page_title), *(words(tree.text(node)) for node in tree.find("h1")[:3])]
    own = [declared for declared in markup.products if not declared.listed]

    def likeness(declared: Declared) -> float:
        return max(overlap(words(declared.product.name), title) for title in titles)

    best = max(own, key=lambda declared: likeness(declared) + 0.3 * bool(declared.product.price), default=None)
    headings = {"", *(tree.text(node) for node in tree.find("h2")[:3])}
    alone = len({declared.product.name for declared in own} - {""}) <= 1
    return (
        best
        if best and (likeness(best) >= 0.7 or (alone and (likeness(best) > 0.2 or best.product.name in headings)))
        else None
    )


def _title(context: Context, names: Sequence[str]) -> int:
    """The heading most like the names that the head and the markup give."""
    tree, known = context.tree, [words(name) for name in names]
    best, best_score = NONE, 0.45
    for nodes, bonus in ((tree.find("h1"), 0.5), (tree.find("h2") + tree.find("h3"), 0)):
        for node in nodes[:40]:
            if 1 < tree.text_length(node) < 600 and (own := words(tree.text(node))):
                score = bonus + max((overlap(own, name) for name in known), default=0) - 0.3 * (tree.veil[node] != NONE)
                score -= 0.3 * (context.document.zones.of(node) != "body")
                if score > best_score:
                    best, best_score = node, score
    if best != NONE:
        return best
    wanted = {_TITLE_PARTS.split(name)[0] for name in names}
    body = within(tree.texts, context.document.zones.body_start, context.document.zones.body_stop)
    shown = (node for node in body if tree.value[node] in wanted and tree.anchor[node] == tree.veil[node] == NONE)
    return next((tree.parent[node] for node in shown), NONE)


def _spans(context: Context, shelves: list[Shelf], title: int) -> tuple[Span, ...]:
    zones = context.document.zones
    start = zones.body_start if title == NONE else min(zones.body_start, title)
    stop = zones.body_stop if title < zones.body_stop else len(context.tree)
    cards = (card for shelf in shelves for card in shelf.cards if not _is_buy_box(context, card, title))
    others = sorted(span for card in cards for span in card.spans if start <= span[0] < stop)
    edges = [start, *(edge for span in others for edge in span), stop]
    return tuple((low, high) for low, high in zip(edges[::2], edges[1::2], strict=True) if low < high)


def _is_buy_box(context: Context, card: Card, title: int) -> bool:
    """The first price under the title may share its tag path with a shelf's cards, but it has no picture."""
    if not NONE < title < card.start or context.tree.text_length(title, card.start) > _NEAR / 3:
        return False
    return not context.mark_range(title, card.start) and not card.find(context.tree, "img")


def _declared_evidence(markup: Markup, declared: Declared | None) -> Evidence:
    offers = [product for product in (declared and declared.product, markup.open_graph) if product]
    tests = {
        "one product is declared": declared,
        "the declared product has an offer": any(product.price or product.availability for product in offers),
        "OpenGraph calls it a product": markup.open_graph,
        "declared as a list": markup.is_list,
        "declared as an article": markup.is_article,
    }
    return {name: 1.0 for name, holds in tests.items() if holds}


def _listing_evidence(context: Context, listing: Listing, shelves: list[Shelf], title: int) -> Evidence:
    tree, evidence = context.tree, Evidence()
    for reading in listing.main:
        is_linked_name = reading.link and reading.link.url != context.document.url and tree.anchor[title + 1] != NONE
        if reading.card.holds(title) and (is_linked_name or _all_have(context, listing, tree.tag[title])):
            evidence["the title is a card's name"] = 1
    if any(shelf.doubts.keys() & PROMOTIONAL for shelf in shelves):
        evidence["a shelf of related products"] = 1
    grid = sorted(card for shelf in shelves if shelf.is_main and not shelf.doubts for card in shelf.cards)
    if grid:
        evidence["a grid of products"] = min(len(grid) / _FULL_GRID, 2)
        if title < grid[0].start and not _price_tags(context, [(max(title, 0), grid[0].start)]):
            is_own = any(
                shelf.heading and shelf.heading != tree.text(title) for shelf in shelves if grid[0] in shelf.cards
            )
            is_far = tree.text_length(max(title, 0), grid[0].start) > _NEAR / 3
            evidence["a grid follows the title"] = 0.3 if (is_own or is_far) and len(grid) < _FULL_GRID else 1
    return evidence


def _all_have(context: Context, listing: Listing, tag: str) -> bool:
    return len(listing.main) > 2 and all(reading.card.find(context.tree, tag) for reading in listing.main[:4])


def _price_tags(context: Context, spans: Sequence[Span]) -> list[int]:
    """Prices that stand by themselves: not in a sentence, nor in a filter's link or label."""
    tree, tags = context.tree, []
    for mark in (context.marks[at] for start, stop in spans for at in context.mark_range(start, stop)):
        holder = tree.parent[mark.first]
        is_choice = tree.facts[holder] & facts.CONTROL or "label" in (tree.tag[holder], tree.tag[tree.parent[holder]])
        is_alone = context.beside(mark) <= TAG_LABEL
        if is_alone and not is_choice and tree.anchor[holder] == NONE and mark.digits.strip("0.,"):
            tags.append(mark.first)
    return tags


def _has_cards(context: Context, listing: Listing) -> bool:
    return any(_leads_elsewhere(context, reading, len(listing.main)) for reading in listing.main[:2]) and any(
        shelf.is_main and not shelf.doubts for shelf in listing.shelves
    )


def _shown_evidence(context: Context, subject: Subject, *, has_cards: bool) -> Evidence:
    tree, title = context.tree, subject.title if subject.title != NONE else context.document.zones.body_start

    def near(nodes: list[int], reach: int) -> list[int]:
        return [node for node in nodes if -reach < tree.text_length(title, node) < reach]

    texts = [n for n in subject.nodes(tree.texts) if len(tree.value[n]) < _SHORT_TEXT and not tree.facts[n] & facts.NAV]
    close = [tree.value[node].lower() for node in near(texts, 4 * _NEAR)]
    inputs = subject.nodes(tree.find("input"))[:300]
    buttons = close + [value.lower() for node in inputs for value in tree.attr_values(node, ("value", "alt"))]
    pairs = (labelled(tree.value[node], tree.value[after]) for node, after in pairwise(texts))
    alts = (words(tree.attr(node, "alt")) for node in subject.nodes(tree.find("img"))[:60])
    tests = {
        "a price tag is near the title": near(_price_tags(context, subject.spans), 2 * _NEAR),
        "a buy button": any(len(text) > 3 and BUY.is_all(text) for text in buttons),
        "a product code": any(pair and pair[0] in ("sku", "mpn", "gtin") for pair in pairs),
        "a word on stock": any(IN_STOCK.starts(text) or says_sold_out(text) for text in close),
        "a choice of sort order": context.can_be_sorted,
        "the page counts its results": has_cards and context.counts_results,
        "a quantity field": subject.nodes(tree.select(_QUANTITY)),
        "a picture of what the title names": any(overlap(alt, words(subject.name)) > 0.7 for alt in alts),
    }
    return {name: 1.0 for name, holds in tests.items() if holds}
