"""Downloading a catalogue into one file: a feed as it is, and a storefront's API page by page."""

import json
import re
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from itertools import count
from pathlib import Path
from typing import IO, Any
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from webominer.fetching.messages import Fetch, FetchError, Request, Response
from webominer.values.amounts import currency_named

_MAX_FEED_BYTES = 999_000_000
_SHOPIFY_PRODUCTS = re.compile(r"(/collections/[^/]+)?/products\.json\Z")
_STORE_API = re.compile(r"/wc/store(?:/v\d+)?/products/?\Z")
_JSON = {"Accept": "application/json"}
_FEED = {"Accept": "*/*", "Accept-Encoding": "identity"}  # a compressed answer would be held in memory
_SHOPIFY_PAGE_SIZE, _WOOCOMMERCE_PAGE_SIZE = 250, 100  # the most that each allows
_MOST_PAGES = 10_000


@dataclass(frozen=True, slots=True)
class Download:
    """`currency` is the shop's, where its catalogue names none. `gap` says why the file may lack some items."""

    currency: str | None = None
    gap: str | None = None


def storefront_api(address: str) -> str | None:
    """The address without its page size, if it asks Shopify or WooCommerce for all products, and not for one page."""
    parts = urlsplit(address)
    query = {name: value for name, value in parse_qsl(parts.query) if name not in ("limit", "per_page")}
    bare = parts._replace(query=urlencode(query, safe="/"), fragment="").geturl()
    path = query.pop("rest_route", parts.path)
    return bare if not query and (_SHOPIFY_PRODUCTS.search(bare) or _STORE_API.search(path)) else None


async def download(fetch: Fetch, address: str, path: Path, currency: str | None = None) -> Download:
    """Raises `FetchError` for a catalogue that is closed or breaks off. With `currency`, no shop is asked for it."""
    with path.open("wb") as file:
        if api := storefront_api(address):
            found = _SHOPIFY_PRODUCTS.search(api)
            return await (
                _shopify(fetch, api, api[: found.start()], file, currency) if found else _woocommerce(fetch, api, file)
            )
        response = await fetch(Request(address, headers=_FEED, largest=_MAX_FEED_BYTES, sink=file))
        response.raise_for_status()
        file.write(response.body)
        return Download()


def _listed(response: Response, key: str | None = None) -> list[dict[str, Any]]:
    response.raise_for_status()
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        data = json.loads(response.body)
        if isinstance(found := data[key] if key else data, list) and all(isinstance(each, dict) for each in found):
            return found
    raise FetchError(f"{response.url} answered with something else than a catalogue; it may be closed.", "not a page")


def _write_new(products: list[dict[str, Any]], seen: set[str], file: IO[bytes]) -> int:
    """Adds the products that are not in the file yet, as JSON Lines, and returns how many."""
    before = len(seen)
    for product in products:
        if (id := str(product.get("id") or product.get("handle"))) not in seen:
            seen.add(id)
            file.write(json.dumps(product).encode() + b"\n")
    return len(seen) - before


def _pages(address: str, **parameters: object) -> Iterator[Request]:
    for page in count(1):
        if page > _MOST_PAGES:
            raise FetchError(f"{address} has no end after {_MOST_PAGES:,} pages.", "too large")
        query = urlencode({**parameters, "page": page})
        yield Request(f"{address}{'&' if '?' in address else '?'}{query}", headers=_JSON)


async def _shopify_list(fetch: Fetch, address: str, key: str) -> AsyncIterator[list[dict[str, Any]] | None]:
    """A list's pages. Shopify may shorten any page, so only an empty one is the end.

    The last that it yields is None if Shopify refuses to go deeper, as it does after 25,000 entries.
    """
    previous = None
    for request in _pages(address, limit=_SHOPIFY_PAGE_SIZE):
        response = await fetch(request)
        if response.status == HTTPStatus.BAD_REQUEST and previous:
            yield None
            return
        if not (entries := _listed(response, key)):
            return
        if (ids := [entry.get("id") or entry.get("handle") for entry in entries]) == previous:
            if len(ids) >= _SHOPIFY_PAGE_SIZE:  # a server that ignores `page`, and may have more
                yield None
            return
        previous = ids
        yield entries


async def _shopify(fetch: Fetch, address: str, root: str, file: IO[bytes], currency: str | None) -> Download:
    seen: set[str] = set()

    async def is_read_whole(products: str) -> bool:
        async for page in _shopify_list(fetch, products, "products"):
            if page is None:
                return False
            _write_new(page, seen, file)
        return True

    gap = None
    if not await is_read_whole(address):
        gap = f"{address} ends after {len(seen):,} products"
        if address == f"{root}/products.json":
            async for collections in _shopify_list(fetch, f"{root}/collections.json", "collections"):
                for collection in collections or ():
                    await is_read_whole(f"{root}/collections/{quote(str(collection.get('handle')))}/products.json")
            gap += f"; by collection {len(seen):,} were found, but a product may be in none"
    return Download(currency or await _shopify_currency(fetch, root), gap)


async def _shopify_currency(fetch: Fetch, root: str) -> str | None:
    """The cart's currency is the one that this visitor is shown; failing that, the shop's own."""
    for name in ("cart.js", "meta.json"):
        with suppress(FetchError, ValueError, LookupError, TypeError, AttributeError):
            return currency_named(json.loads((await fetch(Request(f"{root}/{name}", headers=_JSON))).body)["currency"])
    return None


async def _woocommerce(fetch: Fetch, address: str, file: IO[bytes]) -> Download:
    seen: set[str] = set()
    variations: set[str] = set()

    async def read(**parameters: str) -> None:
        before = len(seen)
        for number, request in enumerate(_pages(address, **parameters, per_page=_WOOCOMMERCE_PAGE_SIZE), 1):
            products = _listed(response := await fetch(request))
            named = (each for product in products for each in product.get("variations") or ())
            variations.update(str(each.get("id")) for each in named if isinstance(each, dict))
            is_new = _write_new(products, seen, file)
            pages, total = (response.headers.get(name, "")[:9] for name in ("x-wp-totalpages", "x-wp-total"))
            if not is_new or (pages.isdecimal() and number >= int(pages)):
                if total.isdecimal() and len(seen) - before < int(total):
                    raise FetchError(f"{address} gave only {len(seen) - before:,} of its {int(total):,} products.")
                return

    await read()
    if variations:
        await read(type="variation")
        if variations.isdisjoint(seen):
            raise FetchError(f"{address} does not give the variations of its products.")
    return Download()
