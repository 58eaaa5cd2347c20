"""Statements over many rows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import Connection, Table, Update, bindparam, insert, update

_Item = TypeVar("_Item")
_BATCH = 500  # values in one IN list; both databases limit a statement's parameters


def batches(items: Iterable[_Item], size: int = _BATCH) -> Iterator[list[_Item]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def insert_rows(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Unlike a plain execute, does nothing for no rows."""
    if rows:
        connection.execute(insert(table), rows)


def update_rows(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Each row holds the table's primary key and the same columns to set."""
    if rows:
        keys = table.primary_key.columns.keys()
        named = [{f"key_{name}" if name in keys else name: value for name, value in row.items()} for row in rows]
        connection.execute(_update_by_key(table), named)


@cache
def _update_by_key(table: Table) -> Update:
    return update(table).where(*(key == bindparam(f"key_{key.name}") for key in table.primary_key))
