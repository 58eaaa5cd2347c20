"""Finding a page's data regions, and ranking them without reading their fields."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from math import exp, inf, log
from statistics import median
from weakref import WeakKeyDictionary

from webominer.document import NONE, Document, Tree, facts
from webominer.mining.evidence import markup
from webominer.mining.records.siblings import ALIKE, Shape, Span, likeness, shape_of, sibling_runs
from webominer.vocabulary.columns import ASIDE_MARKUP

_SAMPLE = 8  # records looked at to judge a region
_LONG_RECORD = 400  # characters beyond which a record is no more of a record
_DIGIT = re.compile(r"\d")
_ALIKE_ON_A_SHELF = 0.7  # the likeness at which a block on a shelf of records is one, whatever its class
_MOST_TEXTS = 12
_LONGEST_DATE = 32
_TIMED = re.compile(
    r"\d:[0-5]\d|\d[./-]\d\d?[./-]\d|\w,? (?:19|20)\d\d\b|^\d\d?(?:\.|st|nd|rd|th)? [^\W\d]{3,9}\.?$|\d[年月]"
)
_ASIDE_MARKUP = re.compile(ASIDE_MARKUP)
_ASIDE = facts.NAV | facts.ASIDE | facts.FOOTER | facts.DIALOG

# A region's score is the sum of its features by these weights.
WEIGHTS = {
    "records": 2.0,
    "length": 1.2,
    "fields": 0.9,
    "one_field": -1.3,
    "regularity": 2.1,
    "unevenness": -0.5,
    "variety": 1.2,
    "linked": 1.1,
    "all_links": -1.6,
    "titled": 0.6,
    "pictured": 1.2,
    "aside": -1.8,
    "edge": -1.9,
    "hidden": -2.4,
    "pair": -0.5,
    "inner_list": -0.8,
    "late": -1.0,
    "share": 2.0,
    "figures": 1.3,
    "headed": 1.0,
    "few": -0.5,
    "timed": 0.8,
    "numbered": 1.5,
    "named_aside": -1.5,
}


@dataclass(frozen=True, slots=True)
class Region:
    """A run of similar records, possibly spread over several rows or shelves."""

    spans: tuple[Span, ...]
    score: float
    fields: float  # texts in a typical record
    is_tabular: bool  # in the page's body, and more than a menu or a run of paragraphs

    def over(self, spans: Sequence[Span]) -> "Region":
        return replace(self, spans=tuple(spans))

    def holds(self, node: int) -> bool:
        index = bisect_left(self.spans, (node + 1, 0)) - 1
        return index >= 0 and node < self.spans[index][1]

    def overlaps(self, other: "Region") -> bool:
        return any(other.holds(span[0]) for span in sample(self.spans)) or any(
            self.holds(span[0]) for span in sample(other.spans)
        )


_FOUND = WeakKeyDictionary[Document, list[Region]]()  # the page's kind, its tables and its wrapper all ask


def sample(spans: Sequence[Span]) -> Sequence[Span]:
    return spans[:: -(-len(spans) // _SAMPLE)]


def find_regions(document: Document) -> list[Region]:
    """Every region, the best first. They may lie inside one another."""
    if document not in _FOUND:
        _FOUND[document] = _ranked(document)
    return _FOUND[document]


def _ranked(document: Document) -> list[Region]:
    regions = []
    for spans in candidates(document.tree):
        found = features(document, spans)
        score = sum(WEIGHTS[name] * value for name, value in found.items())
        tabular = not any(found[name] for name in ("one_field", "all_links", "aside", "edge", "hidden"))
        regions.append(Region(tuple(spans), score, round(exp(found["fields"]), 1), tabular))
    return sorted(regions, key=lambda region: -region.score)


def candidates(tree: Tree) -> list[list[Span]]:
    by_path = defaultdict(list)
    for run in _runs(tree):
        by_path[tree.path[run[0][0]]].append(run)
    return [spans for runs in by_path.values() for spans in _join_shelves(tree, runs)]


def _runs(tree: Tree) -> list[list[Span]]:
    runs, waiting = [], [0]
    tag, veil, end, length = tree.tag, tree.veil, tree.end, tree.text_length
    while waiting:
        children = [child for child in tree.children(waiting.pop()) if length(child)]
        shown = [child for child in children if veil[child] != child]
        if len({tag[child] for child in shown}) < len(shown):
            runs += sibling_runs(tree, shown)
        waiting += [
            child
            for child in reversed(children)
            if end[child] - child > 4 and tag[child] not in ("nav", "select", "footer")
        ]
    return runs


def _join_shelves(tree: Tree, runs: list[list[Span]]) -> list[list[Span]]:
    """Runs at one tag path become one list when their records are alike."""
    lists: list[tuple[Shape, set[str], list[Span]]] = []
    for run in runs:
        shape, classes = shape_of(tree, *run[len(run) // 2]), _classes(tree, run[len(run) // 2][0])
        for known_shape, known_classes, spans in lists[-_SAMPLE:]:
            named_alike = bool(classes & known_classes) or classes == known_classes
            follows = run[0][0] >= spans[-1][1] and tree.veil[run[0][0]] == tree.veil[spans[0][0]]
            if named_alike and follows and likeness(shape, known_shape) >= ALIKE:
                spans += run
                break
        else:
            lists.append((shape, classes, list(run)))
    return [spans for _, _, spans in lists]


def _classes(tree: Tree, node: int) -> set[str]:
    return set(tree.classes[node].split())


def with_strays(tree: Tree, spans: Sequence[Span], scope: int | None = None) -> list[Span]:
    """Add the records that stand alone in their row or shelf, and so formed no run."""
    first = spans[len(spans) // 2][0]
    shapes = [shape_of(tree, *span) for span in sample(spans)]
    if any(tree.end[start] != stop for start, stop in spans) or (len(shapes[0]) < 4 and scope is None):
        return list(spans)
    parents = {tree.parent[start] for start, _ in spans}
    classes = set.intersection(*(_classes(tree, start) for start, _ in sample(spans)))
    needed = ALIKE if classes else 0.9
    unnamed = inf if scope is None else _ALIKE_ON_A_SHELF
    if scope is None:
        scope = tree.common_ancestor(spans[0][0], spans[-1][0])
        scope = max(tree.parent[scope], 0) if len(parents) == 1 else scope
    strays = [
        (node, tree.end[node])
        for node in tree.find(tree.tag[first], scope)
        if tree.path[node] == tree.path[first]
        and tree.parent[node] not in parents
        and tree.veil[node] == tree.veil[first]
        and tree.text_length(node)
        and max(likeness(shape_of(tree, node, tree.end[node]), shape) for shape in shapes)
        >= (min(needed, unnamed) if classes <= _classes(tree, node) else unnamed)
        and tree.tag[tree.parent[node]] not in ("thead", "tfoot")
    ]
    return sorted([*spans, *strays])


def features(document: Document, spans: Sequence[Span]) -> dict[str, float]:
    tree, some = document.tree, sample(spans)
    texts = [tree.visible_texts(*span) for span in some]
    lengths = [sum(len(tree.value[node]) for node in nodes) or 1 for nodes in texts]
    shapes = [shape_of(tree, *span) for span in some]
    middle = spans[len(spans) // 2][0]
    fields = median(len({tree.parent[node] for node in nodes}) for nodes in texts) or 1
    words = Counter(tree.value[node] for nodes in texts for node in nodes)
    link_share = sum(tree.link_length(*span) for span in some) / sum(tree.text_length(*span) for span in some)
    repeats = median(max(Counter(tree.path[node] for node in nodes).values(), default=0) for nodes in texts)
    covered = sum(tree.text_length(*span) for span in some) * len(spans) / len(some)

    def share(test: list[bool]) -> float:
        return sum(test) / len(test)

    return {
        "records": log(min(len(spans), 60)),
        "length": log(min(median(lengths), _LONG_RECORD)),
        "fields": log(min(fields, 10)),
        "one_field": fields < 2,
        "regularity": sum(map(likeness, shapes, shapes[1:])) / (len(shapes) - 1),
        "unevenness": log(max(lengths) / median(lengths)),
        "variety": sum(map(len, words)) / sum(lengths),
        "linked": share([bool(tree.find("a", *span)) or tree.anchor[span[0]] != NONE for span in some]),
        "all_links": link_share > 0.85 and median(len(tree.find("a", *span)) for span in some) > fields / 2,
        "titled": share([any(tree.facts[node] & facts.HEADING for node in nodes) for nodes in texts]),
        "pictured": share([bool(tree.find("img", *span)) for span in some]),
        "aside": bool(tree.facts[middle] & _ASIDE),
        "edge": document.zones.of(middle) != "body",
        "hidden": tree.veil[middle] != NONE,
        "pair": len(spans) == 2,
        "headed": tree.tag[middle] == "tr" and bool(tree.find("th", tree.parent[tree.parent[middle]])),
        "inner_list": log(max(repeats, 3) / 3),
        "late": tree.text_length(min(document.zones.body_start, spans[0][0]), spans[0][0]) / tree.text_length(0),
        "share": covered / tree.text_length(0),
        "figures": share([any(_DIGIT.search(tree.value[node]) for node in nodes) for nodes in texts]),
        "few": len(spans) <= 4,
        "timed": share([any(_is_timed(tree, node) for node in nodes[:_MOST_TEXTS]) for nodes in texts]),
        "numbered": fields > 1 and _are_numbered(tree, spans[:3]),
        "named_aside": _is_named_aside(tree, middle),
    }


def _is_timed(tree: Tree, node: int) -> bool:
    """Whether a text is a date, a time or a duration."""
    text = tree.value[node]
    return tree.tag[tree.parent[node]] == "time" or (len(text) <= _LONGEST_DATE and bool(_TIMED.search(text)))


def _are_numbered(tree: Tree, spans: Sequence[Span]) -> bool:
    """Whether the records begin with numbers that count up, as tracks and ranks do."""
    firsts = [tree.join(tree.visible_texts(*span)[:1]).strip("#.) ") for span in spans]
    numbers = [int(text) for text in firsts if text.isdecimal() and len(text) < 6]
    return len(numbers) == 3 and numbers == [*range(numbers[0], numbers[0] + 3)]


def _is_named_aside(tree: Tree, node: int) -> bool:
    """Whether the markup around a record calls it a sidebar, a menu or the like. That of half the page does not."""
    parts = takewhile(lambda above: 2 * tree.text_length(above) < tree.text_length(0), tree.ancestors(node))
    return any(_ASIDE_MARKUP.search(markup(tree, above)) for above in parts)
