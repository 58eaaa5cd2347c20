"""All of a page's text as one string, so that a pattern is searched once and may span elements."""

from bisect import bisect_left, bisect_right
from itertools import accumulate

from webominer.document.tree import Tree

# One of these stands before each text, for its gap. All three match \s, and none occurs inside a text.
SEAM, SPACED_SEAM, BREAK = _GAPS = "\x1f\x1e\n"
_AS_SHOWN = str.maketrans({SEAM: None, SPACED_SEAM: " ", BREAK: " "})


class Flow:
    def __init__(self, tree: Tree) -> None:
        self._nodes = tree.texts
        gap, value = tree.gap, tree.value
        parts = [_GAPS[gap[node]] + value[node] for node in tree.texts]
        self.string = "".join(parts) + BREAK
        self._starts = [0, *accumulate(map(len, parts))]

    def node_at(self, offset: int) -> int:
        """The text node that holds this offset."""
        return self._nodes[bisect_right(self._starts, offset, 0, len(self._nodes)) - 1]

    def offset(self, node: int) -> int:
        """Where the first text at or after `node` begins, with its gap."""
        return self._starts[bisect_left(self._nodes, node)]

    def span(self, start: int, stop: int) -> str:
        """The part for the nodes in `range(start, stop)`, hidden ones included."""
        return self.string[self.offset(start) : self.offset(stop)]


def as_shown(part: str) -> str:
    """A part of the flow as a reader sees it."""
    return part.translate(_AS_SHOWN).strip()
