"""Files that may be larger than memory, read as streams of text."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Generic, TextIO, TypeVar

from w3lib.encoding import html_to_unicode

from webominer.fetching.compression import is_gzip
from webominer.model import InputError
from webominer.sources.documents import read_start

T = TypeVar("T")

MAX_FILE_SIZE = 8 * 2**30  # characters, unpacked: its rows wait in a temporary file, so a gzip bomb must end somewhere
MAX_ITEM_SIZE = 32 * 2**20
_CHUNK = 2**16


@dataclass(frozen=True, slots=True)
class Repeatable(Generic[T]):
    """A stream that begins afresh each time that it is iterated."""

    begin: Callable[[], Iterator[T]]

    def __iter__(self) -> Iterator[T]:
        return self.begin()


class TextFile:
    """A file of text, gzipped or not. `name` is for messages."""

    def __init__(self, path: Path, name: str | None = None) -> None:
        self.path, self.name = path, name or str(path)

    @contextmanager
    def _unpacked(self) -> Iterator[io.BufferedIOBase]:
        try:
            with gzip.open(self.path) if is_gzip(read_start(str(self.path), 2)) else self.path.open("rb") as file:
                yield file
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"{self.name} is a damaged gzip file; save or copy it again.") from error

    @cached_property
    def start(self) -> bytes:
        with self._unpacked() as file:
            return file.read(2 * _CHUNK)

    @cached_property
    def head(self) -> str:
        """The beginning, to tell the format by."""
        return html_to_unicode(None, self.start)[1]

    @cached_property
    def _encoding(self) -> str:
        with self._unpacked() as file:
            chunks = iter(lambda: file.read(_CHUNK) + file.readline(_CHUNK), b"")
            sample = next(chunks, b"")
            if sample.isascii():
                sample += next((chunk for chunk in chunks if not chunk.isascii() or file.tell() > MAX_FILE_SIZE), b"")
        return html_to_unicode(None, sample)[0]

    @contextmanager
    def open(self) -> Iterator["TextStream"]:
        with self._unpacked() as file, io.TextIOWrapper(file, self._encoding, "replace", "") as text:  # type: ignore[type-var]
            yield TextStream(text, self.name)


class TextStream:
    """Text within the limits. Its reader calls `end_item` after each row or record."""

    def __init__(self, text: TextIO, name: str) -> None:
        self._text, self._name = text, name
        self._read = self._item_start = 0

    def end_item(self) -> None:
        self._item_start = self._read

    def chunks(self) -> Iterator[str]:
        return map(self._counted, iter(partial(self._text.read, _CHUNK), ""))

    def lines(self) -> Iterator[str]:
        return map(self._counted, iter(partial(self._text.readline, MAX_ITEM_SIZE + 1), ""))

    def _counted(self, text: str) -> str:
        is_first, self._read = not self._read, self._read + len(text)
        if self._read > MAX_FILE_SIZE:
            raise InputError(f"{self._name} holds over {MAX_FILE_SIZE >> 20:,} MB, the most that is read; split it.")
        if self._read - self._item_start > MAX_ITEM_SIZE:
            raise InputError(f"{self._name} has an item of over {MAX_ITEM_SIZE >> 20} MB; see whether it is damaged.")
        return text.removeprefix("\ufeff") if is_first else text
