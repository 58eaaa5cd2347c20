"""Mining the pages of one site through its wrappers, and storing what was found."""

from dataclasses import dataclass, replace

from webominer.document import Document
from webominer.loading.records.storing import PageRecords, keyed_rows, store_page_records, table_name
from webominer.loading.records.templates import Match, SiteTemplates
from webominer.loading.session_ids import without_session
from webominer.mining.findings import Findings, find_products
from webominer.mining.page import assemble
from webominer.mining.products import Context
from webominer.model import Capture, Page
from webominer.warehouse import Connection
from webominer.warehouse.records.raw import Origin
from webominer.warehouse.records.templates import site_templates
from webominer.warehouse.runs.lifecycle import Run, note_repair
from webominer.warehouse.runs.pages import store_page
from webominer.wrappers.applying import whole_page
from webominer.wrappers.offers import FIELD_TYPES


@dataclass(frozen=True, slots=True)
class Mined:
    """A page, and its records if a wrapper read it."""

    page: Page
    records: PageRecords | None = None


class SiteMiner:
    """Serves one run. `mine` touches no database, so that it can run outside any transaction and off the event loop.

    `table` names the table for the run's records, in place of the site's own.
    """

    def __init__(self, connection: Connection, run: Run, table: str | None = None) -> None:
        self.run = run
        self._table = table_name(table) if table else None
        self._templates = SiteTemplates(site_templates(connection, run.shop.id))

    def mine(self, document: Document) -> Mined:
        """Raises WrapperError where a wrapper that the user has pinned or edited cannot read its own page."""
        context = Context.of(document, self.run.shop.language, self.run.shop.currency)
        findings = find_products(context)
        if not (match := self._templates.match(context, findings)):
            return Mined(without_session(document, assemble(context, findings)))
        page = whole_page(match.outcome, context, None if _gives_offers(match, findings) else findings)
        page = without_session(document, page)
        wrapper, money = match.outcome.wrapper, context.money
        origin = Origin(document.url or "", context.language or "", money.decimal_mark, " ".join(money.currencies))
        # Offers have tables of their own, but not for the user's columns; and a fare with no link is hardly an offer.
        is_table = not any(product.url for product in page.products) or any(
            column.named and column.name not in FIELD_TYPES for column in wrapper.shown
        )
        rows = keyed_rows(wrapper.columns, match.outcome.reading)
        records = PageRecords(
            match.template, rows, origin, is_table or wrapper.kind != "products", match.outcome.repaired
        )
        return Mined(page, records)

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
        fetch_id = store_page(connection, self.run, capture, mined.page)
        if mined.records:
            store_page_records(connection, self.run.shop, capture, fetch_id, mined.records, self._table)


def _gives_offers(match: Match, findings: Findings) -> bool:
    """A wrapper that the user vouches for says which blocks are offers; any other does where mining sees no listing."""
    is_trusted = match.template.governs or match.outranks_mining
    return match.outcome.wrapper.kind == "products" and (is_trusted or not findings.products)
