"""Boosted decision trees, in the form that `training/trees.py` writes."""

import math
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from operator import getitem
from typing import Any

_Branches = dict[float, list[tuple[int, int]]]  # by threshold: each tree, and the leaves on its low side


@dataclass(frozen=True)
class Forest:
    """A tree is a leaf's value, or `[feature, threshold, tree for values up to the threshold, tree for those above]`.

    A feature is a name or an index. The sum of the leaves, times `step`, plus `bias`, is the log-odds.
    """

    trees: list[Any]
    bias: float
    step: float = 1.0

    def probability(self, row: Sequence[float] | Mapping[str, float]) -> float:
        """The chance for one row. A tree may have up to 256 leaves."""
        return self._probability(self._sieve.total(row))

    @cached_property
    def _sieve(self) -> "_LeafSieve":
        return _LeafSieve(self.trees)

    def probabilities(self, columns: Mapping[str, Sequence[float]], count: int) -> list[float]:
        """`probability` of many rows at once, several times faster. The leaves must be whole numbers up to 255.

        A column of bytes, one for each row, is held in a single integer. A test gives a mask, with 0xFF where it holds,
        and a branch blends the columns of its two sides by that mask in three integer operations.
        """
        masks = {}
        for feature, tests in self._tests.items():
            ranks = bytes(map(bisect_left, repeat(list(tests)), columns[feature]))
            masks[feature] = {limit: int.from_bytes(ranks.translate(above)) for limit, above in tests.items()}
        ones = int.from_bytes(b"\x01" * count)
        leaves: list[int] = [ones * value for value in range(256)]

        def blend(tree: Any) -> int:
            feature, threshold, low, high = tree
            below: int = leaves[low] if type(low) is int else blend(low)
            if not (mask := masks[feature][threshold]):
                return below
            above: int = leaves[high] if type(high) is int else blend(high)
            return below ^ ((below ^ above) & mask)

        rows = b"".join([blend(tree).to_bytes(count) for tree in self.trees])
        return [self._probability(sum(rows[row::count])) for row in range(count)]

    def _probability(self, total: float) -> float:
        return 1 / (1 + math.exp(-(self.bias + self.step * total)))

    @cached_property
    def _tests(self) -> dict[str, dict[float, bytes]]:
        """Each feature's thresholds in order, with the table that turns a value's rank among them into a mask."""
        thresholds, nodes = defaultdict(set), list(self.trees)
        for node in nodes:
            if type(node) is list:
                thresholds[node[0]].add(node[1])
                nodes += node[2:]
        return {
            feature: {limit: bytes(rank + 1).ljust(256, b"\xff") for rank, limit in enumerate(sorted(own))}
            for feature, own in thresholds.items()
        }


class _LeafSieve:
    """Finds a row's leaf in all trees at once, with one operation for each feature and not one for each branch.

    One integer holds a field of bits for each tree, one to a leaf. A value above a branch's threshold rules out the
    leaves on its low side, and the row ends in the first leaf that no value rules out.
    """

    def __init__(self, trees: list[Any]) -> None:
        self._leaves = [array("d") for _ in trees]  # unlike a list's, an array's numbers lie side by side in memory
        branches: defaultdict[Any, _Branches] = defaultdict(lambda: defaultdict(list))
        for number, tree in enumerate(trees):
            self._add(number, tree, branches)
        self._width = math.ceil(max(map(len, self._leaves)) / 8)  # of a field, in bytes
        self._size = self._width * len(trees)
        self._all = (1 << 8 * self._size) - 1
        self._first_leaves = int.from_bytes((1).to_bytes(self._width, "little") * len(trees), "little")
        self._masks = [(feature, array("d", sorted(own)), self._masks_of(own)) for feature, own in branches.items()]
        # For each byte of a field, the table from its one set bit to that leaf's number.
        self._numbers = [
            bytes(byte and 8 * place + byte.bit_length() - 1 for byte in range(256)) for place in range(self._width)
        ]

    def _add(self, tree: int, node: Any, branches: Mapping[Any, _Branches]) -> int:
        """Number the leaves under a node, and return their bits."""
        if type(node) is not list:
            self._leaves[tree].append(node)
            return 1 << len(self._leaves[tree]) - 1
        low = self._add(tree, node[2], branches)
        branches[node[0]][node[1]].append((tree, low))
        return low | self._add(tree, node[3], branches)

    def _masks_of(self, branches: _Branches) -> list[int]:
        """The leaves that are left by a value above the first of a feature's thresholds, the first two, and so on."""
        left, masks = self._all, []
        for threshold in sorted(branches):
            for tree, low in branches[threshold]:
                left ^= left & low << 8 * self._width * tree
            masks.append(left)
        return masks

    def total(self, row: Any) -> float:
        """The sum of the row's leaves."""
        left = self._all
        for feature, thresholds, masks in self._masks:
            if passed := bisect_left(thresholds, row[feature]):
                left &= masks[passed - 1]
        first = (left ^ (left & (left - self._first_leaves))).to_bytes(self._size, "little")
        parts = (first[place :: self._width].translate(table) for place, table in enumerate(self._numbers))
        reached = sum(map(int.from_bytes, parts)).to_bytes(len(self._leaves))
        return float(sum(map(getitem, self._leaves, reached)))
