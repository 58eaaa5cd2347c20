"""Mining the pages of one site through its wrappers."""

import pickle
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from typing import NamedTuple

from webominer.document import Document
from webominer.loading.records.rows import PageRecords, keyed_rows
from webominer.loading.records.templates import Match, SiteTemplates, Template
from webominer.loading.session_ids import without_session
from webominer.mining.deferred import TUPLE_FIELDS
from webominer.mining.findings import Findings, find_products
from webominer.mining.page import assemble
from webominer.mining.products import CardReading, Context
from webominer.model import Page, Product
from webominer.model.page import amended
from webominer.model.records import Origin
from webominer.wrappers import Wrapper, WrapperError
from webominer.wrappers.applying import Listed, as_mined, read_products, whole_page


@dataclass(frozen=True, slots=True)
class Mined:
    """A page, with its records and their template if a wrapper read it.

    `misread` is what it gave before that wrapper was corrected. A page `is_routine` if it is plainly one more of a
    known listing, and was not searched.
    """

    page: Page
    records: PageRecords | None = None
    template: Template | None = None
    misread: tuple[Product, ...] = ()
    is_routine: bool = False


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
    is_routine: bool = False


def read_page(
    templates: SiteTemplates, context: Context, *, is_shop: bool | None = None, in_full: bool = False
) -> SitePage:
    """Mine a page through its site's templates. Unless `in_full`, a known listing is not searched, and has no table."""
    if is_shop is not False and not in_full and (match := templates.match_unsearched(context)):
        found = read_matched(templates, context, match, None)
        if any(product.url for product in found.page.products):  # else its records are stored too
            return found._replace(page=amended(found.page, record_sets=()), is_routine=True)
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


class ReadingOptions(NamedTuple):
    """What the user has said of a shop, and whether each page's records are wanted `in_full`."""

    language: str | None
    currency: str | None
    is_shop: bool | None
    in_full: bool


class SiteReader:
    """Mines the pages of one run, and learns from them. It touches no database, and can be pickled.

    `earlier` are the templates as the last run had them, if they were corrected since. `has_tuples` are the keys of the
    templates whose menus and forms the run has stored.
    """

    def __init__(self, options: ReadingOptions, templates: SiteTemplates, earlier: SiteTemplates | None = None) -> None:
        self.options, self.templates, self.earlier = options, templates, earlier
        self.has_tuples: frozenset[str] = frozenset()
        self._pickled: tuple[object, bytes] = (None, b"")

    def context(self, document: Document) -> Context:
        return Context.of(document, self.options.language, self.options.currency)

    def mine(self, document: Document) -> Mined:
        """Mine a page. Raises WrapperError where a wrapper that the user has pinned or edited cannot read its own."""
        return self.read(document).mined

    def read(self, document: Document) -> MinedCards:
        """As `mine`, with the cards that the products were read from."""
        context, options = self.context(document), self.options
        page, listed, match, is_routine = read_page(
            self.templates, context, is_shop=options.is_shop, in_full=options.in_full
        )
        if not match:
            return MinedCards(Mined(page), context, listed.cards)
        template, outcome, money = match.template, match.outcome, context.money
        origin = Origin(document.url or "", context.language or "", money.decimal_mark, " ".join(money.currencies))
        is_table = template.wants_rows or not any(product.url for product in page.products)
        rows = () if is_routine or outcome.reading.unread else keyed_rows(outcome.wrapper.columns, outcome.reading)
        records = PageRecords(template.key, rows, origin, is_table, outcome.repaired)
        is_routine &= page.kind == "product_list"
        mined = Mined(page, records, template, self._misread(context, page), is_routine)
        return MinedCards(mined, context, listed.cards)

    def _misread(self, context: Context, page: Page) -> tuple[Product, ...]:
        """What the last run would have read on a page, if the site has been corrected since."""
        if self.earlier and page.products:
            with suppress(WrapperError):
                return read_page(self.earlier, context).page.products
        return ()

    def for_storing(self, mined: Mined) -> Mined:
        """Without the parts that nothing stores, which pickling would otherwise mine."""
        page, unwanted = mined.page, list[str]()
        if page.kind != "record_list":
            unwanted.append("record_sets")
        if page.kind == "product_list" and mined.records and mined.records.template in self.has_tuples:
            unwanted += TUPLE_FIELDS
        return replace(mined, page=amended(page, **dict.fromkeys(unwanted, ())))

    def cache_key(self, url: str | None) -> object:
        """Equal for as long as the page at this address would be mined alike."""
        return self.templates.cache_key(url)

    def routine_key(self, template: str, url: str) -> str | None:
        """Equal, also in a later run, if a page that was routine for this template would be so again and read alike."""
        templates = None if self.earlier else self.templates.unsearched_key(template, url)
        return templates and f"{self.options} {templates}"

    def with_template(self, mined: Mined) -> Mined:
        """A page that has come without its template, with that as it now is."""
        return replace(mined, template=self.templates.get(mined.records.template)) if mined.records else mined

    def adopt(self, mined: Mined) -> Mined:
        """Learn what a copy with the same `cache_key` learned from a page; store what is returned."""
        return (
            replace(mined, template=self.templates.adopt(mined.template, mined.page.url)) if mined.template else mined
        )

    def copy(self) -> "SiteReader":
        other = SiteReader(self.options, copy(self.templates), copy(self.earlier))
        other.has_tuples = self.has_tuples
        return other

    def pickled(self) -> bytes:
        """The very same bytes for as long as nothing is learned."""
        state = (self.templates.state(), self.earlier and self.earlier.state(), self.has_tuples)
        if state != self._pickled[0]:
            self._pickled = (state, pickle.dumps(self.copy()))
        return self._pickled[1]


def _gives_offers(match: Match, wrapper: Wrapper, findings: Findings) -> bool:
    """Whether the offers are the wrapper's: it is vouched for or corrected, or mining sees no listing."""
    is_trusted = match.template.governs or match.outranks_mining or bool(wrapper.corrections)
    if findings.priced:
        is_trusted = match.template.edited and wrapper.is_taught
    return wrapper.kind == "products" and (is_trusted or not (findings.products or findings.priced))
