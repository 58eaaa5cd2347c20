"""XML and JSON as streams of the same plain trees: dictionaries, lists and values."""

from collections.abc import Callable, Iterator
from contextlib import closing
from types import SimpleNamespace
from typing import Any, NoReturn, Protocol
from xml.parsers import expat

import ijson

from webominer.model import InputError
from webominer.sources.streams import TextFile, TextStream

Node = dict[str, Any]  # an XML element's own text is under ""
Path = tuple[str, ...]
ITEM = "item"  # the step of a path into a JSON array

_REPEATS_SAMPLED = 20
_PRICES_SAMPLED = 500
_NODES_SAMPLED = 200_000
_MAX_DEPTH = 64


class Tree(Protocol):
    def sample(self, is_price: Callable[[str], bool]) -> list[Any]:
        """The roots, read until many prices have come, and with long lists cut short."""

    def nodes(self, path: Path) -> Iterator[Any]:
        """All that lie at a path from a root."""


def listed(value: Any) -> list[Any]:
    """XML cannot show that a single element is a list."""
    return value if isinstance(value, list) else [] if value is None else [value]


class XmlTree:
    """Names keep their prefixes, as in `g:price`, and an element's attributes stand beside its children."""

    def __init__(self, file: TextFile) -> None:
        self._file = file

    def sample(self, is_price: Callable[[str], bool]) -> list[Any]:
        builder = _XmlBuilder(self._file.name, None, is_price)
        with self._file.open() as text, closing(builder.fed(text)) as chunks:
            for _ in chunks:
                text.end_item()
                if builder.prices > _PRICES_SAMPLED or builder.kept > _NODES_SAMPLED:
                    break
        return [builder.closed()]

    def nodes(self, path: Path) -> Iterator[Any]:
        builder = _XmlBuilder(self._file.name, list(path))
        with self._file.open() as text:
            for _ in builder.fed(text):
                if builder.found or not builder.is_within:
                    text.end_item()
                yield from builder.found
                builder.found.clear()


class _XmlBuilder:
    """Builds the elements at `wanted` or, without that, a sample of the whole."""

    def __init__(self, name: str, wanted: list[str] | None, is_price: Callable[[str], bool] | None = None) -> None:
        self._name, self._wanted, self._is_price = name, wanted, is_price
        self._path: list[str] = []
        self._open: list[tuple[Node, list[str]]] = [] if wanted else [({}, [])]
        self.found: list[Any] = []
        self.prices = self.kept = 0

    @property
    def is_within(self) -> bool:
        return bool(self._open)

    def fed(self, text: TextStream) -> Any:
        """A generator that parses one more chunk at each step."""
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_NEVER)
        parser.EntityDeclHandler = parser.ExternalEntityRefHandler = parser.SkippedEntityHandler = self._refuse
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        try:
            for number, chunk in enumerate(text.chunks()):
                yield parser.Parse(chunk if number else chunk.lstrip())
            yield parser.Parse("", True)
        except expat.ExpatError as error:
            cure = "it may be cut short, so get it again"
            raise InputError(f"{self._name} is not well-formed XML ({error}); {cure}.") from error

    def _refuse(self, *_: object) -> NoReturn:
        raise InputError(f"{self._name} uses XML entities, which are not read; write their text out.")

    def _start(self, tag: str, attributes: Node) -> None:
        self._path.append(tag)
        if len(self._path) > _MAX_DEPTH:
            raise InputError(f"{self._name} nests more than {_MAX_DEPTH} levels deep; see whether it is a catalogue.")
        if self._open or self._path == self._wanted:
            self._open.append((attributes, []))
        if self._is_price:
            self.prices += self._is_price(tag) or any(map(self._is_price, attributes))

    def _text(self, text: str) -> None:
        if self._open and (self._open[-1][1] or not text.isspace()):
            self._open[-1][1].append(text)

    def _end(self, tag: str) -> None:
        self._path.pop()
        if not self._open:
            return
        node, parts = self._open.pop()
        text = "".join(parts).strip()
        value = (node | {"": text} if text else node) or text if node else text
        if not self._open:
            self.found.append(value)
        elif tag not in (parent := self._open[-1][0]):
            parent[tag] = value
            self.kept += len(parent) > _REPEATS_SAMPLED * 10
        elif not isinstance(siblings := parent[tag], list):
            parent[tag] = [siblings, value]
        elif self._wanted or len(siblings) < _REPEATS_SAMPLED:
            siblings.append(value)

    def closed(self) -> Node:
        while self._path:
            self._end(self._path[-1])
        return self._open[0][0]


class JsonTree:
    """One JSON value, or several in a row, as in JSON Lines. Numbers are exact."""

    def __init__(self, file: TextFile) -> None:
        self._file = file

    def _parsed(self, parse: Callable[..., Iterator[Any]], *arguments: str) -> Iterator[Any]:
        with self._file.open() as text:
            chunks = filter(None, text.chunks())
            source = SimpleNamespace(read=lambda size: next(chunks, "").encode() if size else b"")
            try:
                for found in parse(source, *arguments, multiple_values=True):
                    text.end_item()
                    yield found
            except (ijson.JSONError, UnicodeError, ArithmeticError) as error:
                cause = str(error).partition("\n")[0].rpartition(": ")[2].strip(". ")
                cure = "it may be cut short, so get it again"
                raise InputError(f"{self._file.name} is not valid JSON ({cause}); {cure}.") from error

    def sample(self, is_price: Callable[[str], bool]) -> list[Any]:
        roots: list[Any] = []
        stack: list[Any] = [roots]
        key, prices, kept = "", 0, 0
        for event, value in self._parsed(ijson.basic_parse):
            if event == "map_key":
                key, prices = value, prices + is_price(value)
                if prices > _PRICES_SAMPLED or kept > _NODES_SAMPLED:
                    break
            elif event.startswith("end"):
                stack.pop()
            else:
                value = {} if event == "start_map" else [] if event == "start_array" else value
                if isinstance(holder := stack[-1], dict):
                    holder[key] = value
                    kept += len(holder) > _REPEATS_SAMPLED * 10
                elif len(holder) < _REPEATS_SAMPLED:
                    holder.append(value)
                if event.startswith("start"):
                    stack.append(value)
                if len(stack) > _MAX_DEPTH:
                    cure = "see whether it is a catalogue"
                    raise InputError(f"{self._file.name} nests more than {_MAX_DEPTH} levels deep; {cure}.")
        return roots

    def nodes(self, path: Path) -> Iterator[Any]:
        return self._parsed(ijson.items, ".".join(path))
