"""Partial tree alignment: the fullest record is the seed, and each other one is matched to it and grows it.

Only a record's leaves are aligned, each under its path, so that a wrapping element that some records lack costs little.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from webominer.document import Tree, facts
from webominer.mining.records.fields import Field, Record

_DIGITS = re.compile(r"\d[\d.,]*")
_CELL = re.compile(r"td\[\d+\]")
_LONGEST_WORDING = 32
_MOST_SLOTS = 200  # beyond this a region is no list, and aligning it would only take long
_MATCH = 0.35  # the least likeness at which a field goes into a slot
NUMERIC = frozenset(("integer", "number", "rating"))
_CLOCKED = frozenset(("time", "duration"))


class Symbol(NamedTuple):
    """All that alignment sees of a field.

    `wording` is a text that recurs in the region, with its figures masked: "# reviews", "Add to cart".
    `position` is the field's index among its siblings, then its parent's, where the path alone does not place it.
    """

    kind: str
    path: str
    type: str
    label: str = ""
    wording: str = ""
    position: str = ""
    struck: bool = False


@dataclass(slots=True, eq=False)
class Slot:
    """One place in the aligned records: the symbols seen there, and each record's field, by the record's index.

    A loop's items are records too, and `inner` holds their slots.
    """

    symbols: dict[Symbol, None] = field(default_factory=dict)
    fields: dict[int, Field] = field(default_factory=dict)
    inner: list["Slot"] = field(default_factory=list)
    _known: dict[Symbol, float] = field(default_factory=dict)

    @property
    def items(self) -> list[Record]:
        return [record for item in self.fields.values() for record in item.items]

    def add(self, symbol: Symbol) -> None:
        if symbol not in self.symbols:
            self.symbols[symbol] = None
            self._known = {key: max(value, likeness(key, symbol)) for key, value in self._known.items()}

    def fit(self, symbol: Symbol) -> float:
        if symbol not in self._known:
            self._known[symbol] = max(likeness(symbol, seen) for seen in self.symbols)
        return self._known[symbol]


def spell(tree: Tree, records: Sequence[Record]) -> list[tuple[Symbol, ...]]:
    """Each record as a string of symbols."""
    wordings = [
        [_wording(item.text) if len(item.text) <= _LONGEST_WORDING and item.kind == "text" else "" for item in record]
        for record in records
    ]
    often = max(2, len(records) // 4)
    recurring = {wording: wording for wording, count in Counter(chain(*map(set, wordings))).items() if count >= often}
    symbols: dict[tuple[object, ...], Symbol] = {}
    strings = []
    for record, row in zip(records, wordings, strict=True):
        paths = [item.path for item in record]
        shared = {path for path, count in Counter(paths).items() if count > 1} if len(set(paths)) < len(paths) else ()
        string = []
        for item, wording in zip(record, row, strict=True):
            position = _position(tree, item) if item.path in shared or "." not in item.path else ""
            is_struck = item.type == "money" and bool(tree.facts[item.node] & facts.STRUCK)
            parts = item.kind, item.path, item.type, item.label, recurring.get(wording, ""), position, is_struck
            string.append(symbols.get(parts) or symbols.setdefault(parts, Symbol(*parts)))
        strings.append(tuple(string))
    return strings


@lru_cache(maxsize=4096)
def _wording(text: str) -> str:
    return _DIGITS.sub("#", text)


def _position(tree: Tree, item: Field) -> str:
    """A field's index among its siblings, and its parents'. Empty ones count: they stand for missing values."""
    indexes, node = [], item.node
    for _ in range(min(item.path.count("/"), 3)):
        sibling, index = tree.parent[node] + 1, 0
        while sibling < node and index < 20:
            index += tree.tag[sibling] == tree.tag[node]
            sibling = tree.end[sibling]
        indexes.append(str(index))
        node = tree.parent[node]
    return ".".join(indexes)


def likeness(one: Symbol, other: Symbol) -> float:
    """How well two fields would make one column. Place counts for 1; type, label and wording add or take away."""
    if one.kind != other.kind:
        return 0.0
    score = path_likeness(one.path, other.path)
    if score < 0 or one.struck != other.struck:
        return 0.0
    if one.label or other.label:
        score += 1.0 if one.label == other.label else -1.0 if one.label and other.label else -0.2
    if one.kind == "text":
        if one.type == other.type or {one.type, other.type} <= NUMERIC or {one.type, other.type} <= _CLOCKED:
            score += 0.5 if one.type != "text" else 0.05
        else:
            score -= 0.45 if "text" in (one.type, other.type) else 0.6
    if one.wording or other.wording:
        score += 0.5 if one.wording == other.wording else -0.25 if one.wording and other.wording else -0.1
    return score + (0.15 if one.position == other.position else 0.0)


@lru_cache(maxsize=16384)
def path_likeness(one: str, other: str) -> float:
    """1 for the same place, down to 0; negative for different cells of a table's row."""
    if one == other:
        return 1.0
    cell, other_cell = _CELL.search(one), _CELL.search(other)
    if cell and other_cell and cell[0] != other_cell[0] and cell.start() == other_cell.start() <= 4:
        return -1.0
    if cell and other_cell and cell[0] == other_cell[0]:
        return 0.45 + 0.45 * _shared(one[cell.end() :], other[other_cell.end() :])
    return 0.9 * _shared(one, other)


@lru_cache(maxsize=4096)
def _traits(path: str) -> tuple[dict[str, float], float]:
    """A path's tags and classes. Those near the field say most about what it is."""
    traits: dict[str, float] = {}
    weight = 1.0
    for step in reversed(path.split("/")):
        tag, *names = step.split(".")
        share = 0.3 if tag in ("a", "b", "strong", "em", "i", "span") and not names else 1.0
        traits[tag] = traits.get(tag, 0) + weight * share * 0.5
        for name in names:
            traits["." + name] = traits.get("." + name, 0) + weight / len(names)
        weight *= 0.5 if share == 1 else 0.9
    return traits, sum(traits.values())


def _shared(one: str, other: str) -> float:
    (traits, total), (other_traits, other_total) = _traits(one), _traits(other)
    common = sum(min(weight, other_traits[name]) for name, weight in traits.items() if name in other_traits)
    return (2 * common / (total + other_total)) ** 2


def match(string: Sequence[Symbol], slots: Sequence[Slot]) -> list[Slot | None]:
    """The slot for each symbol, in the order-keeping assignment with the greatest total likeness."""
    totals = [[0.0] * (len(slots) + 1)]
    for symbol in reversed(string):
        below, row = totals[-1], [0.0] * (len(slots) + 1)
        best = 0.0
        for index in range(len(slots) - 1, -1, -1):
            gain = slots[index].fit(symbol) - _MATCH
            if gain > 0 and below[index + 1] + gain > best:
                best = below[index + 1] + gain
            if below[index] > best:
                best = below[index]
            row[index] = best
        totals.append(row)
    totals.reverse()
    found: list[Slot | None] = []
    start = 0
    for symbol, row, below in zip(string, totals, totals[1:], strict=False):
        for index in range(start, len(slots)):
            gain = slots[index].fit(symbol) - _MATCH
            if gain > 0 and below[index + 1] + gain >= row[start] - 1e-9:
                found.append(slots[index])
                start = index + 1
                break
        else:
            found.append(None)
    return found


def homes_of(slots: Sequence[Slot]) -> dict[Symbol, list[Slot]]:
    homes: dict[Symbol, list[Slot]] = {}
    for slot in slots:
        for symbol in slot.symbols:
            homes.setdefault(symbol, []).append(slot)
    return homes


def as_before(string: Sequence[Symbol], homes: dict[Symbol, list[Slot]], slots: Sequence[Slot]) -> list[Slot] | None:
    """The slots of a string whose symbols have each been seen in just one, if these are in order; else None."""
    if not all(len(homes.get(symbol, ())) == 1 for symbol in string):
        return None
    found = [homes[symbol][0] for symbol in string]
    remaining = iter(slots)
    return found if all(slot in remaining for slot in found) else None


def match_around(string: Sequence[Symbol], homes: dict[Symbol, list[Slot]], slots: list[Slot]) -> list[Slot | None]:
    """As `match`, which is costly, but only between the symbols that have a sure home."""
    sure = [(at, slots.index(homes[symbol][0])) for at, symbol in enumerate(string) if len(homes.get(symbol, ())) == 1]
    if any(left >= right for (_, left), (_, right) in pairwise(sure)):
        return match(string, slots)
    found: list[Slot | None] = []
    for (before, left), (at, right) in pairwise([(-1, -1), *sure, (len(string), len(slots))]):
        found += match(string[before + 1 : at], slots[left + 1 : right]) if at > before + 1 else ()
        found += slots[right : right + 1]
    return found


def align(tree: Tree, records: Sequence[Record], seed: Sequence[Slot] = ()) -> list[Slot]:
    """The slots in page order, `seed` among them. Every field is in one, unless there would be too many."""
    strings = spell(tree, records)
    counts = Counter(strings)
    slots, homes = list(seed), homes_of(seed)
    placed: dict[tuple[Symbol, ...], Sequence[Slot | None]] = {}
    for string in sorted(counts, key=lambda string: (-len(string), -counts[string])):
        head = string[:_MOST_SLOTS]
        placed[string] = as_before(head, homes, slots) or _grow(slots, match_around(head, homes, slots))
        for symbol, slot in zip(head, placed[string], strict=True):
            if slot and symbol not in slot.symbols:
                homes.setdefault(symbol, []).append(slot)
                slot.add(symbol)
    for index, (record, string) in enumerate(zip(records, strings, strict=True)):
        for item, slot in zip(record, placed[string], strict=False):
            if slot:
                slot.fields[index] = item
    for slot in slots:
        if items := slot.items:
            slot.inner = align(tree, items, slot.inner)
    return slots


def _grow(slots: list[Slot], matched: Sequence[Slot | None]) -> list[Slot | None]:
    """Insert a new slot for each symbol that has none, straight after its left neighbour's."""
    found, at = list[Slot | None](), 0
    for slot in matched:
        if slot:
            at = slots.index(slot) + 1
        elif len(slots) < _MOST_SLOTS:
            slots.insert(at, slot := Slot())
            at += 1
        found.append(slot)
    return found


def join_moved(slots: Sequence[Slot]) -> list[list[Slot]]:
    """Group the slots that are one column: never filled together, and plainly the same field in another order."""
    groups: list[list[Slot]] = []
    filled: list[set[int]] = []
    for slot in sorted(slots, key=lambda slot: -len(slot.fields)):
        free = [index for index, rows in enumerate(filled) if rows.isdisjoint(slot.fields)]
        scores = [(_moved_likeness(slot, groups[index][0]), -index) for index in free]
        if scores and max(scores)[0] >= 1:
            index = -max(scores)[1]
            groups[index].append(slot)
            filled[index] |= slot.fields.keys()
        else:
            groups.append([slot])
            filled.append(set(slot.fields))
    return sorted(groups, key=lambda group: slots.index(group[0]))


def _moved_likeness(slot: Slot, other: Slot) -> float:
    symbol, main = next(iter(slot.symbols)), next(iter(other.symbols))
    if symbol.kind == "loop":
        return 0.0
    if symbol.kind == "text" and (symbol.type, symbol.label, symbol.struck) == (main.type, main.label, main.struck):
        # The same sort of value, or a plain text where the other slot's records have none: the tags were swapped.
        bare = "." not in symbol.path.rpartition("/")[2] and "." not in main.path.rpartition("/")[2]
        same_sort = bare if symbol.type == "text" else symbol.wording == main.wording or symbol.type != "integer"
        if same_sort and main.kind == "text" and path_likeness(symbol.path, main.path) >= 0:
            return max(1.0, other.fit(symbol))
    return other.fit(symbol)
