"""`webominer discover`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table

from webominer.api.connections import Warehouse
from webominer.api.discovery import Candidate, Survey, Wanted, add_shops, discover
from webominer.cli.console import counted, say
from webominer.cli.options import DEFAULT_DB, DbOption
from webominer.cli.output import Format, FormatOption, Output, OutputOption, columns_of, row_of
from webominer.cli.tables import table
from webominer.search.rates import money

_BRIEF = ("url", "is_shop", "products", "matches", "known", "examples", "note")


def command(
    words: Annotated[list[str] | None, typer.Argument(metavar="QUERY", help="What the shops should sell.")] = None,
    file: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="Candidates: one address a line, or a WARC file.")
    ] = None,
    searxng: Annotated[
        str | None, typer.Option(envvar="WEBOMINER_SEARXNG", metavar="URL", help="Your own SearXNG server.")
    ] = None,
    own: Annotated[str | None, typer.Option(metavar="SHOP", help="Look for sellers of this shop's range.")] = None,
    delay: Annotated[float, typer.Option(min=0, max=600, metavar="SECONDS", help="Between requests to one host.")] = 1,
    add: Annotated[bool, typer.Option("--add", help="Schedule the shops that have a match.")] = False,
    format: FormatOption = None,
    output: OutputOption = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Find shops: read a few pages of each candidate, and rank the shops by how much of what you want they sell."""
    out = Output.choose(format, output)
    wanted = Wanted(" ".join(words or ()), own, file=file, searxng=searxng, delay=delay)
    has_warehouse = own or "://" in db or Path(db).exists()
    with Warehouse.open(db, create=not own) if has_warehouse else nullcontext() as warehouse:
        found = discover(warehouse, wanted, _tell)
    if out.format is Format.TABLE and found:
        out.show(candidate_table(found))
    else:
        rows = [row_of(each) if out.format in (Format.JSON, Format.JSONL) else _flat(each) for each in found]
        out.listing(columns_of(Candidate), rows, if_none="There is no candidate.")
    chosen = [each.url for each in found if (each.matches if wanted.query or own else each.is_shop)]
    if add and chosen:
        with Warehouse.open(db, create=True) as warehouse:
            names = add_shops(warehouse, chosen)
        say(f"Scheduled: {', '.join(names)}. The dashboard crawls them, and so does `webominer crawl --due`.")
    elif add:
        say("No shop has a match, so none was added.")


def candidate_table(found: list[Candidate]) -> Table:
    return table(_BRIEF, map(_flat, found))


def _tell(survey: Survey) -> None:
    say(f"{survey.url}: {counted(survey.pages, 'page')}, {counted(len(survey.products), 'product')}")


def _flat(candidate: Candidate) -> dict[str, object]:
    examples = (f"{each.name} {money(each.price, each.currency)}" for each in candidate.examples if each.price)
    return row_of(candidate) | {"examples": "; ".join(examples)}
