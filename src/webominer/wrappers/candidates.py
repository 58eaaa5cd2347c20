"""The lists on a page that a wrapper could be for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from webominer.document import Document
from webominer.mining.findings import Findings
from webominer.mining.records import has_support
from webominer.mining.records.choice import choose_regions, tidy
from webominer.mining.records.regions import find_regions
from webominer.mining.records.siblings import Span
from webominer.wrappers.wrapper import Kind


@dataclass(frozen=True, slots=True)
class Candidate:
    spans: tuple[Span, ...]
    kind: Kind = "records"
    is_tabular: bool = True


def listing_spans(findings: Findings) -> Sequence[Span]:
    """The cards of the page's product listing, unless there is none or each is spread over a table's rows."""
    cards = [reading.card for reading in findings.listing.main] if findings.source == "listing" else []
    return [card.spans[0] for card in cards] if all(len(card.spans) == 1 for card in cards) else []


def main_list(document: Document, findings: Findings) -> Candidate | None:
    """The list that the page is about, if it is about one."""
    if findings.source:
        cards = listing_spans(findings)
        return Candidate(tuple(cards), "products") if cards else None
    regions = choose_regions(document)[:1]
    return next((Candidate(one.spans) for one in regions if one.is_tabular and has_support(document, one.spans)), None)


def candidates(document: Document, findings: Findings) -> Iterator[Candidate]:
    """The product listing, then the page's record sets, then every other region; the likeliest first."""
    seen: set[tuple[Span, ...]] = set()
    if cards := tuple(listing_spans(findings)):
        seen.add(cards)
        yield Candidate(cards, "products")
    for region in choose_regions(document):
        if region.spans not in seen:
            seen.add(region.spans)
            yield Candidate(region.spans, is_tabular=region.is_tabular)
    for region in find_regions(document):
        if (spans := tuple(tidy(document.tree, region.spans))) not in seen:
            seen.add(spans)
            yield Candidate(spans, is_tabular=region.is_tabular)
