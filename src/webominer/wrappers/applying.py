"""Applying a wrapper to a page: read, verify, and if need be repair."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from webominer.document import Document
from webominer.mining.findings import Findings, find_products
from webominer.mining.obstacles import WARNINGS, find_obstacle
from webominer.mining.page import assemble
from webominer.mining.pagination import next_page
from webominer.mining.products import CardReading, Context, Span
from webominer.model import Page
from webominer.model.page import amended
from webominer.wrappers.coverage import covers, with_coverage
from webominer.wrappers.details import read_detail, verify_detail
from webominer.wrappers.offers import card_spans, governed, read_listing
from webominer.wrappers.reading import Extraction, read_list
from webominer.wrappers.repair import repair, repair_detail
from webominer.wrappers.verification import Misfit, verify
from webominer.wrappers.wrapper import Wrapper, WrapperError


@dataclass(frozen=True, slots=True)
class Outcome:
    """A page as read. `wrapper` is the one that read it: when `repaired`, a new one."""

    wrapper: Wrapper
    reading: Extraction
    repaired: bool = False
    warnings: tuple[str, ...] = ()


def read(wrapper: Wrapper, document: Document) -> tuple[Extraction, Misfit | None]:
    if wrapper.kind == "detail":
        reading = read_detail(wrapper, document)
        return reading, verify_detail(wrapper, reading)
    reading = read_list(wrapper, document)
    return reading, verify(wrapper, reading)


def fit(wrapper: Wrapper, context: Context) -> Outcome:
    """Read the page, with the wrapper repaired if it must be. Raises WrapperError when it cannot."""
    reading, misfit = read(wrapper, context.document)
    if not misfit:
        return Outcome(wrapper, reading, warnings=tuple(_doubts(wrapper, reading)))
    findings = find_products(context)
    if not reading.spans and not findings.products and findings.support and findings.support.found_nothing:
        return Outcome(wrapper, reading, warnings=("The page says that nothing was found.",))
    return mend(wrapper, context, findings, misfit)


def mend(wrapper: Wrapper, context: Context, findings: Findings, misfit: Misfit) -> Outcome:
    """Read the page with the wrapper repaired. Raises WrapperError when it cannot be."""
    document, is_detail = context.document, wrapper.kind == "detail"
    if mended := repair_detail(wrapper, document) if is_detail else repair(wrapper, document, findings, misfit):
        reading, still = read(mended.wrapper, document)
        if not still:
            told = f"The wrapper no longer fits ({misfit.reason}), so it was repaired and its column names were kept."
            is_listing = wrapper.elsewhere is not None and findings.source == "listing"
            repaired = with_coverage(mended.wrapper, context, findings) if is_listing else mended.wrapper
            return Outcome(repaired, reading, True, (told, *mended.notes))
    if obstacle := find_obstacle(document):
        raise WrapperError(f"The wrapper finds nothing to read. {WARNINGS[obstacle]}")
    raise WrapperError(
        f"The wrapper no longer fits ({misfit.reason}) and could not be repaired, as nothing on the page has its "
        "columns; check that this is the right page, or learn the wrapper again."
    )


def _doubts(wrapper: Wrapper, reading: Extraction) -> list[str]:
    """What the rows lack though the wrapper fits."""
    doubts, count = [], len(reading.spans)
    if reading.rejected and wrapper.kind == "records" and reading.acceptance < wrapper.acceptance - 0.05:
        doubts.append(f"{len(reading.rejected)} of the list's blocks do not fit the wrapper and were left out.")
    unread = Counter(path for rest in reading.left_over for path in {item.path for item in rest if item.kind == "text"})
    for path, records in unread.most_common(1):
        if records > max(count / 2, 1):
            text = next(item.text for rest in reading.left_over for item in rest if item.path == path)
            doubts.append(f"Most records have a new field, such as {text[:40]!r}; learn the wrapper again to read it.")
    return doubts


def apply(wrapper: Wrapper, document: Document) -> Page:
    """The page as the wrapper reads it. Menus, forms and the other tuples are not looked for."""
    context = Context.of(document)
    if wrapper.kind == "embedded":
        if not (findings := find_products(context)).products:
            raise WrapperError("The wrapper no longer fits: the page has no products; check that it is the right page.")
        return assemble(context, findings)
    try:
        outcome = fit(wrapper, context)
    except WrapperError:
        if wrapper.elsewhere is None or wrapper.is_taught:
            raise
        is_of_shop = wrapper.kind == "products" or wrapper.irregular
        if not is_of_shop or (findings := find_products(context)).source not in ("listing", "embedded"):
            raise
        told = "The wrapper does not fit this page's listing, which was mined afresh and has columns of its own."
        return amended(page := assemble(context, findings), warnings=(told, *page.warnings))
    if wrapper.kind == "detail":
        return whole_page(outcome, context, as_mined(find_products(context)))
    listed = read_products(outcome, context) if outcome.wrapper.kind == "products" else _any_listing(outcome, context)
    return Page(
        url=document.url,
        title=document.title,
        language=context.language,
        kind="product_list" if listed else "record_list",
        products=tuple(listed.findings.products) if listed else (),
        record_sets=(outcome.reading.record_set(outcome.wrapper),),
        next_page=next_page(document, listed.findings.cards if listed else ()),
        warnings=(*outcome.warnings, *(listed.warnings if listed else ())),
    )


class Listed(NamedTuple):
    """A page's products with a wrapper's corrections made. `cards` has the mined card, if any, of each."""

    findings: Findings
    cards: Sequence[CardReading | None] = ()
    warnings: Sequence[str] = ()


def read_products(outcome: Outcome, context: Context, searched: Findings | None = None) -> Listed:
    """The products of the wrapper's cards, or of the whole listing where these are only a part of it.

    `searched` is what mining finds on the page by itself, if that is known already.
    """
    wrapper, reading, findings = outcome.wrapper, outcome.reading, None
    if wrapper.elsewhere is not None and not covers(wrapper, context, reading):
        searched = searched or find_products(context)
        findings = searched if _holds_most(searched, card_spans(context, reading)) else None
    findings = findings or find_products(context, read_listing(context, reading))
    cards = {one.card.spans[0]: one for one in findings.listing.main}
    products, warnings = governed(wrapper, reading, dict(zip(cards, findings.products, strict=True)), context)
    return Listed(replace(findings, products=list(products.values())), list(map(cards.get, products)), warnings)


def _any_listing(outcome: Outcome, context: Context) -> Listed | None:
    """The page's products beside a table of records, unless the user has said what is wanted."""
    wrapper = outcome.wrapper
    if wrapper.elsewhere is None or wrapper.is_taught or covers(wrapper, context, outcome.reading):
        return None
    return as_mined(findings) if (findings := find_products(context)).source == "listing" else None


def _holds_most(findings: Findings, spans: Sequence[Span]) -> bool:
    """Whether mining's listing has a card in, or around, at least half of these blocks."""
    cards = sorted(span for one in findings.listing.main for span in one.card.spans)
    nearest = ((bisect_left(cards, (stop, 0)), start) for start, stop in spans)
    shared = sum(at > 0 and cards[at - 1][1] > start for at, start in nearest)
    return findings.source == "listing" and 2 * shared >= len(spans)


def as_mined(findings: Findings) -> Listed:
    return Listed(findings, findings.listing.main if findings.source == "listing" else ())


def whole_page(outcome: Outcome, context: Context, listed: Listed) -> Page:
    """The page with these products, the wrapper's table and all its tuples."""
    wrapper, reading, (findings, _, warnings) = outcome.wrapper, outcome.reading, listed
    if wrapper.kind == "detail" and findings.source == "detail":
        products, warnings = governed(wrapper, reading, {reading.spans[0]: findings.products[0]}, context)
        findings = replace(findings, products=list(products.values()))
    page = assemble(context, findings, reading.record_set(wrapper), wrapper.kind != "detail")
    return amended(page, warnings=(*outcome.warnings, *warnings, *page.warnings))
