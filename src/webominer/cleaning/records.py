"""Where the miner sees records, so that a filter does not take a list of products for a list of links."""

from webominer.document import Document
from webominer.mining.findings import find_products
from webominer.mining.products import CardReading, Context, Span
from webominer.mining.records.choice import choose_regions


def listed_products(document: Document) -> list[CardReading]:
    """The main listing of a page whose kind is a product list; else nothing."""
    findings = find_products(Context.of(document))
    return list(findings.listing.main) if findings.source == "listing" else []


def record_regions(document: Document) -> list[list[Span]]:
    """Each list of records on the page, as its records. Menus are none."""
    if products := listed_products(document):
        return [[span for reading in products for span in reading.card.spans]]
    return [list(region.spans) for region in choose_regions(document) if region.is_tabular]
