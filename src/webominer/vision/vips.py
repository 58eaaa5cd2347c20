"""Block extraction: which boxes are seen as blocks. With `separators` and `structure`, this is VIPS.

The original (Cai, Yu, Wen and Ma, 2003) works from the top down, a round for each level, and stops at the permitted
degree of coherence. Here the whole tree is built from the bottom up, and is then pruned to any granularity.
"""

from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from webominer.model.layout import TEXT, Layout, Rectangle, Sides
from webominer.vision.blocks import FULL_COHERENCE, Block, Font
from webominer.vision.separators import LANDMARKS
from webominer.vision.structure import Structure

_PICTURES = frozenset(
    ("img", "svg", "video", "audio", "canvas", "iframe", "object", "embed", "input", "select", "textarea")
)
_SPECK = 2  # pixels; anything this thin is a spacer, a counter or a line
_RULE_LENGTH = 100
_CANVAS = "rgb(255, 255, 255)"
_BACKDROP_SHARE = 0.8  # a picture that covers this much of a block, under its other parts, is its background


@dataclass(slots=True)
class _Pool:
    """What a box hands to its parent. With `in_line`, its blocks are pieces of a line that may go on."""

    blocks: list[Block] = field(default_factory=list)
    rules: list[Rectangle] = field(default_factory=list)
    in_line: bool = False


def segment(layout: Layout) -> Block:
    """The page's whole block tree, down to single paragraphs and pictures."""
    return _Extraction(layout).run()


class _Extraction:
    def __init__(self, layout: Layout) -> None:
        self._layout, self._boxes = layout, layout.boxes
        self._behind: list[str] = []  # the background that each box is drawn on
        self._shown: list[bool] = []
        for index, box in enumerate(self._boxes):
            behind = (self._boxes[box.parent].background or self._behind[box.parent]) if index else _CANVAS
            self._behind.append(behind)
            self._shown.append(box.visibility == "shown" and (not index or self._shown[box.parent]))
        self._page = Rectangle(0, 0, layout.width, layout.height)
        drawn = [box.rectangle for box in self._boxes if box.rectangle.area and (box.text or box.tag in _PICTURES)]
        self._structure = Structure(Rectangle.around(drawn or [self._page]))

    def run(self) -> Block:
        pools: dict[int, _Pool] = {}
        floating: list[Block] = []
        for index in reversed(range(len(self._boxes))):
            if self._shown[index]:
                inner = [pools.pop(child) for child in self._layout.children[index] if child in pools]
                pool = self._pool(index, inner)
                if self._boxes[index].floating:  # it lies over the page, and would hide the separators beneath it
                    floating = [block for block in pool.blocks if block.fonts] + floating
                else:
                    pools[index] = pool
        blocks = [*pools.get(0, _Pool()).blocks, *floating]
        if not blocks:
            return Block(self._page)
        return blocks[0] if len(blocks) == 1 else self._structure.joined(blocks, ())

    def _pool(self, index: int, inner: list[_Pool]) -> _Pool:
        box = self._boxes[index]
        rectangle = box.rectangle
        is_seen = min(rectangle.width, rectangle.height) > _SPECK
        if box.tag == TEXT:
            font = Font(box.font_size, box.bold)
            return _Pool([Block(rectangle, fonts=(font, font), words=box.text)] if is_seen else [], in_line=True)
        if box.tag in _PICTURES or (box.background == "image" and not inner):
            return _Pool([Block(rectangle, box=index, tag=box.tag)] if is_seen else [], in_line=box.inline)
        if box.tag == "hr" or (not inner and self._is_rule(index)):
            return _Pool(rules=[rectangle])
        if box.inline and box.tag != "br" and all(pool.in_line for pool in inner):
            return _Pool([block for pool in inner for block in pool.blocks], in_line=True)
        blocks, rules = _lines(inner), [rule for pool in inner for rule in pool.rules]
        if not blocks:
            return _Pool(rules=rules)
        block = self._built(blocks, rules)
        # A rule at the edge of this box parts it from its neighbours.
        outer_rules = [rule for rule in rules if not block.rectangle.top < rule.top < block.rectangle.bottom]
        return _Pool([self._dressed(block, index) if is_seen else block], outer_rules)

    def _built(self, blocks: list[Block], rules: list[Rectangle]) -> Block:
        whole = Rectangle.around(block.rectangle for block in blocks)
        front = [block for block in blocks if block.fonts or block.rectangle.area < _BACKDROP_SHARE * whole.area]
        backdrops = [block.rectangle for block in blocks if block not in front] if len(front) < len(blocks) else []
        if front and backdrops and any(block.rectangle.intersection(backdrops[0]).area for block in front):
            return replace(self._structure.build(front, rules), rectangle=whole, background="image")
        return self._structure.build(blocks, rules)

    def _is_rule(self, index: int) -> bool:
        box = self._boxes[index]
        thickness, length = sorted((box.rectangle.width, box.rectangle.height))
        return (
            0 < thickness <= 2 * _SPECK and length >= _RULE_LENGTH and bool(self._background(index) or any(box.rules))
        )

    def _background(self, index: int) -> str:
        """A box's background, if it differs from what is behind it."""
        background = self._boxes[index].background
        return background if background != self._behind[index] or background == "image" else ""

    def _dressed(self, block: Block, index: int) -> Block:
        """The block with its box's tag, background and borders, and as large as those make it look."""
        box, rectangle = self._boxes[index], block.rectangle
        if box.tag in ("html", "body"):
            return block
        background = self._background(index)
        if background or all(box.rules):
            rectangle = Rectangle.around((rectangle, box.rectangle))
        rules = Sides(*(own or within for own, within in zip(box.rules, block.rules, strict=True)))
        tag = block.tag if box.tag in ("div", "span") and block.tag in LANDMARKS else box.tag
        return replace(
            block, rectangle=rectangle, box=index, tag=tag, background=background or block.background, rules=rules
        )


def _lines(inner: list[_Pool]) -> list[Block]:
    """The children's blocks, with each run of text and inline elements made into one."""
    blocks: list[Block] = []
    for in_line, pools in groupby(inner, key=lambda pool: pool.in_line):
        pieces = [block for pool in pools for block in pool.blocks]
        blocks += [_line(pieces)] if in_line and pieces else pieces
    return blocks


def _line(pieces: list[Block]) -> Block:
    fonts = [piece.fonts[0] for piece in pieces if piece.fonts]
    if len(pieces) == 1 and not fonts:
        return pieces[0]
    words = pieces[0].words
    for before, piece in pairwise(pieces):
        # Digits in two fonts, as in $12<sup>99</sup>, are not one number.
        apart = before.fonts != piece.fonts and before.words[-1:].isdigit() and piece.words[:1].isdigit()
        apart |= piece.rectangle.left - before.rectangle.right > _SPECK  # by a margin
        words += " " * (apart or not piece.fonts) + piece.words
    return Block(
        Rectangle.around(piece.rectangle for piece in pieces),
        FULL_COHERENCE if len(set(fonts)) <= 1 else FULL_COHERENCE - 1,
        fonts=(fonts[0], fonts[-1]) if fonts else None,
        words=" ".join(words.split()),
    )
