"""Squeezing: an element that repeats inside records, such as authors or songs, becomes one field with items."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import groupby

from webominer.document import NONE
from webominer.mining.records.fields import Field, FieldReader, Record

_DEEPEST = 3  # loops inside loops
_UNIFORM_SHARE = 0.75  # of a loop's runs whose items are of one sort
_LISTED = frozenset(("li", "a", "tr", "img", "dd"))  # repeats of these are a list even without a class
_NUMBERS = re.compile(r"\d[\d.,:]*|s\b")


def find_loops(reader: FieldReader, records: Sequence[Record]) -> frozenset[str]:
    """The paths of the repeating elements."""
    tree, runs = reader.tree, defaultdict[tuple[str, int], list[int]](list)
    for node, path in reader.paths.items():
        runs[path, tree.parent[node]].append(node)
    repeating = {path for (path, _), nodes in runs.items() if len(nodes) > 1 and ("/" in path or path[0] == "+")}
    if not repeating:
        return frozenset()
    items = defaultdict[int, Record](list)
    for record in records:
        for item in record:
            for node in _repeating_above(reader, item.node, repeating):
                items[node].append(item)
    by_path = defaultdict[str, list[list[Record]]](list)
    for (path, _), nodes in runs.items():
        if path in repeating and (run := [items[node] for node in sorted(nodes) if node in items]):
            by_path[path].append(run)
    return frozenset(path for path, found in by_path.items() if _is_loop(path, found))


def _repeating_above(reader: FieldReader, node: int, paths: Collection[str]) -> list[int]:
    """The ancestors, outermost first, and the node itself, that lie at one of `paths`."""
    found = []
    while node != NONE and (path := reader.paths.get(node, ".")) != ".":
        if path in paths:
            found.append(node)
        node = reader.tree.parent[node]
    return found[::-1]


def _is_loop(path: str, runs: list[list[Record]]) -> bool:
    """Repeats are a list when they are of one sort and vary in number; otherwise each is a field of its own."""
    several = [run for run in runs if len({record[0].text for record in run}) > 1]
    if not several or sum(map(_is_uniform, several)) < _UNIFORM_SHARE * len(several):
        return False
    tag, _, name = path.rpartition("/")[2].lstrip("+").partition(".")
    counts = [len(run) for run in runs]
    spread = max(counts) - min(counts)
    texts = [item.text for run in several for record in run for item in record]
    if (
        sum(len({record[0].label for record in run[1:]} - {"", run[0][0].label}) > 0 for run in several)
        > len(several) / 2
    ):
        return False
    if len(set(texts)) <= max(counts) * len(several[0][0]) and len(several) > 2 and not spread:
        return False  # the same row of buttons in every record
    if tag in _LISTED:
        return spread > 0 or min(counts) > 2 or len(several[0][0]) > 1 or tag == "li"
    return spread > 2 or min(counts) > 4 or (bool(name) and spread > 0 and 4 * len(several) >= len(runs))


def _is_uniform(run: list[Record]) -> bool:
    sorts = [{_sort(item) for item in record} for record in run]
    common = set.intersection(*sorts)
    return bool(common) and sum(2 * len(common) >= len(sort) for sort in sorts) >= _UNIFORM_SHARE * len(sorts)


def _sort(item: Field) -> tuple[str, str, str]:
    """`3 rooms` and `68 m²` are different sorts of value, though both are integers in a list item."""
    unit = _NUMBERS.sub("", item.text) if item.type in ("integer", "number") else ""
    return item.path, "integer" if item.type == "number" else item.type, unit


def squeeze(reader: FieldReader, record: Record, loops: Collection[str], depth: int = 0) -> Record:
    """The record with each run of repeats folded into one `loop` field."""
    if not loops or depth == _DEEPEST:
        return record
    squeezed: Record = []
    for node, fields in groupby(record, lambda item: _repetition(reader, item, loops, depth)):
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
        repetition = squeeze(reader, list(fields), loops, depth + 1)
        if not squeezed[-1].items and len(repetition) == 1:
            squeezed[-1].label, repetition[0].label = repetition[0].label, ""
        squeezed[-1].items.append(repetition)
    return squeezed


def _repetition(reader: FieldReader, item: Field, loops: Collection[str], depth: int) -> int:
    above = _repeating_above(reader, item.node, loops)
    return above[depth] if depth < len(above) else NONE
