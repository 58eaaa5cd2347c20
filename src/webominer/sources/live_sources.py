"""The sources that need the network or the browser."""

from webominer.document import Document, parse
from webominer.fetching.blocking import run_blocking
from webominer.fetching.browser import Browser
from webominer.fetching.http import HttpClient
from webominer.fetching.messages import Fetch, Request
from webominer.fetching.rendering import render
from webominer.sources.documents import parse_named


def fetch_document(address: str, url: str | None, rendered: bool, allow_private: bool) -> Document:
    async def fetch() -> Document:
        async with HttpClient([address] if allow_private else []) as client:
            response = await client.fetch(Request(address))
            response.raise_for_status()
            document = parse_named(address, response.body, url or response.url, response.content_type)
            return await _rendered(document, response.url, client.fetch) if rendered else document

    return run_blocking(fetch())


def render_offline(document: Document) -> Document:
    return run_blocking(_rendered(document, document.url, None))


async def _rendered(document: Document, address: str | None, fetch: Fetch | None) -> Document:
    async with Browser() as browser:
        return parse((await render(browser, document.html, address, fetch)).html, document.url)
