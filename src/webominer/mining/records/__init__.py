from webominer.document import Document
from webominer.mining.money import MoneyFormat
from webominer.mining.records.regions import find_regions, with_strays
from webominer.mining.records.table import read_table
from webominer.model import RecordSet


def record_sets(document: Document, money: MoneyFormat) -> tuple[RecordSet, ...]:
    return tuple(read_table(document, with_strays(document.tree, r.spans)).record_set() for r in find_regions(document)[:1])
