"""Signs that a list with no link to a next page has more to it, so that what it lacks cannot be called gone."""

import re
from collections.abc import Iterator

from webominer.document import NONE, Document
from webominer.vocabulary.load_more import LOAD_MORE

_LOAD_MORE = re.compile("|".join(LOAD_MORE), re.IGNORECASE)
_BUTTONS = "button, [role=button]"
_SCRIPTED_LINKS = 'a[href="#"], a[href^="javascript:" i], a:not([href])'
_PAGE_END = re.compile(rb"</(?:body|html)", re.IGNORECASE)
_CONTAINER = re.compile(rb"<(/?)(?:div|main|section|table|ul)[\s>]", re.IGNORECASE)


def has_load_more(document: Document) -> bool:
    return any(_LOAD_MORE.match(label) for label in _labels_after_list(document, _BUTTONS))


def has_scripted_pager(document: Document) -> bool:
    return "2" in _labels_after_list(document, f"{_BUTTONS}, {_SCRIPTED_LINKS}")


def breaks_off(body: bytes) -> bool:
    """As when the server's script dies while it writes. A page may omit `</html>`, but not the ends of these."""
    if _PAGE_END.search(body):
        return False
    slashes = _CONTAINER.findall(body)
    return slashes.count(b"") > slashes.count(b"/")


def _labels_after_list(document: Document, controls: str) -> Iterator[str]:
    """Of the working controls after the last price; those of filters and descriptions stand elsewhere."""
    tree = document.tree
    in_body = (mark.first for mark in document.prices if document.zones.of(mark.first) == "body")
    last_price = max(in_body, default=len(tree))
    for node in tree.select(controls):
        is_after = last_price < node < document.zones.body_stop
        if is_after and tree.veil[node] == NONE and not tree.has_attr(node, "disabled"):
            yield tree.text(node)
