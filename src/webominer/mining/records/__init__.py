"""Any list on a page as a table."""

from webominer.document import Document
from webominer.mining.money import MoneyFormat
from webominer.model import RecordSet


def record_sets(document: Document, money: MoneyFormat) -> tuple[RecordSet, ...]:
    """The page's record sets, the most important first."""
    return ()
