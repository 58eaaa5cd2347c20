"""The text formats, all in UTF-8: CSV, JSON and JSON Lines."""

import csv
import json
import re
from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

from webominer.exporting.cells import Row, as_json, as_text

# A spreadsheet runs a cell that starts so as a formula. A bare signed number or percentage is harmless.
_FORMULA = re.compile(r"(?![+-][\d.,]+%?\Z)(?:\s*[=+@-]|[\t\r])")


class _Utf8:
    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    def write(self, text: str) -> None:
        self._stream.write(text.encode(errors="replace"))


def _csv_cell(value: Any) -> str:
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return as_text(value)


def write_csv(columns: Sequence[str], rows: Iterable[Row], stream: BinaryIO) -> None:
    """Text that would run as a formula gets a leading apostrophe."""
    writer = csv.writer(_Utf8(stream))
    if columns:
        writer.writerow(map(_csv_cell, columns))
    writer.writerows([_csv_cell(row.get(column)) for column in columns] for row in rows)


def _json_line(columns: Sequence[str], row: Row) -> str:
    return json.dumps({column: as_json(row.get(column)) for column in columns}, ensure_ascii=False)


def write_jsonl(columns: Sequence[str], rows: Iterable[Row], stream: BinaryIO) -> None:
    text = _Utf8(stream)
    for row in rows:
        text.write(_json_line(columns, row) + "\n")


def write_json(columns: Sequence[str], rows: Iterable[Row], stream: BinaryIO) -> None:
    """One array, written row by row so that a long export is never held in memory."""
    text = _Utf8(stream)
    text.write("[")
    for index, row in enumerate(rows):
        text.write(("," if index else "") + "\n  " + _json_line(columns, row))
    text.write("\n]\n")


def write_document(document: Any, stream: BinaryIO) -> None:
    """Any nested value as indented JSON."""
    _Utf8(stream).write(json.dumps(as_json(document), ensure_ascii=False, indent=2) + "\n")
