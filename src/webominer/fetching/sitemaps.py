"""The addresses in a sitemap (sitemaps.org): XML, RSS, Atom or plain text, gzipped or not."""

import html
import re
from dataclasses import dataclass
from itertools import islice

from webominer.fetching.compression import CodingError, decoded, is_gzip

MAX_BYTES = 50 * 2**20  # the protocol's own limits
MAX_ADDRESSES = 50_000
# No XML parser: a pattern reads the many malformed sitemaps too, and expands no entities.
_ADDRESS = r"\s*(?:<!\[CDATA\[\s*)?(https?://[^<\s]+?)\s*(?:\]\]>\s*)?<"
_ROOT = re.compile(r"<(?:\w{1,20}:)?(urlset|sitemapindex|rss|RDF|feed|html)[\s>/]", re.IGNORECASE)
_LOCATION = re.compile(rf"<(?!image:|video:)(?:\w{{1,20}}:)?loc>{_ADDRESS}")
_RSS_LINK = re.compile(rf"<link>{_ADDRESS}")
_ATOM_LINK = re.compile(
    r"""<(?:\w{1,20}:)?link(?![^<>]*\srel=["'](?!alternate))[^<>]*?\shref=["'](https?://[^"'<>\s]+)"""
)
_LINE = re.compile(r"^[ \t]*(https?://\S+)", re.MULTILINE)
_BY_ROOT = {"rss": _RSS_LINK, "rdf": _RSS_LINK, "feed": _ATOM_LINK}


@dataclass(frozen=True, slots=True)
class Sitemap:
    """A list of pages or, if it `is_index`, of further sitemaps. One that `is_cut` had more than may be read."""

    addresses: tuple[str, ...]
    is_index: bool
    is_cut: bool


def read_sitemap(body: bytes) -> Sitemap:
    """Read a sitemap. For anything else, raise a `ValueError` whose words follow the file's name."""
    if is_gzip(body):
        try:
            body = decoded(body, "gzip", MAX_BYTES)
        except CodingError:
            raise ValueError("is a damaged gzip file") from None
    text = body[:MAX_BYTES].decode("utf-8-sig", errors="replace")
    is_markup = text.lstrip().startswith("<")
    root = found[1].lower() if is_markup and (found := _ROOT.search(text)) else None
    if len(body) > MAX_BYTES and not is_markup:
        text = text.rpartition("\n")[0]  # half an address is another address
    pattern = _BY_ROOT.get(root or "", _LOCATION) if is_markup else _LINE
    addresses = [_unescaped(address[1]) for address in islice(pattern.finditer(text), MAX_ADDRESSES + 1)]
    if not addresses and root in (None, "html") and text.strip():
        raise ValueError("is not a sitemap")
    is_cut = len(addresses) > MAX_ADDRESSES or len(body) > MAX_BYTES
    return Sitemap(tuple(addresses[:MAX_ADDRESSES]), root == "sitemapindex", is_cut)


def _unescaped(address: str) -> str:
    """An address without its entities. Only whole ones count: HTML would read the `&reg` of `&region=` as one."""
    return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), address) if "&" in address else address
