"""A stand-in layout for when there is no browser: the page's lines stacked in document order.

Its rectangles are not the page's. It carries the cues that markup alone has: nesting, landmarks, rules, headings,
and backgrounds set by attribute.
"""

import re

from webominer.document import NONE, Tree, facts, tags
from webominer.document.tree import LINE
from webominer.model.layout import TEXT, Box, Layout, Rectangle

_WIDTH = 1366
_LINE_HEIGHT = 20
_LINE_LENGTH = 160  # characters
_PICTURE_HEIGHT = 60
_MARGINS = {**dict.fromkeys(("p", "ul", "ol", "table", "hr", "pre"), 8), **dict.fromkeys(("section", "article"), 24)}
_FONT_SIZES = {"h1": 32.0, "h2": 24.0, "h3": 19.0}
_BACKGROUND = re.compile(r"background(?:-color)?\s*:\s*([^;]+)")


def stacked_layout(tree: Tree) -> Layout:
    """A layout of the page's lines, one under another. Box `i` is node `i` of the tree."""
    tops, bottoms, sizes = [0] * len(tree), [0] * len(tree), [16.0] * len(tree)
    y = 0
    for node, tag in enumerate(tree.tag):
        sizes[node] = _FONT_SIZES.get(tag, sizes[max(tree.parent[node], 0)])
        y += _MARGINS.get(tag, 0) if tree.veil[node] == NONE else 0
        tops[node] = y
        if tree.veil[node] == NONE:
            y += _height(tree, node)
        bottoms[node] = y
    boxes = []
    for node, tag in enumerate(tree.tag):
        painted = _BACKGROUND.search(tree.attr(node, "style"))
        boxes.append(
            Box(
                tag,
                tree.parent[node],
                Rectangle(0, tops[node], _WIDTH, bottoms[tree.end[node] - 1]),
                text=" " * bool(tree.gap[node]) + tree.value[node],
                visibility="shown" if tree.veil[node] == NONE and tag != "option" else "unseen",
                inline=tag not in tags.BLOCKS,
                background=painted[1].strip() if painted else tree.attr(node, "bgcolor"),
                font_size=sizes[node],
                bold=bool(tree.facts[node] & (facts.HEADING | facts.STRONG)),
            )
        )
    return Layout(_WIDTH, y, tuple(boxes))


def _height(tree: Tree, node: int) -> int:
    if tree.tag[node] == TEXT:
        least = _LINE_HEIGHT if tree.gap[node] == LINE else 3  # enough to count as seen
        return least + _LINE_HEIGHT * len(tree.value[node]) // _LINE_LENGTH
    return _PICTURE_HEIGHT if tree.tag[node] == "img" else 0
