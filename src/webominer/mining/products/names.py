"""Which text of a card is the product's name. Each column is judged over the whole region."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from urllib.parse import unquote

from webominer.document import NONE, facts
from webominer.document.flow import as_shown
from webominer.mining.evidence import Evidence, overlap, weigh, words
from webominer.mining.phrases import Phrases
from webominer.mining.products.cards import Card, column_keys
from webominer.mining.products.context import Context
from webominer.mining.products.links import CardLink, own_link
from webominer.mining.products.photos import Photo
from webominer.vocabulary import shop_words

WEIGHTS = {
    "in a heading": 1.3,
    "in the product's link": 1.2,
    "all of a link": 0.5,
    "agrees with the photo's alt text": 2.8,
    "agrees with the link's address": 1.6,
    "marked as a name": 1.2,
    "of a name's length": 1.6,
    "early in the card": 0.6,
    "under a higher heading": -1.5,
    "differs from card to card": 3.0,
    "in every card": 1.5,
    "marked as something else": -1.2,
    "marked as a description": -0.5,
    "too long": -2.0,
    "mostly digits": -2.0,
    "a label": -1.5,
    "holds a price": -2.5,
    "reads as a control": -3.0,
    "in a control": -1.5,
    "for screen readers": -1.0,
    "wraps the name in other words": -2.5,
    "only another text agrees with the alt text": -1.5,
    "an attribute": -1.0,
}
# A text is judged half by itself and half by its column, so that one odd card follows its fellows.
_COLUMN_SHARE = 0.6
_TOOLTIP_SHARE = 0.5  # a link's title often only repeats the link's text
_MOST_TEXTS = 30
_CONTROLS, _BADGES = Phrases(shop_words.CONTROLS), Phrases(shop_words.BADGES)
_NAME_MARKUP = re.compile(shop_words.NAME_MARKUP)
_NOT_NAME_MARKUP = re.compile(shop_words.NOT_NAME_MARKUP)
_DESCRIPTION_MARKUP = re.compile(shop_words.DESCRIPTION_MARKUP)
_SCREEN_READER = re.compile(r"sr-only|visually-?hidden|screen-?reader|offscreen")
_CUT_SHORT = re.compile(r"\s*(?:\.{2,}|…)\s*$")
_HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))


@dataclass(slots=True)
class Text:
    """A possible name: the text of `nodes`, or an attribute of `holder` when there are none."""

    text: str
    holder: int
    nodes: Sequence[int]
    evidence: Evidence
    column: Hashable = None
    score: float = 0.0


@dataclass(frozen=True, slots=True)
class Naming:
    name: Text | None
    texts: Sequence[Text]  # all of the card's texts, for the other fields
    margin: float  # the name's lead over the best text that is neither part of it nor holds it


def name_cards(
    context: Context, cards: Sequence[Card], links: Sequence[list[CardLink]], photos: Sequence[Photo | None]
) -> list[Naming]:
    runs = [card_texts(context, card) for card in cards]
    rows = [_candidates(context, *parts) for parts in zip(cards, runs, links, photos, strict=True)]
    columns: defaultdict[Hashable, list[Text]] = defaultdict(list)
    for row, keys in zip(rows, column_keys(context.tree, [[t.holder for t in row] for row in rows]), strict=True):
        for text, key in zip(row, keys, strict=True):
            text.column = key
            columns[key].append(text)
    products = len({row[0].url if row else at for at, row in enumerate(links)})
    for column in columns.values():
        scores = [weigh(text.evidence, WEIGHTS) for text in column]
        distinct = len({text.text for text in column})
        shared = {
            "differs from card to card": ((distinct - 0.5) / (min(len(column), products) - 0.5)) ** 0.5,
            "in every card": len(column) / len(cards),
        }
        if len(column) == 1 < len(cards):
            shared["differs from card to card"] = 0.6
        common = _COLUMN_SHARE * sum(scores) / len(column) + weigh(shared, WEIGHTS)
        for text, score in zip(column, scores, strict=True):
            text.evidence |= shared
            text.score = common + (1 - _COLUMN_SHARE) * score
    return [_naming(row, texts) for row, texts in zip(rows, runs, strict=True)]


def card_texts(context: Context, card: Card) -> list[Text]:
    tree, texts = context.tree, []
    for start, stop in card.spans:
        for run in context.objects.runs(start, stop):
            holder = tree.parent[run[0]] if len(run) == 1 else tree.common_ancestor(run[0], run[-1])
            texts.append(Text(tree.join(run), holder, run, {}))
    return texts


def _candidates(
    context: Context, card: Card, texts: list[Text], links: list[CardLink], photo: Photo | None
) -> list[Text]:
    tree, link = context.tree, own_link(links)
    actions = {anchor for other in links if link and other.is_action for anchor in other.anchors}
    worded = [text for text in texts if _has_words(text.text) and not _is_price_tag(context, text)][:_MOST_TEXTS]
    found = [_without_badges(context, text) for text in worded] + _wholes(context, card, worded, link)
    found.sort(key=lambda text: text.nodes[0])
    described = [Text(photo.alt, photo.node, (), {})] if photo and _has_words(photo.alt) else []
    for anchor in link.anchors if link else ():
        if titles := tree.attr_values(anchor, ("title", "aria-label")):
            described.append(Text(" ".join(titles[0].split()), anchor, (), {}))
            break
    alts = [(words(text.text), 1 if photo and text.holder == photo.node else _TOOLTIP_SHARE) for text in described]
    slug = words(unquote(link.url.partition("?")[0].partition("//")[2].partition("/")[2])) if link else frozenset()
    for place, text in enumerate(found):
        text.evidence = _text_evidence(text.text) | _place_evidence(context, card, text, link, actions)
        own = words(text.text)
        text.evidence["early in the card"] = 1 / (1 + place / 3)
        text.evidence["agrees with the photo's alt text"] = max(
            [overlap(own, alt) * share for alt, share in alts], default=0
        )
        text.evidence["agrees with the link's address"] = len(own & slug) / (len(own) + 1)
    _compare_agreement(found)
    _mark_subtitles(context, found)
    for text in described:
        text.evidence = _text_evidence(text.text) | {"an attribute": 1}
    return found + described


def _has_words(text: str) -> bool:
    return len(text) > 1 and (any(map(str.isalpha, text)) or (text.isdigit() and len(text) > 2))


def _is_price_tag(context: Context, text: Text) -> bool:
    marks = [context.marks[at] for at in context.mark_range(text.nodes[0], text.nodes[-1] + 1)]
    if not marks:
        return False
    flow, first = context.document.flow, marks[0]
    before = as_shown(flow.string[flow.offset(text.nodes[0]) : first.start])
    return len(before) < 16 and len(text.text) - sum(mark.stop - mark.start for mark in marks) < 24


def _without_badges(context: Context, text: Text) -> Text:
    """Drop a "New" or "Opens in a new window" that has an element of its own at either end."""
    tree, nodes = context.tree, list(text.nodes)
    for end in (0, -1):
        if len(nodes) > 1 and tree.parent[nodes[end]] != text.holder:
            own = tree.parent[nodes[end]]
            if tree.tag[own] == "span" and _is_badge(tree.value[nodes[end]], context.markup(own)):
                del nodes[end]
    return Text(tree.join(nodes) if len(nodes) < len(text.nodes) else text.text, text.holder, nodes, {})


def _is_badge(text: str, names: str) -> bool:
    return len(text) < 40 and (_BADGES.is_all(text.lower()) or "badge" in names or bool(_SCREEN_READER.search(names)))


def _wholes(context: Context, card: Card, texts: list[Text], link: CardLink | None) -> list[Text]:
    """A heading or a short link whose text stands in several elements, such as a brand and a model."""
    tree, parts = context.tree, defaultdict[int, list[Text]](list)
    for text in texts:
        first = text.nodes[0]
        if tree.facts[first] & facts.HEADING:
            heading = next((node for node in tree.ancestors(first) if tree.tag[node] in _HEADINGS), NONE)
            if heading >= card.start:
                parts[heading].append(text)
        elif link and tree.anchor[first] in link.anchors and tree.anchor[first] >= card.start:
            parts[tree.anchor[first]].append(text)
    wholes = []
    for holder, group in parts.items():
        kept = [text for text in group if not _is_badge(text.text, context.markup(text.holder))]
        kept = [] if kept and _CONTROLS.is_all(kept[0].text.lower()) else kept
        inline = tree.tag[holder] != "a" or not context.mark_range(holder, tree.end[holder])
        if 1 < len({text.text for text in kept}) == len(kept) <= 3 and inline:
            nodes = [node for text in kept for node in text.nodes]
            wholes.append(Text(" ".join(text.text for text in kept), holder, nodes, {}))
    return wholes


def _text_evidence(text: str) -> Evidence:
    length = len(text) * (2 if text[len(text) // 2] > "\u2e80" else 1)  # a CJK character says as much as two letters
    evidence = {"of a name's length": min(length / 30, 1)}
    if len(text) > 130:
        evidence["too long"] = min((len(text) - 130) / 120, 1)
    if len(text) < 48:
        evidence |= _short_text_evidence(text)
    return evidence


@lru_cache(maxsize=2048)
def _short_text_evidence(text: str) -> Evidence:
    evidence = {}
    if 2 * sum(map(str.isalpha, text)) < len(text):
        evidence["mostly digits"] = 1.0
    if ":" in text[:20] or "#" in text[:10]:
        evidence["a label"] = 1.0 if len(text) < 32 else 0.3
    if (found := _CONTROLS.search(text.lower())) and 2 * len(found[0]) > len(text):
        evidence["reads as a control"] = 1.0
    return evidence


def _place_evidence(context: Context, card: Card, text: Text, link: CardLink | None, actions: set[int]) -> Evidence:
    tree, first, holder = context.tree, text.nodes[0], text.holder
    names = context.markup(holder)
    for _ in range(2):
        if (parent := tree.parent[holder]) > card.start and tree.text_length(parent) == tree.text_length(holder):
            holder = parent
            names += " " + context.markup(holder)
    evidence = dict(_markup_evidence(names))
    if tree.facts[first] & facts.HEADING:
        evidence["in a heading"] = 1
    if tree.facts[first] & facts.CONTROL or tree.anchor[first] in actions:
        evidence["in a control"] = 1
    anchor = tree.anchor[first]
    if link and anchor != NONE and (anchor in link.anchors or _same_page(context.document.href(anchor), link.url)):
        evidence["in the product's link"] = 1
        if tree.text_length(anchor) <= len(text.text):
            evidence["all of a link"] = 1
    if context.mark_range(first, text.nodes[-1] + 1):
        evidence["holds a price"] = 1
    return evidence


def _same_page(first: str | None, second: str) -> bool:
    path = second.partition("?")[0]
    return first is not None and first.partition("?")[0] == path and len(path.rpartition("/")[2]) > 16


@lru_cache(maxsize=2048)
def _markup_evidence(names: str) -> Evidence:
    evidence = {}
    if _NOT_NAME_MARKUP.search(names):
        evidence["marked as something else"] = 1.0
    elif _NAME_MARKUP.search(names):
        evidence["marked as a name"] = 1.0
    elif _DESCRIPTION_MARKUP.search(names):
        evidence["marked as a description"] = 1.0
    if _SCREEN_READER.search(names):
        evidence["for screen readers"] = 1.0
    return evidence


def _compare_agreement(texts: list[Text]) -> None:
    """The text that agrees best is the name, though "Add Oak Desk to your list" agrees as well as "Oak Desk"."""
    named = [text for text in texts if text.evidence["agrees with the photo's alt text"] > 0.8]
    has_match = any(
        text.evidence["agrees with the photo's alt text"] > 0.55 and text.text.count(" ") > 2 for text in texts
    )
    for text in texts:
        if has_match and text.evidence["agrees with the photo's alt text"] < 0.3:
            text.evidence["only another text agrees with the alt text"] = 1
        if any(name.text in text.text and name.nodes[0] not in text.nodes and name.text != text.text for name in named):
            text.evidence["wraps the name in other words"] = 1


def _mark_subtitles(context: Context, texts: list[Text]) -> None:
    headings = [(context.tree.tag[text.holder], text) for text in texts if context.tree.tag[text.holder] in _HEADINGS]
    for (above, title), (below, text) in pairwise(headings):
        if above < below and "marked as something else" not in title.evidence:
            text.evidence["under a higher heading"] = 1


def _naming(row: list[Text], texts: list[Text]) -> Naming:
    if not (best := _best(row)):
        return Naming(None, texts, 0)
    rivals = [text.score for text in row if text.nodes and text.text not in best.text and best.text not in text.text]
    return Naming(best, texts, best.score - max(rivals, default=0))


def _best(row: list[Text]) -> Text | None:
    best = max(row, key=lambda text: text.score, default=None)
    if best and (cut := _CUT_SHORT.search(best.text)):
        stem = best.text[: cut.start()].lower()
        for other in sorted(row, key=lambda text: -len(text.text)):
            if (
                len(other.text) > len(stem)
                and other.text.lower().startswith(stem)
                and not _CUT_SHORT.search(other.text)
            ):
                best.text = other.text
                break
    return best
