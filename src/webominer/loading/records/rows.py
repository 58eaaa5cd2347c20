"""The records that a template has read on one page."""

from collections.abc import Sequence
from dataclasses import dataclass

from webominer.model import Cell
from webominer.model.records import Cells, Origin
from webominer.wrappers.reading import Extraction
from webominer.wrappers.wrapper import WrapperColumn


@dataclass(frozen=True, slots=True)
class PageRecords:
    """One page's records by column key, and the key of their `template`.

    `is_table` is whether they deserve a table without the user's asking.
    """

    template: str
    rows: tuple[Cells, ...]
    origin: Origin
    is_table: bool
    repaired: bool


def keyed_rows(columns: Sequence[WrapperColumn], reading: Extraction) -> tuple[Cells, ...]:
    """By key and not by name, so that renaming a column loses nothing."""
    filled = [(column, reading.cells[column.key]) for column in columns]
    return tuple(
        {column.key: _keyed(column, cells[row]) for column, cells in filled if row in cells}
        for row in range(len(reading.spans))
    )


def _keyed(column: WrapperColumn, cell: Cell) -> Cell:
    if not cell or isinstance(cell, str) or column.is_list:
        return cell
    rows = [row for row in cell if not isinstance(row, str)]
    return [{inner.key: _keyed(inner, row.get(inner.name)) for inner in column.columns} for row in rows]
