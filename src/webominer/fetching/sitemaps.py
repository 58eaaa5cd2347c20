"""The addresses in a sitemap (sitemaps.org): XML or plain text, packed or not."""

import html
import re
from dataclasses import dataclass

from webominer.fetching.compression import unpacked_start

_MAX_BYTES = 50 * 2**20  # the protocol's own limits
_MAX_ADDRESSES = 50_000
# No XML parser: a pattern reads the many malformed sitemaps too, and expands no entities.
_LOCATION = re.compile(
    r"<(?!image:|video:)(?:\w{1,20}:)?loc>\s*(?:<!\[CDATA\[\s*)?(https?://[^<\s]+?)\s*(?:\]\]>\s*)?<"
)
_LINE = re.compile(r"^https?://\S+", re.MULTILINE)
_INDEX = re.compile(r"<(?:\w{1,20}:)?sitemapindex")


@dataclass(frozen=True, slots=True)
class Sitemap:
    """An index lists further sitemaps, not pages."""

    addresses: tuple[str, ...]
    is_index: bool


def read_sitemap(body: bytes) -> Sitemap:
    text = unpacked_start(body, _MAX_BYTES).decode("utf-8-sig", errors="replace")
    found = _LOCATION.findall(text) if text.lstrip().startswith("<") else _LINE.findall(text)
    return Sitemap(tuple(_unescaped(address) for address in found[:_MAX_ADDRESSES]), bool(_INDEX.search(text)))


def _unescaped(address: str) -> str:
    """Only whole entities: HTML would read the `&reg` of a bare `&region=` as one."""
    return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), address)
