"""A wrapper as versioned JSON that a person can read and edit."""

import json
from collections.abc import Sequence
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from webominer.mining.records.alignment import Symbol
from webominer.model import InputError, UsageError
from webominer.wrappers.automaton import Automaton
from webominer.wrappers.wrapper import Wrapper, WrapperColumn

FORMAT = "webominer-wrapper"
VERSION = 1
LARGEST = 4_000_000  # bytes; a wrapper for the most irregular real list has a few hundred thousand
_WIDTH = 120


def to_json(wrapper: Wrapper) -> str:
    """`pattern` is written for the reader, and is not read back."""
    body = {name: value for name, value in _plain(wrapper).items() if name != "warnings"}
    return _layout({"format": FORMAT, "version": VERSION, "pattern": wrapper.pattern, **body}, 0) + "\n"


def _plain(value: Any) -> Any:
    """Without what is at its default."""
    if isinstance(value, Symbol):
        return {name: part for name, part in value._asdict().items() if part != Symbol._field_defaults.get(name)}
    if is_dataclass(value):
        defaults = {f.name: f.default if f.default_factory is MISSING else f.default_factory() for f in fields(value)}
        return {name: _plain(part) for name, default in defaults.items() if (part := getattr(value, name)) != default}
    if isinstance(value, (tuple, frozenset)):
        return [_plain(item) for item in (sorted(value) if isinstance(value, frozenset) else value)]
    return value


def _layout(value: Any, depth: int) -> str:
    """Indented JSON, with whatever fits on one line left there."""
    line = json.dumps(value, ensure_ascii=False)
    if len(line) + 2 * depth <= _WIDTH or not isinstance(value, (dict, list)):
        return line
    if isinstance(value, dict):
        parts = [f"{json.dumps(name)}: {_layout(part, depth + 1)}" for name, part in value.items()]
    else:
        parts = [_layout(part, depth + 1) for part in value]
    return f"{line[0]}\n" + ",\n".join("  " * (depth + 1) + part for part in parts) + f"\n{'  ' * depth}{line[-1]}"


@cache
def _adapter() -> TypeAdapter[Wrapper]:
    return TypeAdapter(Wrapper)


def from_json(text: str | bytes, name: str = "The wrapper") -> Wrapper:
    cure = "make one with webominer learn"
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{name} is not JSON (line {error.lineno}: {error.msg}); mend that, or {cure}.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not JSON in UTF-8; save it so, or {cure}.") from error
    if not isinstance(data, dict) or data.pop("format", None) != FORMAT:
        raise InputError(f"{name} is not a wrapper; {cure}.")
    if (version := data.pop("version", None)) not in (VERSION, str(VERSION)):
        raise InputError(f"{name} has format version {version}, and this release reads {VERSION}; upgrade, or {cure}.")
    data.pop("pattern", None)
    try:
        wrapper = _adapter().validate_python(data, extra="forbid")
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise InputError(f"{name} is faulty at {where} ({first['msg'].lower()}); mend that, or {cure}.") from error
    if wrapper.kind != "embedded" and (fault := _fault(wrapper.columns, wrapper.automaton, wrapper.kind == "detail")):
        raise InputError(f"{name} is faulty: {fault}; mend that, or {cure}.")
    return wrapper


def _fault(columns: Sequence[WrapperColumn], automaton: Automaton, is_detail: bool) -> str | None:
    """What an edit by hand may have broken."""
    if not columns or not automaton or not all(state.seen for state in automaton):
        return "it has no columns, no states, or a state that has seen nothing"
    if is_detail and not all(state.loop or (state.seen[0].position or "0").isdecimal() for state in automaton):
        return "a state's position is not a number"
    for column in columns:
        if not column.name.strip() or not column.name.isprintable():
            return f"{column.name!r} cannot name a column"
        if sum(other.name == column.name or other.key == column.key for other in columns) > 1:
            return f"two columns have the name or key of {column.name!r}"
        if not all(0 <= at < len(automaton) for at in column.states):
            return f"the column {column.name!r} reads a state that there is not"
        is_loop = column.columns and column.states
        if is_loop and (fault := _fault(column.columns, automaton[column.states[0]].loop, is_detail=False)):
            return fault
    return None


def load(path: str | PathLike[str]) -> Wrapper:
    try:
        with Path(path).open("rb") as file:
            text = file.read(LARGEST + 1)
    except OSError as error:
        raise InputError(f"The wrapper {path} cannot be read ({error.strerror}); check the path.") from error
    if len(text) > LARGEST:
        raise InputError(f"{path} is over {LARGEST // 10**6} MB, too large for a wrapper; check the path.")
    return from_json(text, str(path))


def save(wrapper: Wrapper, path: str | PathLike[str]) -> None:
    try:
        Path(path).write_text(to_json(wrapper), encoding="utf-8", errors="replace")
    except OSError as error:
        raise UsageError(
            f"The wrapper cannot be written to {path} ({error.strerror}); choose another place."
        ) from error
