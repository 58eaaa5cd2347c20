"""Cutting one element's children into records, each of one child or of several."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from webominer.document import Tree
from webominer.document.tags import TEXT
from webominer.mining.records.groups import grouped

Span = tuple[int, int]  # a record: the nodes in `range(start, stop)`
Shape = frozenset[int]  # the tag paths that occur in a subtree

ALIKE = 0.6  # the likeness at which two subtrees are taken for one template
ALIKE_IF_NAMED_ALIKE = 0.3  # and when they also have the same class
_COMPANION_SHARE = 0.6  # a sibling found between this share of records is a part of them, not an interruption
_MOST_KINDS = 24  # bounds the work on an element whose children are all different
_SPLIT = 1.5  # times as many records as there are groups, for those to be parts of these
_WIDE_ROW = "wide tr"
_NEVER_RECORDS = frozenset((TEXT, "td", "th", "option", "optgroup", "thead", "tfoot", "br", "hr"))


@dataclass(slots=True, eq=False)
class Kind:
    """Siblings made from one template."""

    tag: str
    name: str
    shape: Shape
    members: list[int] = field(default_factory=list)
    size: float = 0


def likeness(one: Shape, other: Shape) -> float:
    return 2 * len(one & other) / (len(one) + len(other))


def shape_of(tree: Tree, start: int, stop: int) -> Shape:
    return frozenset(tree.path[start:stop])


def sibling_runs(tree: Tree, children: list[int]) -> list[list[Span]]:
    """The runs of similar records among these siblings, which all hold text."""
    runs = _runs_of_kinds(tree, children)
    # Parts that are built alike pass for one kind, so a run's records may be only the parts of longer ones.
    if runs and (groups := grouped(tree, [child for child in children if not is_header_row(tree, child)])):
        spans = [(group[0], tree.end[group[-1]]) for group in groups]
        if len(runs[0]) >= _SPLIT * len(spans) or (tree.tag[spans[0][0]] == "tr" and len(runs[0]) <= len(spans)):
            return [spans]
    return runs


def _runs_of_kinds(tree: Tree, children: list[int]) -> list[list[Span]]:
    kind_of = _kinds(tree, children)
    repeated = [kind for kind in dict.fromkeys(kind_of) if len(kind.members) > 1 and _can_lead(tree, kind)]
    runs, taken = [], set[Kind]()
    for kind in sorted(repeated, key=lambda kind: -kind.size)[:3]:
        if kind not in taken:
            parts = _companions(kind, kind_of) | {kind}
            taken |= parts
            runs.append(_cut(tree, children, kind_of, kind, parts) if len(parts) > 1 else _singly(tree, kind, kind_of))
    return [run for run in runs if len(run) > 1]


def _can_lead(tree: Tree, kind: Kind) -> bool:
    """Whether such siblings can be records. Table cells can only when each is a whole card."""
    if kind.tag == "td":
        return len(kind.shape) > 5 and all(len(tree.visible_texts(cell)) > 1 for cell in kind.members[:3])
    return kind.tag not in _NEVER_RECORDS


def _kinds(tree: Tree, children: list[int]) -> list[Kind]:
    kinds: list[Kind] = []
    known: dict[tuple[str, Shape, str], Kind] = {}
    kind_of = []
    for child in children:
        shape, name = shape_of(tree, child, tree.end[child]), tree.classes[child]
        tag = _WIDE_ROW if tree.tag[child] == "tr" and _is_wide(tree, child) else tree.tag[child]
        if not (kind := known.get((tag, shape, name))):
            kind = _nearest(kinds, tag, name, shape)
            if not kind:
                kind = Kind(tag, name, shape)
                kinds = [*kinds[-_MOST_KINDS:], kind]
            known[tag, shape, name] = kind
        kind.members.append(child)
        kind.size += tree.text_length(child) ** 0.5
        kind_of.append(kind)
    return kind_of


def _is_wide(tree: Tree, row: int) -> bool:
    """Whether one cell across the table holds all a row's text, as in a record's second line or a heading."""
    cells = [cell for cell in tree.children(row) if tree.text_length(cell)]
    return len(cells) == 1 and tree.attr(cells[0], "colspan") not in ("", "1")


def _nearest(kinds: list[Kind], tag: str, name: str, shape: Shape) -> Kind | None:
    best, best_margin = None, 0.0
    for kind in kinds:
        if kind.tag != tag:
            continue
        # In a bare `<p>text</p>` there is no structure to compare, so only the class can tell a title from a date.
        if kind.name != name and min(len(shape), len(kind.shape)) <= 2 and tag not in ("li", "a"):
            continue
        needed = ALIKE_IF_NAMED_ALIKE if kind.name == name and (name or tag == "li") else ALIKE
        if (margin := likeness(shape, kind.shape) - needed) >= best_margin:
            best, best_margin = kind, margin
    return best


def _companions(lead: Kind, kind_of: list[Kind]) -> set[Kind]:
    """The kinds that keep turning up between two of `lead`."""
    places = [index for index, kind in enumerate(kind_of) if kind is lead]
    between = Counter(kind for left, right in pairwise(places) for kind in set(kind_of[left + 1 : right]))
    gaps = len(places) - 1
    return {kind for kind, count in between.items() if count >= _COMPANION_SHARE * gaps and len(kind.members) > 1}


def _singly(tree: Tree, lead: Kind, kind_of: list[Kind]) -> list[Span]:
    """One record per member, and per sibling of another kind that is a richer or poorer copy of the template."""
    members, classes = list(lead.members), set(lead.name.split())
    if len(lead.shape) > 3:
        shapes = [shape_of(tree, member, tree.end[member]) for member in members[:8]]
        for kind in dict.fromkeys(kind_of):
            if kind is not lead and kind.tag == lead.tag and len(kind.shape) > 3:
                needed = 0.45 if classes & set(kind.name.split()) or lead.tag == "li" else ALIKE
                if any(likeness(kind.shape, shape) >= needed for shape in shapes):
                    members += kind.members
    return [(member, tree.end[member]) for member in sorted(members) if not is_header_row(tree, member)]


def _cut(tree: Tree, children: list[int], kind_of: list[Kind], lead: Kind, parts: set[Kind]) -> list[Span]:
    """Records of several siblings. Each begins with the first part that is about as common as the lead."""
    first = kind_of.index(lead)
    seen = {lead}
    opener = lead
    while first and (before := kind_of[first - 1]) in parts and (before not in seen or before.tag == TEXT):
        first -= 1
        seen.add(before)
        if before.tag != TEXT and len(before.members) >= _COMPANION_SHARE * len(lead.members):
            opener = before
    headings = [kind for kind in parts if kind.tag in ("dt", "h1", "h2", "h3", "h4", "h5", "h6")]
    if len(headings) == 1 and len(headings[0].members) < len(opener.members):
        opener = headings[0]
    starts = [index for index, kind in enumerate(kind_of) if kind is opener]
    inside = {kind for left, right in pairwise(starts) for kind in kind_of[left + 1 : right]}
    last = starts[-1] + 1
    while last < len(children) and kind_of[last] in inside:
        last += 1
    spans = [(children[left], tree.end[children[right - 1]]) for left, right in pairwise([*starts, last])]
    return [span for span in spans if not is_header_row(tree, span[0])]


def is_header_row(tree: Tree, node: int) -> bool:
    if tree.tag[node] != "tr":
        return False
    return tree.tag[tree.parent[node]] == "thead" or not any(tree.text_length(cell) for cell in tree.find("td", node))
