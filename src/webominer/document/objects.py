"""A part of the tree as a string of content objects."""

from webominer.document import tags
from webominer.document.flow import as_shown
from webominer.document.page import Document
from webominer.document.tree import LINE, NONE, within
from webominer.model import ContentObject, ObjectKind

_KINDS: dict[str, ObjectKind] = {
    **dict.fromkeys(tags.IMAGES, "image"),
    **dict.fromkeys(tags.PLUGINS, "plugin"),
    **dict.fromkeys(tags.FIELDS, "form"),
    **dict.fromkeys(tags.SEPARATORS, "separator"),
    **dict.fromkeys(tags.STRUCTURES, "structure"),
}
_MAY_FORMAT = tags.FORMATTING | {"span"}


class Objects:
    """Reads content objects. Make one for a document and use it for every range."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._tree = tree = document.tree
        self._price_at = {mark.first: mark for mark in document.prices}
        self._price_goes_on = {
            node
            for mark in document.prices
            if mark.last > mark.first
            for node in within(tree.texts, mark.first + 1, mark.last + 1)
        }
        self._holds_text = set(map(tree.parent.__getitem__, tree.texts))
        self._holders: dict[int, int] = {}

    def runs(self, start: int, stop: int | None = None) -> list[list[int]]:
        """The visible text nodes, grouped so that formatting, or a price in parts, does not break a text."""
        tree, runs = self._tree, list[list[int]]()
        parent, tag, holder = tree.parent, tree.tag, NONE
        for node in tree.visible_texts(start, stop):
            previous, holder = holder, parent[node]
            if tag[holder] in _MAY_FORMAT:
                holder = self._holder(holder)
            if runs and ((holder == previous and tree.gap[node] != LINE) or node in self._price_goes_on):
                runs[-1].append(node)
            else:
                runs.append([node])
        return runs

    def _holder(self, node: int) -> int:
        """The nearest element that is more than formatting. A span amid running text is formatting."""
        tag, parent, holders, climbed = self._tree.tag, self._tree.parent, self._holders, []
        while node not in holders and (
            tag[node] in tags.FORMATTING or (tag[node] == "span" and parent[node] in self._holds_text)
        ):
            climbed.append(node)
            node = parent[node]
        holder = holders.get(node, node)
        for below in climbed:
            holders[below] = holder
        return holder

    def read(self, start: int, stop: int | None = None) -> list[ContentObject]:
        """The visible objects in `range(start, stop)`, by default the subtree, in page order."""
        tree = self._tree
        stop = tree.end[start] if stop is None else stop
        found = [(run[0], self._text_object(run)) for run in self.runs(start, stop)]
        for node, tag in enumerate(tree.tag[start:stop], start):
            if tag in _KINDS and tree.veil[node] <= start:
                found.append((node, self._element_object(node, _KINDS[tag])))
        found.sort(key=lambda pair: pair[0])
        return [item for _, item in found]

    def _text_object(self, run: list[int]) -> ContentObject:
        tree, first = self._tree, run[0]
        text, node, anchor = tree.join(run), tree.common_ancestor(first, run[-1]), tree.anchor[first]
        marks = [self._price_at[node] for node in run if node in self._price_at]
        if marks and 3 * sum(mark.stop - mark.start for mark in marks) >= len(text):
            if len(marks) == 1 and marks[0].cents:
                text = self._with_decimal_mark(run, marks[0].start, marks[0].stop) or text
            return ContentObject("price", node, text, None, tree.facts[first])
        url = self._document.href(anchor) if anchor != NONE else None
        return ContentObject("link" if url else "text", node, text, url, tree.facts[first])

    def _with_decimal_mark(self, run: list[int], start: int, stop: int) -> str | None:
        """`$12<sup>99</sup>` must not read as $1299."""
        flow, mark = self._document.flow, self._price_at[self._document.flow.node_at(start)]
        cut = flow.string.rindex(mark.cents or "", start, stop)
        before = as_shown(flow.string[flow.offset(run[0]) : cut])
        if not before[-1:].isdigit():
            return None
        return before + ("," if "." in mark.digits else ".") + as_shown(flow.string[cut : flow.offset(run[-1] + 1)])

    def _element_object(self, node: int, kind: ObjectKind) -> ContentObject:
        tree, document = self._tree, self._document
        text, url = "", None
        if kind == "image":
            text, url = " ".join(tree.attr(node, "alt").split()), document.image(node)
            kind = "price" if node in self._price_at else kind
        elif kind == "plugin":
            text, url = tree.attr(node, "title"), plugin_source(document, node)
        elif kind == "form":
            text = tree.attr(node, "name")
        return ContentObject(kind, node, text, url, tree.facts[node])


def plugin_source(document: Document, node: int) -> str | None:
    """The address that an audio, video or embedding element plays."""
    tree = document.tree
    for source in (node, *tree.find("source", node)):
        for name in ("src", "data-src", "data"):
            if url := document.absolute(tree.attr(source, name)):
                return url
    return None
