"""Any list on a page as a table."""

from collections.abc import Sequence
from dataclasses import dataclass

from webominer.document import Document
from webominer.mining.records.choice import better_than, carries_page, choose_regions
from webominer.mining.records.columns import Roles
from webominer.mining.records.siblings import Span
from webominer.mining.records.table import read_table
from webominer.model import RecordSet

__all__ = ["ROLES_SAMPLE", "Records", "find_records"]

ROLES_SAMPLE = 6  # cards whose mined fields are enough to say which column is which


@dataclass(frozen=True, slots=True)
class Records:
    """A page's record sets, the most important first; `spans` are that one's records."""

    sets: tuple[RecordSet, ...] = ()
    spans: Sequence[Span] = ()
    carry_page: bool = False


def find_records(document: Document, cards: Sequence[Span] = (), roles: Roles = ()) -> Records:
    """The page's record sets. A sure product listing, whose `cards` these are, is the only one."""
    regions = better_than(document, cards) if cards else choose_regions(document)
    if cards and not regions:
        return Records((read_table(document, cards, roles=roles).record_set(),), cards, True)
    if not regions:
        return Records()
    sets = tuple(read_table(document, region.spans).record_set() for region in regions)
    return Records(sets, regions[0].spans, carries_page(document, regions[0]))
