"""`webominer.extract`."""

from webominer.document import parse
from webominer.mining import mine
from webominer.model import Page


def extract(html: bytes | str, url: str | None = None) -> Page:
    """Mine one page. `url` is the page's address, used to make links absolute; no connection is opened."""
    return mine(parse(html, url))
