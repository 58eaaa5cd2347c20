"""Headings that divide a list, such as an album's title above its songs."""

from collections.abc import Sequence

from webominer.document import Tree, facts
from webominer.mining.records.siblings import Span

_LONGEST_HEADING = 120


def section_headings(tree: Tree, spans: Sequence[Span], expected: bool = False) -> list[int]:
    """The heading that each record stands under. Unless they are `expected`, at least two must divide the list."""
    gaps = list(zip((stop for _, stop in spans), (start for start, _ in spans[1:]), strict=False))
    found = [_heading_in(tree, *gap) if gap[0] < gap[1] else None for gap in gaps]
    first = next(filter(None, found), None)
    if first is None:
        lone = _heading_before(tree, spans[0][0]) if expected else None
        return [lone] * len(spans) if lone else []
    # The first heading has no record before it, so it is known by being placed like the others.
    above = tree.find(tree.tag[first], 0, spans[0][0])[-8:]
    alike = (node for node in reversed(above) if tree.path[node] == tree.path[first] and _is_heading(tree, node))
    if (opening := next(alike, None)) is None:
        return []
    headings = [opening]
    for node in found:
        headings.append(node or headings[-1])
    return headings if expected or len({tree.text(node) for node in set(headings)}) > 1 else []


def _heading_before(tree: Tree, start: int) -> int | None:
    return next((node for node in range(start - 1, max(start - 60, 0), -1) if _is_heading(tree, node)), None)


def _heading_in(tree: Tree, start: int, stop: int) -> int | None:
    for text in tree.visible_texts(start, stop):
        node = tree.parent[text]
        while node >= start and not _is_heading(tree, node):
            node = tree.parent[node]
        if node >= start:
            return node
    return None


def _is_heading(tree: Tree, node: int) -> bool:
    tag = tree.tag[node]
    if not 0 < tree.text_length(node) <= _LONGEST_HEADING:
        return False
    if tag in ("td", "th"):
        return len(tree.children(tree.parent[node])) == 1
    starts_heading = tree.facts[node] & ~tree.facts[tree.parent[node]] & facts.HEADING
    return bool(starts_heading) or tag in ("caption", "summary")
