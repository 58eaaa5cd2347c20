"""Storage of one site's crawl. Every method blocks, so the crawler calls them in the site's own thread."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import datetime
from http import HTTPStatus

from webominer.crawler.site import Site
from webominer.crawler.visits import FORMAT, Visit
from webominer.document import Document
from webominer.fetching.messages import Response
from webominer.loading.site_miner import Mined, SiteMiner
from webominer.model import Capture
from webominer.values.links import digest
from webominer.warehouse import Warehouse
from webominer.warehouse.database.leases import lease
from webominer.warehouse.offers.photos import Photo, photos_of, tie_photo
from webominer.warehouse.runs import cached_pages, frontier
from webominer.warehouse.runs.cached_pages import Validators
from webominer.warehouse.runs.lifecycle import Outcome, Run, RunSummary, begin_run, finish_run
from webominer.warehouse.runs.yields import Shortfall, shortfall
from webominer.warehouse.shops import ensure_shop

_SETTINGS = {
    "region",
    "language",
    "currency",
    "own",
    "is_shop",
    "tax_included",
    "tax_rate",
    "shipping",
    "free_shipping_from",
}
_PLANNING = {"start", "urls", "search", "depth", "include", "exclude"}


@dataclass(frozen=True, slots=True)
class PendingPage:
    """A mined page that waits to be stored. `response` is given when it can be revalidated later."""

    capture: Capture
    mined: Mined
    response: Response | None


class CrawlStore:
    """One site's run. A new shop is entered only when a page has arrived, so a mistyped address leaves no trace."""

    def __init__(self, warehouse: Warehouse, site: Site) -> None:
        self.warehouse = warehouse
        self.shop_name = site.shop
        self._site = site
        self._scope = digest(site.model_dump_json(include=_PLANNING) + repr(site.addresses))
        self._plan = f"{FORMAT}:{self._scope}"
        self._lease = ExitStack()
        self._miner: SiteMiner | None = None
        self._validators: dict[str, Validators] = {}
        self._unsaved: list[Visit] = []
        self._saved = 0

    @property
    def run(self) -> Run | None:
        return self._miner.run if self._miner else None

    def open(self) -> list[Visit]:
        """Begin or resume the run, and return the visits that it has already made."""
        with self.warehouse.read() as connection:
            known = self._site.stored_shop(connection)
        if known and not self._site.name:
            self.shop_name = known.name
        return self._begin() if known or self._site.name else []

    def close(self) -> None:
        self._lease.close()

    def _begin(self, at: datetime | None = None) -> list[Visit]:
        site = self._site
        settings = site.model_dump(include=_SETTINGS)
        with self.warehouse.write() as connection:
            shop = ensure_shop(connection, self.shop_name, recrawl_seconds=site.every and round(site.every), **settings)
        self._lease.enter_context(lease(self.warehouse, shop))
        with self.warehouse.write() as connection:
            if site.start and (site.name or not shop.url):
                shop = ensure_shop(connection, shop.name, url=site.start[0])
            run = begin_run(connection, shop, "crawl", at, self._scope)
            stored = frontier.stored_visits(connection, run, self._plan)
            if stored is None:
                frontier.forget_visits(connection, run)
                finish_run(connection, run, "limited", message="Interrupted, and followed by a different crawl.")
                run, stored = begin_run(connection, shop, "crawl", scope=self._scope), []
            self._miner = SiteMiner(connection, run, site.table)
            self._validators = cached_pages.all_validators(connection, shop)
        self._saved = len(stored)
        return [Visit.from_dict(visit) for visit in stored]

    def conditions(self, url: str) -> dict[str, str]:
        """The headers that ask for a page only if it has changed. Touches no database."""
        known = self._validators.get(digest(url), Validators(None, None))
        headers = {"If-None-Match": known.etag, "If-Modified-Since": known.last_modified}
        return {name: value for name, value in headers.items() if value}

    def unchanged(self, response: Response) -> Response:
        """The page that a 304 stands for. It is mined again, so that an old misreading is not confirmed for ever."""
        assert self.run
        with self.warehouse.read() as connection:
            content_type, body = cached_pages.cached_page(connection, self.run.shop, response.url)
        return replace(response, status=HTTPStatus.OK, headers={"content-type": content_type or ""}, body=body)

    def mine(self, document: Document, at: datetime | None = None) -> Mined:
        """Mine a page. A new shop's run begins `at` its first page's arrival, so that its offers count as seen."""
        if not self._miner:
            self._begin(at)
        assert self._miner
        return self._miner.mine(document)

    def save(self, visit: Visit, pending: PendingPage | None) -> None:
        """Store a page and the mark that it is done, in one transaction."""
        self._unsaved.append(visit)
        if not self._miner:
            return
        run = self._miner.run
        with self.warehouse.write() as connection:
            if pending:
                self._miner.store(connection, pending.capture, pending.mined)
            if pending and (response := pending.response):
                validators = Validators(response.headers.get("etag"), response.headers.get("last-modified"))
                if validators.etag or validators.last_modified:
                    cached_pages.cache_page(
                        connection, run.shop, response.url, validators, response.content_type, response.body
                    )
            for position, unsaved in enumerate(self._unsaved, self._saved):
                frontier.add_visit(connection, run, position, self._plan, unsaved.to_dict())
        self._saved += len(self._unsaved)
        self._unsaved.clear()

    def lists_with_missing_offers(self) -> list[str]:
        with self.warehouse.read() as connection:
            return frontier.lists_with_missing_offers(connection, self.run) if self.run else []

    def pages_to_detail(self) -> list[str]:
        with self.warehouse.read() as connection:
            return frontier.pages_to_detail(connection, self.run) if self.run else []

    def photos(self) -> list[Photo]:
        with self.warehouse.read() as connection:
            return photos_of(connection, self.run) if self.run else []

    def tie_photo(self, photo: Photo, file: str) -> None:
        assert self.run
        with self.warehouse.write() as connection:
            tie_photo(connection, self.run, photo, file)

    def shortfall(self, summary: RunSummary) -> Shortfall | None:
        with self.warehouse.read() as connection:
            return shortfall(connection, summary.id)

    def finish(
        self, outcome: Outcome, complete_lists: Iterable[str], errors: Mapping[str, int], message: str | None
    ) -> RunSummary | None:
        if not (run := self.run):
            return None
        with self.warehouse.write() as connection:
            frontier.forget_visits(connection, run)
            return finish_run(connection, run, outcome, complete_lists=complete_lists, errors=errors, message=message)
