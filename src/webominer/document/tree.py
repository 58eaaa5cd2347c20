"""The cleaned page as flat arrays in document order, so that all later work is on indices and never recurses."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any

import turbohtml

from webominer.document import facts, tags
from webominer.document.tags import TEXT

NONE = -1
_MARKED = "[role], [style], [hidden]"
_HIDING_STYLE = re.compile(r"(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)

# What stands between a text and the one before it. A space is weaker than a line break, and only the strongest counts.
JOINED, SPACE, LINE = 0, 1, 2


class Tree:
    """Elements and non-blank texts; comments, scripts, styles and the head are gone.

    The subtree of node `i` is `range(i, end[i])`. Hidden elements stay, marked by `veil`, because tabs and
    streamed pages hide real content: a node is visible from its ancestor `a` when `veil[node] <= a`.
    """

    def __init__(self, root: turbohtml.Element) -> None:
        self.tag: list[str] = []
        self.parent: list[int] = []
        self.end: list[int] = []
        self.path: list[int] = []  # equal for nodes with the same tags from the root down
        self.facts: list[int] = []
        self.veil: list[int] = []  # the nearest hidden ancestor-or-self, or NONE
        self.anchor: list[int] = []  # the nearest <a href> ancestor-or-self, or NONE
        self.value: list[str] = []  # a text's words, with single spaces; "" for an element
        self.gap: list[int] = []  # for a text: JOINED, SPACE or LINE
        self.texts: list[int] = []  # the text nodes
        self.source: list[Any] = []  # the parser's nodes; only this package may use them
        self._by_tag: dict[str, list[int]] = {}
        self._flatten(root)

    def _flatten(self, root: turbohtml.Element) -> None:  # noqa: C901 - the one hot loop; calls would double its time
        # One flat list of cells, cut into columns at the end: a list per node would keep the garbage collector busy.
        cells: list[Any] = []
        ends: list[int] = []
        paths: dict[tuple[int, str], int] = {}
        by_tag, texts, blocks, of_tag = self._by_tag, self.texts, tags.BLOCKS, facts.OF_TAG
        text_type, element_type = turbohtml.Text, turbohtml.Element
        marked = {root, *root.select(_MARKED)}
        children: Iterator[Any] = iter((root,))
        parent, path, inherited, veil, anchor = NONE, NONE, 0, NONE, NONE
        stack = []
        gap, index = LINE, 0
        while True:
            for node in children:
                if type(node) is text_type:
                    data = node.data
                    if data.isspace():
                        gap = gap or SPACE
                    elif data:
                        own = paths.setdefault((path, TEXT), len(paths))
                        gap = gap or data[0].isspace() * SPACE
                        cells += (TEXT, parent, own, inherited, veil, anchor, " ".join(data.split()), gap, node)
                        texts.append(index)
                        index += 1
                        ends.append(index)
                        gap = SPACE if data[-1].isspace() else JOINED
                    continue
                if type(node) is not element_type or (tag := node.tag) in tags.DROPPED:
                    continue
                stack.append((children, parent, path, inherited, veil, anchor, tag in blocks, gap))
                if tag in of_tag:
                    inherited |= of_tag[tag]
                if node in marked:
                    inherited |= _marked_facts(node)
                    veil = index if _is_hidden(node) else veil
                if tag in blocks:
                    gap = LINE
                elif tag == "a" and node.attr("href") is not None:
                    anchor = index
                path = paths.setdefault((path, tag), len(paths))
                cells += (tag, parent, path, inherited, veil, anchor, "", JOINED, node)
                by_tag.setdefault(tag, []).append(index)
                ends.append(0)
                parent = index
                index += 1
                children = iter(() if tag in tags.OPAQUE else node.flattened_children)
                if "-" in tag and node.shadow_root:  # selectors do not reach into a custom element's shadow tree
                    marked.update(node.shadow_root.select(_MARKED))
                break
            else:
                if not stack:
                    break
                ends[parent], is_hidden = index, veil == parent
                children, parent, path, inherited, veil, anchor, is_block, gap_before = stack.pop()
                if is_block:
                    gap = LINE
                elif is_hidden:
                    gap = max(gap, gap_before)  # a hidden text must not use up the space before it
        self.end = ends
        columns = (cells[column::9] for column in range(9))
        self.tag, self.parent, self.path, self.facts, self.veil, self.anchor, self.value, self.gap, self.source = (
            columns
        )

    def __len__(self) -> int:
        return len(self.tag)

    def attr(self, node: int, name: str) -> str:
        """An attribute's value; "" when it is absent or the node is a text."""
        return "" if self.value[node] else self.source[node].attr(name) or ""

    def attr_values(self, node: int, names: Sequence[str]) -> list[str]:
        """The values of those of these attributes that the node has."""
        return [] if self.value[node] else [*filter(None, map(self.source[node].attr, names))]

    def has_attr(self, node: int, name: str) -> bool:
        return not self.value[node] and self.source[node].attr(name) is not None

    def attrs(self, node: int) -> dict[str, str]:
        """All attributes. Much slower than `attr`."""
        if self.value[node]:
            return {}
        element = self.source[node]
        return {name: element.attr(name) or "" for name in element.attrs}

    def children(self, node: int) -> list[int]:
        end, found = self.end, []
        child, stop = node + 1, end[node]
        while child < stop:
            found.append(child)
            child = end[child]
        return found

    def ancestors(self, node: int) -> Iterator[int]:
        """From the parent up to the root."""
        while (node := self.parent[node]) != NONE:
            yield node

    def common_ancestor(self, first: int, last: int) -> int:
        """The lowest node that holds both, which may be one of them."""
        first, last = min(first, last), max(first, last)
        while self.end[first] <= last:
            first = self.parent[first]
        return first

    def find(self, tag: str, start: int = 0, stop: int | None = None) -> list[int]:
        """The elements with this tag in `range(start, stop)`; by default in the subtree of `start`."""
        nodes = self._by_tag.get(tag, [])
        return nodes[bisect_left(nodes, start) : bisect_left(nodes, self.end[start] if stop is None else stop)]

    def select(self, selector: str) -> list[int]:
        """The nodes that a CSS selector matches. Raises ValueError on a malformed one."""
        matches = self.source[0].select(selector)
        return [self._index[element] for element in matches if element in self._index]

    @cached_property
    def _index(self) -> dict[Any, int]:
        return dict(zip(self.source, range(len(self)), strict=True))

    def visible_texts(self, start: int, stop: int | None = None) -> list[int]:
        """The text nodes in `range(start, stop)`, by default the subtree, less those hidden inside it."""
        veil = self.veil
        nodes = within(self.texts, start, self.end[start] if stop is None else stop)
        return [node for node in nodes if veil[node] <= start]

    def join(self, nodes: Sequence[int]) -> str:
        """The text of these text nodes on one line."""
        gap, value = self.gap, self.value
        return "".join([" " + value[node] if gap[node] else value[node] for node in nodes]).lstrip()

    def text(self, start: int, stop: int | None = None) -> str:
        if stop is None and self.end[start] == start + 2 and self.value[start + 1]:
            return self.value[start + 1]  # the commonest element holds one text
        return self.join(self.visible_texts(start, stop))

    def text_length(self, start: int, stop: int | None = None) -> int:
        """Characters of text in the range, hidden ones included, in constant time."""
        return self._characters[self.end[start] if stop is None else stop] - self._characters[start]

    def link_length(self, start: int, stop: int | None = None) -> int:
        """As `text_length`, for the text inside links."""
        return self._link_characters[self.end[start] if stop is None else stop] - self._link_characters[start]

    @cached_property
    def _characters(self) -> list[int]:
        return [0, *accumulate(map(len, self.value))]

    @cached_property
    def _link_characters(self) -> list[int]:
        lengths = [0 if anchor == NONE else len(value) for value, anchor in zip(self.value, self.anchor, strict=True)]
        return [0, *accumulate(lengths)]


def _marked_facts(element: turbohtml.Element) -> int:
    is_struck = "line-through" in (element.attr("style") or "")
    return facts.OF_ROLE.get(element.attr("role") or "", 0) | is_struck * facts.STRUCK


def _is_hidden(element: turbohtml.Element) -> bool:
    return element.attr("hidden") is not None or bool(_HIDING_STYLE.search(element.attr("style") or ""))


def within(nodes: list[int], start: int, stop: int) -> list[int]:
    """The part of a sorted list of nodes that lies in `range(start, stop)`."""
    return nodes[bisect_left(nodes, start) : bisect_left(nodes, stop)]
