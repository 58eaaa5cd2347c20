"""The cleaned page as flat arrays in document order, so that all later work is on indices and never recurses."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, compress, count
from typing import Any

import turbohtml

from webominer.document import facts, tags
from webominer.document.limits import check_elements
from webominer.document.tags import TEXT

NONE = -1
_MARKED = "[role], [hidden], [style*=none i], [style*=hidden i], [style*=line-through]"
_HIDING_STYLE = re.compile(r"(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)

# What stands between a text and the one before it. A space is weaker than a line break, and only the strongest counts.
JOINED, SPACE, LINE = 0, 1, 2


class _Steps(dict[str, "_Step | None"]):
    """All that flattening needs to know of each tag below one tag path, worked out once. None for a dropped tag."""

    __slots__ = ("_by_tag", "_paths")

    def __init__(self, by_tag: dict[str, list[int]], paths: Iterator[int]) -> None:
        self._by_tag, self._paths = by_tag, paths

    def __missing__(self, tag: str) -> "_Step | None":
        step = None
        if tag not in tags.DROPPED:
            fellows, below = self._by_tag.setdefault(tag, []), _Steps(self._by_tag, self._paths)
            is_special = tag in tags.OPAQUE or "-" in tag
            step = (tag, next(self._paths), next(self._paths), tag in tags.BLOCKS, is_special, fellows, below)
        self[tag] = step
        return step


# A tag, its path, its texts' path, whether it is a block, whether it is opaque or custom, the elements with that tag,
# and the next steps.
_Step = tuple[str, int, int, bool, bool, list[int], _Steps]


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
        self.value: list[str] = []  # a text's words, with single spaces; "" for an element
        self.gap: list[int] = []  # for a text: JOINED, SPACE or LINE
        self.classes: list[str] = []  # an element's `class` attribute, which is asked for too often to fetch singly
        self.texts: list[int] = []  # the text nodes
        self.source: list[Any] = []  # the parser's nodes; only this package may use them
        self._by_tag: dict[str, list[int]] = {}
        self._by_role: dict[str, list[int]] = {}
        self._indexes: dict[str, dict[Any, int]] = {}
        check_elements(root.iter_elements())
        marked, hidden = self._flatten(root)
        self._characters = [0, *accumulate(map(len, self.value))]
        self.facts = self._inherit_facts(marked)
        self.veil = self._nearest(hidden)  # the nearest hidden ancestor-or-self, or NONE
        # The nearest <a href> ancestor-or-self, or NONE.
        self.anchor = self._nearest([node for node in self.find("a") if self.source[node].attr("href") is not None])

    def _flatten(self, root: turbohtml.Element) -> tuple[list[int], list[int]]:  # noqa: C901
        """Fill the arrays, and return the elements whose role or style may matter, and those that are hidden.

        This is the one hot loop, so it calls nothing that it can avoid.
        """
        # One flat list of cells, cut into columns at the end: a list per node would keep the garbage collector busy.
        cells: list[Any] = []
        texts, end = self.texts, self.end
        text_type, element_type = turbohtml.Text, turbohtml.Element
        to_mark, marked, hidden = {root, *root.select(_MARKED)}, list[int](), list[int]()
        children: Iterator[Any] = iter((root,))
        steps = _Steps(self._by_tag, count())
        parent, gap, index, text_path, stack = NONE, LINE, 0, NONE, []
        while True:
            for node in children:
                if type(node) is text_type:
                    data = node.data
                    if data.isspace():
                        gap = gap or SPACE
                    elif data:
                        words = " ".join(data.split())
                        if not gap and data[0] != words[0]:
                            gap = SPACE
                        cells += (TEXT, parent, text_path, words, gap, "", node)
                        texts.append(index)
                        index += 1
                        end.append(index)
                        gap = JOINED if data[-1] == words[-1] else SPACE
                elif type(node) is element_type and (step := steps[node.tag]):
                    tag, path, own_text_path, is_block, is_special, fellows, own_steps = step
                    cells += (tag, parent, path, "", JOINED, node.attr("class") or "", node)
                    fellows.append(index)
                    least_gap = JOINED
                    if node in to_mark:
                        marked.append(index)
                        if _is_hidden(node):
                            hidden.append(index)
                            least_gap = gap  # a hidden text must not use up the space before it
                    if is_block:
                        gap = least_gap = LINE
                    index += 1
                    end.append(index)
                    if is_special:
                        if tag in tags.OPAQUE:
                            continue
                        if node.shadow_root:  # selectors do not reach into a custom element's shadow tree
                            to_mark.update(node.shadow_root.select(_MARKED))
                    if own := node.flattened_children:
                        stack.append((children, parent, steps, text_path, least_gap))
                        children, parent, steps = iter(own), index - 1, own_steps
                        text_path = own_text_path
                        break
            else:
                if not stack:
                    break
                end[parent] = index
                children, parent, steps, text_path, least_gap = stack.pop()
                if least_gap > gap:
                    gap = least_gap
        columns = (cells[at::7] for at in range(7))
        self.tag, self.parent, self.path, self.value, self.gap, self.classes, self.source = columns
        return marked, hidden

    def _inherit_facts(self, marked: list[int]) -> list[int]:
        own = {node: bits for tag, bits in facts.OF_TAG.items() for node in self._by_tag.get(tag, ())}
        for node in marked:
            role, is_struck = self.attr(node, "role"), "line-through" in self.attr(node, "style")
            if role in facts.OF_ROLE or is_struck:
                own[node] = own.get(node, 0) | facts.OF_ROLE.get(role, 0) | is_struck * facts.STRUCK
                self._by_role.setdefault(role, []).append(node)
        inherited, end = [0] * len(self), self.end
        for node in sorted(own):
            if own[node] & ~inherited[node]:
                inherited[node : end[node]] = [inherited[node] | own[node]] * (end[node] - node)
        return inherited

    def _nearest(self, elements: list[int]) -> list[int]:
        """For each node, the nearest of these elements that is it or holds it."""
        nearest, end = [NONE] * len(self), self.end
        for node in elements:
            nearest[node : end[node]] = [node] * (end[node] - node)
        return nearest

    def __len__(self) -> int:
        return len(self.tag)

    def attr(self, node: int, name: str) -> str:
        """An attribute's value; "" when it is absent or the node is a text."""
        return "" if self.value[node] else self.source[node].attr(name) or ""

    def classed(self, is_wanted: Callable[[str], object]) -> list[int]:
        """The elements whose `class` passes a test, which is quicker than a selector: each value is tested once."""
        wanted = set(filter(is_wanted, self._distinct_classes))
        return list(compress(count(), map(wanted.__contains__, self.classes))) if wanted else []

    @cached_property
    def _distinct_classes(self) -> set[str]:
        return set(self.classes) - {""}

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
        if first > last:
            first, last = last, first
        while self.end[first] <= last:
            first = self.parent[first]
        return first

    def find(self, tag: str, start: int = 0, stop: int | None = None) -> list[int]:
        """The elements with this tag in `range(start, stop)`; by default in the subtree of `start`."""
        if not (nodes := self._by_tag.get(tag)):
            return []
        return nodes[bisect_left(nodes, start) : bisect_left(nodes, self.end[start] if stop is None else stop)]

    def has(self, tag: str, start: int, stop: int | None = None) -> bool:
        """Whether `find` would find any."""
        nodes = self._by_tag.get(tag, ())
        at = bisect_left(nodes, start)
        return at < len(nodes) and nodes[at] < (self.end[start] if stop is None else stop)

    def has_heading(self, start: int, stop: int) -> bool:
        """Whether a text in the range is in a heading."""
        at = bisect_left(self._heading_texts, start)
        return at < len(self._heading_texts) and self._heading_texts[at] < stop

    @cached_property
    def _heading_texts(self) -> list[int]:
        inherited = self.facts
        return [node for node in self.texts if inherited[node] & facts.HEADING]

    def landmarks(self, tag: str, role: str) -> list[int]:
        """The elements that have this tag or this landmark role."""
        return sorted({*self.find(tag), *self._by_role.get(role, ())})

    def select(self, selector: str) -> list[int]:
        """The nodes that a CSS selector matches. Raises ValueError on a malformed one.

        One that is a single tag with conditions is looked up in the parser's index; any other walks the whole page.
        """
        return self.select_in(0, selector)

    def select_in(self, node: int, selector: str) -> list[int]:
        """As `select`, below one element."""
        found = [self._index(element.tag).get(element, NONE) for element in self.source[node].select(selector)]
        return [match for match in found if match != NONE]

    def _index(self, tag: str) -> dict[Any, int]:
        """The nodes of the parser's elements with this tag."""
        if tag not in self._indexes:
            self._indexes[tag] = {self.source[node]: node for node in self._by_tag.get(tag, ())}
        return self._indexes[tag]

    def visible_texts(self, start: int, stop: int | None = None) -> list[int]:
        """The text nodes in `range(start, stop)`, by default the subtree, less those hidden inside it."""
        veil, texts = self.veil, self.texts
        nodes = texts[bisect_left(texts, start) : bisect_left(texts, self.end[start] if stop is None else stop)]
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
    def _link_characters(self) -> list[int]:
        lengths = [0 if anchor == NONE else len(value) for value, anchor in zip(self.value, self.anchor, strict=True)]
        return [0, *accumulate(lengths)]


def _is_hidden(element: turbohtml.Element) -> bool:
    return element.attr("hidden") is not None or bool(_HIDING_STYLE.search(element.attr("style") or ""))


def within(nodes: list[int], start: int, stop: int) -> list[int]:
    """The part of a sorted list of nodes that lies in `range(start, stop)`."""
    return nodes[bisect_left(nodes, start) : bisect_left(nodes, stop)]


def outside(nodes: list[int], spans: Iterable[tuple[int, int]]) -> list[int]:
    """The part of a sorted list of nodes that lies in none of these ranges."""
    kept, at = list[int](), 0
    for start, stop in sorted(spans):
        kept += nodes[at : bisect_left(nodes, start, at)]
        at = bisect_left(nodes, stop, at)
    return kept + nodes[at:]
