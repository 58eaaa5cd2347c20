"""Any list on a page as a table."""

from collections.abc import Sequence
from dataclasses import dataclass

from webominer.document import Document
from webominer.mining.records.choice import better_than, choose_regions
from webominer.mining.records.columns import Roles
from webominer.mining.records.siblings import Span
from webominer.mining.records.table import read_table
from webominer.model import RecordSet

__all__ = ["ROLES_SAMPLE", "Records", "find_records", "has_support"]

ROLES_SAMPLE = 6  # cards whose mined fields are enough to say which column is which
# Minimum support: a list is what its page is about when it has this many records and this share of the body's text.
_FEWEST_RECORDS = 3
_BODY_SHARE = 0.3


@dataclass(frozen=True, slots=True)
class Records:
    """`sets` has the most important first; `spans` are that one's records."""

    sets: tuple[RecordSet, ...] = ()
    spans: Sequence[Span] = ()
    carry_page: bool = False


def find_records(document: Document, cards: Sequence[Span] = (), roles: Roles = ()) -> Records:
    """`cards` are the records of the page's product listing, if it has one. A sure listing is its only record set."""
    regions = better_than(document, cards) if cards else choose_regions(document)
    if cards and not regions:
        return Records((read_table(document, cards, roles=roles).record_set(),), cards, True)
    if not regions:
        return Records()
    sets = tuple(read_table(document, region.spans).record_set() for region in regions)
    return Records(sets, regions[0].spans, regions[0].is_tabular and has_support(document, regions[0].spans))


def has_support(document: Document, spans: Sequence[Span]) -> bool:
    tree, zones = document.tree, document.zones
    body = tree.text_length(zones.body_start, zones.body_stop)
    return len(spans) >= _FEWEST_RECORDS and sum(tree.text_length(*span) for span in spans) >= _BODY_SHARE * body
