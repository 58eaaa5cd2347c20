"""A user's own catalogue or past prices, in CSV or a spreadsheet, as they really save it."""

from webominer.sources.price_tables.table import PriceRow, PriceTable, read_price_table

__all__ = ["PriceRow", "PriceTable", "read_price_table"]
