"""`webominer wrapper`: the wrappers that the warehouse keeps for its sites."""

from pathlib import Path
from typing import Annotated

import typer

from webominer.api import wrappers
from webominer.api.connections import Warehouse
from webominer.cli.console import say
from webominer.cli.options import DEFAULT_DB, DbOption
from webominer.cli.output import Format, FormatOption, Output, OutputOption
from webominer.model import UsageError
from webominer.wrappers import Wrapper

command = typer.Typer(no_args_is_help=True, help="See and steer the wrappers that crawl and load keep for each site.")

Site = Annotated[str, typer.Argument(metavar="SITE", help="The site's name, or an address on it.")]
Number = Annotated[int | None, typer.Option("--template", metavar="N", help="Which one, if the site has several.")]


@command.command("list")
def list_(
    site: Annotated[str | None, typer.Argument(metavar="[SITE]", help="List every version of this site's.")] = None,
    format: FormatOption = None,
    output: OutputOption = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """List each site's templates with their current wrappers, or one site's with their history."""
    out = Output.choose(format, output)
    with Warehouse.open(db) as warehouse:
        found = wrappers.list_wrappers(warehouse, site)
    out.records(
        wrappers.WrapperVersion, found, if_none="There is no wrapper; crawl and load learn them from list pages."
    )


@command.command()
def show(site: Site, template: Number = None, output: OutputOption = None, db: DbOption = DEFAULT_DB) -> None:
    """Print a site's current wrapper as a file that extract --wrapper and wrapper save read."""
    with Warehouse.open(db) as warehouse:
        Output.choose(Format.JSON, output).write(wrappers.wrapper_file(warehouse, site, template))


@command.command()
def save(
    site: Site,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A wrapper made by learn.")],
    template: Number = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Have the site's later crawls use this wrapper."""
    wrapper = Wrapper.load(file)
    with Warehouse.open(db, create=True) as warehouse:
        saved, is_new = wrappers.save_wrapper(warehouse, site, wrapper, template)
    say(f"Saved as template {saved.number} of {saved.site}" + ", a site that is new to this warehouse" * is_new + ".")


@command.command()
def pin(site: Site, template: Number = None, db: DbOption = DEFAULT_DB) -> None:
    """Keep a site's wrappers as they are: a page that no longer fits is then an error, not a cause for repair."""
    _pin(db, site, template, pinned=True)


@command.command()
def unpin(site: Site, template: Number = None, db: DbOption = DEFAULT_DB) -> None:
    """Let a site's wrappers be extended and repaired again."""
    _pin(db, site, template, pinned=False)


def _pin(db: str, site: str, template: int | None, *, pinned: bool) -> None:
    with Warehouse.open(db) as warehouse:
        for chosen in wrappers.pin(warehouse, site, template, pinned=pinned):
            state = f"pinned at version {chosen.version}" if pinned else "not pinned"
            say(f"Template {chosen.number} of {chosen.site} is {state}.")


@command.command()
def rollback(
    site: Site,
    to: Annotated[int | None, typer.Option(metavar="VERSION", help="By default, the one before the current.")] = None,
    template: Number = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Go back to an earlier version of a site's wrapper, and pin it."""
    with Warehouse.open(db) as warehouse:
        site, version = wrappers.roll_back(warehouse, site, template, to)
    say(f"{site} is back at the wrapper of version {version}, and pinned there.")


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
    with Warehouse.open(db) as warehouse:
        chosen = wrappers.override_field(warehouse, site, template, field, selector or "")
    how = f"read from {selector}" if selector else "mined again"
    say(f"From the next crawl, {field} of {chosen.site} is {how}.")


@command.command()
def table(
    site: Site,
    name: Annotated[str, typer.Argument(metavar="NAME", help="Sites that are given one name share the table.")],
    template: Number = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Move a site's records, now and later, to the table of this name."""
    with Warehouse.open(db) as warehouse:
        site, name = wrappers.set_table(warehouse, site, template, name)
    say(f"The records of {site} are in {name}.")


@command.command()
def forget(site: Site, template: Number = None, db: DbOption = DEFAULT_DB) -> None:
    """Delete a template with its wrappers and records, so that the next crawl learns it afresh. Offers stay."""
    with Warehouse.open(db) as warehouse:
        chosen = wrappers.forget(warehouse, site, template)
    say(f"Template {chosen.number} of {chosen.site} is forgotten.")
