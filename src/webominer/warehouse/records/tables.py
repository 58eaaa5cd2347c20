"""The typed tables of records. They are made on demand, outside Alembic, and can always be made again."""

import json
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    Connection,
    Date,
    Double,
    ForeignKey,
    Integer,
    MetaData,
    Table,
    Time,
    delete,
    func,
    insert,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.types import TypeEngine

from webominer.model.plain import plain
from webominer.model.schema import TableColumn, TableSchema
from webominer.warehouse.database.batches import batches, insert_rows
from webominer.warehouse.database.engines import is_sqlite
from webominer.warehouse.schema.base import Id, Moment, Money, Text
from webominer.warehouse.schema.records import record_tables, records

PREFIX = "records_"
OWN_COLUMNS = ("id", "site", "page_url", "first_seen", "last_seen", "record_id", "position")
# With the prefix, a child's name and a suffix, these stay within PostgreSQL's 63 bytes.
LONGEST_TABLE_NAME = 26
LONGEST_COLUMN_NAME = 40
_LONGEST_CHILD_NAME = 20
_LOCK = 0x77656272  # an advisory lock's number, of no meaning but to be ours
_RESERVED = postgresql.base.RESERVED_WORDS | sqlite.base.SQLiteIdentifierPreparer.reserved_words
_SYSTEM_COLUMNS = frozenset(("rowid", "oid", "ctid", "xmin", "xmax", "cmin", "cmax", "tableoid"))

_TYPES: dict[str, TypeEngine[Any]] = {
    "money": Money(),
    "integer": BigInteger(),
    "duration": BigInteger(),
    "number": Double(),
    "rating": Double(),
    "date": Date(),
    "time": Time().with_variant(
        sqlite.TIME(storage_format="%(hour)02d:%(minute)02d:%(second)02d", regexp=r"(\d+):(\d+):(\d+)"),  # type: ignore[no-untyped-call]
        "sqlite",
    ),
}

Row = Mapping[str, Any]


def _plain_letter(char: str) -> str:
    """A character as it stands in a name, or a space."""
    base = unicodedata.normalize("NFKD", char)[0]
    if base.isascii() or "LATIN" in unicodedata.name(base, ""):
        return base if base.isascii() and base.isalnum() else " "
    return char if unicodedata.category(char)[0] in "LM" else " "


def identifier(text: str, fallback: str, taken: Collection[str] = (), longest: int = LONGEST_COLUMN_NAME) -> str:
    """A name that needs no quoting in either database: lower-case words of `longest` bytes, and not a word of SQL's.

    Latin letters lose their accents; those of other scripts stay.
    """
    letters = "".join(map(_plain_letter, unicodedata.normalize("NFKC", text.casefold())))
    words = letters.split()
    name = "_".join(words if words and words[0][0].isalpha() else [fallback, *words])
    name = name.encode()[:longest].decode(errors="ignore").rstrip("_")
    name += "_" if name in _RESERVED or name in _SYSTEM_COLUMNS else ""
    numbered = (f"{name.rstrip('_')}_{number}" for number in range(2, len(taken) + 3))
    return name if name not in taken else next(other for other in numbered if other not in taken)


def child_name(column: str, taken: Collection[str]) -> str:
    return identifier(column, "items", taken, _LONGEST_CHILD_NAME)


def _tables(schema: TableSchema) -> dict[str | None, Table]:
    """The table under None, and its children under their names. Two underscores keep those from any table's name."""
    metadata = MetaData()

    def typed(columns: Sequence[TableColumn]) -> list[Column[Any]]:
        return [Column(each.name, _TYPES.get(each.type, Text()), nullable=each.nullable) for each in columns]

    parent = Table(
        PREFIX + schema.name,
        metadata,
        Column("id", Id, ForeignKey(records.c.id, ondelete="CASCADE"), primary_key=True, autoincrement=False),
        Column("site", Text, nullable=False),
        *typed(schema.columns),
        Column("page_url", Text, nullable=False),
        Column("first_seen", Moment, nullable=False),
        Column("last_seen", Moment, nullable=False),
    )
    tables: dict[str | None, Table] = {None: parent}
    for child in schema.children:
        tables[child.name] = Table(
            f"{parent.name}__{child.name}",
            metadata,
            Column("record_id", Id, ForeignKey(parent.c.id, ondelete="CASCADE"), primary_key=True),
            Column("position", Integer, primary_key=True, autoincrement=False),
            *typed(child.columns),
        )
    return tables


def lock_tables(connection: Connection) -> None:
    """Take the lock that comes before writing any record; without it, remaking a table could deadlock."""
    if not is_sqlite(connection):
        connection.execute(select(func.pg_advisory_xact_lock(_LOCK)))


def _schema(data: Mapping[str, Any]) -> TableSchema:
    columns = tuple(TableColumn(**column) for column in data["columns"])
    return TableSchema(data["name"], columns, tuple(map(_schema, data["children"])))


def table_schemas(connection: Connection) -> dict[str, TableSchema]:
    """The shape of each typed table, by its name without the prefix."""
    rows = connection.execute(select(record_tables).order_by(record_tables.c.name))
    return {name: _schema(json.loads(schema)) for name, schema in rows}


def table_schema(connection: Connection, name: str) -> TableSchema | None:
    stored = connection.scalar(select(record_tables.c.schema).where(record_tables.c.name == name))
    return _schema(json.loads(stored)) if stored else None


def typed_tables(connection: Connection) -> dict[str, Table]:
    """Every typed table and child table, by its full name."""
    return {table.name: table for schema in table_schemas(connection).values() for table in _tables(schema).values()}


def drop_table(connection: Connection, name: str) -> None:
    if schema := table_schema(connection, name):
        for table in reversed(_tables(schema).values()):
            table.drop(connection, checkfirst=True)
        connection.execute(delete(record_tables).where(record_tables.c.name == name))


def make_table(connection: Connection, schema: TableSchema) -> None:
    """An empty table and its children, in place of any of that name."""
    drop_table(connection, schema.name)
    for table in _tables(schema).values():
        table.create(connection)
    connection.execute(insert(record_tables).values(name=schema.name, schema=json.dumps(plain(schema))))


def put_rows(connection: Connection, schema: TableSchema, rows: Mapping[str | None, Sequence[Row]]) -> None:
    """Replace rows by id. Those under None go to the table, the others to the children of those names."""
    tables = _tables(schema)
    for ids in batches(row["id"] for row in rows[None]):
        connection.execute(delete(tables[None]).where(tables[None].c.id.in_(ids)))
    for name, table in tables.items():
        blank = dict.fromkeys(table.columns.keys())
        insert_rows(connection, table, [blank | dict(row) for row in rows.get(name, ())])
