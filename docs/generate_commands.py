"""Write commands.md from the command line's own help."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer.main

from webominer.cli import build_app, command_names

INTRODUCTION = """# Commands

Generated from the code by `make docs`. Data goes to standard output, and progress and messages to standard error.
The exit code is 0 on success, 1 on failure, 2 on wrong usage, and 3 when only some sites or files failed.
Commands that use the warehouse take `--db PATH_OR_URL`, or `WEBOMINER_DB`; the default is `webominer.db`.
Those with `--format` write `table`, `json`, `jsonl`, `csv`, `xlsx` or `parquet` unless their row says otherwise.
"""
SHARED = ("--db", "--help")


def _row(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        name = parameter.metavar or parameter.name.upper()
    else:
        name = ", ".join(parameter.opts) + ("" if parameter.is_flag else f" {parameter.metavar or 'VALUE'}")
    text = parameter.help or ""
    if parameter.default not in (None, False, "", (), []):
        text += f" Default: {parameter.default}."
    return "| `{}` | {} |".format(*(" ".join(part.split()).replace("|", "\\|") for part in (name, text)))


def _sections(name: str, command: Any) -> Iterator[str]:
    rows = [_row(parameter) for parameter in command.params if parameter.opts[0] not in SHARED]
    table = "\n".join(["", "| | |", "|---|---|", *rows, ""]) if rows else ""
    yield f"## {name}\n\n{command.help.strip()}\n{table}"
    for inner_name, inner in getattr(command, "commands", {}).items():
        yield from _sections(f"{name} {inner_name}", inner)


def reference() -> str:
    commands: Any = typer.main.get_command(build_app(command_names()))
    sections = (section for name in sorted(commands.commands) for section in _sections(name, commands.commands[name]))
    return "\n".join([INTRODUCTION, *sections])


if __name__ == "__main__":
    Path(__file__).with_name("commands.md").write_text(reference(), encoding="utf-8")
