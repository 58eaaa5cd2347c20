"""Keeping the typed tables in step with the raw records and the wrappers."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from typing import Any

from webominer.loading.records.layout import Shared, lay_out, schema_of
from webominer.loading.records.templates import stored_wrapper
from webominer.mining.money import MoneyFormat
from webominer.mining.records.typed import ColumnReader, counts_hours
from webominer.model import MAX_AMOUNT, Cell
from webominer.model.records import Cells, Origin
from webominer.model.schema import TableSchema
from webominer.warehouse import Connection
from webominer.warehouse.records.raw import RawRecord, raw_records
from webominer.warehouse.records.tables import Row, drop_table, make_table, put_rows, table_schema
from webominer.warehouse.records.templates import StoredTemplate, table_templates
from webominer.wrappers.profiles import texts_in

Rows = dict[str | None, list[Row]]  # the table's under None, and each child's under its name


def _layout(templates: Sequence[StoredTemplate]) -> list[Shared]:
    return lay_out({template.id: stored_wrapper(template.body).columns for template in templates})


def rebuild(connection: Connection, name: str) -> None:
    """Make the table afresh from the raw records of the templates that feed it; with none, drop it."""
    if not (templates := table_templates(connection, name)):
        drop_table(connection, name)
        return
    shared, rows = _layout(templates), defaultdict[str | None, list[Row]](list)
    for template in templates:
        for table, typed in _typed(shared, template, raw_records(connection, template.id)).items():
            rows[table] += typed
    schema = _admitting(schema_of(name, shared, len(templates)), rows)
    make_table(connection, schema)
    put_rows(connection, schema, rows)


def refresh(connection: Connection, template: StoredTemplate, keys: Collection[str]) -> None:
    """Bring these records of a template into its table, which is rebuilt if they need it to change."""
    assert template.table_name
    templates = table_templates(connection, template.table_name)
    shared = _layout(templates)
    rows = _typed(shared, template, raw_records(connection, template.id, keys))
    wanted = _admitting(schema_of(template.table_name, shared, len(templates)), rows)
    present = table_schema(connection, template.table_name)
    if present and _serves(present, wanted):
        put_rows(connection, present, rows)
    else:
        rebuild(connection, template.table_name)


def _admitting(schema: TableSchema, rows: Mapping[str | None, Sequence[Row]], own: str | None = None) -> TableSchema:
    """A field that the automaton requires may be missing or unreadable in a record, which is stored all the same."""
    columns = [
        replace(column, nullable=column.nullable or any(row.get(column.name) is None for row in rows.get(own, ())))
        for column in schema.columns
    ]
    return TableSchema(
        schema.name, tuple(columns), tuple(_admitting(each, rows, each.name) for each in schema.children)
    )


def _serves(present: TableSchema, wanted: TableSchema) -> bool:
    """It has the same columns, and is at least as ready to take nulls."""
    if (present.name, len(present.columns), len(present.children)) != (
        wanted.name,
        len(wanted.columns),
        len(wanted.children),
    ):
        return False
    columns = zip(present.columns, wanted.columns, strict=True)
    return all(has in (wants, replace(wants, nullable=True)) for has, wants in columns) and all(
        map(_serves, present.children, wanted.children)
    )


def _typed(shared: Sequence[Shared], template: StoredTemplate, records: Sequence[RawRecord]) -> Rows:
    by_locale = defaultdict[Origin, list[RawRecord]](list)
    for record in records:
        by_locale[replace(record.origin, page_url="")].append(record)
    rows: Rows = defaultdict(list)
    for origin, group in by_locale.items():
        values = _values(shared, template.id, origin, [record.cells for record in group])
        for record, row in zip(group, values, strict=True):
            seen = {"page_url": record.origin.page_url, "first_seen": record.first_seen, "last_seen": record.last_seen}
            rows[None].append({"id": record.id, "site": template.site, **row, **seen})
        for column in shared:
            if column.child and (source := column.sources.get(template.id)):
                items = [
                    ({"record_id": record.id, "position": position}, item)
                    for record in group
                    for position, item in enumerate(_items(record.cells.get(source.key), source.key), 1)
                ]
                values = _values(column.inner, template.id, origin, [item for _, item in items])
                rows[column.child] += [place | row for (place, _), row in zip(items, values, strict=True)]
    return rows


def _items(cell: Cell, key: str) -> list[Cells]:
    """A child table's rows. One site's single author is one row beside another's several."""
    return [
        {key: item} if isinstance(item, str) else item for item in ([cell] if isinstance(cell, str) else cell or ())
    ]


def _values(shared: Sequence[Shared], template: int, origin: Origin, records: Sequence[Cells]) -> list[dict[str, Any]]:
    money = MoneyFormat(origin.decimal_mark, tuple(origin.currencies.split()))
    own = [(column, column.sources[template]) for column in shared if template in column.sources]
    in_hours = counts_hours([source.type for _, source in own])
    rows: list[dict[str, Any]] = [{} for _ in records]
    for column, source in own:
        if column.is_nested and column.child:
            continue
        cells = [record.get(source.key) for record in records]
        evidence = [*(text for cell in cells for text in texts_in(cell)), *source.profile.samples]
        reader = ColumnReader("text" if column.is_list else column.type, evidence, money, origin.language, in_hours)
        for row, cell in zip(rows, cells, strict=True):
            if cell:
                row |= _value(column, reader, cell)
    return rows


def _value(column: Shared, reader: ColumnReader, cell: Cell) -> dict[str, Any]:
    if column.is_nested:
        return {column.name: json.dumps(cell, ensure_ascii=False)}
    text = ", ".join(texts_in(cell))
    value = reader.value(text)
    if isinstance(value, datetime):
        return {column.name: value.date()} | ({column.extra: value.time()} if column.extra else {})
    if isinstance(value, Decimal):
        return {column.name: value, column.extra: reader.currency(text)} if abs(value) < MAX_AMOUNT else {}
    return {column.name: value}
