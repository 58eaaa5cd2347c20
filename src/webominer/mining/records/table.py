"""A region read as a table, with all that a wrapper needs to read it again."""

from collections.abc import Sequence
from dataclasses import dataclass

from webominer.document import Document, Tree
from webominer.mining.records.alignment import Slot, align
from webominer.mining.records.columns import Draft, Roles, draft_columns, rows_of
from webominer.mining.records.fields import Field, FieldReader, Record
from webominer.mining.records.labels import find_captions, fold_labels
from webominer.mining.records.loops import find_loops, squeeze
from webominer.mining.records.naming import attribute_names, unique
from webominer.mining.records.runs import Texture
from webominer.mining.records.sections import section_headings
from webominer.mining.records.siblings import Span
from webominer.mining.records.values import column_type
from webominer.model import Column, RecordSet


@dataclass(frozen=True, slots=True)
class Table:
    reader: FieldReader
    records: list[Record]
    captions: frozenset[str]
    slots: list[Slot]
    drafts: list[Draft]

    def record_set(self) -> RecordSet:
        columns = tuple(Column(draft.name, draft.type) for draft in self.drafts)
        return RecordSet(columns, tuple(rows_of(self.drafts, len(self.records))))


def read_table(document: Document, spans: Sequence[Span], texture: Texture | None = None, roles: Roles = ()) -> Table:
    tree, reader = document.tree, FieldReader(document, spans, texture)
    records = reader.fields()
    captions = find_captions(tree, records)
    records = [fold_labels(tree, record, captions) for record in records]
    loops = find_loops(reader, records)
    records = squeeze(reader, records, loops)
    slots = align(tree, records)
    drafts = draft_columns(reader, slots, len(records), roles)
    if sections := section_fields(tree, spans):
        drafts.insert(0, _section_column(tree, sections, {draft.name for draft in drafts}))
    return Table(reader, records, captions, slots, drafts)


def section_fields(tree: Tree, spans: Sequence[Span], expected: bool = False) -> dict[int, Field]:
    headings = section_headings(tree, spans, expected)
    return {index: Field("text", node, "././.", tree.text(node)) for index, node in enumerate(headings)}


def _section_column(tree: Tree, fields: dict[int, Field], taken: set[str]) -> Draft:
    """It has no slot, as it is read from between the records."""
    known, _ = attribute_names(tree, fields[0])
    name = known if known and known not in taken | {"title", "name"} else unique("section", taken)
    draft = Draft([], fields, "section", name, cells={index: item.text for index, item in fields.items()})
    draft.type = column_type(draft.texts)
    return draft
