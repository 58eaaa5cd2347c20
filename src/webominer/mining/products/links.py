"""A card's own link, as against its cart, brand, review and colour links."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from webominer.document import NONE
from webominer.mining.evidence import Evidence, weigh
from webominer.mining.products.cards import Card
from webominer.mining.products.context import Context
from webominer.mining.products.weights import FITTED
from webominer.vocabulary.shop_words import ACTION_ADDRESS

WEIGHTS = FITTED["link"]
_ACTION = re.compile(ACTION_ADDRESS)
_PICTURE = re.compile(r"\.(?:jpe?g|png|webp|gif)(?:\?|$)")
_SCRIPTED = re.compile(r"""(?:location(?:\.href)?\s*=|open\(|assign\()\s*['"]([^'"]+)""")
_LINK_ATTRIBUTES = ("data-href", "data-url", "data-link", "data-product-url", "href")
_LONG_TEXT = 40


@dataclass(slots=True)
class CardLink:
    """One target, without its fragment, and all the anchors that lead to it."""

    url: str
    anchors: list[int]
    evidence: Evidence = field(default_factory=dict)

    @property
    def is_action(self) -> bool:
        return "leads to an action" in self.evidence or "leads to a picture" in self.evidence


def link_cards(context: Context, cards: Sequence[Card]) -> list[list[CardLink]]:
    """Each card's links, the likeliest first."""
    rows = [_links(context, card) for card in cards]
    cards_with = Counter([link.url for row in rows for link in row])
    for row in rows:
        if len(row) < 2:
            continue
        rarest = min([cards_with[link.url] for link in row])
        for link in row:
            if cards_with[link.url] > rarest:
                link.evidence["shared with other cards"] = 1 - rarest / cards_with[link.url]
        row.sort(key=lambda link: -weigh(link.evidence, WEIGHTS))
    # A link that most cards have is nobody's own.
    common = {url for url, count in cards_with.items() if count > max(2, len(cards) / 2)}
    return [[link for link in row if link.url not in common] for row in rows] if common else rows


def own_link(links: list[CardLink]) -> CardLink | None:
    for link in links:
        if not link.is_action:
            return link
    return None


def _links(context: Context, card: Card) -> list[CardLink]:
    tree, document = context.tree, context.document
    anchors = card.find(tree, "a")
    if tree.anchor[card.start] not in (NONE, card.start):
        anchors.insert(0, tree.anchor[card.start])
    by_target: dict[str, list[int]] = {}
    for anchor in anchors:
        if url := document.href(anchor):
            by_target.setdefault(url.partition("#")[0], []).append(anchor)
    links = [_link(context, own) for own in by_target.values()]
    if not own_link(links):
        links += _scripted_links(context, card)
    if links:
        links[0].evidence["first"] = 1
    return links


def _link(context: Context, anchors: list[int]) -> CardLink:
    tree, url = context.tree, context.document.href(anchors[0]) or ""
    evidence = {"around a long text": min(max(map(tree.text_length, anchors)) / _LONG_TEXT, 1)}
    for anchor in anchors:
        if tree.has("img", anchor):
            evidence["around a picture"] = 1
        if tree.has_heading(anchor, tree.end[anchor]):
            evidence["around a heading"] = 1
    if len(anchors) > 1:
        evidence["repeated in the card"] = 1
    local = url[url.find("/", 8) :][:160].lower()
    if _ACTION.search(local) and not {"around a heading", "repeated in the card"} <= evidence.keys():
        evidence["leads to an action"] = 1
    if _PICTURE.search(local):
        evidence["leads to a picture"] = 1
    return CardLink(url, anchors, evidence)


def _scripted_links(context: Context, card: Card) -> list[CardLink]:
    """A card with no anchor may still say where a click on it leads."""
    tree = context.tree
    for start, stop in card.spans:
        for node in range(start, stop):
            if tree.value[node] or tree.tag[node] in ("a", "img", "svg"):
                continue
            scripted = _SCRIPTED.search(tree.attr(node, "onclick"))
            for target in [*tree.attr_values(node, _LINK_ATTRIBUTES), *([scripted[1]] if scripted else [])]:
                url = context.document.absolute(target) if "/" in target or "." in target else None
                if url and not _ACTION.search(url.lower()) and not _PICTURE.search(url.lower()):
                    return [CardLink(url, [node])]
    return []
