"""Excel workbooks: numbers and times are typed, and text is never a formula."""

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, date, datetime
from decimal import Decimal
from io import BytesIO
from typing import Any, BinaryIO, Literal

from webominer.exporting.cells import Row, as_json, as_text
from webominer.model import UsageError

Highlight = Literal["good", "bad", "faint"]
Highlighter = Callable[[Row, str], Highlight | None]

_MAX_ROWS = 1_048_576  # Excel's limit, the header included
_MAX_WIDTH = 60  # characters; a description would otherwise push every other column off the screen
_HIGHLIGHTS: dict[Highlight | None, dict[str, Any]] = {
    None: {},
    "good": {"bg_color": "#D9F0DD", "font_color": "#14532D"},
    "bad": {"bg_color": "#FBDEDB", "font_color": "#8C1D18"},
    "faint": {"italic": True, "font_color": "#777777"},
}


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


def write_xlsx(
    columns: Sequence[str], rows: Iterable[Row], stream: BinaryIO, highlight: Highlighter | None = None
) -> None:
    """One sheet with a frozen, filterable header. `highlight` may colour a cell, given its row and column."""
    import xlsxwriter

    packed = BytesIO()  # XlsxWriter would report a full disk or a closed pipe as an error of its own
    with xlsxwriter.Workbook(packed, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        header = workbook.add_format({"bold": True, "bg_color": "#E8EAED", "bottom": 1})
        for place, column in enumerate(columns):
            sheet.write_string(0, place, column, header)
        widths = [len(column) + 2 for column in columns]
        styles: dict[tuple[str, Highlight | None], Any] = {}
        line = 0
        for line, row in enumerate(rows, 1):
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
                write = sheet.write_string if isinstance(value, str) else sheet.write
                write(line, place, value, styles[number_format, colour])
                widths[place] = max(widths[place], len(str(value)))
        for place, width in enumerate(widths):
            sheet.set_column(place, place, min(width + 2, _MAX_WIDTH))
        if columns:
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, line, len(columns) - 1)
    stream.write(packed.getbuffer())
