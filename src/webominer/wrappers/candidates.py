"""The lists on a page that a wrapper could be for."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from webominer.document import Document, Tree
from webominer.mining.findings import Findings
from webominer.mining.records import ROLES_SAMPLE
from webominer.mining.records.choice import better_than, carries_page, choose_regions, tidy
from webominer.mining.records.columns import Roles
from webominer.mining.records.regions import find_regions
from webominer.mining.records.runs import Texture, step_of
from webominer.mining.records.siblings import Span
from webominer.mining.records.table import Table, read_table
from webominer.wrappers.wrapper import Kind

_OUTNUMBERED = 2


@dataclass(frozen=True, slots=True)
class Candidate:
    spans: tuple[Span, ...]
    kind: Kind = "records"
    is_tabular: bool = True
    roles: Roles = ()

    def table(self, document: Document, texture: Texture | None = None) -> Table:
        return read_table(document, self.spans, texture, self.roles)

    def usual_parts(self, tree: Tree) -> Iterator["Candidate"]:
        """The whole list; then ever smaller parts of it that are more alike, by place, class and structure."""
        yield self
        spans = self.spans
        for sort in (
            lambda start, _: tree.path[start],
            lambda start, _: step_of(tree.tag[start], tree.classes[start]),
            lambda start, stop: frozenset(tree.path[start:stop]),
        ):
            ((usual, count),) = Counter(sort(*span) for span in spans).most_common(1)
            if 1 < count < len(spans):
                spans = tuple(span for span in spans if sort(*span) == usual)
                roles = [nodes for span, nodes in zip(self.spans, self.roles, strict=False) if span in spans]
                yield replace(self, spans=spans, roles=roles)


def _listing(document: Document, findings: Findings) -> Candidate | None:
    """The product listing as a candidate, unless its cards are parts of records or the priced few of a long list."""
    if not (cards := findings.cards):
        return None
    if any(not 1 <= len(region.spans) / len(cards) < _OUTNUMBERED for region in better_than(document, cards)[:1]):
        return None
    roles = [reading.nodes for reading in findings.listing.main[:ROLES_SAMPLE]]
    return Candidate(tuple(cards), "records" if findings.priced else "products", roles=roles)


def main_list(document: Document, findings: Findings) -> Candidate | None:
    """The list that the page is about, if it is about one."""
    if (listing := _listing(document, findings)) or (findings.source and not findings.cards):
        return listing
    regions = choose_regions(document)[:1]
    return next((Candidate(one.spans) for one in regions if findings.priced or carries_page(document, one)), None)


def candidates(document: Document, findings: Findings) -> Iterator[Candidate]:
    """The product listing, then the page's record sets, then every other region; the likeliest first."""
    seen: set[tuple[Span, ...]] = set()
    if listing := _listing(document, findings):
        seen.add(listing.spans)
        yield listing
    for region in choose_regions(document):
        if region.spans not in seen:
            seen.add(region.spans)
            yield Candidate(region.spans, is_tabular=region.is_tabular or carries_page(document, region))
    for region in find_regions(document):
        if (spans := tuple(tidy(document.tree, region.spans))) not in seen:
            seen.add(spans)
            yield Candidate(spans, is_tabular=region.is_tabular)
