"""The command line. Each module of `commands` is one command, and defines it as `command`."""

import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from importlib.metadata import version
from typing import Annotated, Any

import typer

from webominer.cli.console import FAILURE, INTERRUPTED, WRONG_USAGE, say
from webominer.cli.inputs import protecting_inputs
from webominer.model import UsageError, WebOMinerError

_HELP = ["--help", "-h"]
_TOPICS = {
    "Start here": ("demo", "serve"),
    "Read a page, and store nothing": ("extract", "learn", "clean", "segment"),
    "Fill the warehouse": ("crawl", "load", "discover"),
    "Ask it": ("compare", "history", "changes", "export", "sql"),
    "Run a shop": ("position", "reprice", "report"),
    "Plan a purchase": ("basket", "list", "similar"),
    "Correct it": ("undo", "merge", "split", "matches", "quarantine", "wrapper"),
    "Look after it": ("status", "runs", "backup", "thin", "shop"),
    "Be told": ("watch", "notify"),
}
# Each module of `commands`, with the heading under which the help lists it.
COMMANDS = {name: topic for topic, names in _TOPICS.items() for name in names}


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"webominer {version('webominer')}")
        raise typer.Exit


def _root(
    _: Annotated[bool, typer.Option("--version", help="Show the version.", callback=_print_version)] = False,
) -> None:
    """Mine product lists and other list pages without selectors, keep price histories and compare shops."""


def build_app(names: Iterable[str]) -> typer.Typer:
    """An application with the named commands. A `command` is a function, or a `Typer` of subcommands."""
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": _HELP},
    )
    app.callback()(_root)
    for name in names:
        command = import_module(f"webominer.cli.commands.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, rich_help_panel=COMMANDS[name])
        else:
            app.command(name, rich_help_panel=COMMANDS[name])(protecting_inputs(command))
    return app


def _hide_flag_types(command: Any) -> Any:
    """Keep Typer from printing `<bool>` beside flags in the help."""
    for parameter in command.get_params(typer.Context(command, help_option_names=_HELP)):
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    for inner in getattr(command, "commands", {}).values():
        _hide_flag_types(inner)
    return command


def main(argv: Sequence[str] | None = None) -> None:
    args = list(sys.argv[1:] if argv is None else argv)
    try:
        # Importing only the command in use keeps database and web libraries out of `extract`'s start-up.
        app = build_app(args[:1] if args and args[0] in COMMANDS else COMMANDS)
        _hide_flag_types(typer.main.get_command(app))(args, prog_name="webominer")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except WebOMinerError as error:
        say(f"Error: {error}")
        sys.exit(WRONG_USAGE if isinstance(error, UsageError) else FAILURE)
