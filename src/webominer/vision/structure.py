"""Content structure: a pool of blocks becomes a tree, parted first at its heaviest separators."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from webominer.model.layout import Rectangle
from webominer.vision.blocks import FULL_COHERENCE, Block, Separator
from webominer.vision.separators import Cut, cut

_SAME_WEIGHT = 1.0  # separators this close to the heaviest part the page at the same level
_OVERLAID_WEIGHT = 4.0  # for blocks that lie on one another, so that no band parts them
_DEEPEST = 12  # levels within one pool
_LEAST_GRID = 3
_SAME_SIZE = 0.9
# A separator counts in full in a block of this area, about half a screen, and for less in a smaller one: a button
# on a card stands out as much as a sidebar on a page, yet the card is one thing.
_FULL_AREA = 500_000
_MOST_EMPHASIS = 1.2  # in a still larger block
_FULL_SHARE = 0.4  # of the page's content, where that is less


class Structure:
    def __init__(self, content: Rectangle) -> None:
        self._full_area = max(min(_FULL_AREA, _FULL_SHARE * content.area), 1)

    def build(self, pool: Sequence[Block], rules: Sequence[Rectangle]) -> Block:
        """The tree, in reading order, of a pool in document order. `rules` are the `<hr>` lines in the pool."""
        return self._part(pool if rules else self._with_grids(pool), rules, 0)

    def _with_grids(self, pool: Sequence[Block]) -> list[Block]:
        """The pool with each run of alike cards as one block, whatever rows and small differences they have."""
        blocks = []
        for tag, same_tag in groupby(pool, key=lambda block: block.tag):
            run = list(same_tag)
            if tag and len(run) >= _LEAST_GRID and _are_cards(rows := cut(run, (), "horizontal")):
                cards = [card for row in rows.strips for card in sorted(row, key=lambda card: card.rectangle)]
                columns = cut(max(rows.strips, key=len), (), "vertical")
                run = [replace(self.joined(cards, rows.separators + columns.separators), is_list=True)]
            blocks += run
        return blocks

    def _part(self, pool: Sequence[Block], rules: Sequence[Rectangle], depth: int) -> Block:
        if len(pool) == 1:
            return pool[0]
        best = max(cut(pool, rules, "horizontal"), cut(pool, rules, "vertical"), key=lambda found: found.weight)
        if not best.separators or depth == _DEEPEST:
            return self.joined(sorted(pool, key=lambda block: (block.rectangle.top, block.rectangle.left)), ())
        heaviest = _merge_lighter(best)
        return self.joined([self._part(strip, rules, depth + 1) for strip in heaviest.strips], heaviest.separators)

    def joined(self, children: Sequence[Block], separators: Sequence[Separator]) -> Block:
        rectangle = Rectangle.around(child.rectangle for child in children)
        weight = max((separator.weight for separator in separators), default=_OVERLAID_WEIGHT)
        own = round(FULL_COHERENCE - weight * min((rectangle.area / self._full_area) ** 0.5, _MOST_EMPHASIS))
        coherence = max(1, min(own, FULL_COHERENCE - 1, *(child.coherence for child in children)))
        fonts = [child.fonts for child in children if child.fonts]
        first_and_last = (fonts[0][0], fonts[-1][1]) if fonts else None
        return Block(rectangle, coherence, tuple(children), tuple(separators), fonts=first_and_last)


def _are_cards(rows: Cut) -> bool:
    """Whether blocks are cards: equally wide side by side, or with parts and equally high in a single column."""
    blocks = [block for row in rows.strips for block in row]
    if len(blocks) > len(rows.strips):
        sizes = sorted(block.rectangle.width for block in blocks)
    elif all(block.children for block in blocks):
        sizes = sorted(block.rectangle.height for block in blocks)
    else:
        return False
    quarter = len(sizes) // 4
    return sizes[quarter] >= _SAME_SIZE * sizes[-1 - quarter] and sizes[-1] < 2 * sizes[len(sizes) // 2]


def _merge_lighter(whole: Cut) -> Cut:
    strips, separators, least = [list(whole.strips[0])], [], whole.weight - _SAME_WEIGHT
    for separator, strip in zip(whole.separators, whole.strips[1:], strict=True):
        if separator.weight >= least:
            separators.append(separator)
            strips.append([])
        strips[-1] += strip
    return Cut(strips, separators)
