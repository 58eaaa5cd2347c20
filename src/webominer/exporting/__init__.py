"""Rows out: CSV, JSON, JSON Lines, xlsx and Parquet."""

from webominer.exporting.cells import Row, as_json, as_text
from webominer.exporting.formats import new_file, write_document, write_rows

__all__ = ["Row", "as_json", "as_text", "new_file", "write_document", "write_rows"]
