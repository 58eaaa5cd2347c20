"""Rows as a table for a person to read. Text from pages is never taken for markup."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from rich import box
from rich.console import Console, ConsoleOptions, RenderResult
from rich.table import Table
from rich.text import Text

from webominer.cli.console import printable
from webominer.exporting import Row, as_text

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


@dataclass(frozen=True, slots=True)
class _Column:
    heading: Text
    cells: Sequence[Text]
    longest: int

    @property
    def least_width(self) -> int:
        return max(self.heading.cell_len, min(self.longest, _NARROW)) + _GUTTER


@dataclass(frozen=True, slots=True)
class FittedTable:
    """Where a terminal is too narrow, the last columns are left out whole and named, so no number is ever cut."""

    columns: Sequence[_Column]
    title: str | None

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        shown = list(self.columns)
        while console.is_terminal and len(shown) > 1 and _least_width(shown) > options.max_width:
            shown.pop()
        yield from console.render(self._grid(shown), options.update_width(max(options.max_width, _least_width(shown))))
        if hidden := ", ".join(column.heading.plain for column in self.columns[len(shown) :]):
            yield Text(f"No room for {hidden}; widen the window, or use --format csv.", "dim")

    def _grid(self, columns: Sequence[_Column]) -> Table:
        look: dict[str, Any] = {"box": box.SIMPLE_HEAD, "show_edge": False, "pad_edge": False, "padding": (0, 1, 0, 0)}
        grid = Table(title=cell(self.title), title_justify="left", title_style="bold", **look)
        for column in columns:
            numeric = all(_NUMBER.fullmatch(text.plain) for text in column.cells if text)
            narrow = column.longest <= _NARROW
            grid.add_column(column.heading, justify="right" if numeric else "left", no_wrap=narrow, overflow="fold")
        for line in zip(*(column.cells for column in columns), strict=True):
            grid.add_row(*line)
        return grid


def _least_width(columns: Iterable[_Column]) -> int:
    return sum(column.least_width for column in columns)


def table(columns: Sequence[str], rows: Iterable[Row], *, title: str | None = None) -> FittedTable:
    """Numbers are aligned right, and columns that are empty in every row are left out."""
    listed = list(rows)
    found = []
    for name in columns:
        cells = [cell(row.get(name)) for row in listed]
        if any(cells) or not listed:
            found.append(_Column(cell(name), cells, max((text.cell_len for text in cells), default=0)))
    return FittedTable(found, title)
