"""A typed table of records as a person browses it: filtered, sorted and a page at a time."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, func, or_, select

from webominer.model import Column, UsageError
from webominer.model.schema import TableSchema
from webominer.warehouse.database.batches import batches
from webominer.warehouse.records.filters import matches
from webominer.warehouse.records.tables import PREFIX, table_schemas, typed_tables

_ADDRESS_TYPES = ("link", "image", "media")
_ORIGIN = (Column("site", "text"), Column("page_url", "link"))


@dataclass(frozen=True, slots=True)
class TableSummary:
    name: str
    rows: int
    sites: tuple[str, ...]
    columns: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class RecordQuery:
    """A filter and an order. Each of the `words` must be in some column, each of `contains` in its own."""

    words: str = ""
    contains: Mapping[str, str] = field(default_factory=dict)
    sort: str | None = None
    descending: bool = False


@dataclass(frozen=True, slots=True)
class RecordView:
    """Some of `total` rows. The `repeated` columns hold lists: of values, or of rows where the field is nested."""

    name: str
    columns: tuple[Column, ...]
    repeated: tuple[str, ...]
    items: tuple[dict[str, Any], ...]
    total: int


def table_summaries(connection: Connection) -> list[TableSummary]:
    tables, found = typed_tables(connection), []
    for name, schema in table_schemas(connection).items():
        site = tables[PREFIX + name].c.site
        counts = connection.execute(select(site, func.count()).group_by(site).order_by(site)).all()
        columns = tuple(dict.fromkeys(each.name for each in (*schema.columns, *schema.children)))  # type: ignore[attr-defined]
        found.append(TableSummary(name, sum(count for _, count in counts), tuple(site for site, _ in counts), columns))
    return found


def rows_of_site(connection: Connection, site: str) -> dict[str, int]:
    """A site's rows in each table that has any."""
    typed = typed_tables(connection)
    tables = {name: typed[PREFIX + name] for name in table_schemas(connection)}
    counts = {
        name: connection.scalar(select(func.count()).where(table.c.site == site)) for name, table in tables.items()
    }
    return {name: count for name, count in counts.items() if count}


def view_records(
    connection: Connection, schema: TableSchema, query: RecordQuery, limit: int | None = None, offset: int = 0
) -> RecordView:
    tables = typed_tables(connection)
    table = tables[PREFIX + schema.name]
    children = {child.name: tables[f"{table.name}__{child.name}"] for child in schema.children}
    # A list of values is a child table, and also a text in its parent; it is shown once, in the text's place.
    types = {column.name: column.type for column in schema.columns}
    types |= {child.name: child.columns[0].type if len(child.columns) == 1 else "text" for child in schema.children}
    columns = (*(Column(name, type) for name, type in types.items()), *_ORIGIN)
    _check_names(query, [column.name for column in columns], children)

    nested = {child.name: child.columns for child in schema.children}

    def holds(name: str, text: str) -> ColumnElement[bool]:
        if (child := children.get(name)) is None:
            return matches(table.c[name], types.get(name, "text"), text)
        matching = or_(*(matches(child.c[each.name], each.type, text) for each in nested[name]))
        return select(child).where(child.c.record_id == table.c.id, matching).exists()

    worded = [column.name for column in columns if column.type not in _ADDRESS_TYPES]
    conditions = [or_(*(holds(name, word) for name in worded)) for word in query.words.split()]
    conditions += [holds(name, text) for name, text in query.contains.items()]
    chosen = select(table).where(*conditions)
    total = connection.execute(select(func.count()).select_from(chosen.subquery())).scalar_one()
    if query.sort:
        is_text = Column(query.sort, "text") in columns
        key: ColumnElement[Any] = func.lower(table.c[query.sort]) if is_text else table.c[query.sort]
        chosen = chosen.order_by((key.desc() if query.descending else key.asc()).nulls_last())
    rows = [dict(row) for row in connection.execute(chosen.order_by(table.c.id).limit(limit).offset(offset)).mappings()]
    for name, child in children.items():
        lists = _lists(connection, child, [row["id"] for row in rows])
        for row in rows:
            row[name] = lists[row["id"]]
    return RecordView(schema.name, columns, tuple(children), tuple(rows), total)


def _check_names(query: RecordQuery, names: Sequence[str], children: Mapping[str, Table]) -> None:
    for name in filter(None, [query.sort, *query.contains]):
        if name not in names:
            raise UsageError(f"The table has no column {name!r}; choose from {', '.join(names)}.")
    if query.sort in children:
        raise UsageError(f"{query.sort} holds several values in each row; sort by another column.")


def _values_of(child: Table) -> list[Any]:
    return [column for column in child.c if not column.primary_key]


def _lists(connection: Connection, child: Table, record_ids: Sequence[int]) -> defaultdict[int, list[Any]]:
    columns, found = _values_of(child), defaultdict(list)
    query = select(child.c.record_id, *columns).order_by(child.c.position)
    for some in batches(record_ids):
        for id, *values in connection.execute(query.where(child.c.record_id.in_(some))):
            named = {column.name: value for column, value in zip(columns, values, strict=True)}
            found[id].append(values[0] if len(values) == 1 else named)
    return found
