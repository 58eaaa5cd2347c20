"""The audit of a catalogue. It comes before storing, since the pages can stand in for one that fails."""

from collections import defaultdict, deque
from collections.abc import Awaitable, Callable
from decimal import Decimal

from webominer.crawler.audit.auditor import FIRST_SAMPLE, LATER_SAMPLE, LEAST_PATIENCE, LEAST_PROOF, SECOND_LOOK
from webominer.crawler.audit.comparing import ItemPage, compare
from webominer.crawler.audit.sampling import in_order_of_interest
from webominer.crawler.cards import Card
from webominer.crawler.fetcher import FetchedPage
from webominer.crawler.site import Site
from webominer.crawler.store import CrawlStore
from webominer.crawler.worker import Worker
from webominer.model import InputError
from webominer.model.price_list import PriceList
from webominer.values.links import digest, link_identity
from webominer.warehouse import Connection
from webominer.warehouse.offers.variants import without_variant
from webominer.warehouse.runs import audits
from webominer.warehouse.runs.audits import PRICE_FIELDS, Audit, Disagreement
from webominer.warehouse.runs.lifecycle import Run

_TEMPLATE = "catalogue"
_POOL = 500  # items that the sample is chosen from


class CatalogueAudit:
    def __init__(
        self, site: Site, store: CrawlStore, worker: Worker, open_item: Callable[[str], Awaitable[FetchedPage | None]]
    ) -> None:
        self._site, self._store, self._worker, self._open_item = site, store, worker, open_item
        self._checks: dict[Card, list[Disagreement]] = {}
        self._passed: frozenset[str] = frozenset()
        self._digest = ""

    async def check(self, prices: PriceList) -> None:
        """Compare a few items with their own pages. Raises `InputError` if the catalogue is at odds with them."""
        if self._site.audit == 0:
            return
        run, self._digest = self._store.run, prices.capture.digest
        earlier = await self._worker.call(self._store.read, audits.template_audits, run.shop.id) if run else {}
        last, seed = earlier.get(_TEMPLATE), run.id if run else 0
        self._passed = last.shapes if last and not last.audit.disagreements else frozenset()
        items = await self._worker.call(_pool, prices, seed)
        queue = deque(in_order_of_interest(items, self._passed, (), seed))
        size = self._site.audit or (LATER_SAMPLE if self._passed else FIRST_SAMPLE)
        patience = max(size, LEAST_PATIENCE)
        while queue and patience and len(self._checks) < size + SECOND_LOOK * bool(self._wrong()):
            card = queue.popleft()
            fetched = await self._open_item(card.url)
            arguments = (card, items[card], prices.capture.url)
            found = await self._worker.call(_disagreements, fetched, *arguments) if fetched else None
            if found is None:
                patience -= 1
            else:
                self._checks[card] = found
        if len(wrong := self._wrong()) >= LEAST_PROOF or 2 * len(wrong) > len(self._checks):
            first = next(one for one in self._checks[wrong[0]] if one.field in PRICE_FIELDS)
            share = f"{len(wrong)} of {len(self._checks)} checked prices"
            raise InputError(f"{share} in {first.list_url} are at odds with the pages. {first.description}.")

    def _wrong(self) -> list[Card]:
        return [card for card, found in self._checks.items() if any(one.field in PRICE_FIELDS for one in found)]

    def conclude(self, connection: Connection, run: Run) -> None:
        """Store the audit, and hold the price that its own page contradicted, once the catalogue is stored."""
        earlier = audits.template_audits(connection, run.shop.id).get(_TEMPLATE)
        if not self._checks or (earlier and earlier.run_id == run.id):
            return
        wrong = {link_identity(card.url) for card in self._wrong()}
        stored = audits.listed_prices(connection, run, [self._digest]) if wrong else ()
        audits.hold_prices(connection, held := [one for one in stored if link_identity(one.url or "") in wrong])
        found = tuple(one for each in self._checks.values() for one in each)
        audit = Audit(len(self._checks), sum(not each for each in self._checks.values()), len(held), (), found)
        passed = self._passed | {card.shape for card, each in self._checks.items() if not each}
        audits.store_audit(connection, run, _TEMPLATE, audit, passed)


def _pool(prices: PriceList, seed: int) -> dict[Card, set[Decimal | None]]:
    """Some items, each as its cheapest variant, with the prices of them all."""
    items: dict[str, list[Card]] = defaultdict(list)
    for product in (entry.product for entry in prices.entries):
        if product.url and product.price:
            items[digest(f"{seed} {without_variant(product.url)}")].append(Card.of(product.url, product))
            if len(items) > 2 * _POOL:
                items = defaultdict(list, sorted(items.items())[:_POOL])
    some = (cards for _, cards in sorted(items.items())[:_POOL])
    return {min(cards, key=lambda card: card.price or 0): {card.price for card in cards} for cards in some}


def _disagreements(fetched: FetchedPage, card: Card, prices: set[Decimal | None], at: str) -> list[Disagreement] | None:
    """None when the page is no evidence, as when it shows another of the item's variants and only that."""
    page = ItemPage.of(card.url, fetched)
    if not page or (not page.variants and page.price != card.price and page.price in prices):
        return None
    if card.name != page.product.name and not page.variants:
        card = card._replace(availability=None)  # the page may tell that of any variant
    differences = compare(card, page, tuple)
    if differences is None:
        return None
    return [Disagreement(card.name, one.field, one.listed, one.stated, at, page.url) for one in differences]
