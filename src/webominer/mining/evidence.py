"""Choosing by named, weighted evidence, so that every choice can be explained."""

import re
from collections.abc import Mapping
from functools import lru_cache

from webominer.document import Tree

Evidence = dict[str, float]

_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_WORD = re.compile(r"[^\W_]+")
_HIDING = re.compile(r"(?:^| )(?:hidden|hide|d-none|is-hidden|u-hidden)(?: |$)")
_SHOWN_ON_WIDE_SCREENS = re.compile(r"(?:sm|md|lg|xl|tablet|desktop)[:-](?:block|flex|inline|grid)")
_NAMING_ATTRIBUTES = ("class", "data-testid", "itemprop", "id")


def held(tests: Mapping[str, object]) -> Evidence:
    """The tests that hold, as evidence: a float is a strength, and anything else that is true counts in full."""
    return {name: holds if isinstance(holds, float) else 1.0 for name, holds in tests.items() if holds}


def weigh(evidence: Evidence, weights: Mapping[str, float]) -> float:
    total = 0.0
    for name, strength in evidence.items():
        total += weights[name] * strength
    return total


def reasons(evidence: Evidence, weights: Mapping[str, float]) -> list[tuple[str, float]]:
    """What each piece of evidence added, the weightiest first."""
    parts = [(name, weights[name] * strength) for name, strength in evidence.items()]
    return sorted((part for part in parts if abs(part[1]) >= 0.05), key=lambda part: -abs(part[1]))


def markup(tree: Tree, node: int) -> str:
    """The names that the page's authors gave an element, as lower-case words joined by hyphens."""
    return hyphenated(" ".join(tree.attr_values(node, _NAMING_ATTRIBUTES)))


@lru_cache(maxsize=4096)
def hyphenated(names: str) -> str:
    return _CAMEL_CASE.sub("-", names[:300]).lower().replace("_", "-")


@lru_cache(maxsize=4096)
def is_marked_hidden(names: str) -> bool:
    return bool(_HIDING.search(names) and not _SHOWN_ON_WIDE_SCREENS.search(names))


def words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.lower()))


def overlap(first: frozenset[str], second: frozenset[str]) -> float:
    """The Dice coefficient: 1 for the same words, 0 for none in common."""
    return 2 * len(first & second) / (len(first) + len(second)) if first and second else 0.0
