"""Any list on a page as a table."""

from collections.abc import Sequence

from webominer.document import Document
from webominer.mining.records.choice import better_than, carries_page, choose_regions
from webominer.mining.records.columns import Roles
from webominer.mining.records.siblings import Span
from webominer.mining.records.table import read_table
from webominer.model import RecordSet

__all__ = ["ROLES_SAMPLE", "is_record_list", "record_sets"]

ROLES_SAMPLE = 6  # cards whose mined fields are enough to say which column is which


def record_sets(document: Document, cards: Sequence[Span] = (), roles: Roles = ()) -> tuple[RecordSet, ...]:
    """The page's lists as tables, the main one first. A sure product listing, given by its `cards`, is the only one."""
    regions = better_than(document, cards) if cards else choose_regions(document)
    if cards and not regions:
        return (read_table(document, cards, roles=roles).record_set(),)
    return tuple(read_table(document, region.spans).record_set() for region in regions)


def is_record_list(document: Document) -> bool:
    """Whether a list is what the page is about."""
    return any(carries_page(document, region) for region in choose_regions(document)[:1])
