"""What `--format` and `-o` mean for every command that prints rows."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import typer
from rich.console import Console, RenderableType

from webominer.cli.console import say
from webominer.cli.tables import table
from webominer.exporting import Row, new_file, write_document, write_rows
from webominer.exporting.workbook import Sheet, write_sheets
from webominer.model import UsageError, WebOMinerError
from webominer.model.text import printable

_FILE_WIDTH = 200  # of a table that no terminal constrains


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    JSONL = "jsonl"
    CSV = "csv"
    XLSX = "xlsx"
    PARQUET = "parquet"


_EXTENSIONS = {f".{format}": format for format in Format} | {".txt": Format.TABLE, ".ndjson": Format.JSONL}

FormatOption = Annotated[
    Format | None,
    typer.Option("--format", "-f", case_sensitive=False, help="By default, what the extension of -o says."),
]
OutputOption = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write here, not to standard output.")
]


@dataclass(frozen=True, slots=True)
class Output:
    format: Format
    path: Path | None = None

    @classmethod
    def choose(cls, format: Format | None, path: Path | None, *, piped: Format = Format.TABLE) -> "Output":
        """`--format`, else the file's extension, else a table on a terminal, else `piped`. Call it before the work."""
        path = None if path == Path("-") else path
        if not format and path and not (format := _EXTENSIONS.get(path.suffix.lower())):
            raise UsageError(f"The name {path} does not say which format to write; add --format, as in --format csv.")
        on_terminal = path is None and sys.stdout.isatty()
        if on_terminal and format in (Format.XLSX, Format.PARQUET):
            raise UsageError(f"A terminal cannot show {format}; name a file, as in -o prices.{format}.")
        return cls(format or (Format.TABLE if on_terminal else piped), path)

    @contextmanager
    def stream(self) -> Iterator[BinaryIO]:
        with new_file(self.path) if self.path else _standard_output() as stream:
            yield stream

    def write(self, text: str) -> None:
        with self.stream() as stream:
            stream.write((printable(text) if stream.isatty() else text).encode(errors="replace"))

    def rows(self, columns: Sequence[str], rows: Iterable[Row], *, brief: Sequence[str] | None = None) -> None:
        """Write rows in the chosen format. A table shows only the `brief` columns, when they are given."""
        if self.format is Format.TABLE:
            self.show(table(brief or columns, rows))
            return
        with self.stream() as stream:
            if warning := write_rows(columns, rows, self.format, stream):
                say(f"Warning: {warning}")

    def workbook(self, sheets: Iterable[Sheet]) -> None:
        with self.stream() as stream:
            if warning := write_sheets(sheets, stream):
                say(f"Warning: {warning}")

    def listing(
        self, columns: Sequence[str], rows: Sequence[Row], *, brief: Sequence[str] | None = None, if_none: str
    ) -> None:
        """As `rows`. Where there are none, a person is told so and a program gets an empty table."""
        if rows or self.format is not Format.TABLE or self.path:
            self.rows(columns, rows, brief=brief)
        if not rows:
            say(if_none)

    def records(
        self, record_type: type[Any], records: Sequence[Any], *, brief: Sequence[str] | None = None, if_none: str
    ) -> None:
        """A `listing` of dataclasses."""
        self.listing(columns_of(record_type), [row_of(record) for record in records], brief=brief, if_none=if_none)

    def document(self, value: Any) -> None:
        """Write one nested value as JSON; it may hold dataclasses, amounts and times."""
        with self.stream() as stream:
            write_document(value, stream)

    def show(self, *parts: RenderableType) -> None:
        """Print tables and lines for a person. A plain string is never read as markup."""
        console = Console(markup=False, emoji=False, highlight=False)
        if self.path or not sys.stdout.isatty():
            console = Console(markup=False, emoji=False, color_system=None, width=_FILE_WIDTH)
        with console.capture() as captured:
            for part in parts:
                console.print(printable(part) if isinstance(part, str) else part, crop=False)
        with self.stream() as stream:
            stream.write(captured.get().encode("utf-8" if self.path else console.encoding, errors="replace"))


@contextmanager
def _standard_output() -> Iterator[BinaryIO]:
    """A reader that has had enough, as `head` has, is no failure."""
    try:
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    except OSError as error:
        # What is still buffered would fail again when Python exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise WebOMinerError(f"Cannot write the output ({error.strerror}); send it to another place.") from error


def columns_of(record_type: type[Any]) -> list[str]:
    return [field.name for field in fields(record_type)]


def row_of(record: Any) -> dict[str, Any]:
    """A dataclass as a row."""
    return {name: getattr(record, name) for name in columns_of(type(record))}
