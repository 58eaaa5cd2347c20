"""Storing what a run has learned of a template, and the records that it read."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from webominer.loading.records.tables import rebuild, refresh
from webominer.loading.records.templates import Template
from webominer.model import Capture, Cell
from webominer.values.links import clean_link, digest
from webominer.warehouse import Connection
from webominer.warehouse.records.raw import Cells, Origin, forget_records, store_records
from webominer.warehouse.records.tables import LONGEST_TABLE_NAME, PREFIX, identifier, lock_tables
from webominer.warehouse.records.templates import (
    StoredTemplate,
    add_template,
    add_version,
    change_template,
    table_names,
    table_templates,
    template_by_key,
    versions,
)
from webominer.warehouse.shops import Shop
from webominer.wrappers.reading import Extraction
from webominer.wrappers.wrapper import WrapperColumn, to_json


@dataclass(frozen=True, slots=True)
class PageRecords:
    """One page's records by column key. `is_table` is whether they deserve a table without the user's asking."""

    template: Template
    rows: tuple[Cells, ...]
    origin: Origin
    is_table: bool
    repaired: bool


def keyed_rows(columns: Sequence[WrapperColumn], reading: Extraction) -> tuple[Cells, ...]:
    """By key and not by name, so that renaming a column loses nothing."""
    filled = [(column, reading.cells[column.key]) for column in columns]
    return tuple(
        {column.key: _keyed(column, cells[row]) for column, cells in filled if row in cells}
        for row in range(len(reading.spans))
    )


def _keyed(column: WrapperColumn, cell: Cell) -> Cell:
    if not cell or isinstance(cell, str) or column.is_list:
        return cell
    rows = [row for row in cell if not isinstance(row, str)]
    return [{inner.key: _keyed(inner, row.get(inner.name)) for inner in column.columns} for row in rows]


def table_name(typed: str) -> str:
    """As the user gives it, with or without the prefix."""
    return identifier(typed.lower().removeprefix(PREFIX), "table", longest=LONGEST_TABLE_NAME).rstrip("_")


def store_template(connection: Connection, shop: Shop, template: Template) -> StoredTemplate:
    """Add the versions that the warehouse lacks, unless the user has made or pinned one meanwhile."""
    stored = template_by_key(connection, shop.id, template.key)
    id = stored.id if stored else add_template(connection, shop.id, template.key, template.identity)
    unsaved = template.changes[max((stored.version if stored else 0) - template.base, 0) :]
    if stored and unsaved and (stored.pinned or any(v.by_user for v in versions(connection, id)[template.base + 1 :])):
        unsaved = ()
    for change in unsaved:
        add_version(connection, id, to_json(change.wrapper), change.reason, by_user=template.edited and not stored)
    addresses = tuple(dict.fromkeys([*(stored.addresses if stored else ()), *template.addresses]))
    if stored and not unsaved and addresses == stored.addresses:
        return stored
    change_template(connection, id, addresses=addresses)
    stored = template_by_key(connection, shop.id, template.key)
    assert stored
    return stored


def move_to_table(connection: Connection, template: StoredTemplate, name: str) -> None:
    """Its records leave the table that they were in, which goes when no other template feeds it."""
    lock_tables(connection)
    change_template(connection, template.id, table_name=name)
    for changed in filter(None, dict.fromkeys([template.table_name, name])):
        rebuild(connection, changed)


def default_table(connection: Connection, shop: Shop, kin: str | None = None) -> str:
    """That of the template it was derived from, else one named after the site."""
    related = template_by_key(connection, shop.id, kin) if kin else None
    if related and related.table_name:
        return related.table_name
    return identifier(shop.name, "site", table_names(connection), LONGEST_TABLE_NAME - 3)


def store_page_records(
    connection: Connection, shop: Shop, capture: Capture, fetch_id: int, records: PageRecords, table: str | None
) -> None:
    """`table` is the one that the user has named for this run."""
    stored = store_template(connection, shop, records.template)
    if not (table or stored.table_name or records.is_table):
        return
    lock_tables(connection)
    name = table or stored.table_name or default_table(connection, shop, records.template.kin)
    if name != stored.table_name:
        move_to_table(connection, stored, name)
    feeding = table_templates(connection, name)
    rows = _by_key(records, capture)
    # A record that one of the site's other templates showed before a redesign is not a second record.
    forget_records(
        connection, [other.id for other in feeding if other.shop_id == shop.id and other.id != stored.id], rows
    )
    store_records(connection, stored.id, fetch_id, capture.at, records.origin, rows)
    refresh(connection, next(other for other in feeding if other.id == stored.id), rows.keys())


def _by_key(records: PageRecords, capture: Capture) -> Mapping[str, Cells]:
    """Records with no link of their own are told apart by their list too: one flight number flies every day."""
    wrapper, identity = records.template.wrapper, records.template.identity
    links = {column.key for column in wrapper.columns if column.type == "link"}
    place = "" if links & set(identity[:1]) else capture.list_url or capture.url
    keyed, seen = {}, Counter[str]()
    for row in records.rows:
        values = [clean_link(str(row.get(key, ""))) if key in links else row.get(key) for key in identity]
        known_by = json.dumps([capture.url] if wrapper.kind == "detail" else [place, *values])
        seen[known_by] += 1
        keyed[digest(f"{known_by} {seen[known_by]}")] = row
    return keyed
