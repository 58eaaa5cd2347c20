"""What a user does with a site's wrappers. Each change is a new version, so none is ever lost."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from webominer.loading.records.storing import move_to_table, table_name
from webominer.loading.records.tables import rebuild
from webominer.loading.records.templates import Template, address_shape, stored_wrapper
from webominer.model import UsageError
from webominer.warehouse import Connection, Warehouse, WarehouseError
from webominer.warehouse.records.tables import PREFIX, lock_tables
from webominer.warehouse.records.templates import (
    StoredTemplate,
    add_template,
    add_version,
    change_template,
    remove_template,
    site_templates,
    versions,
)
from webominer.warehouse.shops import Shop, ensure_shop, find_shop, lock_shop, shop_called, shop_for
from webominer.wrappers import Wrapper
from webominer.wrappers.editing import override
from webominer.wrappers.wrapper import to_json


@dataclass(frozen=True, slots=True)
class WrapperVersion:
    site: str
    template: int
    version: int
    state: str
    created_at: datetime
    reason: str
    table: str | None
    pattern: str


def list_wrappers(warehouse: Warehouse, site: str | None = None) -> list[WrapperVersion]:
    """Each template's current wrapper, or every version of one site's."""
    with warehouse.read() as connection:
        return [
            WrapperVersion(
                site=template.site,
                template=template.number,
                version=version.version,
                state="" if version.version < template.version else "pinned" if template.pinned else "current",
                created_at=version.created_at,
                reason=version.reason,
                table=template.table_name and PREFIX + template.table_name,
                pattern=stored_wrapper(version.body).pattern,
            )
            for template in site_templates(connection, find_shop(connection, site).id if site else None)
            for version in versions(connection, template.id)[0 if site else -1 :]
        ]


def wrapper_file(warehouse: Warehouse, site: str, number: int | None = None) -> str:
    with warehouse.read() as connection:
        return _one_template(connection, find_shop(connection, site), number).body


@contextmanager
def _changing(warehouse: Warehouse, site: str, number: int | None) -> Iterator[tuple[Connection, StoredTemplate]]:
    with warehouse.write() as connection:
        lock_shop(connection, (shop := find_shop(connection, site)).id)
        yield connection, _one_template(connection, shop, number)


def _chosen_templates(connection: Connection, shop: Shop, number: int | None = None) -> list[StoredTemplate]:
    """The site's template of this number; by default all of them."""
    known = site_templates(connection, shop.id)
    if not known:
        raise WarehouseError(f"{shop.name} has no wrapper yet; crawl or load one of its list pages first.")
    if chosen := [template for template in known if number in (None, template.number)]:
        return chosen
    numbers = ", ".join(str(template.number) for template in known)
    raise UsageError(f"{shop.name} has no template {number}; choose from {numbers}.")


def _one_template(connection: Connection, shop: Shop, number: int | None = None) -> StoredTemplate:
    template, *others = _chosen_templates(connection, shop, number)
    if others:
        raise UsageError(f"{shop.name} has {len(others) + 1} templates; say which with --template (see wrapper list).")
    return template


def _new_version(connection: Connection, template: StoredTemplate, body: str, reason: str) -> int:
    version = add_version(connection, template.id, body, reason, by_user=True)
    if template.table_name:
        lock_tables(connection)
        rebuild(connection, template.table_name)
    return version


def pin(warehouse: Warehouse, site: str, number: int | None = None, *, pinned: bool = True) -> list[StoredTemplate]:
    """Pin or unpin one of a site's templates, by default all, and return them."""
    with warehouse.write() as connection:
        lock_shop(connection, (shop := find_shop(connection, site)).id)
        for template in (chosen := _chosen_templates(connection, shop, number)):
            change_template(connection, template.id, pinned=pinned)
    return chosen


def roll_back(warehouse: Warehouse, site: str, number: int | None = None, to: int | None = None) -> tuple[str, int]:
    """Go back to a version, by default the one before, and pin it. Returns the site's name and that version."""
    with _changing(warehouse, site, number) as (connection, template):
        known = {version.version: version for version in versions(connection, template.id)}
        to = template.version - 1 if to is None else to
        if template.version == 1:
            raise UsageError("The wrapper has no earlier version to go back to; learn and save another to replace it.")
        if to not in known or to == template.version:
            raise UsageError(f"The wrapper has no earlier version {to}; choose from 1 to {template.version - 1}.")
        _new_version(connection, template, known[to].body, f"rolled back to version {to}")
        change_template(connection, template.id, pinned=True)  # or the next crawl would only change it again
    return template.site, to


def override_field(warehouse: Warehouse, site: str, number: int | None, field: str, selector: str) -> StoredTemplate:
    """Read a field by a CSS selector. An empty one ends the override."""
    with _changing(warehouse, site, number) as (connection, template):
        reason = f"{field} from {selector}" if selector else f"{field} as mined"
        _new_version(connection, template, to_json(override(stored_wrapper(template.body), field, selector)), reason)
    return template


def set_table(warehouse: Warehouse, site: str, number: int | None, name: str) -> tuple[str, str]:
    """Move a template's records to the table of this name. Returns the site's name and the table's in SQL."""
    with _changing(warehouse, site, number) as (connection, template):
        move_to_table(connection, template, name := table_name(name))
    return template.site, PREFIX + name


def forget(warehouse: Warehouse, site: str, number: int | None = None) -> StoredTemplate:
    """Delete a template with its versions and its records. Offers stay."""
    with _changing(warehouse, site, number) as (connection, template):
        lock_tables(connection)
        remove_template(connection, template.id)
        if template.table_name:
            rebuild(connection, template.table_name)
    return template


def save_wrapper(
    warehouse: Warehouse, site: str, wrapper: Wrapper, number: int | None = None, *, start: str | None = None
) -> tuple[StoredTemplate, bool]:
    """Make a wrapper the site's, for the template of this number, else the one with the same list, else a new one.

    A site with no address gets `start`. Returns the template, and whether the site is new.
    """
    if wrapper.kind == "embedded":
        raise UsageError(
            "This wrapper leaves everything to mining, as a crawl does anyway; there is no need to save it."
        )
    with warehouse.write() as connection:
        is_new, shop = not shop_called(connection, site), shop_for(connection, site)
        lock_shop(connection, ensure_shop(connection, shop.name, url=shop.url or start).id)
        known = _chosen_templates(connection, shop, number) if number else site_templates(connection, shop.id)
        if same := next((one for one in known if number or wrapper.has_list_of(stored_wrapper(one.body))), None):
            _new_version(connection, same, to_json(wrapper), "saved")
            return same, is_new
        new = Template.new(wrapper)
        id = add_template(connection, shop.id, f"{new.key}{len(known)}", new.identity)
        add_version(connection, id, to_json(wrapper), "saved", by_user=True)
        change_template(connection, id, addresses=[address_shape(wrapper.url)] if wrapper.url else [])
        return site_templates(connection, shop.id)[-1], is_new
