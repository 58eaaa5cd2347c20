"""A record as a string of fields, each with its place in the record."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal

from webominer.document import NONE, Document, Objects, facts, tags
from webominer.document.objects import plugin_source
from webominer.document.tree import LINE, within
from webominer.mining.records.siblings import Span
from webominer.mining.records.tables import Grid
from webominer.mining.records.values import RATING, value_type
from webominer.model import ColumnType

FieldKind = Literal["text", "link", "image", "media", "loop"]

_INLINE = tags.FORMATTING | {"span", "a", "cite", "time", "ins"}
_WORDY = re.compile(r"[^\W_]")
_COUNTER = re.compile(r"\d{2,}|[^\w-]")  # in a class name: an id, or what a path could not hold
_STATE = re.compile(r"(?:^|[-_])(?:odd|even|first|last|active|selected|alt)$|^(?:is|has)-")
_LONGEST_PATH = 10  # steps, from the field upwards
_LONGEST_LABEL = 40
_PROSE = 60  # characters of running text around a link, beyond which the link is just words in it
_RATED = '[aria-label*="5"], [title*=" 5"], [title*="/5"], [aria-label*="star" i], [title*="star" i]'


@dataclass(slots=True, eq=False)
class Field:
    """`node` is the element that holds the value, and `path` leads to it from the record's root.

    A `link` has an address and no text; a `text` or an `image` may have both. A `loop` holds its repetitions in `items`.
    """

    kind: FieldKind
    node: int
    path: str
    text: str = ""
    url: str | None = None
    type: ColumnType = "text"
    label: str = ""
    items: list["Record"] = field(default_factory=list)


Record = list[Field]


@lru_cache(maxsize=4096)
def step_of(tag: str, classes: str) -> str:
    """An element as one step of a path, without the classes that differ from record to record."""
    names = [name for name in classes.split() if not _STATE.search(name)]
    steady = [name for name in names if not _COUNTER.search(name)] or [_COUNTER.sub("", name) for name in names[:1]]
    return ".".join([tag, *filter(None, steady if len(steady) <= 3 else [*steady[:2], steady[-1]])])


class FieldReader:
    """Reads the fields of one region's records.

    An inline element amid running text is formatting unless it is in `inline_fields`. By default those are the ones
    that recur in the region as a field does: once in most records, and not as a highlighted search word.
    """

    def __init__(self, document: Document, spans: Sequence[Span], inline_fields: Collection[str] | None = None) -> None:
        self.document, self.tree, self.spans = document, document.tree, spans
        self.paths: dict[int, str] = {}
        self.grid = Grid(self.tree)
        self._texts = [self._shown_texts(*span) for span in spans]
        self._prose = self._running_text()
        self._prices = {mark.first: mark for mark in document.prices if mark.last > mark.first}
        self.inline_fields = self._recurring_inline() if inline_fields is None else frozenset(inline_fields)

    def records(self) -> list[Record]:
        return [self._record(span, texts) for span, texts in zip(self.spans, self._texts, strict=True)]

    def _shown_texts(self, start: int, stop: int) -> list[int]:
        tree = self.tree
        texts = tree.visible_texts(start, stop)
        for menu in tree.find("select", start, stop):
            texts = [node for node in texts if not menu < node < tree.end[menu]]
        return texts

    def _running_text(self) -> dict[int, int]:
        """The elements that have words of their own, and how many characters."""
        tree, lengths = self.tree, defaultdict[int, int](int)
        for texts in self._texts:
            for node in texts:
                if _WORDY.search(tree.value[node]):
                    lengths[tree.parent[node]] += len(tree.value[node])
        return dict(lengths)

    def _inline_key(self, node: int) -> str:
        tree = self.tree
        return f"{tree.tag[tree.parent[node]]} > {step_of(tree.tag[node], tree.attr(node, 'class'))}"

    def _recurring_inline(self) -> frozenset[str]:
        tree, found = self.tree, defaultdict[str, list[int]](list)
        for node in self._prose:
            while tree.tag[node] in _INLINE and tree.parent[node] not in self._prose:
                node = tree.parent[node]
            if tree.tag[node] in _INLINE:
                found[self._inline_key(node)].append(node)
        return frozenset(key for key, nodes in found.items() if self._act_as_a_field(list(dict.fromkeys(nodes))))

    def _act_as_a_field(self, nodes: list[int]) -> bool:
        tree = self.tree
        holders = Counter(tree.parent[node] for node in nodes)
        words = {tree.text(node).lower() for node in nodes}
        if all(word.endswith(":") for word in words):
            return True
        if len(holders) < len(self.spans) / 2 or (len(nodes) > 1.2 * len(holders) and tree.tag[nodes[0]] != "a"):
            return False
        if tree.tag[nodes[0]] == "a":
            return len(holders) >= 0.9 * len(self.spans) and min(holders.values()) == max(holders.values())
        leading = all(node == tree.parent[node] + 1 for node in nodes)
        trailing = all(tree.end[node] == tree.end[tree.parent[node]] for node in nodes)
        typed = all(value_type(word) != "text" for word in words)
        return typed or len(words) > 0.6 * len(nodes) or ((leading or trailing) and len(holders) >= len(self.spans))

    def _holder(self, node: int, start: int) -> int:
        """The element whose field a text belongs to: its parent, or the running text that this only formats."""
        tree, prose, holder = self.tree, self._prose, node
        while tree.tag[node] in _INLINE and node >= start:
            parent = tree.parent[node]
            if parent in prose:
                if tree.tag[node] == "a" and (prose[parent] < _PROSE or node == parent + 1):
                    break
                if self._inline_key(node) in self.inline_fields:
                    break
                holder = parent
            elif tree.tag[node] not in tags.FORMATTING:
                if tree.tag[node] == "a" or tree.parent[parent] not in prose:
                    break
            elif tree.tag[parent] == "a" or tree.facts[parent] & facts.HEADING:
                holder = parent  # a title that is all highlighted search words
            node = parent
        return holder

    def _record(self, span: Span, texts: list[int]) -> Record:
        tree, (start, stop) = self.tree, span
        self._root(start, stop)
        placed = [*self._text_fields(start, texts), *self._other_fields(start, stop)]
        placed.sort(key=lambda pair: pair[0])
        record = _fold_labels(self, [item for _, item in placed])
        if tree.tag[start] == "tr":
            record = self._with_spanning_cells(start, record)
        return record

    def _root(self, start: int, stop: int) -> None:
        """The first root's class is left out, as it often tells odd from even; later roots are marked by `+`."""
        tree = self.tree
        self.paths[tree.parent[start]] = "."
        self.paths[start] = tree.tag[start]
        node = tree.end[start]
        while node < stop:
            self.paths[node] = "+" + step_of(tree.tag[node], "" if tree.tag[node] == "tr" else tree.attr(node, "class"))
            node = tree.end[node]

    def path(self, node: int) -> str:
        tree, paths, climbed = self.tree, self.paths, []
        while node not in paths and node != NONE:
            climbed.append(node)
            node = tree.parent[node]
        path = paths.get(node, ".")
        for node in reversed(climbed):
            tag = tree.tag[node]
            step = f"td[{self.grid.column(node) + 1}]" if tag in ("td", "th") else step_of(tag, tree.attr(node, "class"))
            if path.count("/") >= _LONGEST_PATH:
                path = path.partition("/")[2]
            path = paths[node] = f"{path}/{step}"
        return path

    def _text_fields(self, start: int, texts: list[int]) -> list[tuple[int, Field]]:
        tree, runs = self.tree, list[tuple[int, list[int]]]()
        price_stop = NONE
        for node in texts:
            holder = tree.parent[node]
            if tree.tag[holder] in _INLINE:
                holder = self._holder(holder, start)
            if node <= price_stop or (runs and runs[-1][0] == holder and self._goes_on(runs[-1][1], node)):
                runs[-1][1].append(node)
            else:
                runs.append((holder, [node]))
            if node in self._prices:
                price_stop = self._prices[node].last
        return [(run[0], item) for holder, run in runs if (item := self._text_field(holder, run))]

    def _goes_on(self, run: list[int], node: int) -> bool:
        """A line break parts two fields, except inside a link or a long text."""
        tree = self.tree
        return tree.gap[node] != LINE or tree.anchor[node] == tree.parent[node] or self._is_wrapped(tree.parent[node])

    def _is_wrapped(self, holder: int) -> bool:
        return self._prose.get(holder, 0) > 3 * _PROSE and self.tree.tag[holder] in ("p", "span", "blockquote")

    def _text_field(self, holder: int, run: list[int]) -> Field | None:
        tree = self.tree
        text = tree.value[run[0]] if len(run) == 1 else self._joined(run)
        if not _WORDY.search(text) and text[0] not in "★⭐✓✔✗✘" and "$$" not in text and "€€" not in text:
            return None
        if holder != tree.parent[run[0]] or len(run) > 1:
            holder = min(holder, tree.common_ancestor(run[0], run[-1]))
        anchor = tree.anchor[holder]
        url = self.document.href(anchor) if anchor != NONE else None
        text = text.strip("|·•,; ").removeprefix("- ").removeprefix("– ").removeprefix("— ").removesuffix(" -")
        text = text.removesuffix(" –").removesuffix(" —")
        return Field("text", holder, self.path(holder), text, url, value_type(text))

    def _joined(self, run: list[int]) -> str:
        if any(node in self._prices and self._prices[node].cents for node in run):
            return " ".join(item.text for item in self._objects.read(run[0], run[-1] + 1) if item.kind != "image")
        return self.tree.join(run)

    @cached_property
    def _objects(self) -> Objects:
        return Objects(self.document)

    @cached_property
    def _rated(self) -> list[int]:
        """Elements that draw a rating and say it only in an attribute."""
        tree = self.tree
        return sorted(node for node in tree.select(_RATED) if not tree.text_length(node))

    def _other_fields(self, start: int, stop: int) -> list[tuple[int, Field]]:
        tree, document, found = self.tree, self.document, []
        for node in tree.find("img", start, stop):
            if RATING.fullmatch(alt := tree.attr(node, "alt").strip()):
                found.append(Field("text", node, "", alt, None, "rating"))
            elif not tree.facts[node] & facts.CONTROL and (source := document.image(node)):
                link = document.href(tree.anchor[node]) if tree.anchor[node] != NONE else None
                found.append(Field("image", node, "", source, link, "image"))
        for node in tree.find("a", start, stop):
            if not tree.text_length(node) and not tree.find("img", node) and (link := document.href(node)):
                found.append(Field("link", node, "", "", link, "link"))
        for tag in tags.PLUGINS.intersection(tree.tag[start:stop]):
            for node in tree.find(tag, start, stop):
                if source := plugin_source(document, node):
                    found.append(Field("media", node, "", source, None, "media"))
        for node in within(self._rated, start, stop):
            if RATING.fullmatch(said := (tree.attr(node, "aria-label") or tree.attr(node, "title")).strip()):
                found.append(Field("text", node, "", said, None, "rating"))
        found = [item for item in found if tree.veil[item.node] <= start or item.kind == "media"]
        for item in found:
            item.path = self.path(item.node)
        return [(item.node, item) for item in found]

    def _with_spanning_cells(self, row: int, record: Record) -> Record:
        """A cell with `rowspan` belongs to every row that it spans."""
        for cell in self.grid.cells_from_above(row):
            self.paths.setdefault(self.tree.parent[cell], "tr")
            texts = self.tree.visible_texts(cell)
            later = (item for item in record if self.grid.column(self.grid.cell_of(item.node)) > self.grid.column(cell))
            at = next(map(record.index, later), len(record))
            record[at:at] = [item for _, item in self._text_fields(cell, texts)]
        return record


def _fold_labels(reader: FieldReader, record: Record) -> Record:
    """A text such as `Author:`, or a term of a definition list, is no field: it names the next one."""
    tree, fields, label = reader.tree, [], None
    for item in record:
        if label and item.kind == "text" and not is_label(item.text):
            item.label, label = label.text.rstrip(":： "), None
            item.text = item.text.removeprefix(": ")
            item.type = value_type(item.text)
        elif item.kind == "text" and not item.url and (is_label(item.text) or _is_term(reader, item)):
            label = item
            continue
        elif item.text.startswith(": ") and fields and fields[-1].kind == "text" and tree.gap[item.node] != LINE:
            item.label, item.text = fields.pop().text, item.text[2:]
            item.type = value_type(item.text)
        fields.append(item)
    return fields


def is_label(text: str) -> bool:
    return text[-1:] in (":", "：") and len(text) <= _LONGEST_LABEL


def _is_term(reader: FieldReader, item: Field) -> bool:
    return "/" in item.path and reader.tree.tag[item.node] == "dt" and len(item.text) <= _LONGEST_LABEL
