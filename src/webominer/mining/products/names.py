"""Which text of a card is the product's name. Each column is judged over the whole region."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from webominer.document import NONE, facts
from webominer.mining.evidence import Evidence, overlap, weigh, words
from webominer.mining.products.cards import Card, column_keys, count_rows
from webominer.mining.products.context import Context
from webominer.mining.products.links import CardLink, own_link
from webominer.mining.products.photos import Photo
from webominer.mining.products.texts import (
    CONTROLS,
    HEADINGS,
    SCREEN_READER,
    Text,
    as_name,
    card_texts,
    has_words,
    may_be_a_name,
    possible_names,
)
from webominer.mining.products.weights import FITTED
from webominer.vocabulary import shop_words

WEIGHTS = FITTED["name"]
# A text is judged half by itself and half by its column, so that one odd card follows its fellows.
COLUMN_SHARE = 0.6
_TOOLTIP_SHARE = 0.5  # a link's title often only repeats the link's text
_SAMPLE = 6
_SHORT = 48  # characters: a longer text is no label or control
_AGREES = "agrees with the photo's alt text"
_CLEAR_LEAD = 1.5
_NAME_MARKUP = re.compile(shop_words.NAME_MARKUP)
_NOT_NAME_MARKUP = re.compile(shop_words.NOT_NAME_MARKUP)
_CUT_SHORT = re.compile(r"\s*(?:\.{2,}|…)\s*$")


@dataclass(frozen=True, slots=True)
class Naming:
    name: Text | None
    texts: Sequence[Text]  # all of the card's texts, for the other fields
    margin: float  # the name's lead over the best text that is neither part of it nor holds it
    candidates: Sequence[Text] = ()  # the texts and attributes that were weighed


class _Parts(NamedTuple):
    card: Card
    texts: list[Text]
    links: list[CardLink]
    photo: Photo | None


def name_cards(
    context: Context, cards: Sequence[Card], links: Sequence[list[CardLink]], photos: Sequence[Photo | None]
) -> list[Naming]:
    parts = [_Parts(card, card_texts(context, card), links[at], photos[at]) for at, card in enumerate(cards)]
    cards_with = count_rows([[text.text for text in one.texts] for one in parts])
    judged: dict[int, list[Text]] = {}
    followers: dict[int, Naming] = {}
    if len(parts) > _SAMPLE + 2:
        places = {at * (len(parts) - 1) // (_SAMPLE - 1) for at in range(_SAMPLE)}
        judged = {at: _candidates(context, parts[at], cards_with) for at in sorted(places)}
        _judge(context, list(judged.values()), _SAMPLE)
        sample = [_naming(row, parts[at].texts) for at, row in judged.items()]
        followers = _named_alike(context, sample, {at: one for at, one in enumerate(parts) if at not in judged})
    if rest := [at for at in range(len(parts)) if at not in judged and at not in followers]:
        judged |= {at: _candidates(context, parts[at], cards_with) for at in rest}
        _judge(context, list(judged.values()), len({links[at][0].url if links[at] else at for at in judged}))
    return [followers.get(at) or _naming(judged[at], one.texts) for at, one in enumerate(parts)]


def _named_alike(context: Context, sample: list[Naming], others: dict[int, _Parts]) -> dict[int, Naming]:
    """Where the sample clearly agrees on the name's place, the name of each other card that has one text there.

    Weighing every text of every card is slow. A card of another shape is left to be weighed in full.
    """
    if not all(naming.margin >= _CLEAR_LEAD and _is_one_text(naming) for naming in sample):
        return {}
    winners = Counter(_place(context, naming.name) for naming in sample if naming.name)
    losers = {_place(context, text) for naming in sample for text in naming.candidates if text is not naming.name}
    models = {_place(context, naming.name): naming for naming in sample if naming.name}
    models = {
        place: naming
        for place, naming in models.items()
        if winners[place] == len(sample) or (winners[place] > 1 and place not in losers)
    }
    path, paths, found = context.tree.path, {place[0] for place in models}, {}
    for at, parts in others.items():
        there = [text for text in parts.texts if path[text.holder] in paths and _place(context, text) in models]
        if len(there) == 1 and may_be_a_name(context, there[0]):
            model, name = models[_place(context, there[0])], as_name(context, parts.card, there[0])
            if model.name and not _CUT_SHORT.search(name.text[-8:]):
                name.evidence, name.score = model.name.evidence, model.name.score
                found[at] = Naming(name, parts.texts, model.margin)
    return found


def _is_one_text(naming: Naming) -> bool:
    """Whether the name is from one of the card's texts, and neither joined from several nor an attribute."""
    nodes = naming.name.nodes if naming.name else ()
    return bool(nodes) and any(nodes[0] in text.nodes and nodes[-1] in text.nodes for text in naming.texts)


def _place(context: Context, text: Text) -> tuple[int, str]:
    return context.tree.path[text.holder], context.tree.classes[text.holder]


def _judge(context: Context, rows: list[list[Text]], products: int) -> None:
    """Score each text, by itself and by its column. `products` is how many different names to expect."""
    columns: defaultdict[Hashable, list[Text]] = defaultdict(list)
    for row, keys in zip(rows, column_keys(context.tree, [[t.holder for t in row] for row in rows]), strict=True):
        for text, key in zip(row, keys, strict=True):
            text.column = key
            columns[key].append(text)
    for column in columns.values():
        for text in column:  # a sample's texts are judged again with the other cards'
            text.evidence["differs from card to card"] = text.evidence["in every card"] = 0
        scores = [weigh(text.evidence, WEIGHTS) for text in column]
        distinct = len({text.text for text in column})
        shared = {
            "differs from card to card": min((distinct - 0.5) / (min(len(column), products) - 0.5), 1) ** 0.5,
            "in every card": len(column) / len(rows),
        }
        if len(column) == 1 < len(rows):
            shared["differs from card to card"] = 0.6
        common = COLUMN_SHARE * sum(scores) / len(column) + weigh(shared, WEIGHTS)
        for text, score in zip(column, scores, strict=True):
            text.evidence |= shared
            text.score = common + (1 - COLUMN_SHARE) * score


def _candidates(context: Context, parts: _Parts, cards_with: Counter[str]) -> list[Text]:
    """The card's possible names, with their evidence. `cards_with` counts the cards that show each text."""
    tree, card, photo, link = context.tree, parts.card, parts.photo, own_link(parts.links)
    actions = {anchor for other in parts.links if link and other.is_action for anchor in other.anchors}
    found = possible_names(context, card, parts.texts, link)
    places = {text.nodes[-1]: place for place, text in enumerate(parts.texts)}
    described = [Text(photo.alt, photo.node, ())] if photo and has_words(photo.alt) else []
    for anchor in link.anchors if link else ():
        if titles := tree.attr_values(anchor, ("title", "aria-label")):
            described.append(Text(" ".join(titles[0].split()), anchor, ()))
            break
    alts = [(_read(text.text)[0], 1 if photo and text.holder == photo.node else _TOOLTIP_SHARE) for text in described]
    slug = _address_words(link.url) if link else frozenset()
    for text in found:
        own, wording = _read(text.text)
        evidence = text.evidence = wording | _place_evidence(context, card, text, link, actions)
        evidence["also in other cards"] = 1 - 1 / (cards_with[text.text] or 1)
        evidence["early in the card"] = 1 / (1 + places.get(text.nodes[-1], 0) / 4)
        evidence[_AGREES] = max([overlap(own, alt) * share for alt, share in alts]) if alts else 0
        evidence["agrees with the link's address"] = len(own & slug) / (len(own) + 1)
    _compare_agreement(found)
    _mark_subtitles(context, found)
    for text in described:
        text.evidence = _read(text.text)[1] | {
            "an attribute": 1,
            "also in other cards": 1 - 1 / (cards_with[text.text] or 1),
        }
    return found + described


def _address_words(url: str) -> frozenset[str]:
    """The words of an address's path, and of its query where the path only names a script."""
    path, _, query = url.partition("//")[2].partition("/")[2].partition("?")
    return words(unquote(f"{path} {query}" if path.endswith((".php", ".asp", ".aspx")) or not path else path))


def _read(text: str) -> tuple[frozenset[str], Evidence]:
    """A text's words, and the evidence of its wording, which the caller must not change."""
    return _read_short(text) if len(text) < _SHORT else (words(text), _text_evidence(text))


def _text_evidence(text: str) -> Evidence:
    length = len(text) * (2 if text[len(text) // 2] > "\u2e80" else 1)  # a CJK character says as much as two letters
    evidence = {"of a name's length": min(length / 30, 1)}
    if len(text) > 130:
        evidence["too long"] = min((len(text) - 130) / 120, 1)
    if "!" in text or (text[-1] == "." and text[-5:-1].isalpha() and text[-5:-1].islower()):
        evidence["reads as a sentence"] = 1
    return evidence


@lru_cache(maxsize=2048)  # most of a card's short texts are in the other cards too
def _read_short(text: str) -> tuple[frozenset[str], Evidence]:
    evidence = _text_evidence(text)
    if 2 * sum(map(str.isalpha, text)) < len(text):
        evidence["mostly digits"] = 1.0
    if ":" in text[:20] or "#" in text[:10]:
        evidence["a label"] = 1.0 if len(text) < 32 else 0.3
    if (found := CONTROLS.search(text.lower())) and 2 * len(found[0]) > len(text):
        evidence["reads as a control"] = 1.0
    return words(text), evidence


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
    elif link and anchor != NONE and context.document.href(anchor):
        evidence["in another link"] = 1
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
    if SCREEN_READER.search(names):
        evidence["for screen readers"] = 1.0
    return evidence


def _compare_agreement(texts: list[Text]) -> None:
    """The text that agrees best is the name, though "Add Oak Desk to your list" agrees as well as "Oak Desk"."""
    if any(text.evidence[_AGREES] > 0.55 and text.text.count(" ") > 2 for text in texts):
        for text in texts:
            if text.evidence[_AGREES] < 0.3:
                text.evidence["only another text agrees with the alt text"] = 1
    for name in [text for text in texts if text.evidence[_AGREES] > 0.8]:
        for text in texts:
            if name.text in text.text and name.nodes[0] not in text.nodes and name.text != text.text:
                text.evidence["wraps the name in other words"] = 1


def _mark_subtitles(context: Context, texts: list[Text]) -> None:
    headings = [(context.tree.tag[text.holder], text) for text in texts if context.tree.tag[text.holder] in HEADINGS]
    for (above, title), (below, text) in pairwise(headings):
        if above < below:
            text.evidence["under a higher heading"] = 1
        elif above > below:
            title.evidence["above a higher heading"] = 1


def _naming(row: list[Text], texts: Sequence[Text]) -> Naming:
    if not (best := _best(row)):
        return Naming(None, texts, 0)
    rivals = [text.score for text in row if text.nodes and text.text not in best.text and best.text not in text.text]
    return Naming(best, texts, best.score - max(rivals, default=0), row)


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
