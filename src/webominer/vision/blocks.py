"""Visual blocks and the separators between them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from webominer.model.layout import Rectangle, Sides

Direction = Literal["horizontal", "vertical"]
FULL_COHERENCE = 10
DEFAULT_GRANULARITY = 6  # sections and cards, but not their paragraphs
_DEEPEST = 40  # levels; only broken markup nests further, and it would overflow any reader of the JSON


@dataclass(frozen=True, slots=True)
class Separator:
    """An empty band from `start` to `end`: y values when it is horizontal, else x. `cues` make up its weight."""

    direction: Direction
    start: int
    end: int
    weight: float
    cues: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Font:
    size: float
    bold: bool


@dataclass(frozen=True, slots=True, eq=False)
class Block:
    """A part of the page that is seen as one thing.

    `rectangle` is tight around what can be seen of it. `coherence` is the degree of coherence, from 1 to 10, and is
    never above that of a child. `box` is the outermost box that it stands for, if there is one. `background` and
    `rules` are its own. `fonts` are those of its first and last text. Only a block without children has `words`.
    """

    rectangle: Rectangle
    coherence: int = FULL_COHERENCE
    children: tuple["Block", ...] = ()
    separators: tuple[Separator, ...] = ()
    box: int | None = None
    tag: str = ""
    background: str = ""
    rules: Sides = field(default_factory=Sides)
    fonts: tuple[Font, Font] | None = None
    words: str = ""
    is_list: bool = False  # its children are alike cards or rows

    def walk(self) -> Iterator["Block"]:
        """This block and all below it, in reading order."""
        pending = [self]
        while pending:
            block = pending.pop()
            yield block
            pending += reversed(block.children)

    @property
    def text(self) -> str:
        return "\n".join(block.words for block in self.walk() if block.words)

    def pruned(self, granularity: int, depth: int = 0) -> "Block":
        """Divided only until each part is at least this coherent. The page itself is always divided."""
        if depth and (self.coherence >= granularity or depth == _DEEPEST):
            return replace(self, children=(), separators=(), words=self.text)
        return replace(self, children=tuple(child.pruned(granularity, depth + 1) for child in self.children))
