"""A parsed page: its tree, what its head says, and views that are computed once and shared."""

from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

import turbohtml
from w3lib.encoding import html_to_unicode

from webominer.document.addresses import Addresses
from webominer.document.flow import Flow
from webominer.document.images import image_source
from webominer.document.limits import check_nesting, check_size
from webominer.document.prices import PriceMark, spot_prices
from webominer.document.styles import Styles
from webominer.document.tree import Tree
from webominer.document.zones import Zones, find_zones
from webominer.model import InputError, Link, UsageError

_OTHER_FORMATS = {
    b"%PDF-": "a PDF",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF8": "a GIF image",
    b"RIFF": "an image or sound file",
    b"PK\x03\x04": "a ZIP archive or an office file",
    b"\x1f\x8b": "gzip-compressed",
    b"SQLite format": "a database",
    b"bplist": "a Safari web archive",
}


class Document:
    """`dom` is the parser's own, uncleaned tree; only this package may use it."""

    def __init__(self, html: str, url: str | None, without: str = "", encoding: str = "utf-8") -> None:
        self.html = html
        self.encoding = encoding  # that the page came in
        self.dom = turbohtml.parse(html, positions=False)
        assert self.dom.root is not None  # the parser always makes an <html>
        self.tree = Tree(self.dom.root.remove(without) if without else self.dom.root)
        check_nesting(self.tree.parent)
        self.url = url
        self._images: dict[int, str | None] = {}
        base = self.dom.select_one("base[href]")
        self._addresses = Addresses(url or self._own_address(), (base.attr("href") or "") if base else "")

    def _own_address(self) -> str | None:
        """A saved page often names its own address, which then serves to make its links absolute."""
        own = Addresses(None)[self.head_link("canonical") or self.meta.get("og:url", "")]
        return own if own and own.startswith("http") else None

    @property
    def base_url(self) -> str:
        return self._addresses.base

    def absolute(self, href: str) -> str | None:
        """An http or https address, or None."""
        return self._addresses[href]

    def href(self, node: int) -> str | None:
        return self._addresses[self.tree.attr(node, "href")]

    def image(self, node: int) -> str | None:
        if node not in self._images:
            self._images[node] = self._addresses[image_source(self.tree, node)]
        return self._images[node]

    def link(self, anchor: int) -> Link | None:
        """An anchor's text, target and picture; None when it leads nowhere."""
        tree = self.tree
        if not (url := self.href(anchor)):
            return None
        if tree.end[anchor] == anchor + 2 and (text := tree.value[anchor + 1]):
            return Link(text, url)  # as most are
        images = tree.find("img", anchor)
        text = tree.text(anchor) or (tree.attr(images[0], "alt") if images else "")
        text = text or tree.attr(anchor, "aria-label") or tree.attr(anchor, "title")
        return Link(" ".join(text.split()), url, self.image(images[0]) if images else None)

    def links(self) -> list[Link]:
        return [link for anchor in self.tree.find("a") + self.tree.find("area") if (link := self.link(anchor))]

    def head_link(self, rel: str) -> str:
        """The target, as written, of the first `<link>` with this `rel`; or ""."""
        element = self.dom.select_one(f'link[rel~="{rel}" i][href]')
        return (element.attr("href") or "") if element else ""

    @cached_property
    def title(self) -> str | None:
        titles = (title for title in self.dom.select("title") if title.namespace is turbohtml.Namespace.HTML)
        return next((" ".join(title.text.split()) for title in titles), "") or None

    @cached_property
    def language(self) -> str | None:
        """The language tag that the page declares, such as `de` or `pt-BR`."""
        declared = self.tree.attr(0, "lang") or self.tree.attr(0, "xml:lang")
        declared = declared or self.meta.get("content-language") or self.meta.get("og:locale", "")
        return declared.partition(",")[0].strip().replace("_", "-") or None

    @cached_property
    def meta(self) -> dict[str, str]:
        """The first content of each `<meta>`, by its name, property or http-equiv in lower case."""
        found: dict[str, str] = {}
        for element in self.dom.select("meta"):
            name = element.attr("property") or element.attr("name") or element.attr("http-equiv")
            if name and (content := element.attr("content")):
                found.setdefault(name.lower(), content.strip())
        return found

    @cached_property
    def scripts(self) -> list[tuple[str, str]]:
        """Each script's type, in lower case, and its text."""
        return [((script.attr("type") or "").lower(), script.text) for script in self.dom.select("script")]

    @cached_property
    def microdata(self) -> list[dict[str, Any]]:
        """The top-level microdata items, shaped as JSON-LD."""
        try:
            return [_as_json_ld(item) for item in self.dom.microdata()]
        except RecursionError:
            return []

    @cached_property
    def flow(self) -> Flow:
        return Flow(self.tree)

    @cached_property
    def prices(self) -> list[PriceMark]:
        return spot_prices(self.tree, self.flow)

    @cached_property
    def styles(self) -> Styles:
        return Styles(self.dom, self.tree)

    @cached_property
    def zones(self) -> Zones:
        return find_zones(self.tree)


def _as_json_ld(item: Any) -> dict[str, Any]:
    found: dict[str, Any] = {"@type": (item.type or "").rstrip("/").rpartition("/")[2]}
    for name, values in item.properties.items():
        values = [" ".join(value.split()) if isinstance(value, str) else _as_json_ld(value) for value in values]
        found[name] = values[0] if len(values) == 1 else values
    return found


def parse(html: bytes | str, url: str | None = None, content_type: str | None = None, *, without: str = "") -> Document:
    """`content_type` is the HTTP header, when there was one. `without` is a CSS selector for elements to leave out."""
    if url is not None:
        _check_address(url)
    check_size(len(html))
    encoding = "utf-8"
    if not isinstance(html, str):
        for magic, name in _OTHER_FORMATS.items():
            if html.startswith(magic):
                raise InputError(f"The page is {name}, not HTML; give the page as a plain HTML file.")
        encoding, html = html_to_unicode(content_type, html, url=url)
    if not html or html.isspace():
        raise InputError("The page is empty; save or fetch it again.")
    if html.count("\0", 0, 1024) > 16:
        raise InputError("The page is binary data, not HTML; give the page as a plain HTML file.")
    return Document(html, url, without, encoding)


def _check_address(url: str) -> None:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and bool(parts.hostname)
    except ValueError:
        valid = False
    if not valid:
        raise UsageError(f"{url!r} is not a web address; give it whole, as in https://shop.example/monitors.")
