"""What a page is about if it is about one item: its title, its declared product and its part of the page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from webominer.document import NONE
from webominer.document.tree import within
from webominer.mining.embedded import Declared, Markup
from webominer.mining.evidence import overlap, words
from webominer.mining.products import Card, CardReading, Context, Listing, Span
from webominer.mining.products.listing import Shelf

_TITLE_PARTS = re.compile(r"\s[|–—·:-]+\s")
_PICTURE_FILE = re.compile(r"(?i)\.(?:jpe?g|png|gif|webp|avif)\b")
_BUY_BOX_REACH = 500  # characters of text from the title
_LONGEST_CARD = 700  # characters
_SHORTEST_LINKED_NAME = 8  # characters


@dataclass(frozen=True, slots=True)
class Subject:
    """`spans` are the page's body less the `shelves` of other products. `title` is NONE when nothing shows the name."""

    title: int
    name: str
    spans: tuple[Span, ...]
    declared: Declared | None
    shelves: Sequence[Shelf]

    @property
    def start(self) -> int:
        """The title, or without one the start of the body."""
        return self.title if self.title != NONE else self.spans[0][0] if self.spans else 0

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
    return Subject(title, name, _spans(context, shelves, title), declared, shelves)


def is_in_a_teaser(context: Context, subject: Subject, node: int) -> bool:
    """Whether the node is in a small box, apart from the title, whose picture and name lead to another page."""
    tree, box = context.tree, node
    for above in tree.ancestors(node):
        if above <= subject.start < tree.end[above] or tree.text_length(above) > _LONGEST_CARD:
            break
        box = above
    return _is_teaser(context, box)


def is_streamed(context: Context, node: int) -> bool:
    """Whether an element is a part of the page that React sends later, hidden, and then moves into its place."""
    return node != NONE and context.tree.attr(node, "id").startswith("S:")


def _is_teaser(context: Context, box: int) -> bool:
    tree, document = context.tree, context.document
    anchors = [anchor for anchor in (tree.anchor[box], *tree.find("a", box)) if anchor != NONE]
    named = {document.href(anchor) for anchor in anchors if tree.text_length(anchor) >= _SHORTEST_LINKED_NAME}
    pictured = {document.href(tree.anchor[image]) for image in tree.find("img", box) if tree.anchor[image] != NONE}
    here = (document.url or "").partition("#")[0]
    return any(url and url.partition("#")[0] != here and not _PICTURE_FILE.search(url) for url in named & pictured)


def _shelves_of_others(context: Context, listing: Listing, title: int, *, is_declared: bool) -> list[Shelf]:
    """Shelves of whole cards. A product's own buying options also repeat, but lack links and photos."""
    # Beside a declared product, a lone card may be its own buy box.
    lone = () if is_declared and not context.counts_results else listing.main[:2]
    elsewhere = {reading.card for reading in lone if leads_elsewhere(context, reading, len(listing.main))}

    def is_whole(shelf: Shelf) -> bool:
        least = 0.85 if len(shelf.region.cards) < 6 else 0.6 if len(shelf.cards) < 5 else 0.4
        return elsewhere.issuperset(shelf.cards) or (len(shelf.region.cards) > 2 and shelf.region.completeness > least)

    whole = (shelf for shelf in listing.shelves if is_whole(shelf))
    return [
        shelf
        for shelf in whole
        if not any(card.holds(title) for card in shelf.cards)
        and not all(_is_buy_box(context, shelf, card, title) for card in shelf.cards)
    ]


def leads_elsewhere(context: Context, reading: CardReading, cards: int) -> bool:
    """Whether the card's name is a link to some other page; a lone card's short one might be a brand's."""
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
    if not (own := [declared for declared in markup.products if not declared.listed]):
        return None
    titles = [words(page_title), *(words(tree.text(node)) for node in tree.find("h1")[:3])]

    def likeness(declared: Declared) -> float:
        return max(overlap(words(declared.product.name), title) for title in titles)

    best = max(own, key=lambda declared: likeness(declared) + 0.3 * bool(declared.product.price))
    headings = {"", *(tree.text(node) for node in tree.find("h2")[:3])}
    is_alone = len({declared.product.name for declared in own} - {""}) <= 1
    is_named = likeness(best) >= 0.7 or (is_alone and (likeness(best) > 0.2 or best.product.name in headings))
    return best if is_named else None


def _title(context: Context, names: Sequence[str]) -> int:
    """The heading most like the names in the head and the markup, else a text that is one of them, else an h1."""
    tree, zones = context.tree, context.document.zones
    parts = {_TITLE_PARTS.split(name)[0] for name in names}
    known = [words(name) for name in {*names, *parts}]
    best, best_score, best_likeness = NONE, 0.45, 0.0
    for nodes, bonus in ((tree.find("h1"), 0.5), (tree.find("h2") + tree.find("h3"), -0.2)):
        for node in nodes[:40]:
            if 1 < tree.text_length(node) < 600 and (own := words(tree.text(node))):
                likeness = max((overlap(own, name) for name in known), default=0)
                score = bonus + likeness - 0.3 * (tree.veil[node] != NONE) - 0.2 * (zones.of(node) != "body")
                score += 0.05 * _has_price_soon_after(context, node)
                if score > best_score:
                    best, best_score, best_likeness = node, score, likeness
    if best_likeness > 0.3:
        return best
    wanted = [part for part in parts if best == NONE or part.count(" ") > 1]
    body = within(tree.texts, zones.body_start, zones.body_stop) if wanted else []
    shown = [
        tree.parent[node]
        for part in wanted
        for node in body
        if part.startswith(tree.value[node]) and 5 * len(tree.value[node]) >= 3 * len(part)
        if tree.anchor[node] == tree.veil[node] == NONE
        if part == tree.value[node] or _has_price_soon_after(context, node)
    ]
    return min(shown, key=lambda node: (not _has_price_soon_after(context, node), node), default=best)


def _has_price_soon_after(context: Context, node: int) -> bool:
    later = context.mark_range(node, len(context.tree))
    return bool(later) and context.tree.text_length(node, context.marks[later[0]].first) < _BUY_BOX_REACH


def _spans(context: Context, shelves: list[Shelf], title: int) -> tuple[Span, ...]:
    zones = context.document.zones
    start = zones.body_start if title == NONE else min(zones.body_start, title)
    stop = zones.body_stop if title < zones.body_stop else len(context.tree)
    cards = (card for shelf in shelves for card in shelf.cards if not _is_buy_box(context, shelf, card, title))
    others = sorted(span for card in cards for span in card.spans if start <= span[0] < stop)
    edges = [start, *(edge for span in others for edge in span), stop]
    return tuple((low, high) for low, high in zip(edges[::2], edges[1::2], strict=True) if low < high)


def _is_buy_box(context: Context, shelf: Shelf, card: Card, title: int) -> bool:
    """Whether a card holds the item's own offer, which may share its tag path with the cards of other products.

    That is the first price under the title when it has no picture, or a card that stands alone and is no teaser.
    So do the parts of a streamed page, which follow each other at the end of the body.
    """
    tree = context.tree
    if not NONE < title < card.start:
        return False
    if len(shelf.cards) == 1 or is_streamed(context, card.start):
        is_named = any(tree.text_length(anchor) >= _SHORTEST_LINKED_NAME for anchor in card.find(tree, "a")[:2])
        first_price = (
            context.marks[marks[0]].first if (marks := context.mark_range(card.start, card.stop)) else card.stop
        )
        return not _is_teaser(context, card.start) and not (is_named and tree.find("img", card.start, first_price))
    is_first = tree.text_length(title, card.start) < _BUY_BOX_REACH and not context.mark_range(title, card.start)
    return is_first and not card.find(tree, "img")
