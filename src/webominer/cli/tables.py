"""Rows as a table for a person to read. Text from pages is never taken for markup."""

import re
from bisect import bisect
from collections.abc import Iterable, Sequence
from copy import copy
from datetime import datetime
from itertools import accumulate
from typing import Any

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.table import Column, Table
from rich.text import Text

from webominer.exporting import Row, as_text
from webominer.model.text import printable

_NUMBER = re.compile(r"-?[\d,.]+")
_NARROW = 16  # a column of values no longer than this, such as prices and times, is never wrapped
_GUTTER = 2


def cell(value: Any) -> Text:
    """A value as a person reads it. A `Text` is kept, so that a command can style a cell."""
    if isinstance(value, Text):
        return value
    if isinstance(value, datetime):
        return Text(f"{value:%Y-%m-%d %H:%M}")
    if isinstance(value, bool):
        return Text("yes" if value else "no")
    if isinstance(value, (list, tuple)):
        return Text(", ".join(cell(item).plain for item in value))
    return Text(printable(" ".join(as_text(value).split())))


class _FittedTable(Table):
    """Where a terminal is too narrow, the last columns are left out whole and named, so no number is ever cut."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        needed = list(accumulate(_least_width(column) for column in self.columns))
        count = max(bisect(needed, options.max_width), 1) if console.is_terminal else len(needed)
        shown = copy(self)
        shown.columns = self.columns[:count]
        yield from Table.__rich_console__(
            shown, console, options.update_width(max([options.max_width, *needed[:count]]))
        )
        if hidden := ", ".join(str(column.header) for column in self.columns[count:]):
            yield Text(f"No room for {hidden}; widen the window, or use --format csv.", "dim")


def _longest(cells: Iterable[RenderableType]) -> int:
    return max((cell_len(str(text)) for text in cells), default=0)


def _least_width(column: Column) -> int:
    return max(_longest([column.header]), min(_longest(column.cells), _NARROW)) + _GUTTER


def table(columns: Sequence[str], rows: Iterable[Row], *, title: str | None = None) -> Table:
    """Numbers are aligned right, and columns that are empty in every row are left out."""
    listed = list(rows)
    look: dict[str, Any] = {"box": box.SIMPLE_HEAD, "show_edge": False, "pad_edge": False, "padding": (0, 1, 0, 0)}
    grid = _FittedTable(title=cell(title), title_justify="left", title_style="bold", **look)
    cells = {column: [cell(row.get(column)) for row in listed] for column in columns}
    shown = [column for column in columns if not listed or any(cells[column])]
    for column in shown:
        numeric = all(_NUMBER.fullmatch(text.plain) for text in cells[column] if text)
        narrow = _longest(cells[column]) <= _NARROW
        grid.add_column(cell(column), justify="right" if numeric else "left", no_wrap=narrow, overflow="fold")
    for line in zip(*(cells[column] for column in shown), strict=True):
        grid.add_row(*line)
    return grid
