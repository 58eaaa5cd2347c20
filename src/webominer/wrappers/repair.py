"""Inducing a wrapper again on a changed page, under the old one's column names."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice
from urllib.parse import urlsplit

from webominer.document import Document
from webominer.mining.findings import Findings
from webominer.mining.records.values import has_type
from webominer.wrappers.candidates import Candidate, candidates
from webominer.wrappers.induction import added, induce, profiled
from webominer.wrappers.pairing import ENOUGH, column_likeness, pair_columns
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
    """None when no list on the page has the old one's essential columns."""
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
    is_read = bool(column.states or column.selector) and not column.hidden
    if not is_read or column.profile.filled < (0.5 if column.named else 0.9):
        return False
    return column.named or (column.part == "text" and column.type != "image" and len(column.profile.samples) > 1)


def _with_users_rules(old: Wrapper, fresh: Wrapper, document: Document) -> Wrapper:
    """Add what the user's selectors and cuts yield on the new page, as columns that the old ones may pair with."""
    texts = [column for column in fresh.columns if column.part == "text" and not column.columns]
    rules = [replace(column, states=()) for column in old.columns if column.selector]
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
            columns.append(replace(column, states=(), selector="", governs=False, profile=profile))
            continue
        found = new[pairs[at]]
        inner = found.columns
        if column.columns and inner and not found.is_list:  # both are loops of rows, whose columns have names too
            inner = carry_over(column.columns, inner, pair_columns(column.columns, inner))
        users = {name: getattr(column, name) for name in ("name", "key", "named", "governs", "hidden")}
        columns.append(replace(found, columns=inner, **users))
    for at, column in enumerate(new):
        if at not in pairs.values() and not column.selector and not column.cut:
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
