"""Mining the pages of one shop, and storing what was found."""

from webominer.document import Document
from webominer.mining import mine
from webominer.model import Page
from webominer.warehouse import Connection
from webominer.warehouse.pages import Capture, StoredPage, store_page
from webominer.warehouse.runs import Run


class SiteMiner:
    """Serves one run. `mine` touches no database, so that it can run outside any transaction and off the event loop."""

    def __init__(self, connection: Connection, run: Run) -> None:
        self.run = run

    def mine(self, document: Document) -> Page:
        return mine(document, language=self.run.shop.language, currency=self.run.shop.currency)

    def store(self, connection: Connection, capture: Capture, page: Page) -> StoredPage:
        return store_page(connection, self.run, capture, page)
