"""The pages that a load stores: those saved as files, and those in WARC archives."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path

from webominer.document import Document
from webominer.document.limits import MAX_PAGE_BYTES
from webominer.fetching.messages import Response
from webominer.fetching.warc_reader import Damage, read_archive
from webominer.model import Capture, InputError, UsageError
from webominer.sources.documents import parse_named, read_content
from webominer.sources.source import Source
from webominer.values.links import digest, shop_name

_SAVED_FROM = re.compile(r"<!--\s*saved from url=\(\d+\)(https?://\S+)")
_END_OF_HEAD = re.compile(rb"</head>", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class SavedPage:
    """`name` is for messages, and `shop` is a name or an address. `offset` is its place in an archive, if in one."""

    path: Path
    name: str
    shop: str
    response: Response
    capture: Capture
    offset: int | None = None


def read_saved_page(source: Source) -> Iterator[SavedPage]:
    path, url = source.path, source.url
    content = read_content(str(path))
    # The head alone tells a page from other files, and nearly always has the address. A worker parses the rest.
    head = content[: found.end()] if (found := _END_OF_HEAD.search(content)) else content
    document = parse_named(str(path), head, url)
    if b"<" not in head:
        raise InputError(f"{path} is no page, archive or price table; check the file.")
    url = url or _own_address(document) or _own_address(parse_named(str(path), content, None))
    if not (shop := source.shop or url):
        raise InputError(f"{path} does not say which shop it is from; give its address with --url.")
    capture = Capture(url or path.name, source.at, digest(content))
    yield SavedPage(path, str(path), shop, Response(url or "", HTTPStatus.OK, body=content), capture)


def _own_address(document: Document) -> str | None:
    """The address that a browser noted when it saved the page, else the one that the page declares."""
    noted = _SAVED_FROM.search(document.html, 0, 2000)
    return next(filter(_is_address, (noted[1] if noted else "", document.base_url)), None)


def _is_address(url: str) -> bool:
    try:
        return bool(shop_name(url))
    except UsageError:
        return False


def read_archived_pages(source: Source) -> Iterator[SavedPage | str]:
    """A sentence stands for each record that cannot be used."""
    path, is_barren = source.path, True
    for found in read_archive(path, MAX_PAGE_BYTES):
        is_barren = False
        where = f"{path}, byte {found.offset:,}"
        if isinstance(found, Damage):
            yield f"{where}: the record{f' of {found.url}' if found.url else ''} {found.fault}; it was skipped."
        elif not _is_address(url := found.response.url):
            yield f"{where}: the record's address, {url}, is malformed; it was skipped."
        elif found.response.body.strip():
            capture = Capture(url, found.at, digest(found.response.body))
            name = f"{where} ({url})"
            yield SavedPage(path, name, source.shop or found.shop or url, found.response, capture, found.offset)
    if is_barren:
        raise InputError(f"{path} holds no web pages; give an archive with HTML responses of status 200.")
