"""A card: the part of the page that shows one product, and the columns that cards have in common."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain
from typing import NamedTuple, TypeVar

from webominer.document import Tree

Span = tuple[int, int]
Key = TypeVar("Key", bound=Hashable)


class Card(NamedTuple):
    """Ranges of nodes, from `start` to `stop`. There is one, but for old tables that spread a product down a column."""

    start: int
    stop: int
    spans: tuple[Span, ...]

    @classmethod
    def of(cls, tree: Tree, node: int) -> "Card":
        stop = tree.end[node]
        return cls(node, stop, ((node, stop),))

    @classmethod
    def over(cls, *spans: Span) -> "Card":
        return cls(spans[0][0], spans[-1][1], spans)

    def find(self, tree: Tree, tag: str) -> list[int]:
        found = tree.find(tag, self.start, self.stop)
        return found if len(self.spans) == 1 else [node for node in found if self.holds(node)]

    def holds(self, node: int) -> bool:
        return self.start <= node < self.stop and any(start <= node < stop for start, stop in self.spans)


def count_rows(rows: Iterable[Iterable[Key]]) -> Counter[Key]:
    """In how many of the rows each value is."""
    return Counter(chain.from_iterable(map(set, rows)))


def column_keys(tree: Tree, nodes_by_card: Sequence[Sequence[int]]) -> list[list[Hashable]]:
    """For each element, a key shared by the elements that play its part in the other cards.

    That is its tag path and class. Where classes differ from card to card, it is the path and the place in the card.
    """
    classed = [[(tree.path[node], tree.classes[node]) for node in nodes] for nodes in nodes_by_card]
    cards_with = count_rows(classed)
    keyed: list[list[Hashable]] = []
    for keys in classed:
        seen: dict[Hashable, int] = {}
        row: list[Hashable] = []
        for key in keys:
            shared = key if cards_with[key] > 1 else key[0]
            seen[shared] = place = seen.get(shared, -1) + 1
            row.append((shared, place))
        keyed.append(row)
    return keyed


def template_of(tree: Tree, cards: Sequence[Card]) -> frozenset[str]:
    """The kinds of element, by tag, parent's tag and first class, that most of these cards have."""
    sample = cards[:: max(len(cards) // 3, 1)][:3]
    tag, parent, value = tree.tag, tree.parent, tree.value
    kinds = count_rows(
        [
            f"{tag[parent[node]]} {tag[node]} {tree.classes[node].partition(' ')[0]}"
            for node in range(card.start, min(card.stop, card.start + 200))
            if not value[node]
        ]
        for card in sample
    )
    return frozenset(kind for kind, count in kinds.items() if 2 * count > len(sample))
