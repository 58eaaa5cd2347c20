"""Gzip, told by its first bytes and not by a name or header."""

import zlib


def is_gzip(head: bytes) -> bool:
    return head.startswith(b"\x1f\x8b")


def unpacked_start(content: bytes, size: int) -> bytes:
    """The content or, if it is gzipped, at most `size` bytes of what it holds. Damaged gzip holds nothing."""
    try:
        return zlib.decompressobj(wbits=31).decompress(content, size) if is_gzip(content) else content
    except zlib.error:
        return b""
