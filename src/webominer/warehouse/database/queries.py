"""The user's own SQL, which can read everything and change nothing; and any table or view, whole."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from sqlalchemy import Connection, MetaData, Table, inspect, select

from webominer.model import UsageError
from webominer.warehouse.database.connections import Warehouse
from webominer.warehouse.database.engines import LOCK_PATIENCE
from webominer.warehouse.database.errors import WarehouseError
from webominer.warehouse.records.tables import PREFIX, typed_tables

Rows = tuple[list[str], Iterator[dict[str, Any]]]

_ONLY_READS = "Only one query that reads can be run here; begin it with SELECT or WITH."
_SEE_TABLES = "run webominer sql with no query to see the tables and their columns"
# The last is what the full-text index asks for by itself.
_READING_PRAGMAS = frozenset(
    ("table_info", "table_xinfo", "table_list", "index_list", "foreign_key_list", "data_version")
)
_NOT_READS = frozenset(
    (sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_DETACH, sqlite3.SQLITE_TRANSACTION, sqlite3.SQLITE_SAVEPOINT)
)


@contextmanager
def query(warehouse: Warehouse, sql: str) -> Iterator[Rows]:
    """The result's column names, and its rows as they come."""
    sql = sql.strip().removeprefix("\ufeff").rstrip("; \n\r\t")
    if not sql:
        raise UsageError(f"The query is empty; {_SEE_TABLES}.")
    with (_on_sqlite if warehouse.path else _on_postgresql)(warehouse, sql) as cursor:
        if not cursor.description:
            raise UsageError(_ONLY_READS)
        columns = _distinct([column[0] for column in cursor.description])
        yield columns, (dict(zip(columns, map(_exportable, row), strict=True)) for row in cursor)


def _distinct(names: Sequence[str]) -> list[str]:
    """A join's second `name` is `name_2`."""
    columns: list[str] = []
    for name in names:
        choices = (name, *(f"{name}_{number}" for number in range(2, len(names) + 2)))
        columns.append(next(choice for choice in choices if choice not in columns))
    return columns


def _exportable(value: Any) -> Any:
    return value.hex() if isinstance(value, bytes) else value


def _authorize(action: int, subject: str | None, *_: str | None) -> int:
    """A read-only file still lets ATTACH and VACUUM INTO write other files, and a pragma undo `query_only`."""
    refused = action in _NOT_READS or (
        action == sqlite3.SQLITE_PRAGMA and (subject or "").lower() not in _READING_PRAGMAS
    )
    return sqlite3.SQLITE_DENY if refused else sqlite3.SQLITE_OK


@contextmanager
def _on_sqlite(warehouse: Warehouse, sql: str) -> Iterator[Any]:
    assert warehouse.path
    address = f"{warehouse.path.resolve().as_uri()}?mode=ro"
    with closing(sqlite3.connect(address, uri=True, timeout=LOCK_PATIENCE, isolation_level=None)) as driver:
        try:
            driver.execute("PRAGMA query_only = ON")
            driver.set_authorizer(_authorize)
            yield driver.execute(sql)
        except sqlite3.Error as error:
            if any(sign in str(error) for sign in ("readonly", "authoriz", "one statement")):
                raise UsageError(_ONLY_READS) from error
            raise WarehouseError(f"The query failed ({error}); {_SEE_TABLES}.") from error


@contextmanager
def _on_postgresql(warehouse: Warehouse, sql: str) -> Iterator[Any]:
    """A cursor can be declared only for a single query, and this one's transaction is read-only and never committed."""
    import psycopg

    with warehouse.read() as connection:
        driver: Any = connection.connection.driver_connection
        try:
            with driver.cursor("webominer_query") as cursor:
                yield cursor.execute(sql)
        except psycopg.Error as error:
            cause = error.diag.message_primary or str(error)
            is_query = sql.lstrip("( \n").lower().startswith(("select", "with", "values", "table", "--", "/*"))
            if not is_query or any(
                sign in cause for sign in ("read-only", "multiple commands", "data-modifying", "INTO")
            ):
                raise UsageError(_ONLY_READS) from error
            raise WarehouseError(f"The query failed ({cause}); {_SEE_TABLES}.") from error
        finally:
            driver.rollback()


def readable_tables(connection: Connection) -> dict[str, list[str]]:
    """The views and the tables of records, with their columns: what is meant for users' queries."""
    inspector = inspect(connection)
    views = {name: [column["name"] for column in inspector.get_columns(name)] for name in inspector.get_view_names()}
    typed = {name: table.columns.keys() for name, table in typed_tables(connection).items()}
    return dict(sorted(views.items())) | typed


def table_rows(connection: Connection, name: str) -> Rows:
    """All of a view, or of a table of records, whose prefix may be left out."""
    typed, wanted = typed_tables(connection), name.strip().lower()
    table = typed.get(wanted, typed.get(PREFIX + wanted))
    if table is None and wanted in inspect(connection).get_view_names():
        table = Table(wanted, MetaData(), autoload_with=connection)
    if table is None:
        choice = ", ".join(["offers", "history", *readable_tables(connection)])
        raise UsageError(f"There is no table {name!r}; choose from {choice}.")
    rows = connection.execute(select(table).order_by(*table.primary_key), execution_options={"yield_per": 1000})
    return table.columns.keys(), map(dict, rows.mappings())
