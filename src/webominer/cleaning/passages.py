"""A page's text as passages, the blocks that a browser sets on lines of their own, and the groups that nest them."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate

from webominer.document import NONE, Tree, facts
from webominer.document.tree import LINE


class Passages:
    """Parallel lists with one entry per passage: a paragraph, heading, list item, cell, button or code listing."""

    def __init__(self, tree: Tree) -> None:
        self.nodes = _split(tree)
        self.first = [nodes[0] for nodes in self.nodes]
        self.text = [tree.value[nodes[0]] if len(nodes) == 1 else tree.join(nodes) for nodes in self.nodes]
        self.size = [len(text) for text in self.text]
        self.linked = [tree.link_length(nodes[0], nodes[-1] + 1) for nodes in self.nodes]
        # The lowest element that holds the whole passage.
        self.holder = [tree.common_ancestor(tree.parent[nodes[0]], nodes[-1]) for nodes in self.nodes]

    def __len__(self) -> int:
        return len(self.nodes)


def _split(tree: Tree) -> list[list[int]]:
    gap, veil, known = tree.gap, tree.veil, tree.facts
    choices = {node for select in tree.find("select") for node in range(select, tree.end[select])}
    runs: list[list[int]] = []
    previous, code_end = NONE, NONE
    for node in tree.texts:
        if node < code_end:
            runs[-1].append(node)
        elif node not in choices:
            if known[node] & facts.PREFORMATTED:
                code_end = next(tree.end[above] for above in tree.ancestors(node) if tree.tag[above] == "pre")
            if gap[node] == LINE or not runs or veil[node] != veil[previous]:
                runs.append([node])
            else:
                runs[-1].append(node)
            previous = node
    return runs


class Groups:
    """The tree reduced to what holds text: nested elements that hold the same passages are one group.

    Only groups of several passages are kept. Group `g` holds the passages `range(start[g], stop[g])`. Group 0 is the page, and is its own parent;
    any other comes after its parent.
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
