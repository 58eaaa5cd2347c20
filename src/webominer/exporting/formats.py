"""The formats by name, and files that appear whole or not at all."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from webominer.exporting.cells import Row
from webominer.exporting.parquet import write_parquet
from webominer.exporting.text import write_csv, write_json, write_jsonl
from webominer.exporting.workbook import write_xlsx
from webominer.model import UsageError, WebOMinerError

_SQLITE_HEADER = b"SQLite format 3\0"

_WRITERS: dict[str, Callable[[Sequence[str], Iterable[Row], BinaryIO], None]] = {
    "csv": write_csv,
    "json": write_json,
    "jsonl": write_jsonl,
    "xlsx": write_xlsx,
    "parquet": write_parquet,
}


def write_rows(columns: Sequence[str], rows: Iterable[Row], format: str, stream: BinaryIO) -> None:
    """Write the named columns of each row; a column that a row lacks is unknown."""
    _WRITERS[format](columns, rows, stream)


@contextmanager
def new_file(path: Path) -> Iterator[BinaryIO]:
    """A stream that replaces `path` once it is complete, so that a failure leaves the earlier file as it was."""
    try:
        if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
            with path.open("wb") as stream:
                yield stream
            return
        if _is_database(path):
            raise UsageError(f"{path} is a database, which writing there would destroy; choose another name.")
        target = path.resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}.part")
        try:
            with draft.open("wb") as stream:
                yield stream
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise WebOMinerError(f"Cannot write {path} ({error.strerror}); choose another place.") from error


def _is_database(path: Path) -> bool:
    if not path.exists():
        return False
    with path.open("rb") as file:
        return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
