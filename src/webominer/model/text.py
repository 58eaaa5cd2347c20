"""Text from pages, made safe to show."""

import re

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Text without the control characters by which a page could drive a terminal. Tabs and line feeds stay."""
    return _CONTROLS.sub("", text)
