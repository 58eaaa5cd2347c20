"""What a user does with a site's wrappers. Each change is a new version, so none is ever lost."""

from webominer.loading.records.storing import move_to_table, table_name
from webominer.loading.records.tables import rebuild, stored_wrapper
from webominer.loading.records.templates import Template, address_shape
from webominer.model import UsageError
from webominer.warehouse import Connection, WarehouseError
from webominer.warehouse.records.tables import lock_tables
from webominer.warehouse.records.templates import (
    StoredTemplate,
    add_template,
    add_version,
    change_template,
    remove_template,
    site_templates,
    versions,
)
from webominer.warehouse.shops import Shop, lock_shop
from webominer.wrappers import Wrapper
from webominer.wrappers.editing import override
from webominer.wrappers.wrapper import to_json


def chosen_templates(connection: Connection, shop: Shop, number: int | None = None) -> list[StoredTemplate]:
    """The site's template of this number; by default all of them."""
    known = site_templates(connection, shop.id)
    if not known:
        raise WarehouseError(f"{shop.name} has no wrapper yet; crawl or load one of its list pages first.")
    if chosen := [template for template in known if number in (None, template.number)]:
        return chosen
    numbers = ", ".join(str(template.number) for template in known)
    raise UsageError(f"{shop.name} has no template {number}; choose from {numbers}.")


def one_template(connection: Connection, shop: Shop, number: int | None = None) -> StoredTemplate:
    template, *others = chosen_templates(connection, shop, number)
    if others:
        raise UsageError(f"{shop.name} has {len(others) + 1} templates; say which with --template (see wrapper list).")
    return template


def _new_version(connection: Connection, template: StoredTemplate, body: str, reason: str) -> int:
    version = add_version(connection, template.id, body, reason, by_user=True)
    if template.table_name:
        lock_tables(connection)
        rebuild(connection, template.table_name)
    return version


def pin(connection: Connection, template: StoredTemplate, pinned: bool = True) -> None:
    change_template(connection, template.id, pinned=pinned)


def roll_back(connection: Connection, template: StoredTemplate, to: int | None = None) -> int:
    """Go back to a version, by default the one before, and pin it: the next crawl would only change it again."""
    known = {version.version: version for version in versions(connection, template.id)}
    to = template.version - 1 if to is None else to
    if template.version == 1:
        raise UsageError("The wrapper has no earlier version to go back to; learn and save another to replace it.")
    if to not in known or to == template.version:
        raise UsageError(f"The wrapper has no earlier version {to}; choose from 1 to {template.version - 1}.")
    _new_version(connection, template, known[to].body, f"rolled back to version {to}")
    pin(connection, template)
    return to


def override_field(connection: Connection, template: StoredTemplate, field: str, selector: str) -> None:
    """An empty selector ends the override."""
    changed = override(stored_wrapper(template.body), field, selector)
    _new_version(
        connection, template, to_json(changed), f"{field} from {selector}" if selector else f"{field} as mined"
    )


def set_table(connection: Connection, template: StoredTemplate, name: str) -> str:
    move_to_table(connection, template, name := table_name(name))
    return name


def forget(connection: Connection, template: StoredTemplate) -> None:
    """With its versions and its records. Offers stay."""
    lock_tables(connection)
    remove_template(connection, template.id)
    if template.table_name:
        rebuild(connection, template.table_name)


def save_wrapper(connection: Connection, shop: Shop, wrapper: Wrapper, number: int | None = None) -> int:
    """Make a wrapper the site's, for the template of this number, else the one with the same list, else a new one.

    Returns the template's number.
    """
    if wrapper.kind == "embedded":
        raise UsageError(
            "This wrapper leaves everything to mining, as a crawl does anyway; there is no need to save it."
        )
    lock_shop(connection, shop.id)
    known = chosen_templates(connection, shop, number) if number else site_templates(connection, shop.id)
    if same := next((one for one in known if number or _same_list(stored_wrapper(one.body), wrapper)), None):
        _new_version(connection, same, to_json(wrapper), "saved")
        return same.number
    new = Template.new(wrapper)
    id = add_template(connection, shop.id, f"{new.key}{len(known)}", new.identity)
    add_version(connection, id, to_json(wrapper), "saved", by_user=True)
    change_template(connection, id, addresses=[address_shape(wrapper.url)] if wrapper.url else [])
    return site_templates(connection, shop.id)[-1].number


def _same_list(one: Wrapper, other: Wrapper) -> bool:
    if "detail" in (one.kind, other.kind):
        return one.kind == other.kind
    return one.locator.tag == other.locator.tag and bool({*one.locator.lists} & {*other.locator.lists})
