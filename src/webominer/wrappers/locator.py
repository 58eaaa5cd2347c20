"""Where a template's records stand on its pages."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from webominer.document import NONE, Tree
from webominer.mining.records.grid import looks_like_header
from webominer.mining.records.groups import cut_at_cues, opening_cues
from webominer.mining.records.runs import step_of
from webominer.mining.records.siblings import Span, is_header_row, sibling_runs

_ABOVE = 4  # steps of a list's path that are kept: enough to tell it from a carousel, few enough to outlast a banner


@dataclass(frozen=True, slots=True)
class Locator:
    """Where records stand: each begins with a `head`, as `tag.class`, whose parent ends one of the `lists` paths.

    `tails` are the later siblings of a record of several. `strangers` are siblings that were not records.
    `cues` tell a head from its tails where their tags and classes do not.
    """

    head: str = ""
    lists: tuple[str, ...] = ()
    tails: tuple[str, ...] = ()
    strangers: tuple[str, ...] = ()
    hidden: bool = False
    cues: tuple[str, ...] = ()

    @property
    def tag(self) -> str:
        return self.head.partition(".")[0]

    def joined(self, other: "Locator") -> "Locator":
        lists, tails = sorted({*self.lists, *other.lists}), sorted({*self.tails, *other.tails})
        return replace(self, lists=tuple(lists), tails=tuple(tails))


def _step(tree: Tree, node: int) -> str:
    return step_of(tree.tag[node], tree.classes[node])


def _list_path(tree: Tree, holder: int) -> str:
    steps: list[str] = []
    while holder != NONE and len(steps) < _ABOVE:
        steps.append(tree.tag[holder] if tree.tag[holder] in ("html", "body") else _step(tree, holder))
        holder = tree.parent[holder]
    return "/".join(reversed(steps))


def locator_for(tree: Tree, spans: Sequence[Span]) -> Locator:
    tag = Counter(tree.tag[start] for start, _ in spans).most_common(1)[0][0]
    heads = {start for start, _ in spans if tree.tag[start] == tag}
    steps = {_step(tree, head) for head in heads}
    classes = set.intersection(*(set(step.split(".")[1:]) for step in steps))
    holders = {tree.parent[head] for head in heads}
    tails = {child for start, stop in spans for child in _siblings(tree, tree.end[start], stop)}
    others = {child for holder in holders for child in tree.children(holder)} - heads - tails
    strangers = {_step(tree, child) for child in others if tree.tag[child] == tag} - steps
    return Locator(
        ".".join([tag, *sorted(classes)]),
        tuple(sorted({_list_path(tree, holder) for holder in holders})),
        tuple(sorted({_step(tree, tail) for tail in tails})),
        tuple(sorted(strangers - {tag})),
        all(tree.veil[head] != NONE for head in heads),
        tuple(opening_cues(tree, [_siblings(tree, *span) for span in spans])) if tails else (),
    )


def _siblings(tree: Tree, start: int, stop: int) -> list[int]:
    found = []
    while start < stop:
        found.append(start)
        start = tree.end[start]
    return found


def locate(locator: Locator, tree: Tree) -> list[Span]:
    """All that stands where records should. Whether each is one is for the automaton to say."""
    nodes = [node for node in tree.find(locator.tag) if locator.hidden or tree.veil[node] == NONE]
    ends = {path.rpartition("/")[2] for path in locator.lists}
    holders = sorted({tree.parent[node] for node in nodes} - {NONE})
    near = [holder for holder in holders if tree.tag[holder] == "body" or _step(tree, holder) in ends]
    found = [holder for holder in near if _list_path(tree, holder) in locator.lists]
    classes = set(locator.head.split(".")[1:])
    if len(found) > 1 and classes:  # a plain path leads to many places, and the records are in those with their class
        found = [holder for holder in found if _have(tree, tree.children(holder), classes)] or found
    if not found and classes:
        # The list has moved, but its records are known by their class. The largest such list is not a carousel.
        named = _have(tree, nodes, classes)
        paths = Counter(tree.path[node] for node in named).most_common(1)
        found = sorted({tree.parent[node] for node in named if tree.path[node] == paths[0][0]})
    spans = sorted(span for holder in found for span in _records_in(locator, tree, holder))
    return _of_one_level(tree, spans)


def _have(tree: Tree, nodes: list[int], classes: set[str]) -> list[int]:
    return [node for node in nodes if classes <= set(_step(tree, node).split("."))]


def _records_in(locator: Locator, tree: Tree, holder: int) -> list[Span]:
    children = [
        child
        for child in tree.children(holder)
        if tree.text_length(child) and tree.veil[child] != child and not is_header_row(tree, child)
    ]
    if locator.tails:
        return _cut(locator, tree, children)
    heads = [child for child in children if tree.tag[child] == locator.tag]
    if locator.tag == "tr" and heads and looks_like_header(tree, heads[0], heads[1:4]):
        del heads[0]
    if locator.strangers:
        heads = [head for head in heads if _step(tree, head) not in locator.strangers]
    return [(head, tree.end[head]) for head in heads]


def _cut(locator: Locator, tree: Tree, children: list[int]) -> list[Span]:
    """Records of several siblings. Where their head looks like their tails, cues or rhythm tell them apart."""
    classes = set(locator.head.split("."))
    if any(classes <= set(tail.split(".")) for tail in locator.tails):
        if locator.cues and (groups := cut_at_cues(tree, children, locator.cues)):
            return [(group[0], tree.end[group[-1]]) for group in groups]
        runs = [run for run in sibling_runs(tree, children) if tree.tag[run[0][0]] == locator.tag]
        return runs[0] if runs else [(children[0], tree.end[children[-1]])] if children else []
    starts = [index for index, child in enumerate(children) if classes <= set(_step(tree, child).split("."))]
    if not starts:
        return []
    last = starts[-1] + 1
    while last < len(children) and _step(tree, children[last]) in locator.tails:
        last += 1
    return [(children[left], tree.end[children[right - 1]]) for left, right in pairwise([*starts, last])]


def _of_one_level(tree: Tree, spans: list[Span]) -> list[Span]:
    """The spans of the fullest depth only: in nested tables a list's path may match the layout around it too."""
    if all(stop <= start for (_, stop), (start, _) in pairwise(spans)):
        return spans
    ((path, _),) = Counter(tree.path[start] for start, _ in spans).most_common(1)
    return [span for span in spans if tree.path[span[0]] == path]
