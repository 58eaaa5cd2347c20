"""Storage of one site's crawl. Every method blocks, so the crawler calls them in the site's own thread."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import datetime
from http import HTTPStatus
from typing import TypeVar, TypeVarTuple

from webominer.crawler.delisting import Delisting
from webominer.crawler.reading_cache import ReadingCache
from webominer.crawler.site import Site, StoredSite
from webominer.crawler.visits import FORMAT, Visit
from webominer.fetching.messages import Response
from webominer.loading.readings import Reading
from webominer.loading.records.templates import Template
from webominer.loading.responses import parse_response
from webominer.loading.site_miner import SiteMiner
from webominer.loading.site_reader import Mined, SiteReader
from webominer.model import Capture, Product, UsageError
from webominer.model.price_list import PriceList
from webominer.values.links import digest, without_parameters
from webominer.warehouse import Connection, Warehouse
from webominer.warehouse.database.leases import lease
from webominer.warehouse.offers.lists import leave_list
from webominer.warehouse.offers.parameters import ignore_parameters, parameters_ignored_by
from webominer.warehouse.offers.photos import Photo, tie_photo
from webominer.warehouse.offers.price_tables import store_price_lists
from webominer.warehouse.offers.storing import offers_at
from webominer.warehouse.runs import cached_pages, frontier
from webominer.warehouse.runs.cached_pages import Validators
from webominer.warehouse.runs.lifecycle import Outcome, Run, RunSummary, begin_run, finish_run
from webominer.warehouse.runs.readings import ReadingKey, forget_old_readings
from webominer.warehouse.runs.yields import Shortfall, shortfall
from webominer.warehouse.shops import Shop, ensure_shop, shop_called
from webominer.wrappers import Wrapper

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
T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
_PLANNING = {"start", "urls", "search", "depth", "include", "exclude"}


@dataclass(frozen=True, slots=True)
class PendingPage:
    """A mined page that waits to be stored. `response` is given when it can be revalidated later.

    `for_audit` is the list as it was mined, which is kept until the run ends, in case it has to be read again.
    `to_keep` is its reading, if that may serve the next run too.
    """

    capture: Capture
    mined: Mined
    response: Response | None
    for_audit: Response | None = None
    to_keep: tuple[ReadingKey, Reading] | None = None


class CrawlStore:
    """One site's run. A new shop is entered only when a page has arrived, so a mistyped address leaves no trace."""

    def __init__(self, warehouse: Warehouse, site: Site) -> None:
        self.warehouse = warehouse
        self.shop_name = site.shop
        self._site = site
        self._scope = digest(site.model_dump_json(include=_PLANNING) + repr(site.addresses))
        self._plan = f"{FORMAT}:{self._scope}" + ("" if site.catalogue == "auto" else f":{digest(site.catalogue)}")
        self._lease = ExitStack()
        self._miner: SiteMiner | None = None
        self.readings: ReadingCache | None = None
        self._validators: dict[str, Validators] = {}
        self._unsaved: list[Visit] = []
        self._saved = 0
        self.ignored_parameters: frozenset[str] = frozenset()
        self._known: Shop | None = None

    @property
    def run(self) -> Run | None:
        return self._miner.run if self._miner else None

    @property
    def reader(self) -> SiteReader | None:
        return self._miner.reader if self._miner else None

    def open(self) -> list[Visit]:
        """Begin or resume the run, and return the visits that it has already made."""
        with self.warehouse.read() as connection:
            known = self._known = self._site.stored_shop(connection)
        if known and not self._site.name:
            self.shop_name = known.name
        return self._begin() if known or self._site.name else []

    def close(self) -> None:
        self._lease.close()

    def _begin(self, at: datetime | None = None) -> list[Visit]:
        site = self._site
        settings = site.model_dump(include=_SETTINGS)
        with self.warehouse.write() as connection:
            if self._known or isinstance(site, StoredSite):
                self._check_not_removed(connection)
            shop = ensure_shop(connection, self.shop_name, recrawl_seconds=site.every and round(site.every), **settings)
        self._lease.enter_context(lease(self.warehouse, shop))
        with self.warehouse.write() as connection:
            self._check_not_removed(connection)  # from here on, the lease prevents that
            if site.start and (site.name or not shop.url):
                shop = ensure_shop(connection, shop.name, url=site.start[0])
            run = begin_run(connection, shop, "crawl", at, self._scope)
            stored = frontier.stored_visits(connection, run, self._plan)
            if stored is None:
                frontier.forget_visits(connection, run)
                finish_run(connection, run, "limited", message="Interrupted, and followed by a different crawl.")
                run, stored = begin_run(connection, shop, "crawl", scope=self._scope), []
            self._miner = SiteMiner(connection, run, site.table)
            self.readings = ReadingCache(connection, shop.id, self._miner.reader)
            self._validators = cached_pages.all_validators(connection, shop)
            self.ignored_parameters = parameters_ignored_by(connection, shop.id)
        self._saved = len(stored)
        return [Visit.from_dict(visit) for visit in stored]

    def _check_not_removed(self, connection: Connection) -> None:
        if not shop_called(connection, self.shop_name):
            raise UsageError(f"{self.shop_name} was removed as its crawl began; give its address to add it again.")

    def read(self, query: Callable[[Connection, *Arguments], T], *arguments: *Arguments) -> T:
        with self.warehouse.read() as connection:
            return query(connection, *arguments)

    def of_run(self, query: Callable[[Connection, Run], list[T]]) -> list[T]:
        """The rows of a query about the run; none while no page has arrived."""
        return self.read(query, self.run) if self.run else []

    def conditions(self, url: str) -> dict[str, str]:
        """The headers that ask for a page only if it has changed. Touches no database."""
        known = self._validators.get(digest(url), Validators(None, None))
        headers = {"If-None-Match": known.etag, "If-Modified-Since": known.last_modified}
        return {name: value for name, value in headers.items() if value}

    def unchanged(self, response: Response) -> Response:
        """The page that a 304 stands for."""
        assert self.run
        with self.warehouse.read() as connection:
            content_type, body = cached_pages.cached_page(connection, self.run.shop, response.url)
        return replace(response, status=HTTPStatus.OK, headers={"content-type": content_type or ""}, body=body)

    def mine(self, response: Response, at: datetime | None = None) -> Reading:
        """Mine a page. A new shop's run begins `at` its first page's arrival, so that its offers count as seen."""
        document = None
        if not self.reader:
            document = parse_response(response)
            self._begin(at)
        assert self.reader
        return Reading.of(response, self.reader, document)

    def template(self, key: str) -> Template | None:
        return self.reader.templates.get(key) if self.reader else None

    def amend(self, key: str, reason: str, wrapper: Wrapper) -> None:
        assert self.reader
        self.reader.templates.amend(key, reason, wrapper)

    def kept_list(self, visit: Visit) -> Response:
        """The list page of an earlier visit of this run."""
        assert self.run
        content_type, body = self.read(cached_pages.cached_page, self.run.shop, visit.digest)
        return Response(visit.url, HTTPStatus.OK, {"content-type": content_type or ""}, body)

    def save_again(self, pending: PendingPage) -> None:
        """Replace what was stored of a page with another reading of it."""
        assert self._miner
        with self.warehouse.write() as connection:
            self._miner.store(connection, pending.capture, pending.mined)

    def offers_at(self, url: str) -> dict[int, Product]:
        """The offers that this address has led to, by id."""
        if not (run := self.run):
            return {}
        return self.read(offers_at, run.shop.id, without_parameters(url, self.ignored_parameters))

    def variants_at(self, url: str) -> list[Product]:
        """The variants with pages of their own of the item at this address."""
        return self.read(frontier.variants_with_pages, self.offers_at(url))

    def ignore_parameters(self, names: Collection[str]) -> None:
        assert self.run
        with self.warehouse.write() as connection:
            ignore_parameters(connection, self.run.shop.id, names)
        self.ignored_parameters |= frozenset(names)

    def save(self, visit: Visit, pending: PendingPage | None) -> None:
        """Store a page and the mark that it is done, in one transaction."""
        self._unsaved.append(visit)
        if not self._miner:
            return
        run = self._miner.run
        with self.warehouse.write() as connection:
            if pending:
                self._miner.store(connection, pending.capture, pending.mined)
                self._cache(connection, pending.response)
            if pending and (kept := pending.for_audit) and self._site.audit != 0:
                none = Validators(None, None)
                cached_pages.cache_page(connection, run.shop, visit.digest, none, kept.content_type, kept.body)
            if pending and pending.to_keep and self.readings:
                self.readings.keep(connection, *pending.to_keep)
            for position, unsaved in enumerate(self._unsaved, self._saved):
                frontier.add_visit(connection, run, position, self._plan, unsaved.to_dict())
        self._saved += len(self._unsaved)
        self._unsaved.clear()

    def save_prices(self, lists: Sequence[PriceList], then: Callable[[Connection, Run], None]) -> None:
        """Store a catalogue's price lists and call `then`, in one transaction."""
        if not self._miner:
            self._begin(lists[-1].capture.at)
        assert self.run
        with self.warehouse.write() as connection:
            store_price_lists(connection, self.run, lists)
            then(connection, self.run)

    def leave_list(self, url: str) -> None:
        """Let the pages decide from now on whether the offers that they have shown are gone, and not this list."""
        if self.run:
            with self.warehouse.write() as connection:
                leave_list(connection, self.run.shop.id, self.run.id, url)

    def cache(self, response: Response | None) -> None:
        """Keep a page that is not stored, so that the next request for it can be conditional."""
        with self.warehouse.write() as connection:
            self._cache(connection, response)

    def _cache(self, connection: Connection, response: Response | None) -> None:
        if response and self.run:
            validators = Validators(response.headers.get("etag"), response.headers.get("last-modified"))
            if validators.etag or validators.last_modified:
                content = (response.content_type, response.body)
                cached_pages.cache_page(connection, self.run.shop, response.url, validators, *content)

    def tie_photo(self, photo: Photo, file: str) -> None:
        assert self.run
        with self.warehouse.write() as connection:
            tie_photo(connection, self.run, photo, file)

    def shortfall(self, summary: RunSummary) -> Shortfall | None:
        with self.warehouse.read() as connection:
            return shortfall(connection, summary.id)

    def finish(
        self,
        outcome: Outcome,
        complete_lists: Iterable[str],
        errors: Mapping[str, int],
        message: str | None,
        delisting: Delisting | None = None,
    ) -> RunSummary | None:
        if not (run := self.run):
            return None
        with self.warehouse.write() as connection:
            frontier.forget_visits(connection, run)
            cached_pages.forget_unvalidated(connection, run.shop)
            forget_old_readings(connection, run)
            found = delisting or Delisting()
            frontier.note_misses(connection, run, frontier.unseen_among(connection, run, found.not_found))
            gone = frontier.unseen_among(connection, run, found.gone)
            return finish_run(
                connection,
                run,
                outcome,
                complete_lists=complete_lists,
                errors=errors,
                message=message,
                gone=gone,
                spared=found.spared,
            )
