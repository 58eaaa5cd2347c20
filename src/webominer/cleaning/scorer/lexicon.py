"""Learned leanings of words: those in elements' names, in a passage's opening, and in the heading above it."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import repeat
from math import fsum

from webominer.cleaning.scorer.outline import Columns, Outline, pick, shares, totals_by
from webominer.document import NONE

_NAME_WORD = re.compile(r"<\w+|[A-Z]?[a-z]{2,}")
_TEXT_WORD = re.compile(r"[^\W\d]+|[\d©$%|@?]")
_LONGEST_NAME = 100  # characters: the rest of a longer list of classes is styling
_OPENING = 60  # characters: boilerplate gives itself away in its first words


def name_words(name: str) -> list[str]:
    return [word.lower() for word in _NAME_WORD.findall(name[:_LONGEST_NAME])]


def text_words(text: str) -> list[str]:
    return _TEXT_WORD.findall(text[:_OPENING].lower())


class Lexicon:
    """Each table maps a word to a weight, positive where the word goes with main content."""

    def __init__(self, tables: Mapping[str, Mapping[str, float]]) -> None:
        self._names, self._texts, self._headings = tables["names"], tables["texts"], tables["headings"]
        self._name_weight = lru_cache(maxsize=8192)(self._weigh_name)

    def _weigh_name(self, name: str) -> float:
        return fsum(map(self._names.get, set(name_words(name)), repeat(0)))  # the same in any order

    def columns(self, outline: Outline) -> Columns:
        passages, parent = outline.passages, outline.tree.parent
        # Down each branch: the sum of the names' weights, the lowest and the highest, and the element's own.
        branch: dict[int, tuple[float, float, float, float]] = {NONE: (0, 0, 0, 0)}
        for node, name in outline.names.items():
            total, low, high, _ = branch[parent[node]]
            weight = self._name_weight(name)
            branch[node] = (total + weight, weight if weight < low else low, weight if weight > high else high, weight)
        totals, lows, highs, own = zip(*(branch[holder] for holder in passages.holder), strict=True)
        words = [text_words(text) for text in passages.text]
        wording = [sum(map(self._texts.get, opening, repeat(0))) for opening in words]
        headings = {index: sum(map(self._headings.get, words[index], repeat(0))) for index in set(outline.heading)}
        headings[NONE] = 0
        groups = outline.groups
        group_wording = [
            total / (stop - start)
            for total, start, stop in zip(groups.totals(wording), groups.start, groups.stop, strict=True)
        ]
        best, ones = max(totals), [1] * len(passages)
        return {
            "names": totals,
            "names_below_best": [best - total for total in totals],
            "worst_name": lows,
            "best_name": highs,
            "own_name": own,
            "wording": wording,
            "group_wording": pick(group_wording, outline.rings["group"]),
            "section_wording": pick(group_wording, outline.rings["section"]),
            "style_wording": shares(totals_by(outline.style, wording), totals_by(outline.style, ones)),
            "chapter_wording": shares(totals_by(outline.heading, wording), totals_by(outline.heading, ones)),
            "heading_wording": [headings[index] for index in outline.heading],
        }
