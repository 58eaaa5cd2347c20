"""Reading a shop's catalogue in place of its pages: recognising its program, downloading, checking and storing."""

import json
import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from tempfile import TemporaryDirectory
from urllib.parse import urljoin

from webominer.crawler.audit.catalogues import CatalogueAudit
from webominer.crawler.error_counts import ErrorCounts
from webominer.crawler.fetcher import FetchedPage, PageFetcher
from webominer.crawler.scope import Scope
from webominer.crawler.site import Site
from webominer.crawler.store import CrawlStore
from webominer.crawler.visits import Task, Visit
from webominer.crawler.worker import Worker
from webominer.fetching.messages import FetchError, Request, Response
from webominer.model import InputError
from webominer.model.times import now
from webominer.sources.catalogues.download import download
from webominer.sources.price_tables import PriceTable
from webominer.sources.readers import download_path, read_catalogue
from webominer.sources.source import Source
from webominer.values.addresses import address_of

_SHOPIFY = re.compile(r"cdn\.shopify\.com|/cdn/shop/|Shopify\.(?:shop|theme|curr)|window\.Shopify|shopify-section")
_SHOPIFY_ROOT = re.compile(r"""Shopify\.routes\.root\s*=\s*("[^"]*")""")
_SHOPIFY_CURRENCY = re.compile(r"""Shopify\.currency\s*=\s*\{\s*["']?active["']?\s*:\s*["']([A-Z]{3})""")
_WOOCOMMERCE = re.compile(
    r"""/plugins/woocommerce/|content=["']WooCommerce|<body[^>]{0,1000}\bwoocommerce|woocommerce-Price-amount"""
)
_WORDPRESS_API = "https://api.w.org/"
_API_IN_HEADER = re.compile(rf'<([^<>]+)>;\s*rel="{re.escape(_WORDPRESS_API)}"')


def may_use_catalogue(site: Site) -> bool:
    """Whether a catalogue can stand for this crawl: not when it is of a part of the shop, or of a member's prices."""
    is_partial = site.include or site.exclude or site.depth is not None or site.search or site.max_products
    has_login = any(rule.login for rule in site.rule)
    return site.catalogue == "auto" and len(site.start) == 1 and not is_partial and not has_login


def catalogue_task(start: FetchedPage) -> Task | None:
    """The catalogue of the program that made a start page, if it shows a sign of one. That costs no request."""
    html, url, headers = start.document.html, start.response.url, start.response.headers
    if _SHOPIFY.search(html) or "x-shopid" in headers or "shopify" in headers.get("powered-by", "").lower():
        currency, locale = _SHOPIFY_CURRENCY.search(html), address_of(url).locale
        root = _shopify_root(html) or (f"/{url.split('/')[3].partition('?')[0]}/" if locale else "/")
        values = {"currency": currency[1]} if currency else {}
        return Task(urljoin(url, f"{root.rstrip('/')}/products.json"), "catalogue", values=values)
    if _WOOCOMMERCE.search(html):
        in_header = _API_IN_HEADER.search(headers.get("link", ""))
        api = start.document.head_link(_WORDPRESS_API) or (in_header[1] if in_header else "/wp-json/")
        if api_root := start.document.absolute(api):
            return Task(f"{api_root.rstrip('/')}/wc/store/v1/products", "catalogue")
    return None


def _shopify_root(html: str) -> str | None:
    """The folder of the storefront's language or market."""
    try:
        root: str = json.loads(found[1]) if (found := _SHOPIFY_ROOT.search(html)) else ""
    except ValueError:
        return None
    return root if re.fullmatch(r"/(?:[\w-]+/?)?", root) else None


class CatalogueReader:
    """`open_item` fetches an item's page for the audit, or gives None."""

    def __init__(
        self,
        site: Site,
        scope: Scope,
        fetcher: PageFetcher,
        store: CrawlStore,
        worker: Worker,
        counts: ErrorCounts,
        open_item: Callable[[str], Awaitable[FetchedPage | None]],
    ) -> None:
        self._site, self._scope, self._fetcher, self._store, self._worker = site, scope, fetcher, store, worker
        self._counts, self._open_item = counts, open_item

    async def visit(self, task: Task) -> Visit:
        """Store the catalogue, as one list. If it cannot be trusted, store nothing and go on with the start pages."""
        try:
            with TemporaryDirectory() as folder:
                return await self._read(task, folder)
        except (FetchError, InputError) as error:
            if self._site.start in ((), (task.url,)):
                cause = error.cause if isinstance(error, FetchError) else "not a page"
                return Visit(task, task.url, error=cause, message=str(error))
            # `list_url` tells these from the first visit of a start page, which has only found the catalogue.
            pages = tuple(Task(url, "start", list_url=url, explores=True) for url in self._site.start)
            message = f"The catalogue was not used, and the pages were read instead. {error}"
            return Visit(task, task.url, follow_ups=pages, message=message)

    async def _fetch(self, request: Request) -> Response:
        if self._counts.requested >= self._site.max_pages:
            raise FetchError(f"It is longer than the limit of {self._site.max_pages} pages.", "too large")
        self._counts.requested += 1
        # An address that the user gave may have moved anywhere; one that a page gave must stay on the site.
        if vet := None if self._site.catalogue_address else self._scope.vet_redirect:
            vet(request.url)
        return await self._fetcher.send(request, vet)

    async def _read(self, task: Task, folder: str) -> Visit:
        path, requested = download_path(folder, task.url), self._counts.requested
        done = await download(self._fetch, task.url, path, task.values.get("currency"))
        pages, shop = self._counts.requested - requested, next(iter(self._site.start), None)
        currency = done.currency or self._site.currency
        tables = read_catalogue(Source(path, now(), shop, self._store.shop_name, currency, address=task.url))
        if not tables:
            raise InputError(f"{task.url} is a web page, not a catalogue; give it as a start address.")
        try:
            table = await self._worker.call(next, tables)
            await self._check_and_store(table, task.url)
        finally:
            await self._worker.call(tables.close)
        self._counts.read += pages
        gap = table.skipped or (done.gap and f"{done.gap}.")
        message = gap and f"{gap} So nothing is marked as gone."
        items = (("", table.lists[-1].capture.digest),)
        return Visit(task, task.url, "product_list", items, cut_short=bool(gap), message=message)

    async def _check_and_store(self, table: PriceTable, address: str) -> None:
        *earlier, latest = table.lists
        if any(prices.shop != latest.shop for prices in earlier):
            raise InputError(f"{address} has the prices of several shops; load it.")
        latest = replace(latest, capture=replace(latest.capture, list_url=address))
        audit = CatalogueAudit(self._site, self._store, self._worker, self._open_item)
        await audit.check(latest)
        await self._worker.call(self._store.save_prices, [*earlier, latest], audit.conclude)
