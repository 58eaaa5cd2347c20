"""A region read as a table, with all that a wrapper needs to read it again."""

from collections.abc import Sequence
from dataclasses import dataclass

from webominer.document import Document, Tree, facts
from webominer.mining.records.alignment import Slot, align
from webominer.mining.records.columns import Draft, Roles, draft_columns, rows_of
from webominer.mining.records.fields import Field, FieldReader, Record
from webominer.mining.records.labels import find_captions, fold_labels
from webominer.mining.records.loops import find_loops, squeeze
from webominer.mining.records.naming import attribute_names, unique
from webominer.mining.records.runs import Texture
from webominer.mining.records.siblings import Span
from webominer.mining.records.values import column_type
from webominer.model import Column, RecordSet

_LONGEST_HEADING = 120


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
    """The column of headings. It has no slot, as it is read from between the records."""
    known, _ = attribute_names(tree, fields[0])
    name = known if known and known not in taken | {"title", "name"} else unique("section", taken)
    draft = Draft([], fields, "section", name, cells={index: item.text for index, item in fields.items()})
    draft.type = column_type(draft.texts)
    return draft


def section_headings(tree: Tree, spans: Sequence[Span], expected: bool = False) -> list[int]:
    """The heading that each record stands under. Unless they are `expected`, at least two must divide the list."""
    gaps = list(zip((stop for _, stop in spans), (start for start, _ in spans[1:]), strict=False))
    found = [_heading_in(tree, *gap) if gap[0] < gap[1] else None for gap in gaps]
    first = next(filter(None, found), None)
    if first is None:
        lone = _heading_before(tree, spans[0][0]) if expected else None
        return [lone] * len(spans) if lone else []
    # The first heading has no record before it, so it is known by being placed like the others.
    above = tree.find(tree.tag[first], 0, spans[0][0])[-8:]
    alike = (node for node in reversed(above) if tree.path[node] == tree.path[first] and _is_heading(tree, node))
    if (opening := next(alike, None)) is None:
        return []
    headings = [opening]
    for node in found:
        headings.append(node or headings[-1])
    return headings if expected or len({tree.text(node) for node in set(headings)}) > 1 else []


def _heading_before(tree: Tree, start: int) -> int | None:
    return next((node for node in range(start - 1, max(start - 60, 0), -1) if _is_heading(tree, node)), None)


def _heading_in(tree: Tree, start: int, stop: int) -> int | None:
    for text in tree.visible_texts(start, stop):
        node = tree.parent[text]
        while node >= start and not _is_heading(tree, node):
            node = tree.parent[node]
        if node >= start:
            return node
    return None


def _is_heading(tree: Tree, node: int) -> bool:
    tag = tree.tag[node]
    if not 0 < tree.text_length(node) <= _LONGEST_HEADING:
        return False
    if tag in ("td", "th"):
        return len(tree.children(tree.parent[node])) == 1
    starts_heading = tree.facts[node] & ~tree.facts[tree.parent[node]] & facts.HEADING
    return bool(starts_heading) or tag in ("caption", "summary")
