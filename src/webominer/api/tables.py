"""Rows of the warehouse: exports, the user's own SQL, and the tables of records."""

from collections.abc import Iterator
from contextlib import contextmanager

from webominer.loading.records.storing import move_to_table, table_name
from webominer.model import NotFoundError, UsageError
from webominer.warehouse import Warehouse
from webominer.warehouse.database.queries import query as sql
from webominer.warehouse.database.queries import readable_tables, table_rows
from webominer.warehouse.offers.exports import Rows, history_rows, offer_rows
from webominer.warehouse.records.tables import table_schemas
from webominer.warehouse.records.templates import table_templates
from webominer.warehouse.records.views import (
    RecordQuery,
    RecordView,
    TableSummary,
    rows_of_site,
    table_summaries,
    view_records,
)
from webominer.warehouse.shops import find_shop

__all__ = ["sql"]
_EXPORTS = {"offers": offer_rows, "history": history_rows}


@contextmanager
def export(warehouse: Warehouse, name: str, shop: str | None = None) -> Iterator[Rows]:
    """The columns and rows of `offers`, `history`, a view or a table of records."""
    if shop and name not in _EXPORTS:
        raise UsageError("--shop narrows only offers and history; for another table, use `webominer sql`.")
    with warehouse.read() as connection:
        chosen = find_shop(connection, shop) if shop else None
        yield _EXPORTS[name](connection, chosen) if name in _EXPORTS else table_rows(connection, name)


def list_sql_tables(warehouse: Warehouse) -> dict[str, list[str]]:
    with warehouse.read() as connection:
        return readable_tables(connection)


def list_record_tables(warehouse: Warehouse) -> list[TableSummary]:
    with warehouse.read() as connection:
        return table_summaries(connection)


def site_records(warehouse: Warehouse, site: str) -> tuple[int, tuple[str, ...]]:
    """How many records a site has, and in which tables."""
    with warehouse.read() as connection:
        counts = rows_of_site(connection, site)
    return sum(counts.values()), tuple(counts)


def records(warehouse: Warehouse, name: str, query: RecordQuery, limit: int | None, offset: int) -> RecordView:
    with warehouse.read() as connection:
        if not (schema := table_schemas(connection).get(name)):
            raise NotFoundError("table", repr(name), "`webominer sql` lists them")
        return view_records(connection, schema, query, limit, offset)


def rename_table(warehouse: Warehouse, name: str, new_name: str) -> str:
    """Move a table's records, now and later, to the table of another name, which is returned as it is kept."""
    with warehouse.write() as connection:
        if not (templates := table_templates(connection, name)):
            raise NotFoundError("table", repr(name), "`webominer sql` lists them")
        for template in templates:
            move_to_table(connection, template, table_name(new_name))
    return table_name(new_name)
