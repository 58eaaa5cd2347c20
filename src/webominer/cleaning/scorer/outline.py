"""What the scorer's features are computed from: passages, their groups, and the names and records around them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

from webominer.cleaning.passages import Groups, Passages
from webominer.document import NONE, Document, facts

# A rough look, at a tenth of what `Document.prices` costs; no amount is read from it.
_PRICE = re.compile(r"[$€£¥₹₽₩₺₫₴]|\d[.,]\d\d\b")
_PRICE_LINE = 120  # characters
_LEAST_RECORDS = 3
_SECTION_SHARE = 0.3  # a group with more of the page's text than this is a column or a wrapper, not a section
_WRAPPER_SHARE = 0.9  # the names on an element with more of the text than this describe the page, not a part of it
Value = TypeVar("Value")
Columns = dict[str, Sequence[float]]


class Outline:
    """A page that has passages. Its lists have an entry for each, but for `group_size` and `peers`."""

    def __init__(self, document: Document, passages: Passages) -> None:
        self.document = document
        self.tree = tree = document.tree
        self.passages = passages
        self.groups = groups = Groups(tree, passages)
        self.facts = pick(tree.facts, passages.first)
        self.group_size = groups.totals(passages.size)
        self.priced = [len(text) <= _PRICE_LINE and bool(_PRICE.search(text)) for text in passages.text]
        self.names = self._names()
        # Passages that are made the same way have the same style, and mostly share their fate.
        styles: dict[tuple[int, str], int] = {}
        self.style = [styles.setdefault((tree.path[node], self.names[node]), len(styles)) for node in passages.holder]
        self.heading = self._headings()
        self.peers, self.record = self._records()
        # Ever wider groups around each passage.
        self.rings = {
            "group": groups.of_passage,
            "parent": pick(groups.parent, groups.of_passage),
            "section": pick(self._sections(), groups.of_passage),
        }

    def _names(self) -> dict[int, str]:
        """What the page's author calls each element that holds a passage."""
        tree = self.tree
        attr, tag = tree.attr, tree.tag
        names = {node: f"<{tag[node]} {attr(node, 'class')} {attr(node, 'id')}" for node in self.groups.of_element}
        wrapper = max(group for group, size in enumerate(self.group_size) if size > _WRAPPER_SHARE * self.group_size[0])
        element = self.groups.element[wrapper]
        names |= dict.fromkeys((element, *tree.ancestors(element)), "")
        return names

    def _headings(self) -> list[int]:
        """For each passage, the heading that it is or stands under; or NONE."""
        tree, first = self.tree, self.passages.first
        found: list[int] = []
        open_headings: list[tuple[int, int]] = []  # a heading, and the node at which its reach ends
        for index, known in enumerate(self.facts):
            while open_headings and open_headings[-1][1] <= first[index]:
                open_headings.pop()
            if known & facts.HEADING:
                group = self.groups.of_passage[index]
                if self.groups.stop[group] <= index + 2:  # a title bar: the heading is for what follows it
                    group = self.groups.parent[group]
                open_headings.append((index, tree.end[self.groups.element[group]]))
            found.append(open_headings[-1][0] if open_headings else NONE)
        return found

    def _records(self) -> tuple[list[int], list[int]]:
        """For each group, how many are built like it; and for each passage, the innermost record around it, or 0."""
        groups, path, holder = self.groups, self.tree.path, self.passages.holder
        shapes = [
            (parent, path[element], path[holder[start]], *self.names[element].split(maxsplit=2)[1:2])
            for parent, element, start in zip(groups.parent, groups.element, groups.start, strict=True)
        ]
        counts = Counter(shapes)
        peers = [counts[shape] for shape in shapes]
        record = [0] * len(groups)
        for group in range(1, len(groups)):
            record[group] = group if peers[group] >= _LEAST_RECORDS else record[groups.parent[group]]
        return peers, pick(record, groups.of_passage)

    def _sections(self) -> list[int]:
        """For each group, the widest one at or above it that is still a small part of the page."""
        limit = _SECTION_SHARE * self.group_size[0]
        sections = list(range(len(self.groups)))
        for group, parent in enumerate(self.groups.parent):
            if self.group_size[parent] <= limit:
                sections[group] = sections[parent]
        return sections


def pick(values: Sequence[Value], indices: Sequence[int]) -> list[Value]:
    return [values[index] for index in indices]


def shares(parts: Iterable[float], wholes: Iterable[float]) -> list[float]:
    return [part / whole if whole else 0 for part, whole in zip(parts, wholes, strict=True)]


def totals_by(keys: Sequence[int], values: Iterable[float]) -> list[float]:
    """For each passage, the sum over all that have its key."""
    totals = dict.fromkeys(keys, 0.0)
    for key, value in zip(keys, values, strict=True):
        totals[key] += value
    return [totals[key] for key in keys]
