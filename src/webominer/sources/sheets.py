"""Rows under their headings, from CSV or a workbook, wherever the header stands and whatever separates the cells."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from w3lib.encoding import html_to_unicode

from webominer.model import InputError
from webominer.sources.documents import read_content
from webominer.vocabulary.table_headings import NO, YES

MAX_TABLE_BYTES = 256 * 2**20  # millions of rows, which are held in memory until all have been checked
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", ".csv.gz", ".tsv.gz", *_WORKBOOKS)
_YES, _NO = (frozenset(words.split(", ")) for words in (YES, NO))
_SEPARATORS = ",;\t|"
_MAX_PREAMBLE = 30  # rows of titles and notes above the header
_NOT_LETTERS = re.compile(r"[\W_]+")
_GUARDED_FORMULA = re.compile(r"'(?=[=+@\d-])")
_TEXT_FORMULA = re.compile(r'="([^"]*)"')

IsHeader = Callable[[Sequence[str]], bool]


@dataclass(frozen=True, slots=True)
class Sheet:
    """`rows` are the filled ones below the header, each with its place for messages, such as `line 7`."""

    header: Sequence[str]
    rows: Sequence[tuple[str, Sequence[Any]]]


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
    if word.removeprefix("-").isdecimal():
        return int(word) > 0
    return True if word in _YES else False if word in _NO else None


def read_sheets(path: Path, is_header: IsHeader) -> list[Sheet]:
    """Each sheet that has a header; none if there is no such sheet. A workbook's cells keep their types."""
    content = read_content(str(path), MAX_TABLE_BYTES)
    if not content.strip():
        raise InputError(f"{path} is empty; save it again.")
    if path.suffix.lower() in _WORKBOOKS or content.startswith(b"PK\x03\x04"):
        return [sheet for rows in _workbook_rows(path, content) if (sheet := _under_header(rows, is_header))]
    text = html_to_unicode(None, content)[1]
    for separator in _SEPARATORS:
        if _has_header(text, separator, is_header) and (
            sheet := _under_header(_rows(path, text, separator), is_header)
        ):
            return [sheet]
    return []


def _cell(value: Any) -> Any:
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
    rows = csv.reader(io.StringIO(text[:100_000], newline=""), delimiter=separator, skipinitialspace=True)
    return any(is_header(row) for row in islice(rows, _MAX_PREAMBLE))


def _rows(path: Path, text: str, separator: str) -> Iterator[tuple[str, list[Any]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    start = 1
    try:
        for row in reader:
            yield f"line {start}", [_cell(value) for value in row]
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {start} cannot be read ({error}); look for an unclosed quote.") from error


def _workbook_rows(path: Path, content: bytes) -> list[list[tuple[str, list[Any]]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    with (
        suppress(BadZipFile, NotImplementedError, ValueError),
        ZipFile(io.BytesIO(content)) as parts,
    ):  # an .xls file is no ZIP archive
        if sum(part.file_size for part in parts.infolist()) > MAX_TABLE_BYTES:
            limit = f"{MAX_TABLE_BYTES >> 20} MB, the most that is read"
            raise InputError(f"{path} unpacks to over {limit}; split it, or save it as CSV.")
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
            sheets = {name: workbook.get_sheet_by_name(name).to_python(False) for name in workbook.sheet_names}
    except CalamineError as error:
        raise InputError(f"{path} is not a readable workbook; save it again as xlsx, with no password.") from error
    return [
        [(f"sheet {name}, row {number}", [_cell(value) for value in row]) for number, row in enumerate(rows, 1)]
        for name, rows in sheets.items()
    ]


def _under_header(rows: Iterable[tuple[str, list[Any]]], is_header: IsHeader) -> Sheet | None:
    filled = ((place, row) for place, row in rows if any(cell != "" for cell in row))
    for _, header in islice(filled, _MAX_PREAMBLE):
        if is_header([str(cell) for cell in header]):
            # Files that were joined end to end repeat the header.
            return Sheet([str(cell) for cell in header], [(place, row) for place, row in filled if row != header])
    return None
