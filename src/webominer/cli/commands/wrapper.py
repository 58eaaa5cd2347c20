"""`webominer wrapper`: the wrappers that the warehouse keeps for its sites."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from webominer.cli.console import say
from webominer.cli.options import DEFAULT_DB, DbOption
from webominer.cli.output import Format, FormatOption, Output, OutputOption
from webominer.loading.records import managing
from webominer.loading.records.tables import stored_wrapper
from webominer.model import UsageError
from webominer.values.links import shop_name
from webominer.warehouse import Connection, Warehouse
from webominer.warehouse.records.tables import PREFIX
from webominer.warehouse.records.templates import StoredTemplate, site_templates, versions
from webominer.warehouse.shops import Shop, ensure_shop, find_shop, lock_shop, shop_called
from webominer.wrappers import Wrapper

command = typer.Typer(no_args_is_help=True, help="See and steer the wrappers that crawl and load keep for each site.")

Site = Annotated[str, typer.Argument(metavar="SITE", help="The site's name, or an address on it.")]
Number = Annotated[int | None, typer.Option("--template", metavar="N", help="Which one, if the site has several.")]


@contextmanager
def _changing(db: str, site: str) -> Iterator[tuple[Connection, Shop]]:
    with Warehouse.open(db) as warehouse, warehouse.write() as connection:
        shop = find_shop(connection, site)
        lock_shop(connection, shop.id)
        yield connection, shop


@contextmanager
def _changing_one(db: str, site: str, number: int | None) -> Iterator[tuple[Connection, StoredTemplate]]:
    with _changing(db, site) as (connection, shop):
        yield connection, managing.one_template(connection, shop, number)


@command.command("list")
def list_(
    site: Annotated[str | None, typer.Argument(metavar="[SITE]", help="List every version of this site's.")] = None,
    format: FormatOption = None,
    output: OutputOption = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """List each site's templates with their current wrappers, or one site's with their history."""
    out = Output.choose(format, output)
    with Warehouse.open(db) as warehouse, warehouse.read() as connection:
        rows = [
            {
                "site": template.site,
                "template": template.number,
                "version": version.version,
                "state": "" if version.version < template.version else "pinned" if template.pinned else "current",
                "created_at": version.created_at,
                "reason": version.reason,
                "table": template.table_name and PREFIX + template.table_name,
                "pattern": stored_wrapper(version.body).pattern,
            }
            for template in site_templates(connection, find_shop(connection, site).id if site else None)
            for version in versions(connection, template.id)[0 if site else -1 :]
        ]
    columns = ("site", "template", "version", "state", "created_at", "reason", "table", "pattern")
    out.listing(columns, rows, if_none="There is no wrapper; crawl and load learn them from list pages.")


@command.command()
def show(site: Site, template: Number = None, output: OutputOption = None, db: DbOption = DEFAULT_DB) -> None:
    """Print a site's current wrapper as a file that extract --wrapper and wrapper save read."""
    with Warehouse.open(db) as warehouse, warehouse.read() as connection:
        body = managing.one_template(connection, find_shop(connection, site), template).body
    Output.choose(Format.JSON, output).write(body)


@command.command()
def save(
    site: Site,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A wrapper made by learn.")],
    template: Number = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Have the site's later crawls use this wrapper."""
    wrapper = Wrapper.load(file)
    with Warehouse.open(db, create=True) as warehouse, warehouse.write() as connection:
        known = shop_called(connection, site)
        shop = known or ensure_shop(connection, shop_name(site) if "://" in site else site)
        number = managing.save_wrapper(connection, shop, wrapper, template)
    say(f"Saved as template {number} of {shop.name}" + ("." if known else ", a site that is new to this warehouse."))


@command.command()
def pin(site: Site, template: Number = None, db: DbOption = DEFAULT_DB) -> None:
    """Keep a site's wrappers as they are: a page that no longer fits is then an error, not a cause for repair."""
    _pin(db, site, template, pinned=True)


@command.command()
def unpin(site: Site, template: Number = None, db: DbOption = DEFAULT_DB) -> None:
    """Let a site's wrappers be extended and repaired again."""
    _pin(db, site, template, pinned=False)


def _pin(db: str, site: str, template: int | None, *, pinned: bool) -> None:
    with _changing(db, site) as (connection, shop):
        for chosen in managing.chosen_templates(connection, shop, template):
            managing.pin(connection, chosen, pinned=pinned)
            state = f"pinned at version {chosen.version}" if pinned else "not pinned"
            say(f"Template {chosen.number} of {shop.name} is {state}.")


@command.command()
def rollback(
    site: Site,
    to: Annotated[int | None, typer.Option(metavar="VERSION", help="By default, the one before the current.")] = None,
    template: Number = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Go back to an earlier version of a site's wrapper, and pin it."""
    with _changing_one(db, site, template) as (connection, chosen):
        version = managing.roll_back(connection, chosen, to)
    say(f"{chosen.site} is back at the wrapper of version {version}, and pinned there.")


@command.command()
def override(
    site: Site,
    field: Annotated[str, typer.Argument(metavar="FIELD", help="A column or a product field, such as price.")],
    selector: Annotated[
        str | None, typer.Argument(metavar="[SELECTOR]", help="CSS; end it with @name for an attribute.")
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="End the override.")] = False,
    template: Number = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Read a field from the first match of a CSS selector in each record, from the next crawl on."""
    if remove == bool(selector):
        raise UsageError("Give either a selector, as in: wrapper override SITE price span.now, or --remove.")
    with _changing_one(db, site, template) as (connection, chosen):
        managing.override_field(connection, chosen, field, selector or "")
    say(
        f"From the next crawl, {field} of {chosen.site} is "
        + (f"read from {selector}." if selector else "mined again.")
    )


@command.command()
def table(
    site: Site,
    name: Annotated[str, typer.Argument(metavar="NAME", help="Sites that are given one name share the table.")],
    template: Number = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Move a site's records, now and later, to the table of this name."""
    with _changing_one(db, site, template) as (connection, chosen):
        name = managing.set_table(connection, chosen, name)
    say(f"The records of {chosen.site} are in {PREFIX}{name}.")


@command.command()
def forget(site: Site, template: Number = None, db: DbOption = DEFAULT_DB) -> None:
    """Delete a template with its wrappers and records, so that the next crawl learns it afresh. Offers stay."""
    with _changing_one(db, site, template) as (connection, chosen):
        managing.forget(connection, chosen)
    say(f"Template {chosen.number} of {chosen.site} is forgotten.")
