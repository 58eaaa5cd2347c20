"""The audit of one crawl: for each list template, check a sample of cards, mend what can be, and hold the rest."""

from collections import Counter, defaultdict, deque
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial

from webominer.crawler.analysis import PageAnalyzer
from webominer.crawler.audit.comparing import ItemPage, compare
from webominer.crawler.audit.mending import MENDABLE, Check, ListPage, mend
from webominer.crawler.audit.sampling import favouring, in_order_of_interest
from webominer.crawler.cards import Card
from webominer.crawler.fetcher import FetchedPage, PageFetcher
from webominer.crawler.site import Site
from webominer.crawler.store import CrawlStore
from webominer.crawler.visits import Visit
from webominer.crawler.worker import Worker
from webominer.values.links import link_identity
from webominer.warehouse.runs import audits
from webominer.warehouse.runs.audits import PRICE_FIELDS, Audit, Disagreement, ListedPrice, TemplateAudit

FIRST_SAMPLE = 5  # for a template that is new, repaired, or did not pass its last audit
LATER_SAMPLE = 2
SECOND_LOOK = 5  # more cards, after a difference
LEAST_PATIENCE = 3  # pages that are no evidence, after which a shop is taken to have no item pages
LEAST_PROOF = 2  # wrong prices that put other cards in doubt too
_CHECKED_CONFIDENCE = 0.99


class Auditor:
    """`open_item` fetches an item's page, or gives None."""

    def __init__(
        self,
        site: Site,
        store: CrawlStore,
        worker: Worker,
        fetcher: PageFetcher,
        analyzer: PageAnalyzer,
        open_item: Callable[[str], Awaitable[FetchedPage | None]],
    ) -> None:
        self._site = site
        self._store = store
        self._worker = worker
        self._open_item = open_item
        self._fetcher = fetcher
        self._analyzer = analyzer

    async def run(self, visits: Sequence[Visit]) -> None:
        """Audit the templates of these visits, but for those that the run had audited before an interruption."""
        by_template: defaultdict[str, list[Visit]] = defaultdict(list)
        for visit in visits:
            if visit.cards:
                by_template[visit.template].append(visit)
        if not by_template or not (run := self._store.run):
            return
        earlier = await self._worker.call(self._store.read, audits.template_audits, run.shop.id)
        changed = await self._worker.call(self._store.read, audits.changed_links, run)
        for template, pages in sorted(by_template.items(), key=lambda pair: -len(pair[1])):
            if not (last := earlier.get(template)) or last.run_id != run.id:
                await self._audit(template, pages, last, changed, run.id)

    async def _audit(
        self, template: str, pages: Sequence[Visit], last: TemplateAudit | None, changed: set[str], seed: int
    ) -> None:
        passed = last.shapes if last and not any(page.repaired for page in pages) else frozenset()
        listings = [ListPage(page, self._fetcher.cards_of) for page in pages]
        cards = {link_identity(card.url): (card, one) for one in listings for card in _checkable(one.visit.cards)}
        where = dict(cards.values())
        queue = deque(in_order_of_interest(where, passed, changed, seed))
        is_trusted = passed and last and not last.audit.disagreements
        size = self._site.audit or (LATER_SAMPLE if is_trusted else FIRST_SAMPLE)
        checks: Sequence[Check] = await self._check(queue, where, size)
        mended: list[str] = []
        if shapes := {check.card.shape for check in checks if check.differs(*MENDABLE, *PRICE_FIELDS)}:
            checks = [*checks, *await self._check(deque(favouring(list(queue), shapes)), where, SECOND_LOOK)]
            mended, checks = await self._worker.call(self._mend, template, checks)
        if mended:
            pages = [await self._worker.call(self._store_again, page) for page in pages]
        await self._worker.call(self._conclude, template, pages, checks, mended, last, passed)

    async def _check(self, queue: deque[Card], where: dict[Card, ListPage], size: int) -> list[Check]:
        """Take cards from the queue until `size` of them are checked."""
        checks, patience = list[Check](), max(size, LEAST_PATIENCE)
        while queue and len(checks) < size and patience:
            card = queue.popleft()
            fetched = await self._open_item(card.url)
            if fetched and (check := await self._worker.call(self._compare, card, where[card], fetched)):
                checks.append(check)
            else:
                patience -= 1
        return checks

    def _compare(self, card: Card, listing: ListPage, fetched: FetchedPage) -> Check | None:
        if not (item := ItemPage.of(card.url, fetched)):
            return None
        # With `details` the stock that is stored is the item page's, so the card's does not matter.
        card = card._replace(availability=None) if self._site.details else card
        differences = compare(card, item, partial(listing.texts_of, card))
        return None if differences is None else Check(card, listing, item, differences)

    def _mend(self, template: str, checks: Sequence[Check]) -> tuple[list[str], Sequence[Check]]:
        known = self._store.template(template)
        if not known or known.pinned:
            return [], checks
        wrapper, fields, checks = mend(known.wrapper, checks)
        if fields:
            self._store.amend(template, f"mended: {', '.join(fields)}", wrapper)
        return fields, checks

    def _store_again(self, visit: Visit) -> Visit:
        visit, pending = self._analyzer.read_again(visit, self._fetcher.read_again(visit))
        self._store.save_again(pending)
        return visit

    def _conclude(
        self,
        template: str,
        pages: Sequence[Visit],
        checks: Sequence[Check],
        mended: Sequence[str],
        last: TemplateAudit | None,
        passed: frozenset[str],
    ) -> None:
        """Store the audit, hold the prices that it puts in doubt, and raise the confidence of those that it proves."""
        run, known = self._store.run, self._store.template(template)
        assert run
        found = tuple(
            Disagreement(check.card.name, one.field, one.listed, one.stated, check.listing.visit.url, check.item.url)
            for check in checks
            for one in check.disagreements
        )
        audit = Audit(len(checks), sum(not check.disagreements for check in checks), 0, tuple(mended), found)
        shapes = {link_identity(card.url): card.shape for page in pages for card in page.cards}
        with self._store.warehouse.write() as connection:
            prices = audits.listed_prices(connection, run, {page.digest for page in pages})
            if not checks and last and last.audit.held:
                audit, doubted = last.audit, prices  # a failed audit stands until another is made
            elif known and any(one.name == "price" and one.named and not one.audited for one in known.wrapper.columns):
                doubted = []
            else:
                doubted = _doubted(prices, checks, shapes)
            audits.hold_prices(connection, doubted)
            if not audit.disagreements:
                audits.set_confidences(connection, _raised_confidences(prices, checks, shapes))
            passed |= {check.card.shape for check in checks}
            passed -= {check.card.shape for check in checks if check.disagreements}
            audits.store_audit(connection, run, template, replace(audit, held=len(doubted)), passed)


def _checkable(cards: Sequence[Card]) -> list[Card]:
    """The priced cards with a page of their own. One page cannot speak for both a new and a used one's price."""
    prices = Counter(link for link, _ in {(link_identity(card.url), card.price) for card in cards if card.price})
    return [card for card in cards if card.url and card.price and prices[link_identity(card.url)] == 1]


def _doubted(prices: Sequence[ListedPrice], checks: Sequence[Check], shapes: dict[str, str]) -> list[ListedPrice]:
    """A checked card is judged by its own check; any other by those of its shape, or with too few of them by all."""
    own = {link_identity(check.card.url): check.differs(*PRICE_FIELDS) for check in checks}
    if not any(own.values()):
        return []

    def fails(shape: str | None) -> bool:
        alike = [check for check in checks if check.card.shape == shape]
        votes = [check.differs(*PRICE_FIELDS) for check in (alike if len(alike) >= LEAST_PROOF else checks)]
        return sum(votes) >= LEAST_PROOF and 2 * sum(votes) > len(votes)

    failing = {shape for shape in {None, *shapes.values()} if fails(shape)}
    links = ((price, link_identity(price.url or "")) for price in prices)
    return [price for price, link in links if own.get(link, shapes.get(link) in failing)]


def _raised_confidences(
    prices: Sequence[ListedPrice], checks: Sequence[Check], shapes: dict[str, str]
) -> dict[ListedPrice, float]:
    """After n cards of a shape have agreed, the doubt left on each card of that shape is divided by n + 1."""
    agreed, checked = Counter(check.card.shape for check in checks), {link_identity(c.card.url) for c in checks}
    raised = {}
    for price in prices:
        link = link_identity(price.url or "")
        if price.confidence is not None and price.confidence < _CHECKED_CONFIDENCE and agreed[shapes.get(link, "")]:
            new = _CHECKED_CONFIDENCE if link in checked else 1 - (1 - price.confidence) / (1 + agreed[shapes[link]])
            raised[price] = round(min(new, _CHECKED_CONFIDENCE), 3)
    return raised
