"""Finding a detail template's fields again on one redesigned page."""

from dataclasses import replace

from webominer.document import Document
from webominer.mining.records import naming
from webominer.mining.records.alignment import Symbol
from webominer.mining.records.fields import Field, Record
from webominer.mining.records.runs import Texture
from webominer.mining.records.values import has_type
from webominer.wrappers.automaton import State
from webominer.wrappers.details import read_detail, shared_texture, verify_detail
from webominer.wrappers.profiles import NOT_ALWAYS
from webominer.wrappers.repair import Repair
from webominer.wrappers.wrapper import Wrapper, WrapperColumn


def repair_detail(old: Wrapper, document: Document) -> Repair | None:
    """Labels outlast a redesign. A value without one is known again only by sure signs, or is given up."""
    texture = Texture(old.texture.inline_fields | shared_texture([document]).inline_fields)
    wrapper = replace(old, texture=texture)
    reading = read_detail(wrapper, document)
    record, states, columns, lost = reading.records[0], list(old.automaton), [], []
    for column in old.columns:
        if column.states and not reading.cells[column.key] and column.profile.filled == 1:
            found = _recognised(column, states[column.states[0]], record, document)
            if found:
                alike = [item for item in record if item.path == found.path and item.label == found.label]
                seen = (Symbol(found.kind, found.path, found.type, found.label, "", str(alike.index(found))),)
                states[column.states[0]] = State(seen, loop=(State(seen),) if column.is_list else ())
            elif not column.hidden:
                lost.append(column)
                column = replace(column, profile=replace(column.profile, filled=NOT_ALWAYS))
        columns.append(column)
    wrapper = replace(wrapper, automaton=tuple(states), columns=tuple(columns))
    usual = sum(column.profile.filled == 1 for column in old.shown)
    if any(column.named for column in lost) or 2 * len(lost) >= usual:
        return None
    if verify_detail(wrapper, read_detail(wrapper, document)):
        return None
    names = ", ".join(column.name for column in lost)
    return Repair(wrapper, (f"No longer on the page, and left empty: {names}.",) if lost else ())


def _recognised(column: WrapperColumn, state: State, record: Record, document: Document) -> Field | None:
    """The one field with a label of the same meaning, or the same tags, or the page's only value of a telling type."""
    tree, was = document.tree, state.seen[0]
    meaning = naming.meaning_of(column.key)
    typed = [item for item in record if item.kind == was.kind and has_type([item.text], column.type, (), 1)]
    for sign in (
        lambda item: meaning and naming.meaning_of(naming.as_name(item.label)) == meaning,
        lambda item: not was.label and _tags(item.path) == _tags(was.path),
        lambda item: column.key == "title" and tree.tag[item.node] == "h1",
        lambda item: meaning and naming.attribute_names(tree, item)[0] == meaning,
        lambda item: not was.label and column.type not in ("text", "integer", "number"),
    ):
        if len(found := [item for item in typed if sign(item)]) == 1:
            return found[0]
    return None


def _tags(path: str) -> list[str]:
    return [step.partition(".")[0] for step in path.split("/")]
