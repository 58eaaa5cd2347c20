"""From a response, fetched or archived, to a mined page."""

import re
from collections.abc import Callable
from typing import TypeVar

from webominer.document import Document, parse
from webominer.fetching.messages import FetchError, Response
from webominer.model import WebOMinerError
from webominer.model.collector import collector_paused

T = TypeVar("T")
_PAGE_TYPES = re.compile(r"text/html|application/xhtml\+xml|text/plain|application/octet-stream|")
_FEED_TYPES = ("/xml", "/rss+xml", "/atom+xml", "/csv", "/tab-separated-values")
_IN_MINOR_UNITS = b'"currency_minor_unit"'  # WooCommerce's Store API, whose "1099" is 10.99


@collector_paused()
def mine_response(
    response: Response, miner: Callable[[Document], T], name: str = "", document: Document | None = None
) -> tuple[Document, T]:
    """A complaint calls the page `name`, or else by its address. `document` is the response, if parsed already."""
    name = name or response.url
    document = document or parse_response(response, name)
    try:
        return document, miner(document)
    except WebOMinerError as error:
        raise FetchError(f"{name}: {error}", "mining") from error
    except Exception as error:  # one page that trips the miner must not end a night's work
        message = f"{name} could not be mined ({type(error).__name__}); please report it with that page."
        raise FetchError(message, "mining") from error


def parse_response(response: Response, name: str = "") -> Document:
    name, body = name or response.url, response.body
    is_json = response.media_type.endswith("json")
    if response.media_type.endswith(_FEED_TYPES) or (is_json and _IN_MINOR_UNITS in body):
        cure = "if it is a shop's catalogue, give it to --catalogue or to load"
        raise FetchError(f"{name} is not a web page but {response.media_type}; {cure}.", "not a page")
    if is_json:
        # The miner reads the data that pages embed, so an API's answer is handed to it as such.
        body = b'<script type="application/json">' + body.replace(b"<", rb"\u003c") + b"</script>"
    elif not _PAGE_TYPES.fullmatch(response.media_type):
        raise FetchError(f"{name} is not a web page but {response.media_type}; check the address.", "not a page")
    try:
        return parse(body, response.url or None, response.content_type)
    except WebOMinerError as error:
        raise FetchError(f"{name}: {error}", "not a page") from error
