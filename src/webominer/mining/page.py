"""Mining a whole page."""

from collections.abc import Callable, Iterator
from functools import partial

from webominer.document import NONE, Document
from webominer.mining.breadcrumbs import breadcrumbs
from webominer.mining.deferred import with_the_rest
from webominer.mining.findings import Findings, find_products
from webominer.mining.obstacles import WARNINGS, find_obstacle
from webominer.mining.pagination import next_page, without_page_number
from webominer.mining.products import Context, Span
from webominer.mining.records import ROLES_SAMPLE, is_record_list, record_sets
from webominer.model import Obstacle, Page, PageKind, RecordSet

_ARTICLE_PROSE = 500  # characters of running text


def mine(document: Document, *, language: str | None = None, currency: str | None = None) -> Page:
    """`language` and `currency` are what the user knows of the site, and outrank what the page suggests."""
    context = Context.of(document, language, currency)
    return assemble(context, find_products(context))


def assemble(context: Context, findings: Findings, table: RecordSet | None = None, is_list: bool = True) -> Page:
    """The page with these products. A wrapper's `table`, of a list or of one record, stands in for its record sets."""
    document, tree = context.document, context.tree
    spans = _product_spans(findings)
    kind = _kind(document, findings, is_list if table else None)
    obstacle = find_obstacle(document) if not findings.products and kind != "record_list" else None
    headings = (tree.text(node) for node in tree.find("h1") if tree.veil[node] == NONE and tree.text_length(node) < 300)
    page = Page(
        url=document.url,
        title=document.title,
        heading=next(filter(None, map(without_page_number, headings)), None),
        language=context.language,
        breadcrumbs=breadcrumbs(document, context.objects, findings.markup.breadcrumbs),
        kind="other" if obstacle else kind,
        products=tuple(findings.products),
        related_products=tuple(findings.related),
        variants=findings.detail.variants if findings.detail else (),
        reviews=findings.detail.reviews if findings.detail else (),
        next_page=next_page(document, spans),
        obstacle=obstacle,
        warnings=tuple(_warnings(document, findings, obstacle)),
    )
    return with_the_rest(page, document, spans, (lambda _: (table,)) if table else _tables(findings))


def _tables(findings: Findings) -> Callable[[Document], tuple[RecordSet, ...]]:
    roles = [reading.nodes for reading in findings.listing.main[:ROLES_SAMPLE]]
    return partial(record_sets, cards=findings.cards, roles=roles)


def _product_spans(findings: Findings) -> list[Span]:
    readings = [*findings.listing.main, *findings.listing.related] if findings.source == "listing" else findings.teasers
    return [span for reading in readings for span in reading.card.spans]


def _kind(document: Document, findings: Findings, is_list: bool | None) -> PageKind:
    if findings.source:
        return "product" if findings.source == "detail" else "product_list"
    if findings.priced or (is_record_list(document) if is_list is None else is_list):
        return "record_list"
    return "article" if findings.support and findings.support.prose >= _ARTICLE_PROSE else "other"


def _warnings(document: Document, findings: Findings, obstacle: Obstacle | None) -> Iterator[str]:
    if obstacle:
        yield WARNINGS[obstacle]
    elif findings.priced not in ("", "records"):
        yield f"This list looks like {findings.priced}, not goods, so it gives records and no offers."
    elif findings.source == "embedded":
        yield "These products come from data embedded in the page; no visible price confirms them. --render would."
    elif not findings.products and findings.support and findings.support.found_nothing:
        yield "The page says that nothing was found."
    elif not findings.products and findings.related:
        yield "The page has no product listing, only teasers or recommendations, which are in related_products."
    if not document.base_url and any(not (product.url or "http").startswith("http") for product in findings.products):
        yield "Links are left relative because the page's address is unknown; give it with --url."
