"""The tree distance between two boxes, by simple tree matching (Yang, 1991)."""

from webominer.model.layout import Layout

_DEEPEST = 12  # levels below a record's root that are compared


class Shapes:
    """Subtrees with the same tags share a number, so that the records of a list are compared once, not pair by pair."""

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
