"""Records as their pages showed them. The typed tables are derived from these."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, delete, select

from webominer.model.records import Cells, Origin
from webominer.warehouse.database.batches import batches, insert_rows, update_rows
from webominer.warehouse.schema.records import records


@dataclass(frozen=True, slots=True)
class RawRecord:
    id: int
    cells: Cells
    origin: Origin
    first_seen: datetime
    last_seen: datetime


def store_records(
    connection: Connection, template_id: int, fetch_id: int, at: datetime, origin: Origin, rows: Mapping[str, Cells]
) -> None:
    """Store a page's `rows`, which are by their keys. A known record is updated, unless this page is older."""
    own = records.c.template_id == template_id
    known = {
        row.key: row
        for keys in batches(rows)
        for row in connection.execute(select(records).where(own, records.c.key.in_(keys)))
    }
    page = {name: getattr(origin, name) for name in Origin.__dataclass_fields__}
    new, newer, older = [], [], []
    for key, cells in rows.items():
        row = {"cells": json.dumps(cells, sort_keys=True), "fetch_id": fetch_id, "last_seen": at, **page}
        if not (before := known.get(key)):
            new.append(row | {"template_id": template_id, "key": key, "first_seen": at})
        elif at >= before.last_seen:
            newer.append(
                row | {"id": before.id} | ({"fetch_id": before.fetch_id} if row["cells"] == before.cells else {})
            )
        elif at < before.first_seen:
            older.append({"id": before.id, "first_seen": at})
    insert_rows(connection, records, new)
    update_rows(connection, records, newer)
    update_rows(connection, records, older)


def forget_records(connection: Connection, template_ids: Sequence[int], keys: Iterable[str]) -> None:
    for batch in batches(keys if template_ids else ()):
        connection.execute(delete(records).where(records.c.template_id.in_(template_ids), records.c.key.in_(batch)))


def raw_records(connection: Connection, template_id: int, keys: Iterable[str] | None = None) -> list[RawRecord]:
    """The template's records with these keys; by default all."""
    query = select(records).where(records.c.template_id == template_id).order_by(records.c.id)
    queries = [query] if keys is None else [query.where(records.c.key.in_(batch)) for batch in batches(keys)]
    return [
        RawRecord(
            row.id,
            json.loads(row.cells),
            Origin(row.page_url, row.language, row.decimal_mark, row.currencies),
            row.first_seen,
            row.last_seen,
        )
        for each in queries
        for row in connection.execute(each)
    ]
