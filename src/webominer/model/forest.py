"""Boosted decision trees, in the form that `training/trees.py` writes."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import count as counter
from itertools import repeat
from typing import Any

_CALLS_TO_COMPILE = 1500  # compiling takes as long as this many walks
_TREES_A_PART = 100  # the compiler needs much memory for a long expression


@dataclass(frozen=True)
class Forest:
    """A tree is a leaf's value, or `[feature, threshold, tree for values up to the threshold, tree for those above]`.

    A feature is a name or an index. The sum of the leaves, times `step`, plus `bias`, is the log-odds.
    """

    trees: list[Any]
    bias: float
    step: float = 1.0
    _calls: Iterator[int] = field(default_factory=counter, init=False, repr=False, compare=False)

    def probability(self, row: Sequence[float] | Mapping[str, float]) -> float:
        if next(self._calls) >= _CALLS_TO_COMPILE:
            return self._probability(self._compiled(row))
        total = 0.0
        for node in self.trees:
            while type(node) is list:
                node = node[2] if row[node[0]] <= node[1] else node[3]
            total += node
        return self._probability(total)

    @cached_property
    def _compiled(self) -> Callable[[Any], float]:
        """The sum of the leaves as Python expressions, which is faster than walking the trees."""
        names: dict[Any, str] = {}

        def written(node: Any) -> str:
            if type(node) is not list:
                return repr(float(node))
            name = names.setdefault(node[0], f"x{len(names)}")
            return f"({written(node[2])} if {name} <= {float(node[1])!r} else {written(node[3])})"

        def part(trees: list[Any]) -> Callable[[Any, float], float]:
            names.clear()
            leaves = ", ".join(map(written, trees))
            add = eval(f"lambda total, {', '.join(names.values())}: sum([{leaves}], total)")  # only numbers go into it
            features = list(names)
            return lambda row, total: add(total, *map(row.__getitem__, features))

        parts = [part(self.trees[start : start + _TREES_A_PART]) for start in range(0, len(self.trees), _TREES_A_PART)]
        return lambda row: reduce(lambda total, add: add(row, total), parts, 0.0)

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
