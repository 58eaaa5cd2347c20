"""The relational shape of a record set."""

from dataclasses import dataclass

from webominer.model.records import ColumnType

MAX_ID = 2**63 - 1  # the largest that a key column holds


@dataclass(frozen=True, slots=True)
class TableColumn:
    name: str
    type: ColumnType
    nullable: bool = True


@dataclass(frozen=True, slots=True)
class TableSchema:
    """A repeated or nested field is one of the `children`: a table with a row for each repetition."""

    name: str
    columns: tuple[TableColumn, ...]
    children: tuple["TableSchema", ...] = ()
