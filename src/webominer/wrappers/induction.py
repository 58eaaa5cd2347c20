"""Making a wrapper from a mined table, and refining it with further pages."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from webominer.document import Document, Tree, facts
from webominer.mining.money import MoneyFormat
from webominer.mining.records.alignment import Slot
from webominer.mining.records.columns import Draft, draft_columns
from webominer.mining.records.naming import unique
from webominer.mining.records.table import Table
from webominer.mining.records.typed import ColumnReader, page_format
from webominer.model import Cell, ColumnType
from webominer.wrappers.automaton import Refinement, from_slots, refine
from webominer.wrappers.locator import locator_for
from webominer.wrappers.profiles import NOT_ALWAYS, profile_of
from webominer.wrappers.reading import Extraction, Fields, read_list
from webominer.wrappers.wrapper import Kind, Wrapper, WrapperColumn

_ORDERED: tuple[ColumnType, ...] = ("money", "integer", "number", "date", "time")
_COMPARED = 20  # rows in which values of one type are compared


def induce(table: Table, kind: Kind) -> Wrapper:
    """The wrapper that reads this table from its page."""
    document, count = table.reader.document, len(table.records)
    columns = [_column(draft, table.slots, count) for draft in table.drafts]
    fields = {draft.name: draft.fields for draft in table.drafts}
    wrapper = Wrapper(
        kind,
        profiled(columns, document, fields, {draft.name: draft.cells for draft in table.drafts}, count),
        from_slots(table.slots, count),
        locator_for(document.tree, table.reader.spans),
        table.reader.runs.texture,
        table.captions,
        url=document.url,
    )
    return replace(wrapper, acceptance=round(read_list(wrapper, document).acceptance, 2))


def _column(draft: Draft, slots: Sequence[Slot], count: int) -> WrapperColumn:
    inner = [_column(each, draft.slots[0].inner, len(draft.slots[0].items)) for each in draft.inner]
    return WrapperColumn(
        name=draft.name,
        type=draft.type,
        key=draft.name,
        states=tuple(slots.index(slot) for slot in draft.slots),
        part=draft.part,
        heading=draft.heading,
        is_list=draft.is_list,
        columns=tuple(inner),
        profile=profile_of(draft.cells.values(), count),
    )


def profiled(
    columns: Sequence[WrapperColumn],
    document: Document,
    fields: Mapping[str, Fields],
    cells: Mapping[str, Mapping[int, Cell]],
    count: int,
) -> tuple[WrapperColumn, ...]:
    """The columns with the profiles of these cells."""
    ranks = _ranks(columns, cells, document)
    return tuple(
        replace(
            column,
            profile=profile_of(
                cells[column.key].values(), count, _struck(document.tree, fields[column.key]), ranks.get(column.key)
            ),
        )
        for column in columns
    )


def reprofiled(wrapper: Wrapper, document: Document) -> Wrapper:
    """The wrapper with the profiles of what it reads on this page."""
    reading = read_list(wrapper, document)
    return replace(
        wrapper, columns=profiled(wrapper.columns, document, reading.fields, reading.cells, len(reading.spans))
    )


def _struck(tree: Tree, fields: Fields) -> float:
    return fmean([bool(tree.facts[item.node] & facts.STRUCK) for item in fields.values()] or [0])


def _ranks(
    columns: Sequence[WrapperColumn], cells: Mapping[str, Mapping[int, Cell]], document: Document
) -> dict[str, float]:
    ranks = {}
    for kind in _ORDERED:
        keys = [column.key for column in columns if column.type == kind and not column.columns]
        if len(keys) < 2:
            continue
        texts = {key: {row: str(cell) for row, cell in cells[key].items() if row < _COMPARED} for key in keys}
        everything = [text for column in texts.values() for text in column.values()]
        money = page_format(None, document.language, everything) if kind == "money" else MoneyFormat()
        read = ColumnReader(kind, everything, money).value
        values = {key: {row: _order(read(text)) for row, text in texts[key].items()} for key in keys}
        for key, own in values.items():
            pairs = [(value, other.get(row)) for other in values.values() for row, value in own.items()]
            if wins := [one > other for one, other in pairs if one and other and one != other]:
                ranks[key] = fmean(wins)
    return ranks


def _order(value: object) -> str:
    """A key that sorts amounts, dates and times alike."""
    return "" if value is None else value.isoformat() if hasattr(value, "isoformat") else f"{value:024.4f}"


def extend(wrapper: Wrapper, reading: Extraction) -> Wrapper:
    """Refine the automaton with a page's records. Fields that it had no state for become new columns."""
    tree, count = reading.reader.tree, len(reading.records)
    refined = refine(wrapper.automaton, tree, reading.records)
    drafts = draft_columns(reading.reader, refined.slots, count)
    return replace(
        wrapper,
        automaton=refined.automaton,
        columns=_extended(wrapper.columns, refined, drafts, count),
        locator=wrapper.locator.joined(locator_for(tree, reading.spans)),
    )


def _extended(
    columns: Sequence[WrapperColumn], refined: Refinement, drafts: Sequence[Draft], count: int
) -> tuple[WrapperColumn, ...]:
    kept = []
    for column in columns:
        if column.columns and not column.is_list and column.states:
            inner = refined.loops[column.states[0]]
            slot = refined.slots[refined.moved[column.states[0]]]
            own = next((draft.inner for draft in drafts if draft.slots == [slot] and not draft.is_list), [])
            column = replace(column, columns=_extended(column.columns, inner, own, len(slot.items)))
        elif column.columns and column.states:
            column = replace(column, columns=_extended(column.columns, refined.loops[column.states[0]], [], 0))
        kept.append(replace(column, states=tuple(refined.moved[at] for at in column.states)))
    for draft in drafts:
        new = _column(draft, refined.slots, count)
        same = [at for at, old in enumerate(kept) if old.part == new.part and set(old.states) & set(new.states)]
        for at in same:  # the field has turned up in another place too
            kept[at] = replace(kept[at], states=tuple(dict.fromkeys(kept[at].states + new.states)))
        if not same and not set(new.states) & set(refined.moved):
            optional = replace(new.profile, filled=min(new.profile.filled, NOT_ALWAYS))
            kept.append(added(replace(new, profile=optional), kept))
    return tuple(kept)


def added(column: WrapperColumn, others: Sequence[WrapperColumn]) -> WrapperColumn:
    """The column under a name and a key that none of the others has."""
    name = unique(column.name, {other.name for other in others} | {other.key for other in others})
    return replace(column, name=name, key=name)
