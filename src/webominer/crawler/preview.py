"""What a crawl would mine at an address, without storing any of it."""

import threading
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from webominer.crawler import CrawlOptions, Progress, Site, crawl_sites, sites_of
from webominer.document import Document
from webominer.fetching.blocking import run_blocking
from webominer.fetching.browser import BrowserError
from webominer.loading.records.templates import Match, SiteTemplates, Template
from webominer.loading.site_reader import read_matched, read_page
from webominer.mining.findings import Findings, find_products
from webominer.mining.products import Context
from webominer.model import MissingExtraError, Page
from webominer.model.page import amended
from webominer.sources.documents import read_document
from webominer.values.links import shop_name
from webominer.warehouse import Warehouse
from webominer.warehouse.records.templates import site_templates
from webominer.warehouse.shops import shop_called
from webominer.wrappers import Wrapper, WrapperError
from webominer.wrappers.applying import Outcome, fit

# A person is waiting, so the search for a list reads as few pages, as quickly, as one who clicks through a menu.
_SCOUTING = {"max_pages": 12, "max_time": 20, "delay": 0.25}


@dataclass(frozen=True, slots=True)
class Preview:
    """`address` is the one that was asked about; the page is the first list found from it, if it is none itself.

    `outcome` is the reading by a wrapper, which a page with no list lacks.
    """

    address: str
    shop: str
    context: Context
    findings: Findings
    outcome: Outcome | None
    page: Page
    is_shop: bool | None = None

    @property
    def document(self) -> Document:
        return self.context.document

    @property
    def wrapper(self) -> Wrapper | None:
        return self.outcome.wrapper if self.outcome else None

    def as_shop(self, is_shop: bool) -> "Preview":
        """The same page, once the user has said whether its priced records are goods. Their columns stay."""
        found = _previewed(self.address, self.shop, self.context, SiteTemplates(()), is_shop)
        is_edited = self.wrapper and any(column.named or column.hidden for column in self.wrapper.columns)
        if not (self.wrapper and is_edited):
            return found
        return found.read_by(replace(self.wrapper, kind="products") if found.page.products else self.wrapper)

    def read_by(self, wrapper: Wrapper) -> "Preview":
        """The same page as a crawl would read it, were this wrapper of the user's saved."""
        outcome = fit(wrapper, self.context)
        outcome = replace(outcome, warnings=(*wrapper.warnings, *outcome.warnings))
        match = Match(replace(Template.new(outcome.wrapper), edited=True), outcome)
        found = read_matched(SiteTemplates(()), self.context, match, self.findings, is_shop=self.is_shop)
        return replace(self, outcome=outcome, page=found.page)


def preview(warehouse: Warehouse, typed: str, *, allow_private: bool = True) -> Preview:
    """The site's saved wrappers and settings apply, as they would in a crawl."""
    site = sites_of([typed])[0].with_settings(_SCOUTING)
    address = site.start[0]
    found = _read(warehouse, address, address, allow_private)
    if found.outcome or found.page.products or found.page.obstacle:
        return found
    first_list = _first_list(site, allow_private)
    return _read(warehouse, address, first_list, allow_private) if first_list else found


def _read(warehouse: Warehouse, address: str, url: str, allow_private: bool) -> Preview:
    # Only the host that the user named may be private, wherever its links led.
    allow_private = allow_private and shop_name(url) == shop_name(address)
    found = _mined(warehouse, address, read_document(url, allow_private=allow_private, polite=True))
    if found.page.obstacle == "shell":
        with suppress(MissingExtraError, BrowserError):  # the page's own warning says that it needs a browser
            return _mined(warehouse, address, read_document(url, render=True, allow_private=allow_private, polite=True))
    return found


def _mined(warehouse: Warehouse, address: str, document: Document) -> Preview:
    with warehouse.read() as connection:
        shop = shop_called(connection, address)
        templates = SiteTemplates(site_templates(connection, shop.id) if shop else ())
    context = Context.of(document, shop.language, shop.currency) if shop else Context.of(document)
    return _previewed(
        address, shop.name if shop else shop_name(address), context, templates, shop.is_shop if shop else None
    )


def _previewed(address: str, shop: str, context: Context, templates: SiteTemplates, is_shop: bool | None) -> Preview:
    try:
        page, _, match, _ = read_page(templates, context, is_shop=is_shop, in_full=True)
    except WrapperError as error:
        # The user has to see the page in order to mend what no longer reads it.
        page, _, match, _ = read_page(SiteTemplates(()), context, is_shop=is_shop, in_full=True)
        page = amended(page, warnings=(str(error), *page.warnings))
    findings = find_products(context, is_shop=is_shop)
    return Preview(address, shop, context, findings, match.outcome if match else None, page, is_shop)


def _first_list(site: Site, allow_private: bool) -> str | None:
    """Crawl, into a warehouse that is thrown away, up to the first page with products."""
    found: list[str] = []
    stop = threading.Event()

    def note(progress: Progress) -> None:
        if progress.products:
            found.append(progress.url)
            stop.set()

    options = CrawlOptions(on_progress=note, stop=stop, allow_private=allow_private)
    with TemporaryDirectory() as folder, Warehouse.open(Path(folder, "preview.db"), create=True) as scratch:
        run_blocking(crawl_sites(scratch, [site], options))
    return found[0] if found else None
