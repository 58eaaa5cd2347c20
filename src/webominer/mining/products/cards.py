"""A card: the part of the page that shows one product, and the columns that cards have in common."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from webominer.document import Tree

Span = tuple[int, int]


@dataclass(frozen=True, slots=True, order=True)
class Card:
    """Ranges of nodes. There is one, but for old tables that spread a product down a column of several rows."""

    spans: tuple[Span, ...]

    @classmethod
    def of(cls, tree: Tree, node: int) -> "Card":
        return cls(((node, tree.end[node]),))

    @property
    def start(self) -> int:
        return self.spans[0][0]

    @property
    def stop(self) -> int:
        return self.spans[-1][1]

    def find(self, tree: Tree, tag: str) -> list[int]:
        return [node for start, stop in self.spans for node in tree.find(tag, start, stop)]

    def holds(self, node: int) -> bool:
        return any(start <= node < stop for start, stop in self.spans)


def column_keys(tree: Tree, nodes_by_card: Sequence[Sequence[int]]) -> list[list[Hashable]]:
    """For each element, a key shared by the elements that play its part in the other cards.

    That is its tag path and class. Where classes differ from card to card, it is the path and the place in the card.
    """
    classed = [[(tree.path[node], tree.attr(node, "class")) for node in nodes] for nodes in nodes_by_card]
    cards_with = Counter(key for keys in classed for key in set(keys))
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
    kinds = Counter(
        kind
        for card in sample
        for kind in {
            f"{tree.tag[tree.parent[node]]} {tree.tag[node]} {tree.attr(node, 'class').partition(' ')[0]}"
            for node in range(card.start, min(card.stop, card.start + 200))
            if not tree.value[node]
        }
    )
    return frozenset(kind for kind, count in kinds.items() if 2 * count > len(sample))
