"""Products that are spread over several siblings, or down the columns of a table."""

from collections import Counter
from itertools import pairwise

from webominer.document import Tree
from webominer.mining.products.cards import Card
from webominer.mining.products.context import Context

_LONGEST_RECORD = 12  # siblings
_LONGEST_COLUMN = 5  # rows


def spread_cards(context: Context, priced: list[int]) -> list[list[Card]]:
    """Other ways to read `priced`, nodes of one tag path that each hold a price, as parts of larger cards."""
    tree = context.tree
    by_parent: dict[int, list[int]] = {}
    for node in priced:
        by_parent.setdefault(tree.parent[node], []).append(node)
    if len(by_parent) == len(priced) or _are_whole(tree, priced):
        return []
    runs = [card for parent, nodes in by_parent.items() for card in _sibling_runs(tree, parent, nodes)]
    columns = [card for row in by_parent for card in _columns(context, row, by_parent[row])]
    return [cards for cards in (runs, columns) if len(cards) > 1]


def _are_whole(tree: Tree, nodes: list[int]) -> bool:
    return 2 * sum(tree.has("img", node) and tree.has("a", node) for node in nodes) > len(nodes)


def _sibling_runs(tree: Tree, parent: int, priced: list[int]) -> list[Card]:
    """Cut the parent's children before each repeat of the element that opens a record."""
    children = tree.children(parent)
    place = {child: index for index, child in enumerate(children)}
    places = [place[node] for node in priced]
    steps = Counter(second - first for first, second in pairwise(places))
    if not steps or not 1 < (step := max(steps, key=lambda step: (steps[step], step))) <= _LONGEST_RECORD:
        return []
    lead = _lead(tree, children, places, step)
    opening = _shape(tree, children[places[0] - lead])
    starts = []
    for previous, index in pairwise([-1, *places]):
        # An optional field moves a record's first element, so look for its shape nearest to where it should be.
        room = range(max(previous + 1, index - _LONGEST_RECORD), index + 1)
        alike = [at for at in room if _shape(tree, children[at]) == opening]
        starts.append(min(alike, key=lambda at: abs(index - lead - at), default=max(index - lead, previous + 1)))
    stops = [*starts[1:], min(max(starts[-1] + step, places[-1] + 1), len(children))]
    return [
        Card.over((children[start], tree.end[children[stop - 1]])) for start, stop in zip(starts, stops, strict=True)
    ]


def _lead(tree: Tree, children: list[int], places: list[int], step: int) -> int:
    """How many siblings before its price a record begins: as far as the first two records look the same."""
    first, second = places[:2]
    lead = 0
    while lead + 1 < step and lead < first and second - lead - 1 > first:
        if _shape(tree, children[first - lead - 1]) != _shape(tree, children[second - lead - 1]):
            break
        lead += 1
    return lead or min(step - 1, first) * (not tree.find("a", children[first]))


def _shape(tree: Tree, node: int) -> tuple[str, bool, bool]:
    return tree.tag[node], tree.has("a", node), tree.has("img", node)


def _columns(context: Context, row: int, priced: list[int]) -> list[Card]:
    """A row of prices under a row of names under a row of pictures."""
    tree = context.tree
    if tree.tag[row] != "tr":
        return []
    rows = tree.children(tree.parent[row])
    cells = tree.children(row)
    stack = [cells]
    at = rows.index(row)
    for above in reversed(rows[max(at - _LONGEST_COLUMN, 0) : at]):
        if len(tree.children(above)) != len(cells) or context.mark_range(above, tree.end[above]):
            break
        stack.insert(0, tree.children(above))
        if tree.find("img", above):
            break
    if len(stack) == 1:
        return []
    return [
        Card.over(*((cell, tree.end[cell]) for cell in column))
        for column in zip(*stack, strict=True)
        if column[-1] in priced
    ]
