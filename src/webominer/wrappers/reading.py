"""Running a wrapper over a list page, as it stands, with no judgement of the result."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from webominer.document import Document
from webominer.mining.products import Context
from webominer.mining.records.alignment import Slot
from webominer.mining.records.fields import Field, FieldReader, Record
from webominer.mining.records.labels import fold_labels
from webominer.mining.records.loops import squeeze
from webominer.mining.records.siblings import Span
from webominer.mining.records.table import section_fields
from webominer.model import Cell, Column, RecordSet
from webominer.wrappers.automaton import Automaton, Run, accepts, loop_paths, run
from webominer.wrappers.locator import locate
from webominer.wrappers.overrides import selected_fields
from webominer.wrappers.prices import price_fields
from webominer.wrappers.wrapper import Cut, Wrapper, WrapperColumn

# A record that the automaton does not accept exactly still passes with this share of its fields placed, and of the
# required states filled: pages of one template differ in badges and extras all the time.
_NEARLY = 0.65
_HALF = 0.5  # and one with this share is still read, though it counts against the wrapper
_SAMPLE = 6  # cards, at most

Fields = dict[int, Field]  # by the record's index


@dataclass(frozen=True, slots=True)
class Extraction:
    """What a wrapper read from a page, by column key. `rejected` stood where records should, and were not read.

    `unread` are the cards that were taken on trust, when only a sample was read.
    """

    reader: FieldReader
    spans: Sequence[Span]
    records: Sequence[Record]
    fields: Mapping[str, Fields]
    cells: Mapping[str, Mapping[int, Cell]]
    left_over: Sequence[Record]
    rejected: Sequence[Span] = ()
    acceptance: float = 1.0
    reordered: int = 0
    unread: Sequence[Span] = ()

    def record_set(self, wrapper: Wrapper) -> RecordSet:
        columns = wrapper.shown
        rows = ({column.name: self.cells[column.key].get(row) for column in columns} for row in range(len(self.spans)))
        return RecordSet(tuple(Column(column.name, column.type) for column in columns), tuple(rows))


def spell_records(wrapper: Wrapper, reader: FieldReader) -> list[Record]:
    loops = frozenset(loop_paths(wrapper.automaton))
    return squeeze(reader, [fold_labels(reader.tree, record, wrapper.captions) for record in reader.fields()], loops)


def read_sample(wrapper: Wrapper, context: Context, spans: Sequence[Span]) -> Extraction:
    """Read enough of these cards to verify the wrapper. Any block that is not plainly a card is among them."""
    tree, some = context.tree, {*spans[:: 1 + len(spans) // _SAMPLE]}
    unread = [
        span for span in spans if span not in some and context.mark_range(*span) and tree.visible_texts(*span)[1:]
    ]
    return replace(read_list(wrapper, context.document, sorted({*spans} - {*unread})), unread=unread)


def read_list(wrapper: Wrapper, document: Document, spans: Sequence[Span] | None = None) -> Extraction:
    """Read these blocks; by default all that stand where the wrapper's records do."""
    tree = document.tree
    spans = locate(wrapper.locator, tree) if spans is None else spans
    reader = FieldReader(document, spans, wrapper.texture)
    records = spell_records(wrapper, reader)
    consumed = run(wrapper.automaton, tree, records)
    fits = _fits(wrapper.automaton, consumed, records)
    kept = [index for index, fit in enumerate(fits) if fit >= _HALF]
    # A lone text among records is a heading or a notice, and a list with no record at all is another list.
    holders = {tree.parent[spans[index][0]] for index in kept}
    rejected = [
        span
        for span, record, fit in zip(spans, records, fits, strict=True)
        if fit < _HALF and len(record) > 1 and (tree.parent[span[0]] in holders or not kept)
    ]
    acceptance = sum(fit >= _NEARLY for fit in fits) / max(len(kept) + len(rejected), 1)
    if len(kept) < len(spans):
        spans, records = [spans[index] for index in kept], [records[index] for index in kept]
        consumed = run(wrapper.automaton, tree, records)
    fields, cells = read_columns(wrapper.columns, consumed.slots, document, spans)
    return Extraction(
        reader, spans, records, fields, cells, consumed.left_over, rejected, acceptance, consumed.reordered
    )


def _fits(automaton: Automaton, consumed: Run, records: Sequence[Record]) -> list[float]:
    """For each record, the lesser share of its fields that are placed and of the required states that it fills."""
    required = [slot for state, slot in zip(automaton, consumed.slots, strict=True) if not state.optional]
    placed, filled = (Counter(chain(*(slot.fields for slot in slots))) for slots in (consumed.slots, required))
    fits = []
    for index, record in enumerate(records):
        fit = min(placed[index] / max(len(record), 1), filled[index] / len(required) if required else 1)
        if len(record) == 1 < len(required):
            fit = 0.0
        elif fit < _NEARLY and record and accepts(automaton, record):
            fit = 1.0
        fits.append(fit)
    return fits


def read_columns(
    columns: Sequence[WrapperColumn], slots: Sequence[Slot], document: Document, spans: Sequence[Span]
) -> tuple[dict[str, Fields], dict[str, dict[int, Cell]]]:
    fields, cells = {}, {}
    for column in columns:
        if column.selector:
            found = selected_fields(document, column, spans)
        elif column.examples:
            found = price_fields(Context.of(document), spans, column.examples)
        elif column.part == "section":
            found = section_fields(document.tree, spans, expected=True) if spans else {}
        else:
            found = _consumed(column, slots)
        fields[column.key], cells[column.key] = found, _cells(column, found, slots)
    return fields, cells


def _consumed(column: WrapperColumn, slots: Sequence[Slot]) -> Fields:
    if len(column.states) == 1:
        return slots[column.states[0]].fields
    return dict(sorted({row: item for at in reversed(column.states) for row, item in slots[at].fields.items()}.items()))


def _cells(column: WrapperColumn, fields: Fields, slots: Sequence[Slot]) -> dict[int, Cell]:
    if column.columns and column.states and not column.has_rule:
        return _loop_cells(column, slots[column.states[0]])
    values = {row: item.url if column.part == "url" else cut_out(item.text, column.cut) for row, item in fields.items()}
    return {row: [value] if column.is_list else value for row, value in values.items() if value}


def _loop_cells(column: WrapperColumn, slot: Slot) -> dict[int, Cell]:
    shown = [inner for inner in column.columns if not inner.hidden]
    values = {inner.name: _cells(inner, _consumed(inner, slot.inner), slot.inner) for inner in shown}
    cells: dict[int, Cell] = {}
    first = 0
    for row, loop in slot.fields.items():
        items = range(first, first := first + len(loop.items))
        if column.is_list:
            cells[row] = [str(own[item]) for own in values.values() for item in items if item in own]
        else:
            cells[row] = [{name: own.get(item) for name, own in values.items()} for item in items]
    return {row: cell for row, cell in cells.items() if cell}


def cut_out(text: str, cut: Cut | None) -> str:
    """The part of a text that a cut names; "" when what should stand before it is missing."""
    if not cut:
        return text
    start = text.rfind(cut.before) if cut.last and cut.before else text.find(cut.before)
    rest = text[start + len(cut.before) :] if start >= 0 else ""
    return (rest.partition(cut.after)[0] if cut.after else rest).strip()
