"""Prepared statements, for what runs once for each page or each offer.

SQLAlchemy spends several times as long on a call, and on each of its rows, as SQLite does. So on SQLite a statement is
compiled once and given straight to the driver, with its values converted by SQLAlchemy's own types. On PostgreSQL,
where the round trip costs more than that, it is executed as usual.
"""

import json
import sqlite3
from collections import namedtuple
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import repeat
from typing import Any, NamedTuple

from sqlalchemy import ARRAY, Boolean, ColumnElement, Connection, Select, TypeDecorator, bindparam
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.dml import UpdateBase
from sqlalchemy.sql.functions import FunctionElement
from sqlalchemy.types import JSON, TypeEngine

from webominer.warehouse.database.engines import is_sqlite

Columns = Mapping[str, Sequence[Any]]
_Convert = Callable[[Any], Any]
_SQLITE = sqlite.dialect()


class _Parameter(NamedTuple):
    name: str
    convert: _Convert | None
    is_hashable: bool
    literal: tuple[Any, ...]  # its value, if the statement itself has one


class Prepared:
    """A statement with named parameters. An INSERT or UPDATE without values sets its `columns`."""

    def __init__(self, statement: Select[*tuple[Any, ...]] | UpdateBase, columns: Sequence[str] | None = None) -> None:
        self._statement, self._columns = statement, columns

    def run(self, connection: Connection, /, **values: Any) -> Sequence[Any]:
        """The rows that it returns, if any, as named tuples."""
        if not self._goes_to_driver(connection):
            result = connection.execute(self._statement, values)
            return result.all() if result.returns_rows else ()
        given = ((convert, literal[0] if literal else values[name]) for name, convert, _, literal in self._parameters)
        bound = [convert(value) if convert else value for convert, value in given]
        rows = self._on_driver(connection, sqlite3.Connection.execute, bound)
        return rows and self._converted(rows)

    def scalars(self, connection: Connection, /, **values: Any) -> list[Any]:
        return [row[0] for row in self.run(connection, **values)]

    def scalar(self, connection: Connection, /, **values: Any) -> Any:
        """The first row's first value, or None."""
        rows = self.run(connection, **values)
        return rows[0][0] if rows else None

    def run_many(self, connection: Connection, columns: Columns, shared: Mapping[str, Any]) -> None:
        """Run it for each row of the `columns`, all of which have the `shared` values."""
        if not self._goes_to_driver(connection):
            connection.execute(self._statement, as_rows(columns, shared))
            return
        bound: list[Iterable[Any]] = []
        for name, convert, is_hashable, literal in self._parameters:
            if name not in columns:
                value = literal[0] if literal else shared[name]
                bound.append(repeat(convert(value) if convert else value))
            elif convert and is_hashable:  # times and prices recur
                bound.append(map({value: convert(value) for value in set(columns[name])}.get, columns[name]))
            else:
                bound.append(map(convert, columns[name]) if convert else columns[name])
        self._on_driver(connection, sqlite3.Connection.executemany, zip(*bound, strict=False))

    def _goes_to_driver(self, connection: Connection) -> bool:
        return is_sqlite(connection) and not self._compiled.prefetch  # which are the defaults that SQLAlchemy fills in

    def _on_driver(self, connection: Connection, execute: Callable[..., sqlite3.Cursor], values: object) -> list[Any]:
        if not connection.in_transaction():
            connection.begin()
        try:
            return execute(connection.connection.dbapi_connection, self._compiled.string, values).fetchall()
        except sqlite3.Error as error:
            raise DBAPIError.instance(self._compiled.string, None, error, sqlite3.Error) from error

    def _converted(self, rows: Sequence[Sequence[Any]]) -> list[Any]:
        as_row, converters = self._result
        if any(converters):
            pairs = zip(converters, zip(*rows, strict=True), strict=True)
            rows = list(zip(*(map(convert, values) if convert else values for convert, values in pairs), strict=True))
        return list(map(as_row, rows))

    @cached_property
    def _compiled(self) -> SQLCompiler:
        compiled = self._statement.compile(dialect=_SQLITE, column_keys=self._columns)
        assert isinstance(compiled, SQLCompiler)
        assert not compiled.post_compile_params, "use `among` for a list of values"
        return compiled

    @cached_property
    def _parameters(self) -> list[_Parameter]:
        found = []
        for name in self._compiled.positiontup or ():
            bind = self._compiled.binds[name]
            convert = bind.type.dialect_impl(_SQLITE).bind_processor(_SQLITE)
            found.append(
                _Parameter(name, convert, not isinstance(bind.type, JSON), () if bind.required else (bind.value,))
            )
        return found

    @cached_property
    def _result(self) -> tuple[_Convert, list[_Convert | None]]:
        columns = self._statement.exported_columns
        row = namedtuple("row", map(str, columns.keys()), rename=True)  # type: ignore[misc]
        return row._make, [column.type.dialect_impl(_SQLITE).result_processor(_SQLITE, None) for column in columns]


def as_rows(columns: Columns, shared: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [dict(zip(columns, row, strict=True), **shared) for row in zip(*columns.values(), strict=True)]


def among(column: ColumnElement[Any], name: str) -> ColumnElement[bool]:
    """Whether an id or a digest is in the parameter `name`. Unlike with IN, any number of them make one statement."""
    return _Among(column, bindparam(name, type_=_Values(column.type))).as_comparison(1, 2)


class _Values(TypeDecorator[Collection[Any]]):
    """An array; for SQLite, one in JSON."""

    impl = ARRAY
    cache_ok = True

    def __init__(self, item_type: TypeEngine[Any]) -> None:
        super().__init__(item_type)
        self.item_type = item_type

    def bind_processor(self, dialect: Any) -> _Convert:
        return (lambda values: json.dumps(list(values))) if dialect.name == "sqlite" else list


class _Among(FunctionElement[bool]):
    type = Boolean()
    inherit_cache = True


@compiles(_Among)
def _compile_among(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(clause, **options) for clause in element.clauses)
    on_sqlite = compiler.dialect.name == "sqlite"
    return f"{column} IN (SELECT value FROM json_each({values}))" if on_sqlite else f"{column} = ANY ({values})"
