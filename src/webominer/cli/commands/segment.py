"""`webominer segment`."""

from pathlib import Path
from typing import Annotated

import typer

from webominer.api.segmenting import segment_in_browser, segment_markup
from webominer.cli.console import say
from webominer.cli.output import Format, Output
from webominer.exporting import new_file
from webominer.fetching.browser import BrowserError
from webominer.model import MissingExtraError, UsageError
from webominer.sources.documents import is_address, read_document
from webominer.vision.blocks import DEFAULT_GRANULARITY, FULL_COHERENCE


def command(
    source: Annotated[str, typer.Argument(help="A file, an address, or - for standard input.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="A .png file for the drawn blocks, or a .json file."),
    ] = None,
    granularity: Annotated[
        int,
        typer.Option(min=1, max=FULL_COHERENCE, help="Divide until every block is this coherent. Higher is finer."),
    ] = DEFAULT_GRANULARITY,
    example: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help="Text of one record, such as its name. Finds the data region. Repeatable."),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Measure the page in Chromium, or go by its markup alone.")] = True,
) -> None:
    """Divide a page into visual blocks, and print their tree as JSON."""
    output = None if output == Path("-") else output
    if output and output.suffix.lower() not in (".png", ".json"):
        raise UsageError(f"The name {output} does not say what to write; end it in .png or .json.")
    picture_path = output if output and output.suffix.lower() == ".png" else None
    if picture_path and not browser:
        raise UsageError("Drawing the blocks needs the browser; leave out --no-browser.")
    document, examples = read_document(source), example or ()
    found = picture = None
    if browser:
        address = source if is_address(source) else None
        try:
            found, picture = segment_in_browser(
                document, granularity, examples, address=address, draw=bool(picture_path)
            )
        except (BrowserError, MissingExtraError) as error:
            if picture_path:
                raise
            say(f"No browser, so the page is segmented by its DOM alone. {error}")
    if found and not picture and not found.root.text and document.tree.text(0):
        say("The browser drew no text, as when a page waits for scripts, so the page is segmented by its DOM alone.")
        found = None
    found = found or segment_markup(document, granularity, examples)
    if picture_path and picture:
        with new_file(picture_path) as stream:
            stream.write(picture)
        say(f"Drew the blocks in {picture_path}.")
    else:
        Output(Format.JSON, output).document(found.to_dict())
