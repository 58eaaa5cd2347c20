"""A wrapper: where a template's records are, the automaton that reads one, and the columns that come out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import Literal

from webominer.mining.records.columns import Part
from webominer.mining.records.runs import Texture
from webominer.model import ColumnType
from webominer.model.schema import TableColumn, TableSchema
from webominer.wrappers.automaton import Automaton, State
from webominer.wrappers.locator import Locator
from webominer.wrappers.profiles import Profile

# An `embedded` wrapper is for products that are not repeated markup. It has no automaton, and leaves them to mining.
Kind = Literal["products", "records", "detail", "embedded"]


@dataclass(frozen=True, slots=True)
class Cut:
    """The value is the part of a field's text between these two; "" is the text's start or end.

    `last` means the last `before` in the text, not the first.
    """

    before: str = ""
    after: str = ""
    last: bool = False


@dataclass(frozen=True, slots=True)
class WrapperColumn:
    """One `part` of what any of its `states` consumes, unless a CSS `selector` says where the value is.

    `key` stays the same through renaming and repair. `named` marks a name that the user gave, and `governs` a column
    that replaces the product field of its name. A loop's column has the `columns` of its items: rows, or with
    `is_list` the values of the only one.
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


@dataclass(frozen=True, slots=True)
class Wrapper:
    """Made by `webominer.learn`, and given to `webominer.extract`. `warnings` are from learning, and are not saved."""

    kind: Kind
    columns: tuple[WrapperColumn, ...] = ()
    automaton: Automaton = ()
    locator: Locator = field(default_factory=Locator)
    texture: Texture = field(default_factory=Texture)
    captions: frozenset[str] = frozenset()
    acceptance: float = 1.0
    url: str | None = None
    warnings: tuple[str, ...] = field(default=(), compare=False)

    @property
    def shown(self) -> list[WrapperColumn]:
        return [column for column in self.columns if not column.hidden]

    @property
    def gives_own_table(self) -> bool:
        """Whether its table, and not the page's products, is what its user is after. Fares have no links."""
        if self.kind != "products":
            return self.kind != "embedded"
        is_renamed = any(column.named or column.name != column.key for column in self.columns)
        return is_renamed or not any(column.type == "link" for column in self.columns)

    @property
    def pattern(self) -> str:
        """The squeezed automaton, such as `image link(name) text? price+`."""
        return _pattern(self.automaton, self.columns)

    @property
    def schema(self) -> TableSchema:
        """An optional field is a nullable column, and a loop a child table."""
        return _schema("records", self.automaton, self.columns)

    def save(self, path: str | PathLike[str]) -> None:
        from webominer.wrappers.file import save  # which imports this module

        save(self, path)

    @staticmethod
    def load(path: str | PathLike[str]) -> "Wrapper":
        from webominer.wrappers.file import load

        return load(path)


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
