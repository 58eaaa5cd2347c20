"""A card's texts, and those of them that could be a name."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from webominer.document import NONE, facts
from webominer.document.flow import as_shown
from webominer.mining.evidence import Evidence
from webominer.mining.phrases import Phrases
from webominer.mining.products.cards import Card
from webominer.mining.products.context import Context
from webominer.mining.products.links import CardLink
from webominer.vocabulary import shop_words

CONTROLS, _BADGES = Phrases(shop_words.CONTROLS), Phrases(shop_words.BADGES)
SCREEN_READER = re.compile(r"sr-only|visually-?hidden|screen-?reader|offscreen")
HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
_MOST_TEXTS = 30
_SHORTEST_NAME = 11  # fewer characters before a price are its label


@dataclass(slots=True)
class Text:
    """The text of `nodes`, or an attribute of `holder` when there are none."""

    text: str
    holder: int
    nodes: Sequence[int]
    is_amount: bool = False  # it is a price and nothing else
    evidence: Evidence = field(default_factory=dict)
    score: float = 0.0
    column: Hashable = None  # shared by the texts that play its part in other cards


def card_texts(context: Context, card: Card) -> list[Text]:
    tree, price_lengths, texts = context.tree, context.price_lengths, []
    for start, stop in card.spans:
        for run in context.objects.runs(start, stop):
            first = run[0]
            if len(run) == 1:
                text, holder = tree.value[first], tree.parent[first]
            else:
                text, holder = tree.join(run), tree.common_ancestor(first, run[-1])
            texts.append(Text(text, holder, run, len(text) <= price_lengths.get(first, 0)))
    return texts


def possible_names(context: Context, card: Card, texts: list[Text], link: CardLink | None) -> list[Text]:
    """In page order."""
    worded = [text for text in texts if may_be_a_name(context, text)][:_MOST_TEXTS]
    found = [as_name(context, card, text) for text in worded] + _wholes(context, card, worded, link)
    return sorted(found, key=lambda text: text.nodes[0])


def may_be_a_name(context: Context, text: Text) -> bool:
    return not text.is_amount and has_words(text.text) and not _is_price_tag(context, text)


def as_name(context: Context, card: Card, text: Text) -> Text:
    """A copy of the text, without a badge or price that is joined to it."""
    return _without_price(context, card, _without_badges(context, text))


def has_words(text: str) -> bool:
    return len(text) > 1 and (any(map(str.isalpha, text)) or (text.isdigit() and len(text) > 2))


def _is_price_tag(context: Context, text: Text) -> bool:
    marks = context.marks_in(text.nodes[0], text.nodes[-1] + 1)
    if not marks:
        return False
    flow, first = context.document.flow, marks[0]
    before = as_shown(flow.string[flow.offset(text.nodes[0]) : first.start])
    return len(before) < _SHORTEST_NAME and len(text.text) - sum(mark.stop - mark.start for mark in marks) < 24


def _without_badges(context: Context, text: Text) -> Text:
    """Drop a "New" or "Opens in a new window" that has an element of its own at either end."""
    tree, nodes = context.tree, list(text.nodes)
    for end in (0, -1) if len(nodes) > 1 else ():
        if len(nodes) > 1 and tree.parent[nodes[end]] != text.holder:
            own = tree.parent[nodes[end]]
            if tree.tag[own] == "span" and _is_badge(tree.value[nodes[end]], context.markup(own)):
                del nodes[end]
    return Text(tree.join(nodes) if len(nodes) < len(text.nodes) else text.text, text.holder, nodes)


def _without_price(context: Context, card: Card, text: Text) -> Text:
    """Old pages run the name and the price together, as in `Oak desk – <b>$120</b>`."""
    own = context.mark_range(text.nodes[0], text.nodes[-1] + 1)
    if not own or text.nodes[0] > (mark := context.marks[own[0]]).first or mark.start == mark.stop:
        return text
    flow = context.document.flow
    name = as_shown(flow.string[flow.offset(text.nodes[0]) : mark.start])
    has_own_element = mark.first > text.nodes[0] and mark.start <= flow.offset(mark.first) + 1
    if len(name) < _SHORTEST_NAME or not (has_own_element or own == context.mark_range(card.start, card.stop)):
        return text
    nodes = [node for node in text.nodes if node < mark.first] or text.nodes[:1]
    return Text(name.rstrip(" -–—:,|("), text.holder, nodes)


def _is_badge(text: str, names: str) -> bool:
    return len(text) < 40 and (_BADGES.is_all(text.lower()) or "badge" in names or bool(SCREEN_READER.search(names)))


def _wholes(context: Context, card: Card, texts: list[Text], link: CardLink | None) -> list[Text]:
    """A heading or a short link whose text stands in several elements, such as a brand and a model."""
    tree, parts = context.tree, defaultdict[int, list[Text]](list)
    for text in texts:
        first = text.nodes[0]
        if tree.facts[first] & facts.HEADING:
            heading = next((node for node in tree.ancestors(first) if tree.tag[node] in HEADINGS), NONE)
            if heading >= card.start:
                parts[heading].append(text)
        elif link and tree.anchor[first] in link.anchors and tree.anchor[first] >= card.start:
            parts[tree.anchor[first]].append(text)
    wholes = []
    for holder, group in parts.items():
        if len(group) == 1 or (tree.tag[holder] == "a" and context.mark_range(holder, tree.end[holder])):
            continue
        kept = [text for text in group if not _is_badge(text.text, context.markup(text.holder))]
        kept = [] if kept and CONTROLS.is_all(kept[0].text.lower()) else kept
        if 1 < len({text.text for text in kept}) == len(kept) <= 3:
            nodes = [node for text in kept for node in text.nodes]
            wholes.append(Text(" ".join(text.text for text in kept), holder, nodes))
    return wholes
