"""Decompression: of gzip, told by its first bytes, and of an HTTP body by its Content-Encoding (RFC 9110, 8.4).

aiohttp and FastWARC can decompress too, but take a stream that breaks off for a whole one: $1514.99 becomes $15.
"""

import sys
import zlib
from collections.abc import Callable
from typing import Any

ACCEPT_ENCODING = "gzip, deflate, br, zstd"
_GZIP, _ZLIB, _RAW_DEFLATE = 31, 15, -15  # zlib's `wbits`
_GZIP_START = b"\x1f\x8b"
_CHUNK = 2**14  # at the end of each member, zlib copies the rest of its input


class CodingError(ValueError):
    """A compressed body breaks off or is garbled."""


def is_gzip(head: bytes) -> bool:
    return head.startswith(_GZIP_START)


def unpacked_start(content: bytes, size: int) -> bytes:
    """The content or, if it is gzipped, at most `size` bytes of what it holds. Damaged gzip holds nothing."""
    try:
        return zlib.decompressobj(_GZIP).decompress(content, size) if is_gzip(content) else content
    except zlib.error:
        return b""


def decoded(body: bytes, content_encoding: str, largest: int) -> bytes:
    """A whole body without its codings. Work stops once it is over `largest` bytes, which the caller checks."""
    for coding in reversed(content_encoding.lower().replace(",", " ").split()):
        if not body or len(body) > largest:
            break
        match coding:
            case "gzip" | "x-gzip":
                body = _members(body, largest, lambda: zlib.decompressobj(_GZIP), zlib.error, _GZIP_START)
            case "deflate":
                body = _inflated(body, largest)
            case "br":
                body = _from_brotli(body, largest)
            case "zstd":
                body = _from_zstd(body, largest)
    return body


def _members(
    body: bytes,
    largest: int,
    decompressor: Callable[[], Any],
    error: type[Exception],
    starts: bytes | tuple[bytes, ...] = (),
) -> bytes:
    """One stream after another, as long as the next `starts` as one. Browsers too ignore other trailing bytes."""
    result, position = bytearray(), 0
    while not position or body.startswith(starts, position):
        member = decompressor()
        while not member.eof:
            if not (chunk := body[position : position + _CHUNK]):
                raise CodingError
            try:
                result += member.decompress(chunk, largest + 1 - len(result))
            except error as cause:
                raise CodingError from cause
            if len(result) > largest:
                return bytes(result)
            position += len(chunk) - len(member.unused_data)
    return bytes(result)


def _inflated(body: bytes, largest: int) -> bytes:
    """The standard's "deflate" has zlib's two-byte header (RFC 1950), which many servers leave out."""
    has_header = body[0] & 0x0F == zlib.DEFLATED and int.from_bytes(body[:2]) % 31 == 0
    return _members(body, largest, lambda: zlib.decompressobj(_ZLIB if has_header else _RAW_DEFLATE), zlib.error)


def _from_zstd(body: bytes, largest: int) -> bytes:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    frames = (b"\x28\xb5\x2f\xfd", *(bytes((skippable, 0x2A, 0x4D, 0x18)) for skippable in range(0x50, 0x60)))
    return _members(body, largest, zstd.ZstdDecompressor, zstd.ZstdError, frames)


def _from_brotli(body: bytes, largest: int) -> bytes:
    import brotli

    stream = brotli.Decompressor()
    try:
        result: bytes = stream.process(body, output_buffer_limit=largest + 1)
    except brotli.error as error:
        raise CodingError from error
    if len(result) <= largest and not stream.is_finished():
        raise CodingError
    return result
