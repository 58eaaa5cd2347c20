"""The web pages in a WARC file, read as a stream and past any damage."""

import hashlib
import re
from base64 import b32encode, b64encode, urlsafe_b64encode
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO
from urllib.parse import unquote

from webominer.fetching.compression import CodingError, decoded
from webominer.fetching.messages import Response
from webominer.fetching.warc_frames import end_of_record, is_framed, is_packed, next_record
from webominer.fetching.warc_writer import SHOP_FIELD
from webominer.model import InputError, MissingExtraError
from webominer.model.times import in_utc

if TYPE_CHECKING:
    from fastwarc.warc import WarcRecord

SUFFIXES = (".warc", ".warc.gz", ".warc.zst", ".warc.lz4")
_PAGE_TYPES = ("text/html", "application/xhtml+xml")
_DIGESTS = ("md5", "sha1", "sha256", "sha512")
_INTERIM_RESPONSES = re.compile(rb"(?:HTTP/[\d.]+ 1\d\d[^\n]*\n(?:[^\r\n]+\r?\n)*+\r?\n)+(?=HTTP/)")  # such as 103
_CHUNK_SIZE = re.compile(rb"[0-9A-Fa-f]+[ \t]*(?:[;\r\n]|\Z)")
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<[!?A-Za-z][^\x00-\x08\x0e-\x1a]{16}")
_MAX_HEADER_BYTES = 2**18  # shops' Content-Security-Policy headers outgrow FastWARC's default of 32 kB
_TOO_LARGE = "is over {} MB, the most that is read"


@dataclass(frozen=True, slots=True)
class ArchivedPage:
    """`shop` is the name under which one of our own crawls kept it."""

    offset: int
    response: Response
    at: datetime
    shop: str | None


@dataclass(frozen=True, slots=True)
class Damage:
    """`fault` completes "the record…"."""

    offset: int
    fault: str
    url: str | None = None


class _RecordError(Exception):
    """A record that cannot be used, in a stream that can be read on."""


def read_archive(path: Path, largest: int) -> Iterator[ArchivedPage | Damage]:
    """Requests, redirects, error pages, images and the like are passed over in silence. `largest` bounds a page."""
    try:
        import fastwarc  # noqa: F401
    except ImportError as error:
        raise MissingExtraError.of("Loading a WARC file", "warc") from error
    try:
        with path.open("rb") as file:
            yield from _mended(file, path, largest)
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}); check the path and its permissions.") from error


def _mended(file: BinaryIO, path: Path, largest: int) -> Iterator[ArchivedPage | Damage]:
    start: int | None = 0
    while start is not None:
        broken = yield from _stretch(file, start, largest)
        if broken is None:
            return
        start = next_record(file, broken + 1)
        if start is None and not broken and not is_framed(file, 0):
            raise InputError(f"{path} is not a WARC file; give one as wget --warc-file or crawl --warc writes it.")
        yield Damage(broken, "is damaged" if start else "is damaged or cut short, and nothing after it can be read")


def _stretch(file: BinaryIO, start: int, largest: int) -> Generator[ArchivedPage | Damage, None, int | None]:
    """Read up to the end, or to the offset that is returned, where the file is damaged.

    A wrong checksum or length shows only when the next record is sought, so each is held back until then.
    """
    from fastwarc.warc import ArchiveIterator

    file.seek(start)
    offset, held, failed = None, None, False
    try:
        for record in ArchiveIterator(file, parse_http=False, max_header_len=_MAX_HEADER_BYTES):
            if held:
                yield held
            offset, held = record.stream_pos, None
            if any(len(record.headers.get_multiple(field)) != 1 for field in ("WARC-Type", "Content-Length")):
                return int(offset)  # as when its fields break off and run into those of the next
            held = _content(record, largest)
    except (OSError, ValueError):
        failed = True
    if offset is None:
        return start
    # A last gzip member that is refused anyway may be a bomb, and is not unpacked a second time.
    is_settled = not failed and isinstance(held, Damage) and is_packed(file, offset)
    if is_framed(file, offset) and not is_settled:
        if (end := end_of_record(file, offset)) is None:
            return offset
        if failed and isinstance(held, Damage):  # its length may be what is wrong, and hide the next record
            return offset
        file.seek(end)
        offset, failed = end, failed or bool(file.read(1024).strip(b"\r\n\0"))
    if held:
        yield held
    return offset if failed else None


def _content(record: "WarcRecord", largest: int) -> ArchivedPage | Damage | None:
    url = (record.headers.get("WARC-Target-URI") or "").strip("<> ")  # wget brackets it, as WARC 1.0 seemed to ask
    if record.headers.get("WARC-Type") not in ("response", "resource") or not url.startswith(("http://", "https://")):
        return None
    try:
        if not (response := _response(record, url, largest)):
            return None
        shop = unquote(record.headers.get(SHOP_FIELD) or "")
        return ArchivedPage(record.stream_pos, response, _date(record), shop or None)
    except _RecordError as error:
        return Damage(record.stream_pos, str(error), url)


def _response(record: "WarcRecord", url: str, largest: int) -> Response | None:
    if record.content_length > largest:
        if _page_type(record):
            raise _RecordError(_TOO_LARGE.format(largest >> 20))
        return None
    length = record.content_length
    record.freeze()  # from here on, a fault is the record's and not the stream's
    if len(block := record.reader.read()) < length:
        raise _RecordError("is cut short")
    _check_digest(record, "WARC-Block-Digest", block)
    interim = _INTERIM_RESPONSES.match(block) if record.headers.get("WARC-Type") == "response" else None
    if interim:
        record.set_bytes_content(block[interim.end() :])
    record.reader.seek(0)
    if not (content_type := _page_type(record)):
        return None
    return Response(url, HTTPStatus.OK, {"content-type": content_type}, _body(record, largest, bool(interim)))


def _page_type(record: "WarcRecord") -> str | None:
    """The Content-Type, if this is a page that was delivered. Our own crawls keep nothing but pages."""
    headers = record.headers
    if headers.get("WARC-Type") == "response":
        try:
            record.is_http = True
            record.parse_http("none", _MAX_HEADER_BYTES, quirks_mode=True)
        except OSError as error:
            raise _RecordError("holds no readable HTTP response") from error
        if (headers := record.http_headers).status_code != HTTPStatus.OK:
            return None
    content_type = headers.get("Content-Type") or "text/html"
    return content_type if content_type.lower().startswith(_PAGE_TYPES) or SHOP_FIELD in record.headers else None


def _body(record: "WarcRecord", largest: int, after_interim: bool) -> bytes:
    """A page's bytes, decoded. Half a page could give half a price, so a page is whole or not used."""
    from fastwarc.warc import HeaderMap

    http = record.http_headers if record.is_http_parsed else HeaderMap()
    transfer, content = (",".join(http.get_multiple(f"{kind}-Encoding")).lower() for kind in ("Transfer", "Content"))
    body: bytes = record.reader.read()
    # Writers disagree on what the payload is when there are chunks or an interim response.
    as_sent = record.is_http_parsed and not transfer
    if as_sent and not after_interim:
        _check_digest(record, "WARC-Payload-Digest", body)
    announced = (http.get("Content-Length") or "")[:20] if as_sent else ""
    is_short = announced.isdecimal() and len(body) < int(announced)
    if "WARC-Truncated" in record.headers or is_short:
        raise _RecordError("holds only the beginning of its page")
    try:
        body = _unchunked(body) if "chunked" in transfer and _CHUNK_SIZE.match(body) else body
        body = decoded(body, f"{content},{transfer}", largest)
    except (OSError, CodingError) as error:
        # Some archivers store the decoded page under its original headers.
        if isinstance(error, OSError) or not _MARKUP.match(body):
            raise _RecordError("has a body that cannot be unpacked") from error
    if len(body) > largest:
        raise _RecordError(_TOO_LARGE.format(largest >> 20))
    return body


def _unchunked(body: bytes) -> bytes:
    from fastwarc.stream_io import ChunkedReader

    joined: bytes = ChunkedReader(BytesIO(body)).read()
    return joined


def _check_digest(record: "WarcRecord", field: str, content: bytes) -> None:
    """Check a digest in any spelling that the standard allows. FastWARC knows only padded, upper-case base32."""
    algorithm, _, stated = (record.headers.get(field) or "").partition(":")
    if (algorithm := algorithm.lower().replace("-", "")) not in _DIGESTS:
        return
    digest, stated = hashlib.new(algorithm, content).digest(), stated.strip().rstrip("=")
    in_any_case = (digest.hex(), b32encode(digest).decode().rstrip("=").lower())
    in_base64 = (encode(digest).decode().rstrip("=") for encode in (b64encode, urlsafe_b64encode))
    if stated.lower() not in in_any_case and stated not in in_base64:
        raise _RecordError("does not match its checksum")


def _date(record: "WarcRecord") -> datetime:
    try:
        return in_utc(datetime.fromisoformat(record.headers.get("WARC-Date") or ""))
    except (ValueError, OverflowError) as error:
        raise _RecordError("does not say when it was captured") from error
