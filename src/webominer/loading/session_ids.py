"""Session ids in a page's links. Left in, one would make every link, and every offer, new on each visit."""

import re
from collections import defaultdict
from dataclasses import replace

from webominer.document import Document
from webominer.model import Page
from webominer.model.page import amended
from webominer.vocabulary.tracking import SESSION_IF_TOKEN

_TOKEN = re.compile(r"[?&]([\w.-]+)=([A-Za-z0-9]{6,})(?=[&#]|$)")
_LONG_TOKEN = 12  # a shorter value under an unknown name may well be a branch's or a catalogue's id
_SESSION_SHARE = 0.6  # of a page's links carry a session's token
_SESSION_PATHS = 3


def session_key(document: Document, page: Page) -> str | None:
    """The query key under which most of a page's links carry a token that names the visitor."""
    if page.kind == "product":  # there the token may be the item's id
        return None
    links = [link for link in map(document.href, document.tree.find("a")) if link]
    carriers: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for link in links:
        for key, token in _TOKEN.findall(link) if "?" in link else ():
            is_mixed = not token.isdecimal() and not token.isalpha()
            # Under a name like a session's, the token may be short, and need not be the same twice.
            if key.lower() in SESSION_IF_TOKEN:
                carriers[key, "" if is_mixed else token].append(link)
            elif is_mixed and len(token) >= _LONG_TOKEN:
                carriers[key, token].append(link)
    for (key, _), carrying in carriers.items():
        paths = {link.partition("?")[0] for link in carrying}
        if len(carrying) >= _SESSION_SHARE * len(links) and len(paths) >= _SESSION_PATHS:
            return key
    return None


def without_key(url: str, key: str) -> str:
    path, _, query = url.partition("#")[0].partition("?")
    kept = "&".join(pair for pair in query.split("&") if pair.partition("=")[0] != key)
    return f"{path}?{kept}" if kept else path


def without_session(document: Document, page: Page) -> Page:
    """The page with its products' links cleaned."""
    if not page.products or not (key := session_key(document, page)):
        return page
    return amended(
        page, products=tuple(replace(one, url=one.url and without_key(one.url, key)) for one in page.products)
    )
