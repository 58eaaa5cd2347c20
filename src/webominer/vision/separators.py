"""The empty bands between blocks, weighted by how different their two sides look."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from webominer.model.layout import Rectangle
from webominer.vision.blocks import Block, Direction, Separator

# What each cue adds to a separator's weight. The gap's is for each doubling of its width.
CUES = {
    "gap": 1.0,
    "rule": 4.0,
    "border": 2.0,
    "background": 3.5,
    "panel": 2.0,
    "larger font": 2.5,
    "other font": 0.5,
    "under a heading": -1.5,
    "columns": 2.5,
    "landmark": 3.0,
    "list": 2.5,
    "other structure": 0.5,
}
_GAP_UNIT = 8  # pixels, about the space between two lines
_MOST_DOUBLINGS = 4.5
_OVERLAP = 3  # pixels by which neighbours may overlap, through rounding and tall glyphs
_LARGER = 1.12  # a font this much larger than the text before it begins something new
_ONE_LINE = 24  # pixels
_COLUMN_HEIGHT = 250  # pixels; lower neighbours are parts of a bar or a record
LANDMARKS = frozenset(("header", "nav", "main", "aside", "footer"))


@dataclass(frozen=True, slots=True)
class Cut:
    """Blocks in strips, with a separator between each two."""

    strips: list[list[Block]]
    separators: list[Separator]

    @property
    def weight(self) -> float:
        return max((separator.weight for separator in self.separators), default=-math.inf)


def cut(blocks: Sequence[Block], rules: Sequence[Rectangle], direction: Direction) -> Cut:
    """Every separator of this direction that crosses no block. `rules` are the `<hr>` lines among the blocks."""
    near, far = (1, 3) if direction == "horizontal" else (0, 2)
    strips: list[list[Block]] = []
    bands: list[tuple[int, int]] = []
    reach = 0
    for block in sorted(blocks, key=lambda block: block.rectangle[near]):
        start = block.rectangle[near]
        if not strips or start >= reach - _OVERLAP:
            bands.append((min(reach, start), start))
            strips.append([])
        strips[-1].append(block)
        reach = max(reach, block.rectangle[far])
    separators = []
    for before, after, (start, end) in zip(strips, strips[1:], bands[1:], strict=False):
        last = max(before, key=lambda block: (block.rectangle[far], block.rectangle.area))
        cues = _contrast(last, after[0], near, far)
        if before is strips[0] and not last.children and last.rectangle.height <= _ONE_LINE:
            cues["larger font"] = False  # a date or a category above a heading belongs to it
        cues["gap"] = min(math.log2(1 + (end - start) / _GAP_UNIT), _MOST_DOUBLINGS)
        cues["rule"] = any(start <= rule[near] and rule[far] <= end for rule in rules)
        weight = round(sum(CUES[cue] * strength for cue, strength in cues.items()), 1)
        separators.append(Separator(direction, start, end, weight, tuple(cue for cue in CUES if cues.get(cue))))
    return Cut(strips, separators)


def _contrast(before: Block, after: Block, near: int, far: int) -> dict[str, float]:
    is_horizontal = near == 1
    cues: dict[str, float] = {
        "border": before.rules[far] or after.rules[near],
        "background": before.background != after.background,
        "panel": bool(before.background) and before.background == after.background,
        "columns": not is_horizontal and max(before.rectangle.height, after.rectangle.height) >= _COLUMN_HEIGHT,
        "landmark": before.tag in LANDMARKS or after.tag in LANDMARKS,
        "list": before.is_list != after.is_list,
        "other structure": before.tag != after.tag,
    }
    if before.fonts and after.fonts:
        ending, beginning = before.fonts[1], after.fonts[0]
        begins_anew = beginning.size >= _LARGER * ending.size or (
            beginning.size >= ending.size and beginning.bold and not ending.bold and bool(after.children)
        )
        cues["larger font"] = is_horizontal and begins_anew
        cues["other font"] = beginning != ending and not cues["larger font"]
        cues["under a heading"] = is_horizontal and not before.children and ending.size >= _LARGER * beginning.size
    return cues
