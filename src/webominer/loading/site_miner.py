"""Mining the pages of one site through its wrappers, and storing what was found."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from webominer.document import Document
from webominer.loading.records.storing import PageRecords, keyed_rows, store_page_records, table_name
from webominer.loading.records.templates import Match, SiteTemplates, Template
from webominer.loading.session_ids import without_session
from webominer.mining.deferred import TUPLE_FIELDS
from webominer.mining.findings import Findings, find_products
from webominer.mining.page import assemble
from webominer.mining.products import CardReading, Context
from webominer.model import Capture, Page, Product
from webominer.model.page import amended
from webominer.warehouse import Connection
from webominer.warehouse.records.raw import Origin
from webominer.warehouse.records.templates import site_templates, templates_as_last_run
from webominer.warehouse.runs.lifecycle import Run, note_repair
from webominer.warehouse.runs.pages import store_page
from webominer.wrappers import Wrapper, WrapperError
from webominer.wrappers.applying import Listed, as_mined, read_products, whole_page

_PAGES_WITH_TUPLES = 3  # of a listing's template, in one run: its later pages have the same menus and forms


@dataclass(frozen=True, slots=True)
class Mined:
    """A page, and its records if a wrapper read it. `misread` is what it gave before that wrapper was corrected."""

    page: Page
    records: PageRecords | None = None
    misread: tuple[Product, ...] = ()


class MinedCards(NamedTuple):
    """A mined page with the card, if there is one, behind each of its products."""

    mined: Mined
    context: Context
    readings: Sequence[CardReading | None]


class SitePage(NamedTuple):
    """A page as a crawl of its site reads it."""

    page: Page
    listed: Listed
    match: Match | None


def read_page(
    templates: SiteTemplates, context: Context, *, is_shop: bool | None = None, in_full: bool = False
) -> SitePage:
    """Mine a page through its site's templates. Unless `in_full`, a known listing is not searched, and has no table."""
    if is_shop is not False and not in_full and (match := templates.match_unsearched(context)):
        found = read_matched(templates, context, match, None)
        if any(product.url for product in found.page.products):  # else its records are stored too
            return found._replace(page=amended(found.page, record_sets=()))
    findings = find_products(context, is_shop=is_shop)
    return read_matched(templates, context, templates.match(context, findings), findings, is_shop=is_shop)


def read_matched(
    templates: SiteTemplates,
    context: Context,
    match: Match | None,
    findings: Findings | None,
    *,
    is_shop: bool | None = None,
) -> SitePage:
    """The page by this match, if any. `findings` are what mining finds by itself, if it has searched."""
    if not match:
        listed = as_mined(findings or find_products(context))
        page = assemble(context, listed.findings)
    else:
        outcome = replace(match.outcome, wrapper=templates.with_known_price(match.outcome.wrapper))
        if findings and (is_shop is False or not _gives_offers(match, outcome.wrapper, findings)):
            listed = as_mined(findings)
        else:
            listed = read_products(outcome, context, findings)
        page = whole_page(match.outcome, context, listed)
    return SitePage(without_session(context.document, page), listed, match)


class SiteMiner:
    """Mines and stores the pages of one run. `mine` touches no database, so it can run off the event loop.

    `table` names the table for the run's records, in place of the site's own.
    """

    def __init__(self, connection: Connection, run: Run, table: str | None = None) -> None:
        self.run = run
        self._table = table_name(table) if table else None
        stored = site_templates(connection, run.shop.id)
        self._templates = SiteTemplates(stored)
        is_corrected = any(Template.stored(row).governs for row in stored)
        earlier = templates_as_last_run(connection, run.shop.id) if is_corrected else None
        self._earlier = None if earlier is None else SiteTemplates(earlier)
        self._stored = Counter[str]()  # pages, by their template's key

    def mine(self, document: Document) -> Mined:
        """Mine a page. Raises WrapperError where a wrapper that the user has pinned or edited cannot read its own."""
        return self.read(document).mined

    def read(self, document: Document) -> MinedCards:
        """As `mine`, with the cards that the products were read from."""
        shop = self.run.shop
        context = Context.of(document, shop.language, shop.currency)
        page, listed, match = read_page(self._templates, context, is_shop=shop.is_shop, in_full=bool(self._table))
        if not match:
            return MinedCards(Mined(page), context, listed.cards)
        template, outcome, money = match.template, match.outcome, context.money
        origin = Origin(document.url or "", context.language or "", money.decimal_mark, " ".join(money.currencies))
        is_table = template.wants_rows or not any(product.url for product in page.products)
        rows = () if outcome.reading.unread else keyed_rows(outcome.wrapper.columns, outcome.reading)
        records = PageRecords(template, rows, origin, is_table, outcome.repaired)
        return MinedCards(Mined(page, records, self._misread(context, page)), context, listed.cards)

    def _misread(self, context: Context, page: Page) -> tuple[Product, ...]:
        """What the last run would have read on a page, if the site has been corrected since."""
        if self._earlier and page.products:
            with suppress(WrapperError):
                return read_page(self._earlier, context).page.products
        return ()

    def template(self, key: str) -> Template | None:
        return self._templates.get(key)

    def amend(self, key: str, reason: str, wrapper: Wrapper) -> None:
        """Go on with another wrapper for a template. It is saved with the next page that it reads."""
        self._templates.amend(key, reason, wrapper)

    def cache_key(self, url: str | None) -> object:
        """Equal for as long as the page at this address would be mined alike."""
        return self._templates.cache_key(url)

    def adopt(self, mined: Mined) -> Mined:
        """Learn what a pickled copy with the same `cache_key` learned from a page; store what is returned."""
        if not (records := mined.records):
            return mined
        return replace(
            mined, records=replace(records, template=self._templates.adopt(records.template, mined.page.url))
        )

    def store(self, connection: Connection, capture: Capture, mined: Mined) -> None:
        if mined.records and mined.records.repaired:
            note_repair(connection, self.run)
        page = mined.page
        if mined.records and page.kind == "product_list":
            self._stored[key := mined.records.template.key] += 1
            if self._stored[key] > _PAGES_WITH_TUPLES:
                page = amended(page, **dict.fromkeys(TUPLE_FIELDS, ()))
        fetch_id = store_page(connection, self.run, capture, page, mined.misread)
        if mined.records:
            store_page_records(connection, self.run.shop, capture, fetch_id, mined.records, self._table)


def _gives_offers(match: Match, wrapper: Wrapper, findings: Findings) -> bool:
    """Whether the offers are the wrapper's: it is vouched for or corrected, or mining sees no listing."""
    is_trusted = match.template.governs or match.outranks_mining or bool(wrapper.corrections)
    if findings.priced:
        is_trusted = match.template.edited and wrapper.is_taught
    return wrapper.kind == "products" and (is_trusted or not (findings.products or findings.priced))
