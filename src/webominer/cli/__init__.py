"""The command line. Each module of `commands` is one command, and defines it as `command`."""

import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from typing import Annotated

import typer

from webominer.cli import commands
from webominer.cli.console import FAILURE, INTERRUPTED, WRONG_USAGE, say
from webominer.model import UsageError, WebOMinerError


def command_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(commands.__path__)]


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"webominer {version('webominer')}")
        raise typer.Exit


def _root(
    _: Annotated[bool, typer.Option("--version", help="Show the version.", callback=_print_version)] = False,
) -> None:
    """Mine product lists and other list pages without selectors, keep price histories and compare shops."""


def build_app(names: Sequence[str]) -> typer.Typer:
    """An application with the named commands. A `command` is a function, or a `Typer` of subcommands."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_root)
    for name in names:
        command = import_module(f"{commands.__name__}.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main(argv: Sequence[str] | None = None) -> None:
    args = list(sys.argv[1:] if argv is None else argv)
    names = command_names()
    try:
        # Importing only the command in use keeps database and web libraries out of `extract`'s start-up.
        app = build_app(args[:1] if args and args[0] in names else names)
        app(args, prog_name="webominer")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except WebOMinerError as error:
        say(f"Error: {error}")
        sys.exit(WRONG_USAGE if isinstance(error, UsageError) else FAILURE)
