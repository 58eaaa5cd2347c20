"""Write commands.md from the command line's own help."""

from collections.abc import Iterator
from enum import EnumType
from pathlib import Path
from typing import Any

import typer.main

from webominer.cli import build_app, command_names

INTRODUCTION = """# Commands

Generated from the code by `make docs`. Data goes to standard output, and progress and messages to standard error.
The exit code is 0 on success, 1 on failure, 2 on wrong usage, and 3 when only some sites or files failed.
Commands that use the warehouse take `--db PATH_OR_URL`, or `WEBOMINER_DB`; the default is `webominer.db`.
"""
SHARED = ("--db", "--help")


def _choices(parameter: Any) -> str:
    kind = parameter.type_descriptor.annotation
    return "|".join(member.value for member in kind) if isinstance(kind, EnumType) else ""


def _row(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        name = parameter.metavar or parameter.name.upper()
    else:
        value = parameter.metavar or _choices(parameter) or "VALUE"
        name = ", ".join([*parameter.opts, *parameter.secondary_opts]) + ("" if parameter.is_flag else f" {value}")
    text = parameter.help or ""
    if parameter.default not in (None, False, "", (), []):
        text += f" Default: {parameter.default}."
    return "| `{}` | {} |".format(*(" ".join(part.split()).replace("|", "\\|") for part in (name, text)))


def _sections(name: str, command: Any) -> Iterator[str]:
    rows = [_row(parameter) for parameter in command.params if parameter.opts[0] not in SHARED]
    table = "\n".join(["", "| Argument | Meaning |", "|---|---|", *rows, ""]) if rows else ""
    yield f"## {name}\n\n{command.help.strip()}\n{table}"
    for inner_name, inner in getattr(command, "commands", {}).items():
        yield from _sections(f"{name} {inner_name}", inner)


def reference() -> str:
    commands: Any = typer.main.get_command(build_app(command_names()))
    sections = (section for name in sorted(commands.commands) for section in _sections(name, commands.commands[name]))
    return "\n".join([INTRODUCTION, *sections])


if __name__ == "__main__":
    Path(__file__).with_name("commands.md").write_text(reference(), encoding="utf-8")
