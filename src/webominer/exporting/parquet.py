"""Parquet files, in which amounts are exact decimals and times are timestamps."""

from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

from webominer.exporting.cells import Row, as_text
from webominer.model import MissingExtraError


def write_parquet(columns: Sequence[str], rows: Iterable[Row], stream: BinaryIO) -> None:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError as error:
        raise MissingExtraError.of("Parquet", "parquet") from error

    def array(values: list[Any]) -> Any:
        """A column that is empty, or mixes types, is text."""
        try:
            typed = pyarrow.array(values)
        except (pyarrow.ArrowException, OverflowError, TypeError):
            return pyarrow.array([None if value is None else as_text(value) for value in values])
        return typed.cast(pyarrow.string()) if pyarrow.types.is_null(typed.type) else typed

    by_column: dict[str, list[Any]] = {column: [] for column in columns}
    for row in rows:
        for column, values in by_column.items():
            values.append(row.get(column))
    pyarrow.parquet.write_table(pyarrow.table({name: array(values) for name, values in by_column.items()}), stream)
