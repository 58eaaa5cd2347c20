"""Excel workbooks: numbers and times are typed, and text is never a formula."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from decimal import Decimal
from io import BytesIO
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, Literal

from webominer.exporting.cells import Row, as_json, as_text
from webominer.model import UsageError, WebOMinerError

Highlight = Literal["good", "bad", "faint"]
Highlighter = Callable[[Row, str], Highlight | None]

_MAX_ROWS = 1_048_576  # Excel's limit, the header included
_MAX_CELL = 32_767  # Excel's limit, in UTF-16 units
_CUT_MARK = "… [cut]"
_MAX_WIDTH = 60  # characters; a description would otherwise push every other column off the screen
_HIGHLIGHTS: dict[Highlight | None, dict[str, Any]] = {
    None: {},
    "good": {"bg_color": "#D9F0DD", "font_color": "#14532D"},
    "bad": {"bg_color": "#FBDEDB", "font_color": "#8C1D18"},
    "faint": {"italic": True, "font_color": "#777777"},
}


@dataclass(frozen=True, slots=True)
class Sheet:
    """`headings` are what the header calls some of the `columns`. `highlight` may colour a cell, by row and column."""

    columns: Sequence[str]
    rows: Iterable[Row]
    title: str | None = None
    headings: Mapping[str, str] = field(default_factory=dict)
    highlight: Highlighter | None = None


def _typed(value: Any) -> tuple[Any, str]:
    """The value as Excel can hold it, with its number format. Excel has no time zones, so times are in UTC."""
    if isinstance(value, datetime):
        return (value.astimezone(UTC).replace(tzinfo=None) if value.tzinfo else value), "yyyy-mm-dd hh:mm"
    if isinstance(value, date):
        return value, "yyyy-mm-dd"
    if isinstance(value, Decimal):
        return value, "#,##0.00##"
    value = as_json(value)
    return (as_text(value) if isinstance(value, (list, dict)) else value), "General"


def _fitted(text: str) -> str:
    """Text as a cell can hold it: cut, with a mark that says so, if it is too long."""
    if len(text) <= _MAX_CELL // 2 or len(units := text.encode("utf-16-le", errors="replace")) <= 2 * _MAX_CELL:
        return text
    return units[: 2 * (_MAX_CELL - len(_CUT_MARK))].decode("utf-16-le", errors="ignore") + _CUT_MARK


def write_xlsx(
    columns: Sequence[str], rows: Iterable[Row], stream: BinaryIO, highlight: Highlighter | None = None
) -> str | None:
    """`write_sheets` for one sheet."""
    return write_sheets([Sheet(columns, rows, highlight=highlight)], stream)


def write_sheets(sheets: Iterable[Sheet], stream: BinaryIO) -> str | None:
    """Write a workbook, and return a warning if cells were cut."""
    with _workbook(stream) as workbook:
        cut = sum(_add_sheet(workbook, sheet) for sheet in sheets)
    warning = f"Cells cut at Excel's limit of {_MAX_CELL:,} characters: {cut:,}. CSV, JSON and Parquet keep them whole."
    return warning if cut else None


@contextmanager
def _workbook(stream: BinaryIO) -> Iterator[Any]:
    """A workbook that is put together in a temporary folder, and written to `stream` once it is whole."""
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    packed = _Unclosable()  # XlsxWriter would report a fault of `stream` as an error of its own
    try:
        with (
            TemporaryDirectory(prefix="webominer-", ignore_cleanup_errors=True) as folder,
            xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": folder}) as workbook,
        ):
            yield workbook
    except (OSError, FileCreateError) as error:
        cure = "free some space there, or set TMPDIR to another folder"
        raise WebOMinerError(f"Cannot write the workbook's parts to the temporary folder; {cure}.") from error
    stream.write(packed.getvalue())


class _Unclosable(BytesIO):
    """A buffer that stays open. After a fault, XlsxWriter's zip file still writes to it when it is collected."""

    def close(self) -> None:
        pass


def _add_sheet(workbook: Any, content: Sheet) -> int:
    """Add a sheet with a frozen, filterable header. Returns the number of cells that were cut."""
    sheet, columns, highlight = workbook.add_worksheet(content.title), content.columns, content.highlight
    headings = [content.headings.get(column, column) for column in columns]
    header = workbook.add_format({"bold": True, "bg_color": "#E8EAED", "bottom": 1})
    for place, heading in enumerate(headings):
        sheet.write_string(0, place, heading, header)
    widths = [len(heading) + 2 for heading in headings]
    styles: dict[tuple[str, Highlight | None], Any] = {}
    line = cut = 0
    for line, row in enumerate(content.rows, 1):
        if line >= _MAX_ROWS:
            raise UsageError(f"A sheet holds at most {_MAX_ROWS - 1:,} rows; use csv or parquet instead.")
        for place, column in enumerate(columns):
            value, number_format = _typed(row.get(column))
            if value is None:
                continue
            colour = highlight(row, column) if highlight else None
            if (number_format, colour) not in styles:
                style = {"num_format": number_format, **_HIGHLIGHTS[colour]}
                styles[number_format, colour] = workbook.add_format(style)
            if isinstance(value, str):
                sheet.write_string(line, place, text := _fitted(value), styles[number_format, colour])
                cut += text != value
            else:
                sheet.write(line, place, value, styles[number_format, colour])
            widths[place] = max(widths[place], len(str(value)))
    for place, width in enumerate(widths):
        sheet.set_column(place, place, min(width + 2, _MAX_WIDTH))
    if columns:
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, line, len(columns) - 1)
    return cut
