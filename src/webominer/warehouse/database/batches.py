"""Statements over many rows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from operator import attrgetter
from typing import Any, Literal, TypeVar

from sqlalchemy import Connection, Table, bindparam, func, insert, select, update
from sqlalchemy.dialects import postgresql, sqlite

from webominer.warehouse.database.engines import is_sqlite
from webominer.warehouse.database.prepared import Columns, Prepared, as_rows

_Item = TypeVar("_Item")
# What becomes of a row whose primary key is taken: an error, nothing, or an update of its other columns.
OnConflict = Literal["fail", "ignore", "update"]
_BATCH = 500  # values in one IN list; both databases limit a statement's parameters
_LAST_ID = Prepared(select(func.last_insert_rowid()))


def batches(items: Iterable[_Item], size: int = _BATCH) -> Iterator[list[_Item]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def columns_of(items: Sequence[object], names: Iterable[str]) -> dict[str, list[Any]]:
    """These attributes of the items, as columns."""
    return {name: list(map(attrgetter(name), items)) for name in names}


def insert_rows(
    connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]], on_conflict: OnConflict = "fail"
) -> None:
    """Each row holds the same columns. Unlike a plain execute, does nothing for no rows."""
    if rows:
        insert_columns(connection, table, {name: [row[name] for row in rows] for name in rows[0]}, {}, on_conflict)


def insert_columns(
    connection: Connection, table: Table, columns: Columns, shared: Mapping[str, Any], on_conflict: OnConflict = "fail"
) -> None:
    """Insert the rows of the `columns`, all of which have the `shared` values."""
    if any(columns.values()):
        _insert(is_sqlite(connection), table, (*columns, *shared), on_conflict).run_many(connection, columns, shared)


def insert_numbered(connection: Connection, table: Table, columns: Columns, shared: Mapping[str, Any]) -> Sequence[int]:
    """As `insert_columns`, and return the rows' new ids."""
    if not is_sqlite(connection):
        numbering = insert(table).returning(table.c.id, sort_by_parameter_order=True)
        return connection.scalars(numbering, as_rows(columns, shared)).all()
    insert_columns(connection, table, columns, shared)
    stop = _LAST_ID.scalar(connection) + 1  # SQLite has one writer, so they are consecutive
    return range(stop - max(map(len, columns.values())), stop)


def without_empty(columns: Columns) -> Columns:
    """Leave out the columns that hold only nulls, which take the driver longer than values do."""
    return {name: values for name, values in columns.items() if values.count(None) < len(values)}


def update_rows(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Each row holds the table's primary key and the same columns to set."""
    if rows:
        keys = table.primary_key.columns.keys()
        columns = {f"key_{name}" if name in keys else name: [row[name] for row in rows] for name in rows[0]}
        _update(table, tuple(name for name in rows[0] if name not in keys)).run_many(connection, columns, {})


@lru_cache(maxsize=256)
def _insert(on_sqlite: bool, table: Table, names: tuple[str, ...], on_conflict: OnConflict) -> Prepared:
    statement = (sqlite.insert(table) if on_sqlite else postgresql.insert(table)).inline()
    if on_conflict == "ignore":
        statement = statement.on_conflict_do_nothing()
    elif on_conflict == "update":
        keys = table.primary_key.columns.keys()
        others = {name: statement.excluded[name] for name in names if name not in keys}
        statement = statement.on_conflict_do_update(index_elements=keys, set_=others)
    return Prepared(statement, names)


@lru_cache(maxsize=256)
def _update(table: Table, names: tuple[str, ...]) -> Prepared:
    return Prepared(update(table).where(*(key == bindparam(f"key_{key.name}") for key in table.primary_key)), names)
