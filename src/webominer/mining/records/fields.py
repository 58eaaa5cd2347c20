"""A record as a string of fields, each with its place in the record."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from operator import itemgetter
from typing import Literal

from webominer.document import NONE, Document, Objects, facts, tags
from webominer.document.objects import plugin_source
from webominer.document.tree import within
from webominer.mining.records.grid import Grid
from webominer.mining.records.runs import PARTING, WORDY, Runs, Texture, step_of
from webominer.mining.records.siblings import Span
from webominer.mining.records.values import RATING, value_type
from webominer.model import ColumnType

FieldKind = Literal["text", "link", "image", "media", "loop"]

_LONGEST_PATH = 10  # steps, from the field upwards
_LONGEST_RATING = 32
_SEPARATORS = re.compile(r"^(?:[|·•,;]\s*|[-–—.] )|\s*[|·•,;]$| [-–—]$")
_TELLING_SIGNS = re.compile(r"[★⭐✓✔✗✘]|[$€£]{2}")
_RATED = '[aria-label*="5"], [aria-label*="tar"], [title*="5"], [title*="tar"]'


@dataclass(slots=True, eq=False)
class Field:
    """One value of a record. `node` is the element that holds it, and `path` leads there from the record's root.

    `url` is where it links to; a `link` has nothing else. The `text` of an `image` or of `media` is its address.
    A `loop` holds its repetitions in `items`.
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


@lru_cache(maxsize=8192)
def _below(path: str, tag: str, classes: str) -> str:
    kept = path.partition("/")[2] if path.count("/") >= _LONGEST_PATH else path
    return f"{kept}/{step_of(tag, classes)}"


@lru_cache(maxsize=4096)
def _as_value(text: str) -> tuple[str, ColumnType] | None:
    """A text without the marks that only part it from its neighbours, and its type; None if nothing is left."""
    if not (text[0].isalnum() and text[-1].isalnum()):
        if not WORDY.search(text) and not _TELLING_SIGNS.match(text):
            return None
        text = _SEPARATORS.sub("", text)
    return text, value_type(text)


class FieldReader:
    """Reads the fields of one region's records."""

    def __init__(self, document: Document, spans: Sequence[Span], texture: Texture | None = None) -> None:
        self.document, self.tree, self.spans = document, document.tree, spans
        self.paths: dict[int, str] = {}
        self.grid = Grid(self.tree)
        self.runs = Runs(document, spans, texture)
        self._plugins = [tag for tag in sorted(tags.PLUGINS) if self.tree.find(tag)]

    def fields(self) -> list[Record]:
        """Each record's fields in page order, labels among them."""
        return [self._record(*span) for span in self.spans]

    def _record(self, start: int, stop: int) -> Record:
        self._root(start, stop)
        placed = self._text_fields(start)
        if others := self._other_fields(start, stop):
            placed = sorted(placed + others, key=itemgetter(0))
        record = [item for _, item in placed]
        return self._with_spanning_cells(start, record) if self.tree.tag[start] == "tr" else record

    def _root(self, start: int, stop: int) -> None:
        """Note the paths of a record's roots. The first has no class, which may say odd or even; the rest get `+`."""
        tree = self.tree
        self.paths[tree.parent[start]] = "."
        self.paths[start] = tree.tag[start]
        node = tree.end[start]
        while node < stop:
            self.paths[node] = "+" + step_of(tree.tag[node], "" if tree.tag[node] == "tr" else tree.classes[node])
            node = tree.end[node]

    def path(self, node: int) -> str:
        tree, paths, climbed = self.tree, self.paths, []
        while node not in paths and node != NONE:
            climbed.append(node)
            node = tree.parent[node]
        path = paths.get(node, ".")
        for node in reversed(climbed):
            tag = tree.tag[node]
            if tag in ("td", "th"):
                path = paths[node] = _below(path, f"td[{self.grid.column(node) + 1}]", "")
            else:
                path = paths[node] = _below(path, tag, tree.classes[node])
        return path

    def _text_fields(self, start: int) -> list[tuple[int, Field]]:
        tree, runs, found = self.tree, self.runs, []
        for holder, run in runs.of(start):
            is_parted = runs.texture.parted and runs.is_parted(holder)
            if len(run) == 1:
                text = tree.value[run[0]]
            else:
                text, holder = self._joined(run), min(holder, tree.common_ancestor(run[0], run[-1]))
            for part in PARTING.split(text) if is_parted else (text,):
                if part and (value := _as_value(part)):
                    url = self.document.href(tree.anchor[holder]) if tree.anchor[holder] != NONE else None
                    found.append((run[0], Field("text", holder, self.path(holder), value[0], url, value[1])))
        return found

    def _joined(self, run: list[int]) -> str:
        """A run's text, with the decimal mark of `$12<sup>99</sup>` put back."""
        prices = self.runs.split_prices
        if any(node in prices and prices[node].cents for node in run):
            objects = self._objects.read(run[0], run[-1] + 1)
            return " ".join(item.text for item in objects if item.kind in ("text", "link", "price"))
        return self.tree.join(run)

    @cached_property
    def _objects(self) -> Objects:
        return Objects(self.document)

    @cached_property
    def _rated(self) -> list[int]:
        """Elements that draw a rating and say it only in an attribute."""
        tree = self.tree
        around = max(tree.parent[tree.common_ancestor(min(self.spans)[0], max(self.spans)[0])], 0)
        return sorted(node for node in tree.select_in(around, _RATED) if not tree.text_length(node))

    def _other_fields(self, start: int, stop: int) -> list[tuple[int, Field]]:
        tree, document, found = self.tree, self.document, []
        for node in tree.find("img", start, stop):
            if len(alt := tree.attr(node, "alt").strip()) < _LONGEST_RATING and RATING.fullmatch(alt):
                found.append(Field("text", node, "", alt, None, "rating"))
            elif not tree.facts[node] & facts.CONTROL and (source := document.image(node)):
                link = document.href(tree.anchor[node]) if tree.anchor[node] != NONE else None
                found.append(Field("image", node, "", source, link, "image"))
        for node in tree.find("a", start, stop):
            if not tree.text_length(node) and not tree.has("img", node) and (link := document.href(node)):
                found.append(Field("link", node, "", "", link, "link"))
        for tag in self._plugins:
            for node in tree.find(tag, start, stop):
                if source := plugin_source(document, node):
                    found.append(Field("media", node, "", source, None, "media"))
        for node in within(self._rated, start, stop):
            if RATING.fullmatch(said := (tree.attr(node, "aria-label") or tree.attr(node, "title")).strip()):
                found.append(Field("text", node, "", said, None, "rating"))
        placed = [(item.node, item) for item in found if tree.veil[item.node] <= start or item.kind == "media"]
        for node, item in placed:
            item.path = self.path(node)
        return placed

    def _with_spanning_cells(self, row: int, record: Record) -> Record:
        """The record with the cells that reach down into its row by `rowspan`."""
        for cell in self.grid.cells_from_above(row):
            self.paths.setdefault(self.tree.parent[cell], "tr")
            later = (item for item in record if self.grid.column(self.grid.cell_of(item.node)) > self.grid.column(cell))
            at = next(map(record.index, later), len(record))
            record[at:at] = [item for _, item in self._text_fields(cell)]
        return record
