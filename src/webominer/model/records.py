"""Any list as a table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

ColumnType = Literal[
    "text", "link", "image", "media", "money", "integer", "number", "date", "time", "duration", "rating"
]
# The text as shown; a repeated field is a list of texts, and a nested one a list of rows.
Cell: TypeAlias = "str | Sequence[str] | Sequence[Mapping[str, Cell]] | None"
Cells: TypeAlias = Mapping[str, Cell]


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    type: ColumnType


@dataclass(frozen=True, slots=True)
class RecordSet:
    """A list as a table. Each row maps a column's name to its text as shown."""

    columns: tuple[Column, ...]
    rows: tuple[Mapping[str, Cell], ...]


@dataclass(frozen=True, slots=True)
class Origin:
    """The page that records stood on, and how it writes dates and amounts."""

    page_url: str
    language: str
    decimal_mark: str
    currencies: str  # the likeliest first, parted by spaces
