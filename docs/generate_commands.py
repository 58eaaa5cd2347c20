"""Write commands.md from the command line's own help."""

from collections.abc import Iterator
from enum import EnumType
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import typer.main

from webominer.cli import COMMANDS, build_app
from webominer.cli.options import DbOption
from webominer.cli.output import FormatOption, OutputOption

INTRODUCTION = """# Commands

Generated from the code by `make docs`. Data goes to standard output, and progress and messages to standard error.
The exit code is 0 on success, 1 on failure, 2 on wrong usage, and 3 when only some sites or files failed.

| Shared option | Meaning |
|---|---|
| `--db PATH_OR_URL` | The warehouse, for commands that use one; else `WEBOMINER_DB`, else `webominer.db` |
| `--format, -f` | `table`, `json`, `jsonl`, `csv`, `xlsx` or `parquet`; by default, what the extension of `-o` says |
| `--output, -o FILE` | Write here, not to standard output |
| `--help, -h` | The command's own help |

A `TIME` is written as `2025-03-01`, `2025-03-01T09:00+01:00`, `yesterday`, or a span before now, and is in UTC unless
it names a zone. A `SPAN` is written as `90m`, `12h`, `7d`, `2w`, `6mo` or `1y`.
"""
# The introduction explains these. They are known by their help, since some commands have a --format or -o of their own.
SHARED = {get_args(option)[1].help for option in (DbOption, FormatOption, OutputOption)}


def _value(parameter: Any) -> str:
    kind = parameter.type_descriptor.annotation
    if isinstance(kind, EnumType):
        return "|".join(member.value for member in kind)
    if get_origin(kind) is Literal:
        return "|".join(get_args(kind))
    return parameter.metavar or {int: "N", float: "NUMBER"}.get(kind, "TEXT")


def _row(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        name = parameter.metavar or parameter.name.upper()
    else:
        name = ", ".join([*parameter.opts, *parameter.secondary_opts]) + (
            "" if parameter.is_flag else f" {_value(parameter)}"
        )
    text = parameter.help or ""
    if parameter.default is True:
        text += f" Default: `{parameter.opts[0]}`."
    elif parameter.default:
        text += f" Default: {parameter.default}."
    return "| `{}` | {} |".format(*(" ".join(part.split()).replace("|", "\\|") for part in (name, text)))


def _sections(name: str, command: Any) -> Iterator[str]:
    rows = [_row(parameter) for parameter in command.params if parameter.help not in SHARED]
    shared = ", ".join(f"`{parameter.opts[0]}`" for parameter in command.params if parameter.help in SHARED)
    summary = command.help.strip() + (f"\nTakes {shared}." if shared else "")
    table = "\n".join(["", "| Argument | Meaning |", "|---|---|", *rows, ""]) if rows else ""
    yield f"## {name}\n\n{summary}\n{table}"
    for inner_name, inner in getattr(command, "commands", {}).items():
        yield from _sections(f"{name} {inner_name}", inner)


def reference() -> str:
    commands: Any = typer.main.get_command(build_app(COMMANDS))
    sections = (section for name in COMMANDS for section in _sections(name, commands.commands[name]))
    return "\n".join([INTRODUCTION, *sections])


if __name__ == "__main__":
    Path(__file__).with_name("commands.md").write_text(reference(), encoding="utf-8")
