"""Records of several siblings that are built alike, such as two table rows, and differ only in what they hold.

Each sibling has cues: where it has a link or a figure, its label, and so on. Records are told by a cue that comes back
at even intervals, when other cues keep the same beat.
"""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from itertools import pairwise

from webominer.document import NONE, Tree, facts

Cue = tuple[str, Hashable]
Cues = frozenset[Cue]

_FEWEST = 3  # records
_MOST_PARTS = 12
_JUDGED = 48  # siblings
_MOST_TEXTS = 12  # of a sibling that is only a part of a record
_NEARLY_ALL = 0.85
_WEIGHTS = {"label": 2.0, "link": 1.5, "cells": 1.5, "class": 1.5, "after a spacer": 1.0, "span": 0.5}  # any other: 1
_ENOUGH = 2.0  # for three or four records, which may alternate by chance; more need a half less
_SPACER: Cue = ("after a spacer", None)
_WORDY = re.compile(r"[^\W_]")
_DIGIT = re.compile(r"\d")
_STRIPE = re.compile(r"odd|even|alt|light|dark|gr[ae]y|white|shade|stripe|zebra|colou?r|bg|left|right|\d|(?:\b|_)[ab]$")


def grouped(tree: Tree, siblings: Sequence[int]) -> list[list[int]]:
    """The siblings as records of several each; or nothing, if they are not."""
    if len(siblings) < 2 * _FEWEST or all(tree.tag[node] in ("li", "a") for node in siblings):
        return []
    if any(tree.visible_texts(node)[_MOST_TEXTS:] for node in siblings[1:5]):
        return []
    parts = _worded(tree, siblings)
    cues = _cues(tree, parts[:_JUDGED])
    beats = [(beat, cue) for cue in frozenset().union(*cues[:3]) if (beat := _beat(cues, cue))]
    if not beats:
        return []
    opening = max(beats, key=lambda found: (found[0], repr(found[1])))[1]
    cues += _all_cues(tree, parts[_JUDGED - 1 :])[1:]
    return _from(parts, [at for at, own in enumerate(cues) if opening in own])


def are_parts(tree: Tree, groups: Sequence[Sequence[int]]) -> bool:
    """Whether these groups of elements are records, each of unlike parts, and not shelves of like records."""
    cued = [[own - {_SPACER} for own in _cues(tree, group)] for group in groups[:_MOST_PARTS]]
    return len(cued) >= _FEWEST and _evidence(cued) >= _needed(len(cued))


def opening_cues(tree: Tree, groups: Sequence[Sequence[int]]) -> list[str]:
    """The cues that tell these records' first siblings from their others, as a wrapper keeps them."""
    parts = _worded(tree, [node for group in groups[:_MOST_PARTS] for node in group])
    firsts, cues = {group[0] for group in groups}, dict(zip(parts, _cues(tree, parts), strict=True))
    sides = ([own for node, own in cues.items() if (node in firsts) == is_first] for is_first in (True, False))
    return sorted(map(_written, _only_in(*sides)))


def cut_at_cues(tree: Tree, siblings: Sequence[int], opening: Collection[str]) -> list[list[int]]:
    """The siblings as records that begin at most of these cues. Unlike `grouped`, it needs no rhythm."""
    parts = _worded(tree, siblings)
    shown = (sum(_written(cue) in opening for cue in own) for own in _all_cues(tree, parts))
    starts = [at for at, count in enumerate(shown) if 2 * count > len(opening)]
    return _from(parts, starts)


def _written(cue: Cue) -> str:
    return cue[0] if cue[1] is None else f"{cue[0]} {cue[1]}"


def _worded(tree: Tree, siblings: Sequence[int]) -> list[int]:
    """The siblings less those that only draw a line."""
    return [node for node in siblings if _WORDY.search(tree.value[node] or tree.text(node))]


def _from(parts: list[int], starts: Sequence[int]) -> list[list[int]]:
    """The groups that begin at these places. A pager or a note after the last is left out."""
    longest = max((right - left for left, right in pairwise(starts)), default=0) if starts[2:] else _MOST_PARTS
    return [parts[left : min(right, left + longest)] for left, right in pairwise([*starts, len(parts)])]


def _beat(cues: Sequence[Cues], opening: Cue) -> tuple[bool, bool, float, int] | None:
    """How well a cue opens records, as a key to rank by; None if it does not."""
    starts = [at for at, own in enumerate(cues) if opening in own]
    if len(starts) < _FEWEST or 3 * len(starts) > 2 * len(cues):
        return None
    groups = [cues[left:right] for left, right in pairwise([*starts, len(cues)])]
    evidence = _evidence(groups[:-1] if len(groups) > _FEWEST else groups)
    spaced = [_SPACER in group[0] for group in groups[1:]]
    is_spaced = sum(spaced) >= _NEARLY_ALL * len(spaced) and not any(_SPACER in own for own in groups[0][1:])
    if evidence < _needed(len(groups)) and not (evidence and is_spaced and _lack_a_pattern(groups)):
        return None
    is_whole = len(groups[-1]) >= min(map(len, groups[:-1]))
    return is_spaced, is_whole, -starts[0], len(groups)


def _needed(records: int) -> float:
    return _ENOUGH - 0.5 * (records > 4)


def _evidence(groups: Sequence[Sequence[Cues]]) -> float:
    """The weight of the cues that tell a group's first part from the others; 0 unless the groups are even."""
    sizes = Counter(map(len, groups))
    ((usual, count),) = sizes.most_common(1)
    if not 1 < usual <= _MOST_PARTS or 2 * count < len(groups) or sizes[1] > (1 - _NEARLY_ALL) * len(groups):
        return 0.0
    later = [pair for group in groups for pair in pairwise(group[1:])]
    repeats = sum(_is_repeat(*pair) for pair in later)
    if 2 * repeats > len(later):  # a heading and its rows
        return 0.0
    firsts, seconds = ([group[at] for group in groups if group[at:]] for at in (0, 1))
    telling = _only_in(firsts, [own for group in groups for own in group[1:]]) | _only_in(seconds, firsts)
    return sum(_WEIGHTS.get(sort, 1.0) for sort in {sort for sort, _ in telling})


def _only_in(some: Sequence[Cues], others: Sequence[Cues]) -> set[Cue]:
    inside, outside = (Counter(cue for own in side for cue in own) for side in (some, others))
    usual = (cue for cue, count in inside.items() if count >= _NEARLY_ALL * len(some))
    return {cue for cue in usual if outside[cue] <= (1 - _NEARLY_ALL) * len(others)}


def _is_repeat(one: Cues, other: Cues) -> bool:
    """Whether two siblings could each be a whole record of one list."""
    differing = {sort for sort, _ in one ^ other}
    return not differing & {"label", "link", "cells", "class"} and ("cells", 1) not in one


def _lack_a_pattern(groups: Sequence[Sequence[Cues]]) -> bool:
    """Whether a few siblings between two spacers share no link, picture or figure, as like records would."""
    shared = frozenset.intersection(*(own for group in groups for own in group))
    return max(map(len, groups)) <= 4 and not any(sort in ("link", "picture", "figure") for sort, _ in shared)


def _cues(tree: Tree, siblings: Sequence[int]) -> list[Cues]:
    """Each sibling's cues. A first cell counts as a label only where a few such texts recur."""
    found = _all_cues(tree, siblings)
    labels = Counter(cue for cues in found for cue in cues if cue[0] == "label")
    is_labelled = len(labels) <= _MOST_PARTS and all(len(found) > count for count in labels.values())
    return found if is_labelled else [cues.difference(labels) for cues in found]


def _all_cues(tree: Tree, siblings: Sequence[int]) -> list[Cues]:
    found = []
    for before, node in zip([NONE, *siblings], siblings, strict=False):
        is_row = tree.tag[node] == "tr"
        cells = [cell for cell in tree.children(node) if tree.text_length(cell)] if is_row else []
        own = [cell for cell in cells if tree.attr(cell, "rowspan") in ("", "1")]
        cues: set[Cue] = {("span", None)} if len(own) < len(cells) else set()
        cues |= {("cells", len(own) if is_row else min(len(tree.visible_texts(node)), 2)), ("tag", tree.tag[node])}
        # Counted from the right, since a cell from the row above may stand at the left.
        for place, cell in enumerate(reversed(own or [node])):
            cues |= _content_cues(tree, cell, place)
        if len(own) in (2, 4) and not _DIGIT.search(label := " ".join(map(tree.text, own[::2]))):
            cues.add(("label", label))
        if is_row and (name := tree.classes[node].lower()) and not _STRIPE.search(name):
            cues.add(("class", name))
        if before == NONE or any(tree.tag[gap] != "br" for gap in range(tree.end[before], node)):
            cues.add(_SPACER)
        found.append(frozenset(cues))
    return found


def _content_cues(tree: Tree, cell: int, place: int) -> set[Cue]:
    texts = tree.visible_texts(cell)
    text = tree.join(texts)
    tests = {
        "link": any(tree.anchor[node] >= cell for node in texts),
        "picture": tree.find("img", cell),
        "bold": any(tree.facts[node] & (facts.STRONG | facts.HEADING) for node in texts),
        "figure": len(text) < 24 and _DIGIT.search(text),
        "prose": len(text) > 60,
    }
    return {(sort, place) for sort, holds in tests.items() if holds}
