"""Rows that wait in a temporary file, so that a table need not fit in memory."""

import pickle
from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import IO, Generic, TypeVar

T = TypeVar("T")
_IN_MEMORY = 5000


class Spool(Generic[T]):
    """Lists of rows, each under a key. Several spools may share one file."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._offsets: dict[Hashable, list[int]] = defaultdict(list)
        self._waiting: dict[Hashable, list[T]] = defaultdict(list)
        self._count = 0

    def add(self, row: T, key: Hashable = None) -> None:
        self._waiting[key].append(row)
        self._count += 1
        if self._count % _IN_MEMORY == 0:
            for waiting_key, rows in self._waiting.items():
                self._offsets[waiting_key].append(self._file.seek(0, 2))
                pickle.dump(rows, self._file)
            self._waiting.clear()

    def rows(self, key: Hashable = None) -> Iterator[T]:
        for offset in self._offsets.get(key, ()):
            self._file.seek(offset)
            yield from pickle.load(self._file)
        yield from self._waiting.get(key, ())
