"""Telling a page's HTML from what is often passed in its place."""

import re

from webominer.model import UsageError

# Parsed as HTML, these would be a page of one word on which nothing is found.
_ADDRESS_OR_FILE_NAME = re.compile(r"https?://[^\s<>]+|[^<>\n]+\.html?", re.IGNORECASE)
_CURE = "read or fetch the page, and pass its HTML as str or bytes"


def checked_html(html: bytes | str) -> bytes | str:
    if not isinstance(html, str | bytes | bytearray):
        raise TypeError(f"A {type(html).__name__} is not a page; {_CURE}.")
    if isinstance(html, str) and _ADDRESS_OR_FILE_NAME.fullmatch(html):
        raise UsageError(f"{html!r} only says where a page is; {_CURE}.")
    return html
