"""A segmented page as JSON values, and as an SVG drawing to lay over its screenshot."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from webominer.model.layout import Rectangle
from webominer.model.plain import plain
from webominer.vision.blocks import Block
from webominer.vision.informative import DataRegion

_COLOURS = ("#d81b60", "#1e66d0", "#e66a00", "#00897b", "#8e24aa", "#6d7f00")  # by the part of the page
_REGION_COLOUR = "#00a63e"
_MARGIN = 2  # pixels between a block and its outline
_LABEL_HEIGHT = 13
_LETTER_WIDTH = 6.2


@dataclass(frozen=True, slots=True)
class Segmentation:
    """A page's blocks. Without `measured` they come from the markup alone, and their rectangles are not real."""

    root: Block
    measured: bool
    region: DataRegion | None = None

    def to_dict(self) -> dict[str, Any]:
        region = self.region and {
            "box": self._box(self.region.rectangle),
            "score": self.region.score,
            "records": [{"box": self._box(record.rectangle), "text": record.text} for record in self.region.records],
        }
        return {
            "method": "layout" if self.measured else "dom",
            "root": self._block(self.root, "1"),
            "data_region": region,
        }

    def _block(self, block: Block, name: str) -> dict[str, Any]:
        return {
            "id": name,
            "tag": block.tag or None,
            "box": self._box(block.rectangle),
            "coherence": block.coherence,
            "text": None if block.children else block.words,
            "separators": plain(block.separators) if self.measured else [],
            "children": [self._block(child, f"{name}-{number}") for number, child in enumerate(block.children, 1)],
        }

    def _box(self, rectangle: Rectangle) -> dict[str, int] | None:
        box = {"x": rectangle.left, "y": rectangle.top, "width": rectangle.width, "height": rectangle.height}
        return box if self.measured else None

    def to_svg(self, width: int, height: int) -> str:
        """The drawing: each undivided block is outlined and labelled with its id. Siblings share a colour."""
        shapes, colours = [], dict[str, str]()
        for name, block in _leaves(self.root, "1"):
            colour = colours.setdefault(name.rpartition("-")[0], _COLOURS[len(colours) % len(_COLOURS)])
            shapes += [_outline(block.rectangle, colour, 'stroke-width="2"'), _label(block.rectangle, colour, name)]
        if self.region:
            dashed = 'stroke-width="5" stroke-dasharray="14 7"'
            shapes.append(_outline(self.region.rectangle, _REGION_COLOUR, dashed, margin=4 * _MARGIN))
        return f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">{"".join(shapes)}</svg>'


def _leaves(block: Block, name: str) -> Iterator[tuple[str, Block]]:
    if not block.children:
        yield name, block
    for number, child in enumerate(block.children, 1):
        yield from _leaves(child, f"{name}-{number}")


def _outline(rectangle: Rectangle, colour: str, stroke: str, margin: int = _MARGIN) -> str:
    place = f'x="{rectangle.left - margin}" y="{rectangle.top - margin}"'
    size = f'width="{rectangle.width + 2 * margin}" height="{rectangle.height + 2 * margin}"'
    return f'<rect {place} {size} fill="{colour}" fill-opacity="0.05" stroke="{colour}" {stroke}/>'


def _label(rectangle: Rectangle, colour: str, name: str) -> str:
    width = round(_LETTER_WIDTH * len(name)) + 4
    x, y = max(rectangle.right - width, 0), max(rectangle.top - _LABEL_HEIGHT, 0)
    return (
        f'<rect x="{x}" y="{y}" width="{width}" height="{_LABEL_HEIGHT}" fill="{colour}"/>'
        f'<text x="{x + 2}" y="{y + 10}" font-family="monospace" font-size="10" fill="white">{name}</text>'
    )
