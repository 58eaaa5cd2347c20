"""Informative blocks: the data region whose records are built like the user's examples."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from webominer.model import InputError, UsageError
from webominer.model.layout import Layout, Rectangle
from webominer.vision.blocks import Block

_DEEPEST = 12  # levels below a record's root that are compared
_ALIKE = 0.45  # the greatest tree distance between two records of one list
_SAME_WIDTH = 0.7
_LARGEST_RECORD = 400  # boxes
_MOST_PLACES = 5  # an example that stands in more places is tried in the first few
_WORD = re.compile(r"\w+")


class Shapes:
    """Tree distances between boxes, by simple tree matching (Yang, 1991). Subtrees with equal tags share the work."""

    def __init__(self, layout: Layout) -> None:
        numbers: dict[tuple[str, tuple[int, ...]], int] = {}
        self._of_box = [0] * len(layout.boxes)
        self._sizes: list[int] = []
        for index in reversed(range(len(layout.boxes))):
            parts = tuple(self._of_box[child] for child in layout.children[index])
            self._of_box[index] = numbers.setdefault((layout.boxes[index].tag, parts), len(numbers))
            if len(self._sizes) < len(numbers):
                self._sizes.append(1 + sum(self._sizes[part] for part in parts))
        self._shapes = list(numbers)
        self._matches: dict[tuple[int, int], int] = {}

    def size(self, box: int) -> int:
        return self._sizes[self._of_box[box]]

    def distance(self, first: int, second: int) -> float:
        """From 0, for the same tree, to 1, for trees with different roots."""
        matched = self._matched(self._of_box[first], self._of_box[second], 0)
        return 1 - 2 * matched / (self.size(first) + self.size(second))

    def _matched(self, first: int, second: int, depth: int) -> int:
        """The most nodes that can be paired, keeping tags, ancestry and order."""
        (tag, parts), (other_tag, other_parts) = self._shapes[first], self._shapes[second]
        if tag != other_tag:
            return 0
        if first == second or depth == _DEEPEST:
            return min(self._sizes[first], self._sizes[second])
        if (first, second) not in self._matches:
            best = [0] * (len(other_parts) + 1)
            for part in parts:
                row = [0]
                for column, other in enumerate(other_parts):
                    row.append(max(row[-1], best[column + 1], best[column] + self._matched(part, other, depth + 1)))
                best = row
            self._matches[first, second] = 1 + best[-1]
        return self._matches[first, second]


@dataclass(frozen=True, slots=True)
class DataRegion:
    """A run of records. `score` is the sum of their likeness to the nearest example, each from 0 to 1."""

    rectangle: Rectangle
    records: tuple[Block, ...]
    score: float


def find_data_region(layout: Layout, root: Block, examples: Sequence[str]) -> DataRegion:
    """The region of records like the examples, each some text of one. `root` is the unpruned block tree."""
    finder = _Finder(layout, root)
    places = [finder.records_showing(example) for example in examples]
    models = sorted({record for records in places for record in records})

    def score(cluster: list[int]) -> float:
        return sum(1 - min(finder.shapes.distance(box, model) for model in models) for box in cluster)

    # Of two lists that are built alike, the user means the one that the examples came from.
    best = max(
        finder.clusters(models),
        key=lambda cluster: (sum(not set(records).isdisjoint(cluster) for records in places), score(cluster)),
    )
    records = tuple(finder.blocks[box] for box in best)
    return DataRegion(Rectangle.around(record.rectangle for record in records), records, round(score(best), 2))


class _Finder:
    def __init__(self, layout: Layout, root: Block) -> None:
        self._layout = layout
        self.shapes = Shapes(layout)
        self.blocks = {block.box: block for block in root.walk() if block.box is not None and block.fonts}
        paths: dict[tuple[int, str], int] = {}
        self._path: list[int] = []  # equal for boxes with the same tags from the root down
        for box in layout.boxes:
            self._path.append(paths.setdefault((self._path[box.parent] if paths else -1, box.tag), len(paths)))
        self._small = [box for box in self.blocks if self.shapes.size(box) <= _LARGEST_RECORD]

    def records_showing(self, example: str) -> list[int]:
        wanted = _words(example)
        if not wanted:
            raise UsageError(
                f"The example {example!r} has no word in it; give some text of a record, such as its name."
            )
        texts = {box: _words(self.blocks[box].text) for box in self._small}
        phrase = f" {' '.join(wanted)} "
        holders = [box for box, words in texts.items() if phrase in f" {' '.join(words)} "]
        holders = holders or [box for box, words in texts.items() if set(wanted) <= set(words)]
        # Some scripts have no spaces between words, and markup can lack them too.
        holders = holders or [box for box, words in texts.items() if "".join(wanted) in "".join(words)]
        outer = {above for box in holders for above in self._layout.branch(self._layout.boxes[box].parent)}
        if not holders:
            raise InputError(f"The page does not show {example!r}; copy the example from the page as it is shown.")
        return [self._record_around(box) for box in holders if box not in outer][:_MOST_PLACES]

    def _record_around(self, box: int) -> int:
        """The lowest block around the text that has several parts and look-alike siblings.

        The parts of a record can look alike too, so one is passed over when its parent has more look-alikes.
        """
        best, most = box, 1
        for candidate in self._layout.branch(box):
            if self.shapes.size(candidate) > _LARGEST_RECORD:
                break
            count = self._repeats(candidate) if candidate in self.blocks else 0
            if count > 1 and (not self._has_fields(best) or (count > most and not self._is_row(candidate, most))):
                best, most = candidate, count
        return best

    def _repeats(self, box: int) -> int:
        siblings = self._layout.children[self._layout.boxes[box].parent]
        return sum(self._are_alike(box, other) for other in siblings if other in self.blocks)

    def _is_row(self, box: int, alike_parts: int) -> bool:
        """Whether a block's parts are all alike, and so are records themselves."""
        return len(self.blocks[box].children) == alike_parts

    def _has_fields(self, box: int) -> bool:
        return self._layout.boxes[box].tag != "td" and bool(self.blocks[box].children)

    def _are_alike(self, first: int, second: int) -> bool:
        narrow, wide = sorted(self._layout.boxes[box].rectangle.width for box in (first, second))
        if narrow < _SAME_WIDTH * wide or self.shapes.size(second) > _LARGEST_RECORD:
            return False
        return self.shapes.distance(first, second) <= _ALIKE

    def clusters(self, leaders: Sequence[int]) -> list[list[int]]:
        """The blocks in reading order, each with the first cluster whose leader it is like, in path, width and tree."""
        by_path: dict[int, dict[int, list[int]]] = defaultdict(dict)
        for leader in leaders:
            by_path[self._path[leader]][leader] = []
        for box in self._small:
            clusters = by_path[self._path[box]]
            leader = next((leader for leader in clusters if self._are_alike(leader, box)), box)
            clusters.setdefault(leader, []).append(box)
        return [cluster for clusters in by_path.values() for cluster in clusters.values() if cluster]


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())
