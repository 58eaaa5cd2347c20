"""Options that several commands share."""

from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import Annotated, Any

import typer

from webominer.model import UsageError
from webominer.model.times import parse_span, parse_time

DEFAULT_DB = "webominer.db"

DbOption = Annotated[
    str,
    typer.Option("--db", envvar="WEBOMINER_DB", metavar="PATH_OR_URL", help="The warehouse: a file, or postgresql://…"),
]
UrlOption = Annotated[str | None, typer.Option(help="The address of a saved page, to make its links absolute.")]
RenderOption = Annotated[bool, typer.Option("--render", help="Run the page's scripts in Chromium first.")]
NotifyOption = Annotated[
    list[str] | None,
    typer.Option(envvar="WEBOMINER_NOTIFY", metavar="URL", help="An Apprise address; may be repeated."),
]
OwnOption = Annotated[str | None, typer.Option(metavar="SHOP", help="Mark this shop as yours; it is remembered.")]
OwnQueryArgument = Annotated[list[str] | None, typer.Argument(metavar="QUERY", help="Only your products like this.")]
ProductArgument = Annotated[list[str], typer.Argument(help="Its number from `compare`, or words that find only it.")]


def time_option(name: str, help: str) -> Any:
    """An option for a `datetime` parameter, typed as 2025-03-31, 2025-03-31T09:00, yesterday or 7d."""
    return typer.Option(name, parser=parse_time, metavar="TIME", help=help)


def span_option(help: str) -> Any:
    """An option for a `timedelta` parameter, typed as 12h or 7d."""
    return typer.Option(parser=parse_span, metavar="SPAN", help=help)


def percent_option(help: str, **settings: Any) -> Any:
    """An option for a `Decimal` parameter, typed as 19, 19% or 7,7."""
    return typer.Option(parser=_parse_percent, metavar="PERCENT", help=help, **settings)


def _parse_percent(typed: str | Decimal) -> Decimal:
    """Typer passes an option's default through here too."""
    with suppress(InvalidOperation):
        percent = Decimal(str(typed).strip().removesuffix("%").replace(",", "."))
        if 0 <= percent <= 100:
            return percent
    raise UsageError(f"{typed!r} is not a percentage; give a number between 0 and 100, such as 7.5.")
