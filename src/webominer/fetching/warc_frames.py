"""Where the records of a damaged WARC file begin and end, which FastWARC cannot say.

A record is framed when it can be read by itself: in a plain file, or in one with a gzip member for each record.
"""

import re
import zlib
from typing import BinaryIO

from webominer.fetching.compression import is_gzip, unpacked_start

_START = re.compile(rb"\x1f\x8b\x08|WARC/1\.[01]\r\n")
_LENGTH = re.compile(rb"\r\nContent-Length: *(\d{1,18}) *(?:\r\n|\Z)", re.IGNORECASE)
_BLANK_LINE = b"\r\n\r\n"
_CHUNK = 2**16
_OVERLAP = 16  # longer than either mark, so that none is lost between two chunks


def is_packed(file: BinaryIO, offset: int) -> bool:
    file.seek(offset)
    return is_gzip(file.read(_OVERLAP))


def is_framed(file: BinaryIO, offset: int) -> bool:
    file.seek(offset)
    return unpacked_start(file.read(_CHUNK), 8).startswith(b"WARC/")


def next_record(file: BinaryIO, offset: int) -> int | None:
    """The first framed record at or after `offset`."""
    while True:
        file.seek(offset)
        chunk = file.read(_CHUNK + _OVERLAP)
        for mark in _START.finditer(chunk):
            if is_framed(file, offset + mark.start()):
                return offset + mark.start()
        if len(chunk) < _CHUNK + _OVERLAP:
            return None
        offset += _CHUNK


def end_of_record(file: BinaryIO, offset: int) -> int | None:
    """None when the framed record at `offset` is not whole."""
    file.seek(offset)
    head = file.read(_CHUNK)
    if is_gzip(head):
        file.seek(offset)
        return _end_of_member(file)
    fields, blank, _ = head.partition(_BLANK_LINE)
    if not blank or not (length := _LENGTH.search(fields)):
        return None
    end = offset + len(fields) + len(blank) + int(length[1])
    if end > file.seek(0, 2):
        return None
    file.seek(end)
    return file.tell() if _BLANK_LINE.startswith(file.read(len(_BLANK_LINE))) else None


def _end_of_member(file: BinaryIO) -> int | None:
    member = zlib.decompressobj(31)
    try:
        while not member.eof:
            packed = member.unconsumed_tail or file.read(_CHUNK)
            if not member.decompress(packed, _CHUNK) and not packed:
                return None
    except zlib.error:
        return None
    return file.tell() - len(member.unused_data)
