"""Rows under their headings, from CSV or a workbook, wherever the header stands and whatever separates the cells."""

import csv
import io
import re
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from webominer.model import InputError
from webominer.sources.cell_currencies import Cell, cell_currencies
from webominer.sources.documents import read_content
from webominer.sources.streams import MAX_ITEM_SIZE, Repeatable, TextFile
from webominer.vocabulary.table_headings import NO, YES

MAX_WORKBOOK_BYTES = 256 * 2**20  # unlike CSV, a workbook is held in memory
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", ".csv.gz", ".tsv.gz", *WORKBOOKS)
_YES, _NO = (frozenset(words.split(", ")) for words in (YES, NO))
_SEPARATORS = ",;\t|"
_MAX_PREAMBLE = 30  # rows of titles and notes above the header
_NOT_LETTERS = re.compile(r"[\W_]+")
_GUARDED_FORMULA = re.compile(r"'(?=[=+@\d-])")
_COUNT = re.compile(r"-?\d[\d.,' ]*")
_TEXT_FORMULA = re.compile(r'="([^"]*)"')

IsHeader = Callable[[Sequence[str]], bool]
Row = tuple[str, Sequence[Any]]


@dataclass(frozen=True, slots=True)
class Sheet:
    """`rows` are the filled ones below the header, each with its place for messages, such as `line 7`."""

    header: Sequence[str]
    rows: Iterable[Row]


@dataclass(frozen=True, slots=True)
class FormattedAmount:
    """A workbook's number whose format shows a currency."""

    number: float
    sign: str

    def __str__(self) -> str:
        return cell_text(self.number)


def heading_key(heading: str) -> str:
    """`Regular_Price` and `regular price` are one heading."""
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFKD", heading.casefold()))


def cell_text(cell: Any) -> str:
    """A workbook keeps every number as a float, SKUs and GTINs too."""
    if isinstance(cell, float):
        return format(Decimal(f"{cell:.15g}"), "f")
    return " ".join(str(cell).split())


def yes_or_no(text: str) -> bool | None:
    """A count is a yes unless it is zero or less. None for anything else."""
    word = text.casefold()
    if _COUNT.fullmatch(word):
        return word[0] != "-" and bool(word.strip("0.,"))
    return True if word in _YES else False if word in _NO else None


def _is_workbook(file: TextFile) -> bool:
    return file.path.suffix.lower() in WORKBOOKS or file.start.startswith(b"PK\x03\x04")


def read_sheets(path: Path, is_header: IsHeader, name: str | None = None) -> list[Sheet]:
    """Each sheet that has a header; none if there is no such sheet. A workbook's cells keep their types."""
    file = TextFile(path, name)
    if not file.start.strip():
        raise InputError(f"{file.name} is empty; save it again.")
    if _is_workbook(file):
        return [sheet for rows in _workbook_rows(file) if (sheet := _under_header(rows, is_header))]
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ITEM_SIZE))  # descriptions hold whole images
    for separator in _SEPARATORS:
        rows = Repeatable(partial(_rows, file, separator))
        if _has_header(file.head, separator, is_header) and (sheet := _under_header(rows, is_header)):
            return [sheet]
    return []


def plain_cell(value: Any) -> Any:
    """Text loses its padding, and the disguises that keep a spreadsheet from reading it as a formula or number."""
    if not isinstance(value, str):
        return value
    text = value.strip()
    if text[:1] not in ("'", "="):
        return text
    if formula := _TEXT_FORMULA.fullmatch(text):
        return formula[1]
    return text[1:] if _GUARDED_FORMULA.match(text) else text


def _has_header(text: str, separator: str, is_header: IsHeader) -> bool:
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    return any(is_header(row) for row in islice(rows, _MAX_PREAMBLE))


def _rows(file: TextFile, separator: str) -> Iterator[Row]:
    lines: list[str] = []  # of the row that is being read
    number = 1

    def noted(line: str) -> str:
        lines.append(line)
        return line

    with file.open() as text:
        try:
            for row in csv.reader(map(noted, text.lines()), delimiter=separator, skipinitialspace=True):
                if len(lines) > 1:
                    _check_quotes(lines, separator, len(row))
                yield f"line {number}", [plain_cell(value) for value in row]
                number += len(lines)
                lines.clear()
                text.end_item()
        except csv.Error as error:
            cure = "close it, or delete it"
            raise InputError(f"{file.name} was not loaded: line {number} has an unclosed quote; {cure}.") from error


def _check_quotes(lines: Sequence[str], separator: str, width: int) -> None:
    """Raises `csv.Error` if a row of several lines is really several rows, swallowed by a stray quote.

    Such a quote is never closed, or closed in the middle of a cell, or by an inch mark in a later row.
    """
    next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    if width > 1 and all(line.count(separator) >= width - 1 for line in lines if line.strip()):
        raise csv.Error


def _workbook_rows(file: TextFile) -> list[list[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook

    content = read_content(str(file.path), MAX_WORKBOOK_BYTES)
    signs: dict[Cell, str] = {}
    try:
        # An .xls file is no ZIP archive.
        with suppress(BadZipFile, NotImplementedError, ValueError), ZipFile(io.BytesIO(content)) as parts:
            if sum(part.file_size for part in parts.infolist()) > MAX_WORKBOOK_BYTES:
                limit = f"{MAX_WORKBOOK_BYTES >> 20} MB, the most that is read"
                raise InputError(f"{file.name} unpacks to over {limit}; split it, or save it as CSV.")
            signs = cell_currencies(parts)
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
            sheets = {name: workbook.get_sheet_by_name(name).to_python(False) for name in workbook.sheet_names}
    except (CalamineError, ParseError, KeyError, EOFError, zlib.error) as error:
        cure = "save it again as xlsx, with no password"
        raise InputError(f"{file.name} is not a readable workbook; {cure}.") from error

    def cell(value: Any, place: Cell) -> Any:
        return (
            FormattedAmount(value, signs[place])
            if place in signs and type(value) in (int, float)
            else plain_cell(value)
        )

    return [
        [
            (f"sheet {name}, row {top + 1}", [cell(value, (name, top, left)) for left, value in enumerate(row)])
            for top, row in enumerate(rows)
        ]
        for name, rows in sheets.items()
    ]


def _under_header(rows: Iterable[Row], is_header: IsHeader) -> Sheet | None:
    def filled() -> Iterator[Row]:
        return ((place, row) for place, row in rows if row.count("") < len(row))

    def body(above: int, header: Sequence[Any]) -> Iterator[Row]:
        # Files that were joined end to end repeat the header.
        return ((place, row) for place, row in islice(filled(), above, None) if row != header)

    for above, (_, header) in enumerate(islice(filled(), _MAX_PREAMBLE), 1):
        if is_header([str(cell) for cell in header]):
            return Sheet([str(cell) for cell in header], Repeatable(partial(body, above, header)))
    return None
