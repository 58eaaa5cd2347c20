"""Squeezing: an element that repeats inside records, such as authors or songs, becomes one field with items."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import groupby
from operator import itemgetter

from webominer.document import NONE
from webominer.mining.records.fields import Field, FieldReader, Record
from webominer.mining.records.values import without_label

_DEEPEST = 3  # loops inside loops
_LOOKED_INTO = 6  # repeats inside repeats, of which not all are loops
_UNIFORM_SHARE = 0.75  # of a loop's runs whose items are of one sort
_JUDGED = 12  # runs, for that
_ENOUGH_RUNS = 4  # for their being equally long to be no chance
_MOST_FACTS = 6
_LISTED = frozenset(("li", "a", "tr", "img", "dd"))  # repeats of these are a list even without a class
_NUMBERS = re.compile(r"\d[\d.,:]*|s\b")


def find_loops(reader: FieldReader, records: Sequence[Record]) -> frozenset[str]:
    """The paths of the repeating elements."""
    parent, starts = reader.tree.parent, [start for start, _ in reader.spans]
    # The later roots of all records have one parent, so these go by their record.
    places = {
        node: (path, parent[node] if "/" in path else bisect_left(starts, node))
        for node, path in reader.paths.items()
        if "/" in path or path[0] == "+"
    }
    if not (repeating := {path for (path, _), count in Counter(places.values()).items() if count > 1}):
        return frozenset()
    runs = defaultdict[tuple[str, int], list[int]](list)
    for node, place in places.items():
        if place[0] in repeating:
            runs[place].append(node)
    above, items = _repeating_above(reader, repeating), defaultdict[int, Record](list)
    for record in records:
        for item in record:
            for node in above.get(item.node, ()):
                items[node].append(item)
    by_path = defaultdict[str, list[list[Record]]](list)
    for (path, _), nodes in runs.items():
        if run := [items[node] for node in nodes if node in items]:
            by_path[path].append(run)
    return frozenset(path for path, found in by_path.items() if _is_loop(path, found))


def _repeating_above(reader: FieldReader, paths: Collection[str]) -> dict[int, tuple[int, ...]]:
    """For each element, its ancestors that lie at one of `paths`, the outermost first, and itself if it does."""
    parent, above = reader.tree.parent, dict[int, tuple[int, ...]]()
    for node, path in reader.paths.items() if paths else ():  # a parent is there before its children
        outer = above.get(parent[node], ())
        if path in paths and len(outer) < _LOOKED_INTO:
            above[node] = (*outer, node)
        elif outer:
            above[node] = outer
    return above


def _is_loop(path: str, runs: list[list[Record]]) -> bool:
    """Whether repeats are a list, being of one sort and varying in number, and not each a field of its own."""
    several = [run for run in runs if len({record[0].text for record in run}) > 1]
    if not several or sum(map(_is_uniform, several[:_JUDGED])) < _UNIFORM_SHARE * len(several[:_JUDGED]):
        return False
    tag, _, name = path.rpartition("/")[2].lstrip("+").partition(".")
    counts = [len(run) for run in runs]
    spread = max(counts) - min(counts)
    texts = [item.text for run in several for record in run for item in record]
    if 2 * sum(len({_label(record[0]) for record in run[1:]} - {"", _label(run[0][0])}) > 0 for run in several) > len(
        several
    ):
        return False
    is_ragged = all(len({len(record) for record in run}) > 1 for run in several)
    if _are_facts(runs, spread) or (path == "+tr" and is_ragged and spread <= 2):
        return False
    if len(set(texts)) <= max(counts) * len(several[0][0]) and len(several) > 2 and not spread:
        return False  # the same row of buttons in every record
    if tag in _LISTED:
        return spread > 0 or min(counts) > 2 or len(several[0][0]) > 1 or tag == "li"
    return spread > 2 or min(counts) > 4 or (bool(name) and spread > 0 and 4 * len(several) >= len(runs))


def _label(item: Field) -> str:
    label = item.text.removesuffix(without_label(item.text))
    return item.label or (label if not item.url and label.count(" ") <= 3 else "")


def _are_facts(runs: list[list[Record]], spread: int) -> bool:
    """Whether each place in a short run means something else: their number is fixed, or a value keeps to its place."""
    items = [(place, record) for run in runs for place, record in enumerate(run)]
    if len(runs) < _ENOUGH_RUNS or max(map(len, runs)) > _MOST_FACTS:
        return False
    ((usual, count),) = Counter(map(len, runs)).most_common(1)
    is_text = all(item.kind == "text" for _, record in items for item in record)
    if count >= 0.85 * len(runs) and spread <= 1 and is_text and not all(record[0].url for _, record in items):
        shapes = {tuple((item.path, item.type) for item in record) for record in max(runs, key=len)}
        if usual <= 2 or len(shapes) > 1 or len(items[0][1]) == 1:
            return True
    places = defaultdict[str, list[int]](list)
    for place, record in items:
        places[record[0].text].append(place)
    recurring = [found for found in places.values() if len(found) > 1]
    is_plain = all(len(record) == 1 and not record[0].url for _, record in items) and min(map(len, runs)) > 1
    return is_plain and spread <= 2 and len(recurring) > 2 and all(len(set(found)) == 1 for found in recurring)


def _is_uniform(run: list[Record]) -> bool:
    sorts = [{_sort(item) for item in record} for record in run]
    common = set.intersection(*sorts)
    return bool(common) and sum(2 * len(common) >= len(sort) for sort in sorts) >= _UNIFORM_SHARE * len(sorts)


def _sort(item: Field) -> tuple[str, str, str]:
    """What sort of value a field is. `3 rooms` and `68 m²` differ, though both are integers in a list item."""
    unit = _NUMBERS.sub("", item.text) if item.type in ("integer", "number") else ""
    return item.path, "integer" if item.type == "number" else item.type, unit


def squeeze(reader: FieldReader, records: Sequence[Record], loops: Collection[str]) -> list[Record]:
    """The records with each run of repeats folded into one `loop` field."""
    above = _repeating_above(reader, loops)
    return [_squeezed(reader, record, above, 0) for record in records] if above else list(records)


def _squeezed(reader: FieldReader, record: Record, above: dict[int, tuple[int, ...]], depth: int) -> Record:
    repetitions = [nodes[depth] if len(nodes := above.get(item.node, ())) > depth else NONE for item in record]
    if depth == _DEEPEST or max(repetitions, default=NONE) == NONE:
        return record
    squeezed: Record = []
    for node, pairs in groupby(zip(repetitions, record, strict=True), itemgetter(0)):
        fields = [item for _, item in pairs]
        if node == NONE:
            squeezed += fields
            continue
        path, parent = reader.paths[node], reader.tree.parent[node]
        # The "and" between two authors does not end their list.
        at = -2 if len(squeezed) > 1 and squeezed[-1].node == parent and len(squeezed[-1].text) <= 3 else -1
        if squeezed and squeezed[at].kind == "loop" and squeezed[at].path == path:
            del squeezed[len(squeezed) + at + 1 :]
        else:
            squeezed.append(Field("loop", node, path))
        repetition = _squeezed(reader, fields, above, depth + 1)
        if not squeezed[-1].items and len(repetition) == 1:
            squeezed[-1].label, repetition[0].label = repetition[0].label, ""
        squeezed[-1].items.append(repetition)
    return squeezed
