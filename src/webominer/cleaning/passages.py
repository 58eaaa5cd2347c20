"""A page's text as passages, the blocks that a browser sets on lines of their own, and the groups that nest them."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate

from webominer.document import NONE, Tree, tags
from webominer.document.tree import LINE

_TEXT_PER_CELL = 120  # a table with more lays out the page
_NOT_IN_PLAIN_LIST = tags.BLOCKS - {"ul", "ol", "li", "br"}
_NOT_IN_PLAIN_TABLE = tags.BLOCKS - {"caption", "thead", "tbody", "tfoot", "tr", "th", "td", "br"}


class Passages:
    """A page's passages as parallel lists: each paragraph, heading or button, or whole list, table or listing.

    Taking those whole keeps them whole, and leaves far fewer passages to score.
    """

    def __init__(self, tree: Tree, nodes: list[list[int]]) -> None:
        self.nodes = nodes
        self.first = [nodes[0] for nodes in self.nodes]
        self.text = [tree.value[nodes[0]] if len(nodes) == 1 else tree.join(nodes) for nodes in self.nodes]
        self.size = [len(text) for text in self.text]
        value, anchor, parent = tree.value, tree.anchor, tree.parent
        self.linked = [sum([len(value[node]) for node in nodes if anchor[node] != NONE]) for nodes in self.nodes]
        # The lowest element that holds the whole passage.
        self.holder = [tree.common_ancestor(parent[nodes[0]], nodes[-1]) for nodes in self.nodes]

    @classmethod
    def of(cls, tree: Tree) -> "Passages":
        return cls(tree, lines(tree, _wholes(tree)))

    def __len__(self) -> int:
        return len(self.nodes)

    def at(self, node: int) -> int:
        """The passage that holds this text, or else the last one before it."""
        return bisect_left(self.first, node + 1) - 1


def _wholes(tree: Tree) -> list[int]:
    """The elements that are one passage, whatever lines they have."""
    tag, end, found = tree.tag, tree.end, tree.find("pre")
    for node in tree.find("ul") + tree.find("ol"):
        if _NOT_IN_PLAIN_LIST.isdisjoint(tag[node : end[node]]):
            found.append(node)
    for node in tree.find("table"):
        is_terse = tree.text_length(node) < _TEXT_PER_CELL * len(tree.find("td", node))
        if is_terse and _NOT_IN_PLAIN_TABLE.isdisjoint(tag[node + 1 : end[node]]):
            found.append(node)
    return found


def lines(tree: Tree, wholes: Iterable[int] = ()) -> list[list[int]]:
    """The text nodes, grouped by line. Each of `wholes` is one group, less what is hidden inside it."""
    gap, veil, texts = tree.gap, tree.veil, tree.texts
    choices = set(tree.find("select"))
    runs: list[list[int]] = []
    done = 0
    for whole in [*sorted({*wholes, *choices}), len(tree)]:
        start = bisect_left(texts, whole)
        if start < done:
            continue
        previous = NONE
        for node in texts[done:start]:
            if gap[node] == LINE or previous == NONE or veil[node] != veil[previous]:
                runs.append([node])
            else:
                runs[-1].append(node)
            previous = node
        if whole < len(tree):
            done = bisect_left(texts, tree.end[whole])
            if whole not in choices and (shown := [node for node in texts[start:done] if veil[node] <= whole]):
                runs.append(shown)
    return runs


class Groups:
    """The tree reduced to what holds text: nested elements that hold the same passages are one group.

    Only groups of several passages are kept. Group `g` holds the passages `range(start[g], stop[g])`.
    Group 0 is the page, and is its own parent; any other comes after its parent.
    """

    def __init__(self, tree: Tree, passages: Passages) -> None:
        self.start, self.stop, self.parent = [0], [len(passages)], [0]
        self.element = [0]  # the outermost one
        self.of_element = {0: 0}  # the lowest group at or above each element that holds a passage, parents first
        group_of, up, end, first = self.of_element, tree.parent, tree.end, passages.first
        for index, element in enumerate(passages.holder):
            unseen = []
            while element not in group_of:
                unseen.append(element)
                element = up[element]
            group = group_of[element]
            for element in reversed(unseen):
                stop = bisect_left(first, end[element], index)
                if stop > index + 1 and (index != self.start[group] or stop != self.stop[group]):
                    self.parent.append(group)
                    self.start.append(index)
                    self.stop.append(stop)
                    self.element.append(element)
                    group = len(self.parent) - 1
                group_of[element] = group
        self.of_passage = [group_of[holder] for holder in passages.holder]

    def __len__(self) -> int:
        return len(self.parent)

    def totals(self, values: Iterable[float]) -> list[float]:
        """For each group, the sum of a value that is given per passage."""
        before = [0, *accumulate(values)]
        return [before[stop] - before[start] for start, stop in zip(self.start, self.stop, strict=True)]
