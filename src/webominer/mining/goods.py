"""Telling priced records that are no goods from a shop's products: fares, jobs, stays, homes and events."""

import re
from collections.abc import Callable, Sequence

from webominer.document import Tree
from webominer.mining.phrases import Phrases
from webominer.mining.products import Span
from webominer.vocabulary import priced_records as words

_SAMPLE = 5  # cards
_LONGEST = 600  # characters of a card that are looked at
_CLOCK = re.compile(r"(?<![\d:.])(?:[01]?\d|2[0-3]):[0-5]\d(?![\d:])|(?<![\d:])1?\d(?::[0-5]\d|:)? ?[ap]\.?m\b")
_WORDS = {
    name: Phrases(getattr(words, name))
    for name in (
        *("GOODS", "FARE", "DURATION", "JOB", "PAY_PERIOD", "STAY"),
        *("LODGING", "ROOMS", "DWELLING", "AREA", "EVENT"),
    )
}
# One word proves nothing, as shops sell flight cases and bedroom lamps. A card must show all the signs of one row.
_SIGNS = {
    "fares": (
        ("two times", "FARE"),
        ("two times", "DURATION"),
        ("two times", "no link"),
        ("no link", "no picture", "FARE"),
    ),
    "jobs": (("PAY_PERIOD", "JOB"),),
    "stays": (("STAY", "LODGING"),),
    "homes": (
        ("large figure", "ROOMS", "DWELLING"),
        ("AREA", "DWELLING"),
        ("large figure", "AREA", "ROOMS"),
        ("large figure", "AREA", "PAY_PERIOD"),
    ),
    "events": (("a time", "EVENT"),),
}
_LARGE_FIGURE = re.compile(r"\d[.,\s]\d{3}\b|\d万")


def priced_records(tree: Tree, cards: Sequence[Span]) -> str:
    """What these cards are of, such as "fares", when most are plainly no goods; else ""."""
    sample = range(0, len(cards), 1 + len(cards) // (_SAMPLE + 1)) if len(cards) > 1 else ()
    misses = dict.fromkeys(_SIGNS, 0) if sample else {}  # for each kind that most cards could still be of
    for at in sample:
        if not misses:
            break
        shows = _signs(tree, _whole(tree, cards, at))
        for kind in list(misses):
            misses[kind] += not any(all(map(shows, signs)) for signs in _SIGNS[kind]) or shows("GOODS")
            if 2 * misses[kind] >= len(sample):
                del misses[kind]
    return next(iter(misses), "")


def _whole(tree: Tree, cards: Sequence[Span], at: int) -> Span:
    """A card with all around it that is not its neighbours': a fare's price often has a box of its own."""
    start, stop = cards[at]
    others = [other for other, _ in cards[max(at - 1, 0) : at + 2] if other != start]
    while (above := tree.parent[start]) > 0 and not any(above <= other < tree.end[above] for other in others):
        start, stop = above, tree.end[above]
    return start, stop


def _signs(tree: Tree, span: Span) -> Callable[[str], bool]:
    """Whether a card shows a sign, which is looked for only when it is asked for."""
    text = " ".join([tree.value[node] for node in tree.visible_texts(*span)])[:_LONGEST].lower()
    times = set(_CLOCK.findall(text))
    known = {
        "a time": bool(times),
        "two times": len(times) > 1,
        "no picture": not tree.has("img", *span),
        "no link": not tree.has("a", *span) and tree.anchor[span[0]] < 0,
        "large figure": bool(_LARGE_FIGURE.search(text)),
    }

    def shows(sign: str) -> bool:
        if sign not in known:
            known[sign] = bool(_WORDS[sign].search(text))
        return known[sign]

    return shows
