"""`webominer extract`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from webominer.api.extraction import mine_document
from webominer.cli.console import FAILURE, PARTLY_FAILED, say
from webominer.cli.options import RenderOption, UrlOption
from webominer.cli.output import Format, FormatOption, Output, OutputOption, columns_of, row_of
from webominer.cli.tables import table
from webominer.document import Document
from webominer.mining.explanation import explain as explanation
from webominer.mining.products import Context
from webominer.mining.records.typed import typed_rows
from webominer.model import Page, Product, UsageError, WebOMinerError
from webominer.sources.documents import read_document

_SHOWN_FIELDS = ("name", "price", "regular_price", "currency", "availability", "url")


def command(
    sources: Annotated[
        list[str], typer.Argument(metavar="SOURCE...", help="Saved pages, addresses, or - for standard input.")
    ],
    url: UrlOption = None,
    format: FormatOption = None,
    output: OutputOption = None,
    wrapper: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Read the pages with this wrapper, made by learn.")
    ] = None,
    render: RenderOption = False,
    explain: Annotated[bool, typer.Option("--explain", help="Say on standard error why each choice was made.")] = False,
) -> None:
    """Mine pages and print their products, or else their main list.

    JSON holds everything found on the page; the other formats hold its main records.
    """
    out = Output.choose(format, output, piped=Format.JSON)
    read = _reader(wrapper, main_records_only=out.format is not Format.JSON) if wrapper else mine_document
    pages = []
    for source in sources:
        try:
            document = read_document(source, url=url, render=render)
            page = read(document)
        except WebOMinerError as error:
            if len(sources) == 1 or isinstance(error, UsageError):
                raise
            say(f"Error: {error}")
            continue
        if explain:
            say("\n".join([*explanation(Context.of(document)), ""]))
        for note in page.warnings if wrapper else _notes(page):
            say(f"{source}: {note}" if len(sources) > 1 else note)
        pages.append((source, page))
    if pages:
        _write(out, pages, several=len(sources) > 1)
    if len(pages) < len(sources):
        raise typer.Exit(PARTLY_FAILED if pages else FAILURE)


def _reader(path: Path, *, main_records_only: bool) -> Callable[[Document], Page]:
    from webominer.wrappers import Wrapper  # loads pydantic, which plain extraction can do without

    saved = Wrapper.load(path)

    def read(document: Document) -> Page:
        page = mine_document(document, saved)
        # Columns that the user named are the main records, even on a shop's page.
        return replace(page, products=()) if main_records_only and saved.gives_own_table else page

    return read


def _notes(page: Page) -> Sequence[str]:
    if page.products or page.kind == "record_list":
        return page.warnings
    if page.warnings:
        return [f"No products found. {page.warnings[0]}", *page.warnings[1:]]
    cause = "it reads as an article" if page.kind == "article" else "no block on it has a name and a price"
    return [f"No products found: {cause}."]


def _write(out: Output, pages: list[tuple[str, Page]], *, several: bool) -> None:
    if out.format is Format.JSON:
        out.document([page.to_dict() for _, page in pages] if several else pages[0][1].to_dict())
    elif out.format is Format.TABLE:
        tables = []
        for source, page in pages:
            if rows := _rows(page, typed=False):
                columns = _SHOWN_FIELDS if page.products else list(rows[0])
                tables.append(table(columns, rows, title=source if several else page.heading or page.title))
        out.show(*tables)
    else:
        typed = out.format in (Format.XLSX, Format.PARQUET)
        rows = [
            ({"source_page": source} if several else {}) | row for source, page in pages for row in _rows(page, typed)
        ]
        out.rows(list(dict.fromkeys(column for row in rows for column in row)) or columns_of(Product), rows)


def _rows(page: Page, typed: bool) -> list[dict[str, Any]]:
    """The products, else the first record set."""
    if page.products or not page.record_sets or page.obstacle:
        return [row_of(product) for product in page.products]
    records = page.record_sets[0]
    return [dict(row) for row in (typed_rows(records, page.url, page.language) if typed else records.rows)]
