"""Rows under headings as offers: a user's own price table, and the records of any catalogue."""

from webominer.sources.price_tables.rows import Records
from webominer.sources.price_tables.table import PriceTable, price_table

__all__ = ["PriceTable", "Records", "price_table"]
