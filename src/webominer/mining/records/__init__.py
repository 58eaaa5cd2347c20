"""Any list on a page as a table."""

from collections.abc import Sequence
from dataclasses import dataclass

from webominer.document import Document
from webominer.mining.records.choice import choose_regions
from webominer.mining.records.siblings import Span
from webominer.mining.records.table import read_table
from webominer.model import RecordSet

__all__ = ["Records", "find_records"]

# Minimum support: a list is what its page is about when it has this many records and this share of the body's text.
_FEWEST_RECORDS = 3
_BODY_SHARE = 0.3


@dataclass(frozen=True, slots=True)
class Records:
    """`sets` has the most important first; `spans` are that one's records."""

    sets: tuple[RecordSet, ...] = ()
    spans: Sequence[Span] = ()
    carry_page: bool = False


def find_records(document: Document, cards: Sequence[Span] = ()) -> Records:
    """`cards` are the records of the page's product listing, if it has one: that is then its only record set."""
    if cards:
        return Records((read_table(document, cards).record_set(),), cards, True)
    regions = choose_regions(document)
    if not regions:
        return Records()
    sets = tuple(read_table(document, region.spans).record_set() for region in regions)
    return Records(sets, regions[0].spans, regions[0].is_tabular and has_support(document, regions[0].spans))


def has_support(document: Document, spans: Sequence[Span]) -> bool:
    tree, zones = document.tree, document.zones
    body = tree.text_length(zones.body_start, zones.body_stop)
    return len(spans) >= _FEWEST_RECORDS and sum(tree.text_length(*span) for span in spans) >= _BODY_SHARE * body
