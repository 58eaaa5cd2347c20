"""Features are held as columns, with one value for each passage of a page."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

Value = TypeVar("Value")
Columns = dict[str, Sequence[float]]


def pick(values: Sequence[Value], indices: Sequence[int]) -> list[Value]:
    return [values[index] for index in indices]


def shares(parts: Iterable[float], wholes: Iterable[float]) -> list[float]:
    return [part / whole if whole else 0 for part, whole in zip(parts, wholes, strict=True)]


def totals_by(keys: Sequence[int], values: Iterable[float]) -> list[float]:
    """For each passage, the sum over all that have its key."""
    totals = dict.fromkeys(keys, 0.0)
    for key, value in zip(keys, values, strict=True):
        totals[key] += value
    return [totals[key] for key in keys]
