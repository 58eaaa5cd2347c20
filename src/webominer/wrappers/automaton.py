"""A record's automaton: a chain of states, with an ε-edge past each optional one and an inner chain in each loop."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from webominer.document import Tree
from webominer.mining.records.alignment import Slot, Symbol, align, as_before, homes_of, match_around, spell
from webominer.mining.records.fields import Field, Record

# A field in a place that a state has never seen must be this like it: a new badge may not pass for the price.
_UNSEEN_PLACE = 0.95
_SEEN_PLACE = 0.4  # and one in a known place is taken whatever its type: "Free" where the price stands


@dataclass(frozen=True, slots=True)
class State:
    """A state, which consumes one field. `seen` are the symbols that made it; `loop` reads a loop's items."""

    seen: tuple[Symbol, ...]
    optional: bool = False
    loop: tuple["State", ...] = ()

    def takes(self, item: Field) -> bool:
        known = any(symbol.kind == item.kind and symbol.path == item.path for symbol in self.seen)
        return known and all(accepts(self.loop, record) for record in item.items)


Automaton = tuple[State, ...]


def accepts(automaton: Automaton, record: Record) -> bool:
    """Whether some run consumes all the record's fields and ends past the last state."""
    active = _closure(automaton, {0})
    for item in record:
        active = _closure(automaton, {at + 1 for at in active if at < len(automaton) and automaton[at].takes(item)})
    return len(automaton) in active


def _closure(automaton: Automaton, active: set[int]) -> set[int]:
    for at, state in enumerate(automaton):
        if at in active and state.optional:
            active.add(at + 1)
    return active


def from_slots(slots: Sequence[Slot], count: int) -> Automaton:
    """The automaton of `count` aligned records."""
    return tuple(
        State(tuple(slot.symbols), len(slot.fields) < count, from_slots(slot.inner, len(slot.items))) for slot in slots
    )


@dataclass(frozen=True, slots=True)
class Refinement:
    """A grown automaton, with a slot for each state. `moved` says where each state of the old one now is."""

    automaton: Automaton
    slots: list[Slot]
    moved: list[int]
    loops: dict[int, "Refinement"]  # by the old state


def refine(automaton: Automaton, tree: Tree, records: Sequence[Record]) -> Refinement:
    """Grow an automaton, which may be empty, so that it accepts these records besides those it did."""
    seed = _slots(automaton, Slot)
    kept = _Kept.of(seed)
    return _refinement(automaton, kept, align(tree, records, seed), len(records))


@dataclass(frozen=True, slots=True)
class _Kept:
    """A seed slot with its seed inner slots, which alignment is about to add to."""

    slot: Slot
    inner: list["_Kept"]

    @classmethod
    def of(cls, slots: Sequence[Slot]) -> list["_Kept"]:
        return [cls(slot, cls.of(slot.inner)) for slot in slots]


def _refinement(old: Automaton, kept: list[_Kept], slots: list[Slot], count: int) -> Refinement:
    moved = [slots.index(entry.slot) for entry in kept]
    states = [State(state.seen, state.optional or bool(old), state.loop) for state in from_slots(slots, count)]
    loops = {}
    for index, (state, entry) in enumerate(zip(old, kept, strict=True)):
        slot = entry.slot
        if state.loop:
            loops[index] = _refinement(state.loop, entry.inner, slot.inner, len(slot.items))
        inner = loops[index].automaton if state.loop else ()
        states[moved[index]] = State(tuple(slot.symbols), state.optional or len(slot.fields) < count, inner)
    return Refinement(tuple(states), slots, moved, loops)


class _ClosedSlot(Slot):
    """The slot of a finished automaton, which is wary of what it has not seen."""

    def fit(self, symbol: Symbol) -> float:
        likeness = super().fit(symbol)
        if likeness >= _UNSEEN_PLACE:
            return likeness
        place = symbol.kind, symbol.path, symbol.label, symbol.struck
        seen = any((seen.kind, seen.path, seen.label, seen.struck) == place for seen in self.symbols)
        return max(likeness, _SEEN_PLACE) if seen else 0.0


def _slots(automaton: Automaton, kind: type[Slot]) -> list[Slot]:
    return [kind(dict.fromkeys(state.seen), inner=_slots(state.loop, kind)) for state in automaton]


@dataclass(frozen=True, slots=True)
class Run:
    """What each state consumed, as a slot; and for each record, the fields that no state would take.

    `reordered` counts the records with a field that went to its state out of order.
    """

    slots: list[Slot]
    left_over: list[Record]
    reordered: int


def run(automaton: Automaton, tree: Tree, records: Sequence[Record]) -> Run:
    """Read records by the likeliest run of each. Unlike `accepts`, this steps over what does not fit."""
    return _run(_slots(automaton, _ClosedSlot), tree, records)


def _run(slots: list[Slot], tree: Tree, records: Sequence[Record]) -> Run:
    homes, placed = homes_of(slots), dict[tuple[Symbol, ...], Sequence[Slot | None]]()
    left_over: list[Record] = [[] for _ in records]
    strings = spell(tree, records)
    for index, (record, string) in enumerate(zip(records, strings, strict=True)):
        if string not in placed:
            placed[string] = as_before(string, homes, slots) or _with_moved(
                string, match_around(string, homes, slots), slots
            )
        for item, slot in zip(record, placed[string], strict=True):
            if slot:
                slot.fields[index] = item
            else:
                left_over[index].append(item)
    for slot in slots:
        if items := slot.items:
            owners = [index for index, item in slot.fields.items() for _ in item.items]
            for owner, rest in zip(owners, _run(slot.inner, tree, items).left_over, strict=True):
                left_over[owner] += rest
    orders = {string: [slots.index(slot) for slot in found if slot] for string, found in placed.items()}
    return Run(slots, left_over, sum(orders[string] != sorted(orders[string]) for string in strings))


def _with_moved(string: Sequence[Symbol], found: list[Slot | None], slots: list[Slot]) -> list[Slot | None]:
    """A field out of its order still goes to its state, if that is free and is the only one it suits."""
    for index, symbol in enumerate(string):
        if found[index] is None:
            suited = [slot for slot in slots if slot.fit(symbol) >= _UNSEEN_PLACE]
            found[index] = suited[0] if len(suited) == 1 and suited[0] not in found else None
    return found


def loop_paths(automaton: Automaton) -> Iterator[str]:
    for state in automaton:
        if state.loop:
            yield from (symbol.path for symbol in state.seen)
            yield from loop_paths(state.loop)
