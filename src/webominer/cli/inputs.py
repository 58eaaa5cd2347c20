"""The guard that keeps any command's `-o` from overwriting a file that the command reads."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any

from webominer.model import UsageError

_FILES_OR_ADDRESSES = ("source", "sources", "pages")  # parameters that may name a file without being a `Path`


def protecting_inputs(command: Callable[..., Any]) -> Callable[..., Any]:
    """A command that refuses an `output` which is one of its other files."""

    @wraps(command)
    def checked(**arguments: Any) -> Any:
        output = arguments.get("output")
        if output and any(_is_same_file(given, output) for given in _inputs(arguments)):
            raise UsageError(f"{output} is an input of this command, which -o would overwrite; choose another name.")
        return command(**arguments)

    return checked


def _inputs(arguments: Mapping[str, Any]) -> Iterator[str]:
    for name, value in arguments.items():
        for each in value if isinstance(value, list) else [value]:
            if name != "output" and (isinstance(each, Path) or name in _FILES_OR_ADDRESSES):
                yield str(each)


def _is_same_file(given: str, output: Path) -> bool:
    with suppress(OSError, ValueError):
        read = os.fstat(sys.stdin.fileno()) if given == "-" else Path(given).stat()
        return output.is_file() and os.path.samestat(read, output.stat())
    return False
