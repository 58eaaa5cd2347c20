"""The columns of one typed table, which the wrappers of several sites may share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from webominer.mining.records.naming import meaning_of, name_of_type
from webominer.model import ColumnType
from webominer.model.schema import TableColumn, TableSchema
from webominer.values.dates import find_time
from webominer.warehouse.records.tables import OWN_COLUMNS, child_name, identifier
from webominer.wrappers.pairing import pair_columns
from webominer.wrappers.wrapper import WrapperColumn

# Between sites, looking alike is not enough: it takes a name, shared words or a telling type besides.
_ENOUGH = 1.8


@dataclass(slots=True)
class Shared:
    """One column of the table, and the column that feeds it from each template, by the template's id.

    `extra` names the column beside it for an amount's currency or a date's time of day.
    `child` names the child table of a list or of nested rows, whose columns are `inner`.
    """

    name: str
    sources: dict[int, WrapperColumn]
    extra: str = ""
    child: str = ""
    inner: list["Shared"] = field(default_factory=list)

    @property
    def first(self) -> WrapperColumn:
        return next(iter(self.sources.values()))

    @property
    def is_nested(self) -> bool:
        return bool(self.first.columns) and not self.first.is_list

    @property
    def is_list(self) -> bool:
        return any(source.is_list for source in self.sources.values())

    @property
    def type(self) -> ColumnType:
        types = {source.type for source in self.sources.values()}
        return self.first.type if len(types) == 1 else "number" if types <= {"integer", "number", "rating"} else "text"


def lay_out(columns: Mapping[int, Sequence[WrapperColumn]], is_child: bool = False) -> list[Shared]:
    """Each template's columns join those of the templates before it, matched by name, type and content."""
    shared: list[Shared] = []
    for template, own in columns.items():
        own = [column for column in own if not column.hidden and not _is_wording(column)]
        pairs = {new: old for old, new in pair_columns([each.first for each in shared], own, enough=_ENOUGH).items()}
        for at, column in enumerate(own):
            if at in pairs:
                shared[pairs[at]].sources[template] = column
            else:
                shared.append(Shared("", {template: column}))
    _name(shared, is_child)
    return shared


def _is_wording(column: WrapperColumn) -> bool:
    """The same word in every record, such as "by" or "Details"."""
    return column.name.rstrip("_0123456789") == "label" and len(column.profile.samples) == 1 and not column.heading


def _name(shared: list[Shared], is_child: bool) -> None:
    taken, children = set(OWN_COLUMNS), set[str]()
    for column in sorted(shared, key=lambda column: not any(source.named for source in column.sources.values())):
        # The user's word, else the plain English one if any site uses it, whichever site came first.
        name = min(column.sources.values(), key=lambda one: (not one.named, meaning_of(one.name) != one.name)).name
        # A heading in another script gives way to its English meaning, where that is known.
        meaning = meaning_of(name)
        name = meaning if meaning and not any("a" <= char <= "z" for char in name.lower()) else name
        column.name = identifier(name, meaning or name_of_type(column.type), taken)
        taken.add(column.name)
    for column in shared:
        samples = [text for source in column.sources.values() for text in source.profile.samples]
        if column.is_list or column.is_nested:
            if not is_child:
                children.add(child := child_name(column.name, children))
                column.child, column.inner = child, _inner(column)
        elif column.type == "money" or (column.type == "date" and any(map(find_time, samples))):
            column.extra = identifier(
                f"{column.name}_{'currency' if column.type == 'money' else 'time'}", "", taken, 50
            )
            taken.add(column.extra)


def _inner(column: Shared) -> list[Shared]:
    if column.is_nested:
        return lay_out({template: source.columns for template, source in column.sources.items()}, is_child=True)
    values = {template: replace(source, is_list=False, columns=()) for template, source in column.sources.items()}
    inner = [Shared("", values)]
    _name(inner, is_child=True)
    return inner


def schema_of(name: str, shared: Sequence[Shared], templates: int) -> TableSchema:
    """A list is a child table, and also a text in its parent. What is nested twice over is JSON in the child."""
    columns, children = [], []
    for column in shared:
        is_sure = len(column.sources) == templates and all(each.profile.filled == 1 for each in column.sources.values())
        if column.child:
            children.append(schema_of(column.child, column.inner, len(column.sources)))
        if not (column.is_nested and column.child):
            columns.append(
                TableColumn(column.name, "text" if column.is_list or column.is_nested else column.type, not is_sure)
            )
        if column.extra:
            columns.append(TableColumn(column.extra, "text" if column.type == "money" else "time"))
    return TableSchema(name, tuple(columns), tuple(children))
