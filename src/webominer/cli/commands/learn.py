"""`webominer learn`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from webominer.cli.console import say
from webominer.cli.options import RenderOption, UrlOption
from webominer.cli.output import Format, Output
from webominer.model import UsageError
from webominer.model.schema import TableSchema
from webominer.model.text import printable
from webominer.sources.documents import read_document
from webominer.wrappers import Wrapper, learn
from webominer.wrappers.wrapper import to_json


def command(
    pages: Annotated[
        list[str],
        typer.Argument(metavar="PAGE...", help="Saved pages or addresses of one template; - for standard input."),
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Save the wrapper here; - for standard output."),
    ] = None,
    example: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="A value of one record. A name given again starts the next record."),
    ] = None,
    url: UrlOption = None,
    detail: Annotated[
        bool, typer.Option("--detail", help="Each page is about one thing, whatever lists it has.")
    ] = False,
    render: RenderOption = False,
) -> None:
    """Learn a wrapper from list pages, examples or detail pages, and print its pattern and table schema."""
    examples = _records(example or [])
    wrapper = learn([read_document(page, url=url, render=render) for page in pages], examples, detail)
    for warning in wrapper.warnings:
        say(warning)
    if output:
        Output.choose(Format.JSON, output).write(to_json(wrapper))
    if output == Path("-"):
        say(_described(wrapper))
        return
    Output(Format.TABLE).write(f"{printable(_described(wrapper))}\n")
    say(f"Saved; apply it with: webominer extract PAGE --wrapper {output}" if output else "Add -o FILE to save it.")


def _records(options: list[str]) -> list[dict[str, str]]:
    records: list[dict[str, str]] = []
    for option in options:
        name, equals, value = option.partition("=")
        if not equals:
            raise UsageError(f'The example {option!r} has no name; write it as --example name="Desk lamp".')
        if not records or name.strip() in records[-1]:
            records.append({})
        records[-1][name.strip()] = value
    return records


def _described(wrapper: Wrapper) -> str:
    if wrapper.kind == "embedded":
        return "Pattern: none\n\nThe products' fields are those that extract gives."
    return "\n".join([f"Pattern: {wrapper.pattern}", *_tables(wrapper.schema)])


def _tables(schema: TableSchema, parent: str = "") -> Iterator[str]:
    yield f"\nTable {schema.name}" + (f" (child of {parent})" if parent else "")
    width = max((len(column.name) for column in schema.columns), default=0)
    for column in schema.columns:
        yield f"  {column.name:<{width}}  {column.type:<8}  {'nullable' if column.nullable else 'not null'}"
    for child in schema.children:
        yield from _tables(child, schema.name)
