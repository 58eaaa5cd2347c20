"""Repair: finding a wrapper's columns again on a changed page, under their old names."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice
from urllib.parse import urlsplit

from webominer.document import Document
from webominer.mining.findings import Findings
from webominer.mining.records import naming
from webominer.mining.records.alignment import Symbol
from webominer.mining.records.fields import Field, Record
from webominer.mining.records.runs import Texture
from webominer.mining.records.values import has_type
from webominer.wrappers.automaton import State
from webominer.wrappers.candidates import Candidate, candidates
from webominer.wrappers.details import read_detail, shared_texture, verify_detail
from webominer.wrappers.induction import added, induce, profiled
from webominer.wrappers.pairing import ENOUGH, column_likeness, pair_columns
from webominer.wrappers.profiles import NOT_ALWAYS
from webominer.wrappers.reading import read_list
from webominer.wrappers.verification import Misfit
from webominer.wrappers.wrapper import Wrapper, WrapperColumn

_TRIED = 5  # lists of a page
_ESSENTIALS_FOUND = 0.66  # the share of the columns that every record had, which must be found again
_ON_ANOTHER_SITE = 2.0  # times the usual evidence: there, a list that merely looks alike is some other list
_TOSS_UP = 0.25  # a difference in evidence below which two columns could as well be the other way round


@dataclass(frozen=True, slots=True)
class Repair:
    wrapper: Wrapper
    notes: tuple[str, ...]
    evidence: float = 0.0


def repair(old: Wrapper, document: Document, findings: Findings, misfit: Misfit) -> Repair | None:
    """A list's wrapper, induced again; None when no list on the page has the old one's essential columns."""
    found = []
    for candidate in islice(candidates(document, findings), _TRIED):
        if attempt := _attempt(old, document, candidate, misfit):
            if candidate.kind == old.kind == "products":
                return attempt
            found.append(attempt)
    return max(found, key=lambda attempt: attempt.evidence, default=None)


def _attempt(old: Wrapper, document: Document, candidate: Candidate, misfit: Misfit) -> Repair | None:
    is_listing = old.kind == candidate.kind == "products"
    if old.kind == "products" and not is_listing and not old.gives_own_table:
        return None
    fresh = induce(candidate.table(document), old.kind)
    fresh = _with_users_rules(old, fresh, document)
    is_near = candidate.is_tabular and _same_site(old.url, document.url)
    enough = ENOUGH * (1 if is_near or is_listing else _ON_ANOTHER_SITE)
    by_name = not misfit.misleading
    pairs = pair_columns(old.columns, fresh.columns, by_name=by_name, enough=enough)
    essential = [at for at, column in enumerate(old.columns) if _is_essential(column)]
    if any(old.columns[at].named for at in essential if at not in pairs):
        return None
    if not is_listing and (not pairs or sum(at in pairs for at in essential) < _ESSENTIALS_FOUND * len(essential)):
        return None
    columns = carry_over(old.columns, fresh.columns, pairs)
    lost = [old.columns[at].name for at in essential if at not in pairs]
    notes = [f"No longer on the page, and left empty: {', '.join(lost)}."] if lost else []
    notes += _toss_ups(old.columns, fresh.columns, pairs, by_name)
    evidence = sum(column_likeness(old.columns[left], fresh.columns[right], by_name) for left, right in pairs.items())
    return Repair(replace(fresh, columns=columns, url=document.url or old.url), tuple(notes), evidence)


def _same_site(one: str | None, other: str | None) -> bool:
    hosts = {(urlsplit(url).hostname or "").removeprefix("www.") for url in (one, other) if url}
    return len(hosts) < 2


def _is_essential(column: WrapperColumn) -> bool:
    if not column.is_read or column.hidden or column.profile.filled < (0.5 if column.named else 0.9):
        return False
    return column.named or (column.part == "text" and column.type != "image" and len(column.profile.samples) > 1)


def _with_users_rules(old: Wrapper, fresh: Wrapper, document: Document) -> Wrapper:
    """Add what the user's selectors and cuts yield on the new page, as columns that the old ones may pair with."""
    texts = [column for column in fresh.columns if column.part == "text" and not column.columns]
    rules = [replace(column, states=()) for column in old.columns if column.has_rule]
    rules += [replace(rule, states=text.states) for rule in old.columns if rule.cut for text in texts]
    if not rules:
        return fresh
    rules = [replace(rule, key=f"{rule.key} {index}") for index, rule in enumerate(rules)]
    reading = read_list(replace(fresh, columns=(*fresh.columns, *rules)), document)
    tried = profiled((*fresh.columns, *rules), document, reading.fields, reading.cells, len(reading.spans))
    working = [
        rule
        for rule in tried[len(fresh.columns) :]
        if rule.profile.filled >= 0.5 and has_type(rule.profile.samples, rule.type, (), 0.5)
    ]
    return replace(fresh, columns=(*working, *fresh.columns))


def carry_over(
    old: Sequence[WrapperColumn], new: Sequence[WrapperColumn], pairs: dict[int, int]
) -> tuple[WrapperColumn, ...]:
    """The old columns in their order, reading from their new places or from nowhere; then those that have appeared."""
    columns = []
    for at, column in enumerate(old):
        if at not in pairs:
            profile = replace(column.profile, filled=0.0)
            columns.append(replace(column, states=(), selector="", examples=(), governs=False, profile=profile))
            continue
        found = new[pairs[at]]
        inner = found.columns
        if column.columns and inner and not found.is_list:  # both are loops of rows, whose columns have names too
            inner = carry_over(column.columns, inner, pair_columns(column.columns, inner))
        users = {name: getattr(column, name) for name in ("name", "key", "named", "governs", "hidden", "audited")}
        columns.append(replace(found, columns=inner, **users))
    for at, column in enumerate(new):
        if at not in pairs.values() and not column.has_rule and not column.cut:
            columns.append(added(column, columns))
    return tuple(columns)


def _toss_ups(
    old: Sequence[WrapperColumn], new: Sequence[WrapperColumn], pairs: dict[int, int], by_name: bool
) -> list[str]:
    notes = []
    for (one, one_now), (other, other_now) in combinations(sorted(pairs.items()), 2):
        if old[one].type == old[other].type and _is_essential(old[one]) and _is_essential(old[other]):
            chosen, crossed = (
                column_likeness(old[one], new[first], by_name) + column_likeness(old[other], new[second], by_name)
                for first, second in ((one_now, other_now), (other_now, one_now))
            )
            if chosen - crossed < _TOSS_UP and new[one_now].profile.samples != new[other_now].profile.samples:
                notes.append(f"Check {old[one].name} and {old[other].name}: they look alike and may be swapped.")
    return notes


def repair_detail(old: Wrapper, document: Document) -> Repair | None:
    """Find a detail template's fields again: by label, else by sure signs. The others are given up."""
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
