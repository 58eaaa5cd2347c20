"""A command's SOURCE argument, which is a file, an address or `-`, as a parsed document."""

import gzip
import io
import re
import sys
import zlib
from collections import defaultdict
from pathlib import Path

from w3lib.encoding import html_to_unicode

from webominer.document import Document, parse
from webominer.document.limits import MAX_PAGE_BYTES
from webominer.fetching.compression import is_gzip
from webominer.model import InputError

STANDARD_INPUT = "-"
_ADDRESS = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_XML_DECLARATION = re.compile(rb"(?:\xef\xbb\xbf)?\s*<\?xml\b")
_HTML_TAG = re.compile(rb"\A.{0,2000}?<(?:!doctype html|html|head|body|div)\b", re.IGNORECASE | re.DOTALL)
_BARE_HOST = re.compile(r"www\.|[\w-]+(\.[\w-]+)*(\.[a-z]{2,}/|:\d+(/|$))")


def is_address(source: str) -> bool:
    return bool(_ADDRESS.match(source))


def read_document(
    source: str, *, url: str | None = None, render: bool = False, allow_private: bool = True, polite: bool = False
) -> Document:
    """`url` is the address that the page should count as coming from.

    With `render`, Chromium runs the page's scripts first; for a file or standard input, with the network off.
    `allow_private=False` refuses a private address even when it is the source itself. `polite` obeys robots.txt.
    """
    if is_address(source) or render:
        from webominer.fetching.blocking import run_blocking

        return run_blocking(_live_document(source, url, render, allow_private, polite))
    if source == STANDARD_INPUT:
        content = sys.stdin.buffer.read(MAX_PAGE_BYTES + 1)
        return parse_named("standard input", _unzipped("standard input", content, MAX_PAGE_BYTES), url)
    return parse_named(source, read_content(source), url)


async def _live_document(source: str, url: str | None, rendered: bool, allow_private: bool, polite: bool) -> Document:
    # These take longer to import than a saved page takes to mine.
    from webominer.fetching.browser import Browser
    from webominer.fetching.http import HttpClient
    from webominer.fetching.messages import Network, Request
    from webominer.fetching.politeness import PoliteClient
    from webominer.fetching.rendering import render
    from webominer.fetching.throttle import Throttle

    async def run_scripts(document: Document, address: str | None, network: Network | None) -> Document:
        async with Browser() as browser:
            return parse((await render(browser, document.html, address, network, document.encoding)).html, document.url)

    if not is_address(source):
        document = read_document(source, url=url)
        return await run_scripts(document, document.url, None)
    async with HttpClient([source] if allow_private else []) as client:
        fetch = PoliteClient(client, defaultdict(Throttle), 0).fetch if polite else client.fetch
        response = await fetch(Request(source))
        response.raise_for_status()
        document = parse_named(source, response.body, url or response.url, response.content_type)
        return await run_scripts(document, response.url, Network(fetch, client.cookies)) if rendered else document


def read_content(path: str, largest: int = MAX_PAGE_BYTES) -> bytes:
    """A file's bytes, unpacked if it is gzipped. No more is read than it takes to see that it is too large."""
    return _unzipped(path, read_start(path, largest + 1), largest)


def read_text(path: Path) -> str:
    """A small text file, in UTF-8 or as its byte order mark says."""
    if path.is_dir():
        raise InputError(f"{path} is a folder; name the file itself.")
    return html_to_unicode(None, read_content(str(path)))[1]


def parse_named(name: str, content: bytes, url: str | None, content_type: str | None = None) -> Document:
    """Parse, and have a complaint say which of several sources it is about."""
    if _XML_DECLARATION.match(content) and not _HTML_TAG.search(content):
        raise InputError(f"{name} is XML, not a web page; if it is a shop's catalogue, give it to load.")
    try:
        return parse(content, url, content_type)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def read_start(source: str, size: int) -> bytes:
    """A file's first bytes as they are."""
    path = Path(source)
    try:
        if path.is_dir():
            raise InputError(f"{source} is a folder; name the pages in it, as in {path / '*.html'}.")
        with path.open("rb") as file:
            return file.read(size)
    except FileNotFoundError as error:
        cure = f"for a web address, write https://{source}" if _BARE_HOST.match(source) else "check the path"
        raise InputError(f"There is no file {source}; {cure}.") from error
    except OSError as error:
        raise InputError(f"{source} cannot be read ({error.strerror}); check the path and its permissions.") from error


def _unzipped(name: str, content: bytes, largest: int) -> bytes:
    is_packed = is_gzip(content) and len(content) <= largest
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(largest + 1) if is_packed else content
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{name} is a damaged gzip file; save or copy it again.") from error
    if len(content) > largest:
        verb = "unpacks to" if is_packed else "is"
        raise InputError(f"{name} {verb} over {largest >> 20} MB, the most that is read; split it or save less.")
    return content
