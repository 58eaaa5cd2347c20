"""Applying a wrapper to a page: read, verify, and if need be repair."""

from collections import Counter
from dataclasses import dataclass, replace

from webominer.document import Document
from webominer.mining.findings import Findings, find_products
from webominer.mining.obstacles import WARNINGS, find_obstacle
from webominer.mining.page import assemble
from webominer.mining.pagination import next_page
from webominer.mining.products import Context
from webominer.model import Page
from webominer.model.page import amended
from webominer.wrappers.details import read_detail, verify_detail
from webominer.wrappers.offers import governed, read_listing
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
    return mend(wrapper, context.document, findings, misfit)


def mend(wrapper: Wrapper, document: Document, findings: Findings, misfit: Misfit) -> Outcome:
    is_detail = wrapper.kind == "detail"
    if mended := repair_detail(wrapper, document) if is_detail else repair(wrapper, document, findings, misfit):
        reading, still = read(mended.wrapper, document)
        if not still:
            told = f"The wrapper no longer fits ({misfit.reason}), so it was repaired and its column names were kept."
            return Outcome(mended.wrapper, reading, True, (told, *mended.notes))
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
    outcome = fit(wrapper, context)
    if wrapper.kind == "detail":
        return whole_page(outcome, context, find_products(context))
    findings, warnings = listed(outcome, context) if wrapper.kind == "products" else (None, ())
    return Page(
        url=document.url,
        title=document.title,
        language=context.language,
        kind="product_list" if findings else "record_list",
        products=tuple(findings.products) if findings else (),
        record_sets=(outcome.reading.record_set(outcome.wrapper),),
        next_page=next_page(document),
        warnings=(*outcome.warnings, *warnings),
    )


def listed(outcome: Outcome, context: Context) -> tuple[Findings, list[str]]:
    """The products of the wrapper's cards with its corrections made, and warnings of cards that these do not fit."""
    listing = read_listing(context, outcome.reading)
    findings = find_products(context, listing)
    mined = {one.card.spans[0]: product for one, product in zip(listing.main, findings.products, strict=True)}
    products, warnings = governed(outcome.wrapper, outcome.reading, mined, context)
    return replace(findings, products=list(products.values())), warnings


def whole_page(outcome: Outcome, context: Context, findings: Findings | None = None) -> Page:
    """The page with all its tuples. Its products are those of `findings` if given, else the wrapper's."""
    wrapper, reading, warnings = outcome.wrapper, outcome.reading, list[str]()
    if findings is None:
        findings, warnings = listed(outcome, context)
    elif wrapper.kind == "detail" and findings.source == "detail":
        products, warnings = governed(wrapper, reading, {reading.spans[0]: findings.products[0]}, context)
        findings = replace(findings, products=list(products.values()))
    page = assemble(context, findings, reading.record_set(wrapper), wrapper.kind != "detail")
    return amended(page, warnings=(*outcome.warnings, *warnings, *page.warnings))
