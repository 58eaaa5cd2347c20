"""Chosen nodes of a page as safe HTML: headings, paragraphs, lists, tables and code, without the page's layout."""

from collections.abc import Container, Iterable
from functools import cached_property
from html import escape
from typing import NamedTuple

from webominer.document import facts, tags
from webominer.document.elements import code_listing, start_tag
from webominer.document.page import Document
from webominer.document.tree import JOINED, LINE, NONE, SPACE

_HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
_LINES = frozenset((*_HEADINGS, "p", "pre"))  # no block opens inside these
_ITEMS = frozenset(("li", "dt", "dd", "td", "th", "caption"))
_CONTAINERS = {"li": ("ul", "ol"), "dt": ("dl",), "dd": ("dl",), "tr": ("table",), "caption": ("table",)}
_CONTAINERS |= {"td": ("tr",), "th": ("tr",)}
_BLOCKS = frozenset((*_LINES, *_CONTAINERS, "ul", "ol", "dl", "table", "blockquote"))
_INLINES = {
    **{tag: tag for tag in ("a", "strong", "em", "code", "del", "sub", "sup", "mark")},
    **dict.fromkeys(("s", "strike"), "del"),
    **dict.fromkeys(("kbd", "samp", "tt"), "code"),
    "b": "strong",
    "i": "em",
}
_DEEPEST = 24  # blocks; anything deeper is broken markup, and is written flat
_CELL_SIZE = 1500  # characters; a table with a longer cell lays out the page

Tag = tuple[int, str]  # a node, and the tag that it is written as


class _Place(NamedTuple):
    """What is open around an element's content, and the element whose lines that content is set on."""

    blocks: tuple[Tag, ...]
    inlines: tuple[Tag, ...]
    owner: int


def excerpt_html(
    document: Document, leaves: Iterable[int], *, unlinked: Container[int] = (), styles: bool = False
) -> str:
    """`leaves` are texts, images, rules and form fields, in page order.

    The `unlinked` anchors are written as their text. With `styles`, inline colours, fonts and alignment are kept.
    """
    writer = _Writer(document, unlinked, styles)
    for leaf in leaves:
        writer.write(leaf)
    return writer.finish()


class _Places:
    def __init__(self, document: Document, unlinked: Container[int], styles: bool) -> None:
        self._document, self._tree = document, document.tree
        self._unlinked, self._styles = unlinked, styles
        self._known = {NONE: _Place((), (), 0)}

    def of(self, element: int) -> _Place:
        unknown = []
        while element not in self._known:
            unknown.append(element)
            element = self._tree.parent[element]
        place = self._known[element]
        for element in reversed(unknown):
            place = self._known[element] = self._enter(place, element)
        return place

    def _enter(self, outer: _Place, element: int) -> _Place:
        tag = self._tree.tag[element]
        if tag in tags.BLOCKS:
            opens = tag in _BLOCKS and self._opens(outer.blocks, element, tag)
            return _Place((*outer.blocks, (element, tag)) if opens else outer.blocks, outer.inlines, element)
        inline = _INLINES.get(tag) or ("span" if self._styles and self._tree.attr(element, "style") else None)
        if not inline or inline in [open_tag for _, open_tag in outer.inlines]:
            return outer
        if inline == "a" and (element in self._unlinked or not self._document.href(element)):
            return outer
        return _Place(outer.blocks, (*outer.inlines, (element, inline)), outer.owner)

    def _opens(self, blocks: tuple[Tag, ...], element: int, tag: str) -> bool:
        """Whether the element is structure of the text, where it stands."""
        tree, inside = self._tree, blocks[-1][1] if blocks else ""
        if tag in _CONTAINERS:
            return inside in _CONTAINERS[tag]
        if inside in _LINES or (tag == "p" and inside in _ITEMS) or (len(blocks) > _DEEPEST and tag not in _LINES):
            return False
        if tag in ("ul", "ol"):  # a list of cards that have headings reads better as sections
            return _HEADINGS.isdisjoint(tree.tag[element : tree.end[element]])
        return tag != "table" or self._holds_data(element)

    def _holds_data(self, table: int) -> bool:
        tree = self._tree
        if tree.attr(table, "role") == "presentation" or any(
            tree.find(tag, table + 1, tree.end[table]) for tag in ("table", "pre", "h1", "h2")
        ):
            return False
        cells = tree.find("td", table) + tree.find("th", table)
        return len(cells) > len(tree.find("tr", table)) and max(map(tree.text_length, cells)) <= _CELL_SIZE


class _Writer:
    def __init__(self, document: Document, unlinked: Container[int], styles: bool) -> None:
        self._document, self._tree, self._styles = document, document.tree, styles
        self._places = _Places(document, unlinked, styles)
        self._parts: list[str] = []
        self._blocks: tuple[Tag, ...] = ()
        self._inlines: tuple[Tag, ...] = ()
        self._last = NONE  # the last node that was written
        self._last_owner = NONE

    def write(self, leaf: int) -> None:
        if leaf <= self._last:
            return
        tree = self._tree
        blocks, inlines, owner = self._places.of(tree.parent[leaf])
        inside = blocks[-1][1] if blocks else ""
        if inside == "pre":
            self._move_to(blocks)
            self._parts.append(code_listing(tree, blocks[-1][0]))
            self._last = tree.end[blocks[-1][0]] - 1
            return
        if tree.tag[leaf] == "hr":
            if not blocks:
                self._move_to(())
                self._parts.append("<hr>\n")
            return
        if inside not in _LINES and inside not in _ITEMS:
            blocks = (*blocks, (owner, "li" if inside in ("ul", "ol") else "p"))
        if tree.facts[leaf] & facts.STRUCK and all(tag != "del" for _, tag in inlines):
            inlines = (*inlines, (tree.parent[leaf], "del"))  # struck by a style
        if blocks != self._blocks:
            self._move_to(blocks)
            if inlines:
                self._switch(inlines, "")
        else:
            self._switch(inlines, self._separator(leaf, owner))
        self._parts.append(escape(tree.value[leaf], quote=False) or self._void(leaf))
        self._last, self._last_owner = leaf, owner

    def finish(self) -> str:
        self._move_to(())
        return "".join(self._parts).strip()

    def _void(self, leaf: int) -> str:
        return start_tag(self._document, leaf, "img" if self._tree.tag[leaf] in tags.IMAGES else "input")

    def _separator(self, leaf: int, owner: int) -> str:
        """What parts this leaf from the last one, within one block."""
        tree, last = self._tree, self._last
        gap = max(tree.gap[last + 1 : leaf + 1]) if tree.value[last] or tree.value[leaf] else SPACE
        if gap == LINE or owner != self._last_owner:
            if self._blocks[-1][1] != "p" or len(tree.find("br", last, leaf)) == 1:
                return "<br>"
            blocks = self._blocks
            self._move_to(blocks[:-1])
            self._move_to(blocks)
            return ""
        if gap != JOINED or not (tree.value[last] and tree.value[leaf]):
            return " "
        before, after = tree.value[last][-1], tree.value[leaf][0]
        if before.isdigit() and after.isdigit() and (mark := self._decimal_marks.get(leaf)):
            return mark
        # Neighbours that only a stylesheet keeps apart, as in <span>Colour</span><span>Red</span>.
        siblings = tree.end[tree.parent[last]] <= leaf and tree.parent[leaf] > last
        starts_anew = after.isupper() or after.isdigit() or after in "$€£¥₹" or tree.anchor[last] != tree.anchor[leaf]
        in_code = any(tag == "code" for _, tag in self._inlines)
        return (
            " " if siblings and not in_code and starts_anew and before.isalnum() and len(tree.value[last]) > 1 else ""
        )

    @cached_property
    def _decimal_marks(self) -> dict[int, str]:
        """For cents that stand in an element of their own: `$12<sup>99</sup>` must not read as $1299."""
        flow = self._document.flow
        return {
            flow.node_at(flow.string.rindex(mark.cents, mark.start, mark.stop)): "," if "." in mark.digits else "."
            for mark in self._document.prices
            if mark.cents
        }

    def _switch(self, inlines: tuple[Tag, ...], separator: str) -> None:
        if inlines == self._inlines:
            self._parts.append(separator)
            return
        kept = _shared(self._inlines, inlines)
        self._parts += [f"</{tag}>" for _, tag in reversed(self._inlines[kept:])]
        self._parts.append(separator)
        self._parts += [start_tag(self._document, node, tag, styles=self._styles) for node, tag in inlines[kept:]]
        self._inlines = inlines

    def _move_to(self, blocks: tuple[Tag, ...]) -> None:
        if self._inlines:
            self._switch((), "")
        kept = _shared(self._blocks, blocks)
        for node, tag in reversed(self._blocks[kept:]):
            if tag == "tr":
                self._pad_row(node, self._tree.end[node])
            self._parts.append(f"</{tag}>\n")
        for depth, (node, tag) in enumerate(blocks[kept:], kept):
            if tag in ("td", "th"):
                self._pad_row(blocks[depth - 1][0], node)
            self._parts.append(start_tag(self._document, node, tag, styles=self._styles))
        self._blocks = blocks

    def _pad_row(self, row: int, stop: int) -> None:
        """Write the cells that were passed over as empty ones, so that the others stay in their columns."""
        tree, start = self._tree, max(self._last, row) + 1
        for cell in sorted(tree.find("td", start, stop) + tree.find("th", start, stop)):
            self._parts.append(f"{start_tag(self._document, cell, tree.tag[cell])}</{tree.tag[cell]}>\n")


def _shared(first: tuple[Tag, ...], second: tuple[Tag, ...]) -> int:
    """The length of the beginning that both have."""
    length = min(len(first), len(second))
    while first[:length] != second[:length]:
        length -= 1
    return length
