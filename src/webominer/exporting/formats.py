"""Rows as CSV, JSON and JSON Lines in UTF-8, or as Parquet or xlsx, in files that appear whole or not at all."""

import csv
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from webominer.exporting.cells import Row, as_json, as_text
from webominer.exporting.workbook import write_xlsx
from webominer.model import MissingExtraError, UsageError, WebOMinerError
from webominer.model.text import printable

# A spreadsheet runs a cell that starts so as a formula. A bare signed number or percentage is harmless.
_FORMULA = re.compile(r"(?![+-][\d.,]+%?\Z)(?:\s*[=+@-]|[\t\r])")
_RAW_CONTROLS = re.compile(r"[\x7f-\x9f]")  # JSON lets these stand, but terminals obey them
_SQLITE_HEADER = b"SQLite format 3\0"


class _Utf8:
    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    def write(self, text: str) -> None:
        self._stream.write(text.encode(errors="replace"))


def _csv_cell(value: Any) -> str:
    if isinstance(value, str):
        text = "\r".join(map(printable, value.split("\r")))
        return f"'{text}" if _FORMULA.match(text) else text
    return printable(as_text(value))


def _write_csv(columns: Sequence[str], rows: Iterable[Row], stream: BinaryIO) -> None:
    """CSV in which text that would run as a formula gets a leading apostrophe, and control characters are dropped."""
    writer = csv.writer(_Utf8(stream))
    if columns:
        writer.writerow(map(_csv_cell, columns))
    writer.writerows([_csv_cell(row.get(column)) for column in columns] for row in rows)


def _json(value: Any, indent: int | None = None) -> str:
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    return _RAW_CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text)


def _json_line(columns: Sequence[str], row: Row) -> str:
    return _json({column: as_json(row.get(column)) for column in columns})


def _write_jsonl(columns: Sequence[str], rows: Iterable[Row], stream: BinaryIO) -> None:
    text = _Utf8(stream)
    for row in rows:
        text.write(_json_line(columns, row) + "\n")


def _write_json(columns: Sequence[str], rows: Iterable[Row], stream: BinaryIO) -> None:
    """One JSON array, written row by row so that a long export is never held in memory."""
    text = _Utf8(stream)
    text.write("[")
    for index, row in enumerate(rows):
        text.write(("," if index else "") + "\n  " + _json_line(columns, row))
    text.write("\n]\n")


def write_document(document: Any, stream: BinaryIO) -> None:
    """Any nested value as indented JSON."""
    _Utf8(stream).write(_json(as_json(document), indent=2) + "\n")


def _write_parquet(columns: Sequence[str], rows: Iterable[Row], stream: BinaryIO) -> None:
    """Parquet, in which amounts are exact decimals and times are timestamps."""
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError as error:
        raise MissingExtraError.of("Parquet", "parquet") from error

    def array(values: list[Any]) -> Any:
        """A typed column; one that is empty, or mixes types, is text."""
        try:
            typed = pyarrow.array(values)
        except (pyarrow.ArrowException, OverflowError, TypeError):
            return pyarrow.array([None if value is None else as_text(value) for value in values])
        return typed.cast(pyarrow.string()) if pyarrow.types.is_null(typed.type) else typed

    by_column: dict[str, list[Any]] = {column: [] for column in columns}
    for row in rows:
        for column, values in by_column.items():
            values.append(row.get(column))
    pyarrow.parquet.write_table(pyarrow.table({name: array(values) for name, values in by_column.items()}), stream)


_WRITERS: dict[str, Callable[[Sequence[str], Iterable[Row], BinaryIO], str | None]] = {
    "csv": _write_csv,
    "json": _write_json,
    "jsonl": _write_jsonl,
    "xlsx": write_xlsx,
    "parquet": _write_parquet,
}


def write_rows(columns: Sequence[str], rows: Iterable[Row], format: str, stream: BinaryIO) -> str | None:
    """Write the named columns of each row; one that a row lacks is unknown. Returns a warning if anything was cut."""
    return _WRITERS[format](columns, rows, stream)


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
