"""Boosted decision trees, evaluated for all of a page's passages at once.

Walking each tree for each passage would take several times as long as parsing the page. Instead, a column of bytes,
one for each passage, is held in a single Python integer. A test gives a mask, with 0xFF where it holds, and a branch
blends the columns of its two sides by that mask in three integer operations.
"""

from bisect import bisect_left
from collections.abc import Mapping
from itertools import repeat
from typing import Any

from webominer.cleaning.scorer.columns import Columns

_ABOVE = [bytes(0xFF * (byte > rank) for byte in range(256)) for rank in range(256)]


class Forest:
    """`thresholds` lists each feature's tests, which are numbered through in that order.

    A tree is a leaf, from 0 to 255, or `[test, tree for values up to its threshold, tree for those above]`.
    The sum of the leaves, times `step`, plus `bias`, is the log-odds.
    """

    def __init__(self, stored: Mapping[str, Any]) -> None:
        self._thresholds: dict[str, list[float]] = stored["thresholds"]
        self._trees: list[Any] = stored["trees"]
        self._step: float = stored["step"]
        self._bias: float = stored["bias"]

    def log_odds(self, columns: Columns, count: int) -> list[float]:
        masks: list[int] = []
        for feature, thresholds in self._thresholds.items():
            ranks = bytes(map(bisect_left, repeat(thresholds), columns[feature]))
            masks += [int.from_bytes(ranks.translate(above)) for above in _ABOVE[: len(thresholds)]]
        ones = int.from_bytes(b"\x01" * count)
        leaves: list[int] = [ones * value for value in range(256)]

        def evaluate(tree: Any) -> int:
            test, low, high = tree
            below: int = leaves[low] if type(low) is int else evaluate(low)
            mask: int = masks[test]
            if not mask:
                return below
            above: int = leaves[high] if type(high) is int else evaluate(high)
            return below ^ ((below ^ above) & mask)

        rows = b"".join([evaluate(tree).to_bytes(count) for tree in self._trees])
        return [self._bias + self._step * sum(rows[passage::count]) for passage in range(count)]
