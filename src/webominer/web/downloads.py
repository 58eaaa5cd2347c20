"""A view's rows as a file."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence
from dataclasses import fields
from io import BytesIO

from fastapi import Response

from webominer.exporting import Row, write_rows
from webominer.exporting.workbook import Highlighter, Sheet, write_sheets, write_xlsx

_MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def download(
    name: str, format: str, columns: Sequence[str], rows: Iterable[Row], highlight: Highlighter | None = None
) -> Response:
    stream = BytesIO()
    if format == "xlsx":
        write_xlsx(columns, rows, stream, highlight)
    else:
        stream.write(BOM_UTF8)  # without it, Excel reads "Müller" in the system's own code page
        write_rows(columns, rows, format, stream)
    return attachment(name, format, stream.getvalue())


def download_sheet(name: str, sheet: Sheet) -> Response:
    write_sheets([sheet], stream := BytesIO())
    return attachment(name, "xlsx", stream.getvalue())


def download_import_file(name: str, columns: Sequence[str], rows: Iterable[Row]) -> Response:
    """CSV for a program to read, and so without a byte order mark."""
    write_rows(columns, rows, "csv", stream := BytesIO())
    return attachment(name, "csv", stream.getvalue())


def attachment(name: str, format: str, content: bytes) -> Response:
    """`name` goes into a header, so it must be the program's own and never a page's text."""
    headers = {"Content-Disposition": f'attachment; filename="{name}.{format}"'}
    return Response(content, media_type=_MEDIA_TYPES[format], headers=headers)


def download_records(name: str, format: str, kind: type, records: Iterable[object]) -> Response:
    """Dataclasses of one `kind`, with a column for each field."""
    columns = [field.name for field in fields(kind)]
    return download(name, format, columns, ({key: getattr(record, key) for key in columns} for record in records))
