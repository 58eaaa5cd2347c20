"""A page as a browser drew it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

# An unseen box is hidden from everyone; a spoken one is kept off the screen for screen readers.
Visibility = Literal["shown", "unseen", "spoken"]
TEXT = "#text"
NO_PARENT = -1


class Rectangle(NamedTuple):
    """In CSS pixels, from the top left corner of the page."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def area(self) -> int:
        return max(self.width, 0) * max(self.height, 0)

    def intersection(self, other: "Rectangle") -> "Rectangle":
        """Its area is 0 when the two do not meet."""
        return Rectangle(
            max(self.left, other.left),
            max(self.top, other.top),
            min(self.right, other.right),
            min(self.bottom, other.bottom),
        )

    @staticmethod
    def around(parts: Iterable["Rectangle"]) -> "Rectangle":
        lefts, tops, rights, bottoms = zip(*parts, strict=True)
        return Rectangle(min(lefts), min(tops), max(rights), max(bottoms))


class Sides(NamedTuple):
    left: bool = False
    top: bool = False
    right: bool = False
    bottom: bool = False


@dataclass(frozen=True, slots=True)
class Box:
    """An element, or a text, whose tag is `TEXT`. The rectangle is the part that no ancestor clips away.

    `background` is the box's own colour, or "image"; it is "" when the box lets its parent show through.
    `rules` are the sides that have a visible border or shadow. `floating` is for a box fixed to the window.
    """

    tag: str
    parent: int
    rectangle: Rectangle
    text: str = ""
    visibility: Visibility = "shown"
    inline: bool = False
    floating: bool = False
    background: str = ""
    rules: Sides = field(default_factory=Sides)
    font_size: float = 16
    bold: bool = False
    struck: bool = False


@dataclass(frozen=True)
class Layout:
    """`boxes` are in document order, from the root element. What lies inside an unseen box is left out."""

    width: int
    height: int
    boxes: tuple[Box, ...]

    @cached_property
    def children(self) -> list[list[int]]:
        """For each box, the indices of its children."""
        found: list[list[int]] = [[] for _ in self.boxes]
        for index, box in enumerate(self.boxes):
            if box.parent != NO_PARENT:
                found[box.parent].append(index)
        return found

    def branch(self, index: int) -> Iterator[int]:
        """From this box up to the root."""
        while index != NO_PARENT:
            yield index
            index = self.boxes[index].parent
