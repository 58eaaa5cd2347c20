"""Telling priced records that are no goods from a shop's products: fares, jobs, stays, homes and events."""

import re
from collections.abc import Sequence

from webominer.document import Tree
from webominer.mining.phrases import Phrases
from webominer.mining.products import Span
from webominer.vocabulary import priced_records as words

_SAMPLE = 5  # cards
_LONGEST = 600  # characters of a card that are looked at
_CLOCK = re.compile(r"(?<![\d:.])(?:[01]?\d|2[0-3]):[0-5]\d(?![\d:])|(?<![\d:])1?\d(?::[0-5]\d|:)? ?[ap]\.?m\b")
_GOODS = Phrases(words.GOODS)
_WORDS = {
    name: Phrases(getattr(words, name))
    for name in ("FARE", "DURATION", "JOB", "PAY_PERIOD", "STAY", "LODGING", "ROOMS", "DWELLING", "AREA", "EVENT")
}
# One word proves nothing, as shops sell flight cases and bedroom lamps. A card must show all the signs of one set.
_SIGNS = {
    "fares": (
        {"two times", "FARE"},
        {"two times", "DURATION"},
        {"two times", "no link"},
        {"FARE", "no link", "no picture"},
    ),
    "jobs": ({"JOB", "PAY_PERIOD"},),
    "stays": ({"STAY", "LODGING"},),
    "homes": (
        {"ROOMS", "DWELLING", "large figure"},
        {"DWELLING", "AREA"},
        {"ROOMS", "AREA", "large figure"},
        {"PAY_PERIOD", "AREA", "large figure"},
    ),
    "events": ({"a time", "EVENT"},),
}
_LARGE_FIGURE = re.compile(r"\d[.,\s]\d{3}\b|\d万")


def priced_records(tree: Tree, cards: Sequence[Span]) -> str:
    """What these cards are of, such as "fares", when most are plainly no goods; else ""."""
    step = 1 + len(cards) // (_SAMPLE + 1)
    found = [_signs(tree, _whole(tree, cards, at)) for at in range(0, len(cards), step)] if len(cards) > 1 else []
    counts = {kind: sum(any(one <= signs for one in sets) for signs in found) for kind, sets in _SIGNS.items()}
    return next((kind for kind, count in counts.items() if 2 * count > len(found)), "")


def _whole(tree: Tree, cards: Sequence[Span], at: int) -> Span:
    """A card with all around it that is not its neighbours': a fare's price often has a box of its own."""
    start, stop = cards[at]
    others = [other for other, _ in cards[max(at - 1, 0) : at + 2] if other != start]
    while (above := tree.parent[start]) > 0 and not any(above <= other < tree.end[above] for other in others):
        start, stop = above, tree.end[above]
    return start, stop


def _signs(tree: Tree, span: Span) -> set[str]:
    text = " ".join([tree.value[node] for node in tree.visible_texts(*span)])[:_LONGEST].lower()
    if _GOODS.search(text):
        return set()
    times = set(_CLOCK.findall(text))
    tests = {
        "a time": times,
        "two times": len(times) > 1,
        "no picture": not tree.find("img", *span),
        "no link": not tree.find("a", *span) and tree.anchor[span[0]] < 0,
        "large figure": _LARGE_FIGURE.search(text),
    }
    return {name for name, holds in tests.items() if holds} | {name for name in _WORDS if _WORDS[name].search(text)}
