"""A region read as a table, with all that a wrapper needs to read it again."""

from collections.abc import Sequence
from dataclasses import dataclass

from webominer.document import Document
from webominer.mining.records.alignment import Slot
from webominer.mining.records.columns import Draft, draft_columns, rows_of
from webominer.mining.records.fields import FieldReader, Record
from webominer.mining.records.loops import find_loops, squeeze
from webominer.mining.records.naming import unique
from webominer.mining.records.sections import section_headings
from webominer.mining.records.siblings import Span
from webominer.model import Column, RecordSet


@dataclass(frozen=True, slots=True)
class Table:
    spans: Sequence[Span]
    records: list[Record]
    inline_fields: frozenset[str]
    slots: list[Slot]
    drafts: list[Draft]

    def record_set(self) -> RecordSet:
        columns = tuple(Column(draft.name, draft.type) for draft in self.drafts)
        return RecordSet(columns, tuple(rows_of(self.drafts, len(self.spans))))


def read_table(document: Document, spans: Sequence[Span]) -> Table:
    reader = FieldReader(document, spans)
    records = reader.records()
    loops = find_loops(reader, records)
    records = [squeeze(reader, record, loops) for record in records]
    slots, drafts = draft_columns(reader, records)
    if headings := section_headings(document.tree, spans):
        name = unique("section", {draft.name for draft in drafts})
        drafts.insert(0, Draft([], {}, name=name, cells=dict(enumerate(headings))))
    return Table(spans, records, reader.inline_fields, slots, drafts)
