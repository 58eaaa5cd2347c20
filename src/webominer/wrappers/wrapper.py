"""A wrapper: where a template's records are, the automaton that reads one, and the columns that come out.

It is saved as versioned JSON that a person can read and edit.
"""

import json
from collections.abc import Sequence
from dataclasses import MISSING, astuple, dataclass, field, fields, is_dataclass
from functools import cache
from math import inf
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError

from webominer.mining.records.alignment import Symbol
from webominer.mining.records.columns import Part
from webominer.mining.records.runs import Texture
from webominer.model import ColumnType, InputError, UsageError, WebOMinerError
from webominer.model.schema import TableColumn, TableSchema
from webominer.wrappers.automaton import Automaton, State
from webominer.wrappers.locator import Locator
from webominer.wrappers.profiles import Profile

# An `embedded` wrapper is for products that are not repeated markup. It has no automaton, and leaves them to mining.
Kind = Literal["products", "records", "detail", "embedded"]
FORMAT = "webominer-wrapper"
VERSION = 1
LARGEST = 4_000_000  # bytes; a wrapper for the most irregular real list has a few hundred thousand
_WIDTH = 120


class WrapperError(WebOMinerError):
    """A wrapper that cannot be learned, or that neither fits a page nor can be repaired for it."""


@dataclass(frozen=True, slots=True)
class Cut:
    """The part of a field's text that is the value: what lies between `before` and `after`, "" being either end.

    `last` means the last `before` in the text, not the first.
    """

    before: str = ""
    after: str = ""
    last: bool = False


@dataclass(frozen=True, slots=True)
class PriceExample:
    """A card whose price was pointed out: the traits of that amount, and of each of the card's `wrong` ones.

    With `strict`, a card in which the right one cannot be found has no price, rather than the one that is mined.
    """

    right: frozenset[str]
    wrong: tuple[frozenset[str], ...] = ()
    strict: bool = False


@dataclass(frozen=True, slots=True)
class WrapperColumn:
    """A column: one `part` of what any of its `states` consumes, unless a CSS `selector` says where the value is.

    `key` stays the same through renaming and repair. `named` marks a name that the user gave, and `governs` a column
    that replaces the product field of its name. A loop's column has the `columns` of its items: rows, or with
    `is_list` the values of the only one. A price with `examples`, the latest first, is found by them. `audited` says
    that an audit of the shop, and not the user, chose the column.
    """

    name: str
    type: ColumnType
    key: str
    states: tuple[int, ...] = ()
    part: Part = "text"
    heading: str = ""
    cut: Cut | None = None
    selector: str = ""
    named: bool = False
    governs: bool = False
    hidden: bool = False
    is_list: bool = False
    columns: tuple["WrapperColumn", ...] = ()
    profile: Profile = field(default_factory=Profile)
    examples: tuple[PriceExample, ...] = ()
    audited: bool = False

    @property
    def has_rule(self) -> bool:
        """Whether it is read by a correction, and not through the automaton."""
        return bool(self.selector or self.examples)

    @property
    def is_read(self) -> bool:
        """False for a column that a repair has left empty."""
        return bool(self.states) or self.has_rule


@dataclass(frozen=True, slots=True)
class Wrapper:
    """How to read one template's pages: made by `webominer.learn`, and given to `webominer.extract`.

    `elsewhere` has the places of amounts that are known to be outside its list. With it, a page that shows an amount in
    a new place is searched for further cards, as every page is when the list is `irregular`.
    `warnings` are from learning, and are not saved.
    """

    kind: Kind
    columns: tuple[WrapperColumn, ...] = ()
    automaton: Automaton = ()
    locator: Locator = field(default_factory=Locator)
    texture: Texture = field(default_factory=Texture)
    captions: frozenset[str] = frozenset()
    acceptance: float = 1.0
    url: str | None = None
    warnings: tuple[str, ...] = field(default=(), compare=False)
    elsewhere: frozenset[str] | None = None
    irregular: bool = False

    @property
    def shown(self) -> list[WrapperColumn]:
        return [column for column in self.columns if not column.hidden]

    @property
    def is_taught(self) -> bool:
        """Whether the user has named any of its columns."""
        return any(column.named for column in self.columns)

    @property
    def corrections(self) -> list[WrapperColumn]:
        """The columns that replace a mined field of the products."""
        return [column for column in self.columns if column.governs]

    @property
    def gives_own_table(self) -> bool:
        """Whether its table, and not the page's products, is what its user is after. Fares have no links."""
        if self.kind != "products":
            return self.kind != "embedded"
        is_renamed = any(column.named or column.name != column.key for column in self.columns)
        return is_renamed or not any(column.type == "link" for column in self.columns)

    def has_list_of(self, other: "Wrapper") -> bool:
        """Whether the two read records in the same place."""
        if "detail" in (self.kind, other.kind):
            return self.kind == other.kind
        return self.locator.tag == other.locator.tag and bool({*self.locator.lists} & {*other.locator.lists})

    @property
    def pattern(self) -> str:
        """The squeezed automaton, such as `image link(name) text? price+`."""
        return _pattern(self.automaton, self.columns)

    @property
    def schema(self) -> TableSchema:
        """Its table's layout. An optional field is a nullable column, and a loop a child table."""
        return _schema("records", self.automaton, self.columns)

    def save(self, path: str | PathLike[str]) -> None:
        try:
            Path(path).write_text(to_json(self), encoding="utf-8", errors="replace")
        except OSError as error:
            cause = f"The wrapper cannot be written to {path} ({error.strerror})"
            raise UsageError(f"{cause}; choose another place.") from error

    @staticmethod
    def load(path: str | PathLike[str]) -> "Wrapper":
        try:
            with Path(path).open("rb") as file:
                text = file.read(LARGEST + 1)
        except OSError as error:
            raise InputError(f"The wrapper {path} cannot be read ({error.strerror}); check the path.") from error
        if len(text) > LARGEST:
            raise InputError(f"{path} is over {LARGEST // 10**6} MB, too large for a wrapper; check the path.")
        return from_json(text, str(path))


def _pattern(automaton: Automaton, columns: Sequence[WrapperColumn]) -> str:
    terms = []
    for index, state in enumerate(automaton):
        own = [column for column in columns if index in column.states]
        if not state.loop:
            terms.append(_term(state, own) + "?" * state.optional)
            continue
        name = own[0].name if own else ""
        if len(state.loop) == 1 and not state.loop[0].loop:
            body = _term(state.loop[0], own)
        else:
            body = f"{name}({_pattern(state.loop, own[0].columns if own else ())})"
        terms.append(body + ("*" if state.optional else "+"))
    return " ".join(terms)


def _term(state: State, columns: Sequence[WrapperColumn]) -> str:
    """The sort of object, and the column's name where that says more."""
    sort = state.seen[0].kind
    if sort == "text" and any(column.part == "url" for column in columns):
        sort = "link"
    elif sort == "text" and (columns[0].type if columns else state.seen[0].type) == "money":
        sort = "price"
    name = columns[0].name if columns else ""
    return sort if name.rstrip("_0123456789") in ("", sort) else f"{sort}({name})"


def _schema(name: str, automaton: Automaton, columns: Sequence[WrapperColumn]) -> TableSchema:
    plain, children = [], []
    for column in columns:
        if column.hidden:
            continue
        if column.is_list:
            children.append(TableSchema(column.name, (TableColumn(column.name, column.type, nullable=False),)))
        elif column.columns:
            children.append(
                _schema(column.name, automaton[column.states[0]].loop if column.states else (), column.columns)
            )
        else:
            always = any(not automaton[at].optional for at in column.states if at < len(automaton))
            plain.append(TableColumn(column.name, column.type, not always or column.profile.filled < 1))
    return TableSchema(name, tuple(plain), tuple(children))


def to_json(wrapper: Wrapper) -> str:
    """The text of a wrapper's file. `pattern` is written for the reader, and is not read back."""
    body = {name: value for name, value in _plain(wrapper).items() if name != "warnings"}
    return _layout({"format": FORMAT, "version": VERSION, "pattern": wrapper.pattern, **body}, 0) + "\n"


def _plain(value: Any) -> Any:
    """A value as JSON values, without the fields that are at their default."""
    if isinstance(value, Symbol):
        return {name: part for name, part in value._asdict().items() if part != Symbol._field_defaults.get(name)}
    if is_dataclass(value):
        defaults = {f.name: f.default if f.default_factory is MISSING else f.default_factory() for f in fields(value)}
        return {name: _plain(part) for name, default in defaults.items() if (part := getattr(value, name)) != default}
    if isinstance(value, (tuple, frozenset)):
        return [_plain(item) for item in (sorted(value) if isinstance(value, frozenset) else value)]
    return value


def _layout(value: Any, depth: int) -> str:
    """Indented JSON, with whatever fits on one line left there."""
    line = json.dumps(value, ensure_ascii=False)
    if len(line) + 2 * depth <= _WIDTH or not isinstance(value, (dict, list)):
        return line
    if isinstance(value, dict):
        parts = [f"{json.dumps(name)}: {_layout(part, depth + 1)}" for name, part in value.items()]
    else:
        parts = [_layout(part, depth + 1) for part in value]
    return f"{line[0]}\n" + ",\n".join("  " * (depth + 1) + part for part in parts) + f"\n{'  ' * depth}{line[-1]}"


@cache
def _adapter() -> TypeAdapter[Wrapper]:
    return TypeAdapter(Wrapper)


def from_json(text: str | bytes, name: str = "The wrapper") -> Wrapper:
    cure = "make one with webominer learn"
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{name} is not JSON (line {error.lineno}: {error.msg}); mend that, or {cure}.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not JSON in UTF-8; save it so, or {cure}.") from error
    if not isinstance(data, dict) or data.pop("format", None) != FORMAT:
        raise InputError(f"{name} is not a wrapper; {cure}.")
    if (version := data.pop("version", None)) not in (VERSION, str(VERSION)):
        raise InputError(f"{name} has format version {version}, and this release reads {VERSION}; upgrade, or {cure}.")
    data.pop("pattern", None)
    try:
        wrapper = _adapter().validate_python(data, extra="forbid")
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise InputError(f"{name} is faulty at {where} ({first['msg'].lower()}); mend that, or {cure}.") from error
    if wrapper.kind != "embedded" and (fault := _fault(wrapper.columns, wrapper.automaton, wrapper.kind == "detail")):
        raise InputError(f"{name} is faulty: {fault}; mend that, or {cure}.")
    return wrapper


def _fault(columns: Sequence[WrapperColumn], automaton: Automaton, is_detail: bool) -> str | None:
    """What an edit by hand may have broken."""
    if not columns or not automaton or not all(state.seen for state in automaton):
        return "it has no columns, no states, or a state that has seen nothing"
    if is_detail and not all(state.loop or (state.seen[0].position or "0").isdecimal() for state in automaton):
        return "a state's position is not a number"
    for column in columns:
        if not column.name.strip() or not column.name.isprintable():
            return f"{column.name!r} cannot name a column"
        if sum(other.name == column.name or other.key == column.key for other in columns) > 1:
            return f"two columns have the name or key of {column.name!r}"
        if not all(0 <= number < inf for number in _figures(column.profile)):
            return f"the profile of {column.name!r} has a figure that is negative or not finite"
        if not all(0 <= at < len(automaton) for at in column.states):
            return f"the column {column.name!r} reads a state that there is not"
        is_loop = column.columns and column.states
        if is_loop and (fault := _fault(column.columns, automaton[column.states[0]].loop, is_detail=False)):
            return fault
    return None


def _figures(profile: Profile) -> list[float]:
    return [value for value in astuple(profile) if isinstance(value, (int, float))]
