"""A card's own link, as against its cart, brand, review and colour links."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from webominer.document import NONE, facts
from webominer.document.tree import within
from webominer.mining.evidence import Evidence, weigh
from webominer.mining.products.cards import Card
from webominer.mining.products.context import Context
from webominer.mining.products.weights import FITTED
from webominer.vocabulary.shop_words import ACTION_ADDRESS

WEIGHTS = FITTED["link"]
_ACTION = re.compile(ACTION_ADDRESS, re.IGNORECASE)
_PICTURE = re.compile(r"\.(?:jpe?g|png|webp|gif)(?:\?|$)", re.IGNORECASE)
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
    cards_with = Counter(link.url for row in rows for link in row)
    for row in rows:
        rarest = min((cards_with[link.url] for link in row), default=0)
        for link in row:
            if cards_with[link.url] > rarest:
                link.evidence["shared with other cards"] = 1 - rarest / cards_with[link.url]
        row.sort(key=lambda link: -weigh(link.evidence, WEIGHTS))
    # A link that most cards have is nobody's own.
    return [[link for link in row if cards_with[link.url] <= max(2, len(cards) / 2)] for row in rows]


def own_link(links: list[CardLink]) -> CardLink | None:
    return next((link for link in links if not link.is_action), None)


def _links(context: Context, card: Card) -> list[CardLink]:
    tree, document = context.tree, context.document
    anchors = card.find(tree, "a")
    if tree.anchor[card.start] not in (NONE, card.start):
        anchors.insert(0, tree.anchor[card.start])
    by_target: dict[str, CardLink] = {}
    for anchor in anchors:
        if url := document.href(anchor):
            by_target.setdefault(url.partition("#")[0], CardLink(url, [])).anchors.append(anchor)
    links = list(by_target.values())
    for link in links:
        link.evidence = _evidence(context, link)
    if all(link.is_action for link in links):
        links += _scripted_links(context, card)
    if links:
        links[0].evidence["first"] = 1
    return links


def _evidence(context: Context, link: CardLink) -> Evidence:
    tree, anchors = context.tree, link.anchors
    evidence = {"around a long text": min(max(map(tree.text_length, anchors)) / _LONG_TEXT, 1)}
    if any(tree.find("img", anchor) for anchor in anchors):
        evidence["around a picture"] = 1
    if any(tree.facts[n] & facts.HEADING for a in anchors for n in within(tree.texts, a, tree.end[a])[:6]):
        evidence["around a heading"] = 1
    if len(anchors) > 1:
        evidence["repeated in the card"] = 1
    local = link.url[link.url.find("/", 8) :][:160]
    if _ACTION.search(local) and not {"around a heading", "repeated in the card"} <= evidence.keys():
        evidence["leads to an action"] = 1
    if _PICTURE.search(local):
        evidence["leads to a picture"] = 1
    return evidence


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
                if url and not _ACTION.search(url) and not _PICTURE.search(url):
                    return [CardLink(url, [node])]
    return []
