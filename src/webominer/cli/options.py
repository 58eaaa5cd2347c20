"""Options that several commands share."""

from typing import Annotated, Any

import typer

from webominer.model.times import parse_time

DEFAULT_DB = "webominer.db"
MAX_ID = 2**63 - 1

DbOption = Annotated[
    str,
    typer.Option("--db", envvar="WEBOMINER_DB", metavar="PATH_OR_URL", help="The warehouse: a file, or postgresql://…"),
]
UrlOption = Annotated[str | None, typer.Option(help="The address of a saved page, to make its links absolute.")]
RenderOption = Annotated[bool, typer.Option("--render", help="Run the page's scripts in Chromium first.")]
ProductArgument = Annotated[list[str], typer.Argument(help="Its number from `compare`, or words that find only it.")]


def time_option(name: str, help: str) -> Any:
    """An option for a `datetime` parameter, typed as 2025-03-31, 2025-03-31T09:00, yesterday or 7d."""
    return typer.Option(name, parser=parse_time, metavar="TIME", help=help)
