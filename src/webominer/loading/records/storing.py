"""Storing what a run has learned of a template, and the records that it read."""

import json
from collections import Counter
from collections.abc import Mapping

from webominer.loading.records.rows import PageRecords
from webominer.loading.records.tables import rebuild, refresh
from webominer.loading.records.templates import Template
from webominer.model import Capture
from webominer.model.records import Cells
from webominer.values.links import clean_link, digest
from webominer.warehouse import Connection
from webominer.warehouse.records.raw import forget_records, store_records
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
from webominer.wrappers.wrapper import to_json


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
    connection: Connection,
    shop: Shop,
    capture: Capture,
    fetch_id: int,
    template: Template,
    records: PageRecords,
    table: str | None,
) -> None:
    """`table` is the one that the user has named for this run."""
    stored = store_template(connection, shop, template)
    if not (table or stored.table_name or records.is_table):
        return
    lock_tables(connection)
    name = table or stored.table_name or default_table(connection, shop, template.kin)
    if name != stored.table_name:
        move_to_table(connection, stored, name)
    feeding = table_templates(connection, name)
    rows = _by_key(template, records, capture)
    # A record that one of the site's other templates showed before a redesign is not a second record.
    forget_records(
        connection, [other.id for other in feeding if other.shop_id == shop.id and other.id != stored.id], rows
    )
    store_records(connection, stored.id, fetch_id, capture.at, records.origin, rows)
    refresh(connection, next(other for other in feeding if other.id == stored.id), rows.keys())


def _by_key(template: Template, records: PageRecords, capture: Capture) -> Mapping[str, Cells]:
    """Records with no link of their own are told apart by their list too: one flight number flies every day."""
    wrapper, identity = template.wrapper, template.identity
    links = {column.key for column in wrapper.columns if column.type == "link"}
    place = "" if links & set(identity[:1]) else capture.list_url or capture.url
    keyed, seen = {}, Counter[str]()
    for row in records.rows:
        values = [clean_link(str(row.get(key, ""))) if key in links else row.get(key) for key in identity]
        known_by = json.dumps([capture.url] if wrapper.kind == "detail" else [place, *values])
        seen[known_by] += 1
        keyed[digest(f"{known_by} {seen[known_by]}")] = row
    return keyed
