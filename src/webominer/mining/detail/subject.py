"""Is the page about one product, and where does that product stand?"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from webominer.document import NONE, facts
from webominer.document.tree import within
from webominer.mining.embedded import Declared, Markup
from webominer.mining.evidence import Evidence, overlap, weigh, words
from webominer.mining.products import Context, Listing, Span
from webominer.mining.products.traits import BUY, IN_STOCK, SOLD_OUT, labelled

WEIGHTS = {
    "base": -3.5,
    "one product is declared": 3.0,
    "the declared product has an offer": 1.0,
    "OpenGraph calls it a product": 2.0,
    "a price tag is near the title": 2.0,
    "a buy button": 2.0,
    "a product code": 1.0,
    "a word on stock": 1.0,
    "a quantity field": 1.0,
    "the title is a card's name": -4.0,
    "a listing follows the title": -5.0,
    "declared as a list": -1.5,
    "declared as an article": -2.0,
    "no offer at all": -2.5,
}
_ARTICLE_TYPES = frozenset(("article", "newsarticle", "blogposting", "discussionforumposting", "techarticle", "recipe"))
_LIST_TYPES = frozenset(("collectionpage", "searchresultspage", "offercatalog"))
_QUANTITY = "input[name*=quantity i], input[name*=qty i], select[name*=quantity i], select[name*=qty i]"
_TITLE_PARTS = re.compile(r"\s[|–—·:-]+\s")
_NEAR = 1500  # characters of text from the title to its price
_TAG_LENGTH = 40


@dataclass(frozen=True, slots=True)
class Subject:
    """`spans` are the page's body less the cards of other products. `title` is NONE when no element shows the name."""

    title: int
    name: str
    spans: tuple[Span, ...]
    declared: Declared | None
    evidence: Evidence

    @property
    def is_product(self) -> bool:
        return bool(self.name) and weigh(self.evidence, WEIGHTS) > 0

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
    subject = Subject(title, name, _spans(context, listing, title), declared, {"base": 1})
    subject.evidence.update(_declared_evidence(markup, declared) | _listing_evidence(context, listing, title))
    # Reading the text can add only so much; most list pages are settled without it.
    if weigh(subject.evidence, WEIGHTS) > -6:
        subject.evidence.update(_shown_evidence(context, subject))
    if not {"the declared product has an offer", "a price tag is near the title", "a word on stock"} & {
        *subject.evidence
    }:
        subject.evidence["no offer at all"] = 1
    return subject


def _declared(context: Context, markup: Markup, page_title: str) -> Declared | None:
    """The declared product that the page is named after, or the only one."""
    tree = context.tree
    titles = [words(page_title), *(words(tree.text(node)) for node in tree.find("h1")[:3])]
    own = [declared for declared in markup.products if not declared.listed]

    def likeness(declared: Declared) -> float:
        return max(overlap(words(declared.product.name), title) for title in titles)

    best = max(own, key=lambda declared: likeness(declared) + 0.3 * bool(declared.product.price), default=None)
    alone = len({declared.product.name for declared in own} - {""}) <= 1
    return (
        best
        if best and (likeness(best) >= 0.7 or (alone and (likeness(best) > 0.2 or not best.product.name)))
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
    return best


def _spans(context: Context, listing: Listing, title: int) -> tuple[Span, ...]:
    zones = context.document.zones
    start = zones.body_start if title == NONE else min(zones.body_start, title)
    stop = zones.body_stop if title < zones.body_stop else len(context.tree)
    others = sorted(
        (card.start, card.stop)
        for shelf in listing.shelves
        if len(shelf.region.cards) > 1 and shelf.region.completeness > 0.6
        for card in shelf.cards
        if not card.start <= title < card.stop and start <= card.start < stop
    )
    edges = [start, *(edge for span in others for edge in span), stop]
    return tuple((low, high) for low, high in zip(edges[::2], edges[1::2], strict=True) if low < high)


def _declared_evidence(markup: Markup, declared: Declared | None) -> Evidence:
    offers = [product for product in (declared and declared.product, markup.open_graph) if product]
    tests = {
        "one product is declared": declared,
        "the declared product has an offer": any(product.price or product.availability for product in offers),
        "OpenGraph calls it a product": markup.open_graph,
        "declared as a list": markup.types & _LIST_TYPES,
        "declared as an article": markup.types & _ARTICLE_TYPES,
    }
    return {name: 1.0 for name, holds in tests.items() if holds}


def _listing_evidence(context: Context, listing: Listing, title: int) -> Evidence:
    tree = context.tree
    shelves = [shelf for shelf in listing.shelves if shelf.is_main and shelf.region.completeness > 0.4]
    cards = sorted(card for shelf in shelves for card in shelf.cards)
    if any(card.holds(title) for card in cards):
        alike = len(cards) > 1 and sum(bool(card.find(tree, tree.tag[title])) for card in cards) > len(cards) / 2
        return {"the title is a card's name": 1} if alike or tree.anchor[title + 1] != NONE else {}
    if not cards:
        return {}
    plain = sum(len(shelf.cards) for shelf in shelves if not shelf.doubts)
    strength = min(max(plain, len(cards) / 4) / 8, 1)
    # A listing starts soon after its heading, with no price tag of the page's own between them.
    if title != NONE and not context.mark_range(title, max(cards[0].start, title)) and cards[0].start > title:
        strength = max(strength, 0.6 * bool(plain)) * 1.3
    elif title != NONE:
        strength *= 0.5 if len(cards) < 16 else 0.9
    return {"a listing follows the title": strength}


def _shown_evidence(context: Context, subject: Subject) -> Evidence:
    tree, title = context.tree, subject.title if subject.title != NONE else context.document.zones.body_start
    marks = [context.marks[at] for start, stop in subject.spans for at in context.mark_range(start, stop)]
    tags = [mark.first for mark in marks if len(tree.value[mark.first]) < _TAG_LENGTH and mark.digits.strip("0.,")]
    texts = [n for n in subject.nodes(tree.texts) if len(tree.value[n]) < _TAG_LENGTH and not tree.facts[n] & facts.NAV]
    lowered = [tree.value[node].lower() for node in texts]
    inputs = subject.nodes(tree.find("input"))[:200]
    buttons = lowered + [value.lower() for node in inputs for value in tree.attr_values(node, ("value", "alt"))]
    following = [*(tree.value[node] for node in texts[1:]), ""]
    pairs = (labelled(tree.value[node], after) for node, after in zip(texts, following, strict=False))
    tests = {
        "a price tag is near the title": any(-_NEAR / 5 < tree.text_length(title, node) < _NEAR for node in tags),
        "a buy button": any(len(text) > 3 and BUY.is_all(text) for text in buttons),
        "a product code": any(pair and pair[0] in ("sku", "mpn", "gtin") for pair in pairs),
        "a word on stock": any(IN_STOCK.starts(text) or SOLD_OUT.starts(text) for text in lowered),
        "a quantity field": subject.nodes(tree.select(_QUANTITY)),
    }
    return {name: 1.0 for name, holds in tests.items() if holds}
