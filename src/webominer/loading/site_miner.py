"""Mining and storing the pages of one run."""

from collections import Counter

from webominer.document import Document
from webominer.loading.records.storing import store_page_records, table_name
from webominer.loading.records.templates import SiteTemplates, Template
from webominer.loading.site_reader import Mined, ReadingOptions, SiteReader
from webominer.model import Capture
from webominer.warehouse import Connection
from webominer.warehouse.records.templates import site_templates, templates_as_last_run
from webominer.warehouse.runs.lifecycle import Run, note_repair
from webominer.warehouse.runs.pages import store_page

_PAGES_WITH_TUPLES = 3  # of a listing's template, in one run: its later pages have the same menus and forms


class SiteMiner:
    """A run's `reader`, with the site's stored templates, and the storing of what it reads.

    `table` names the table for the run's records, in place of the site's own.
    """

    def __init__(self, connection: Connection, run: Run, table: str | None = None) -> None:
        self.run, shop = run, run.shop
        self._table = table_name(table) if table else None
        stored = site_templates(connection, shop.id)
        is_corrected = any(Template.stored(row).governs for row in stored)
        earlier = templates_as_last_run(connection, shop.id) if is_corrected else None
        options = ReadingOptions(shop.language, shop.currency, shop.is_shop, in_full=bool(table))
        self.reader = SiteReader(options, SiteTemplates(stored), None if earlier is None else SiteTemplates(earlier))
        self._stored = Counter[str]()  # list pages, by their template's key
        self._last_template: Template | None = None

    def mine(self, document: Document) -> Mined:
        return self.reader.mine(document)

    def store(self, connection: Connection, capture: Capture, mined: Mined) -> None:
        records, template = mined.records, mined.template
        if records and records.repaired:
            note_repair(connection, self.run)
        page = self.reader.for_storing(mined).page
        fetch_id = store_page(connection, self.run, capture, page, mined.misread)
        if records and template:
            if not mined.is_routine or template is not self._last_template:  # else there is nothing to add
                store_page_records(connection, self.run.shop, capture, fetch_id, template, records, self._table)
            self._last_template = template
            self._stored[template.key] += page.kind == "product_list"
            if self._stored[template.key] == _PAGES_WITH_TUPLES:
                self.reader.has_tuples |= {template.key}
