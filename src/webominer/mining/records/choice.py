"""Which regions become the page's record sets, and at which level where one list lies inside another."""

from collections.abc import Sequence
from statistics import median

from webominer.document import Document, Tree
from webominer.mining.records.regions import Region, find_regions, sample, with_strays
from webominer.mining.records.siblings import Span
from webominer.mining.records.tables import looks_like_header

_SURE_LISTING = 12  # cards; searching for a better list would only cost time
_MOST_SETS = 4
_LESSER = 5.0  # how far below the best score a region may be and still be worth a table
_MOST_INSIDE = 0.6  # of an outer list's text in an inner one, for the two to be one list at two levels
_LIGHT_FIELDS = 3  # an inner record with no more fields and characters than these is part of the outer one
_LIGHT_LENGTH = 60


def choose_regions(document: Document) -> list[Region]:
    """The best regions that do not overlap, the main one first."""
    tree, regions = document.tree, find_regions(document)
    chosen: list[Region] = []
    for region in regions[: 8 * _MOST_SETS]:
        if len(chosen) == _MOST_SETS or region.score < regions[0].score - _LESSER:
            break
        if (chosen and not region.is_tabular) or any(region.overlaps(other) for other in chosen):
            continue
        region = _right_level(tree, region, regions)
        if not any(region.overlaps(other) for other in chosen):
            chosen.append(region)
    return [region.over(tidy(tree, region.spans)) for region in chosen]


def better_than(document: Document, cards: Sequence[Span]) -> list[Region]:
    """The page's regions, if its main list is not this product listing; else none.

    Jobs with a salary, or results beside a few priced advertisements, look like a short listing of products.
    """
    tree, starts = document.tree, {start for start, _ in cards}
    beside = (node for holder in {tree.parent[start] for start in starts} for node in tree.children(holder))
    left_out = sum(node not in starts and tree.path[node] == tree.path[cards[0][0]] and tree.text_length(node) > 0 for node in beside)
    if len(cards) >= _SURE_LISTING and left_out <= len(cards) / 4:
        return []
    regions = choose_regions(document)
    if not regions or not regions[0].is_tabular or len(regions[0].spans) <= len(cards):
        return []
    if all(regions[0].holds(start) for start in starts):
        return regions
    is_apart = not any(regions[0].holds(start) for start in starts) and not any(
        start <= regions[0].spans[0][0] < stop for start, stop in cards
    )
    return regions if is_apart and _length(tree, regions[0]) > 2 * sum(tree.text_length(*card) for card in cards) else []


def tidy(tree: Tree, spans: Sequence[Span]) -> list[Span]:
    """With the records that stand alone in their row, and without a header row made of plain cells."""
    spans = with_strays(tree, spans)
    first, *below = (start for start, _ in spans[:4])
    return spans[1:] if tree.tag[first] == "tr" and looks_like_header(tree, first, below) else spans


def _right_level(tree: Tree, region: Region, regions: Sequence[Region]) -> Region:
    """Albums hold their songs, but shelves, rows and tables under headings only arrange their records."""
    for other in regions[:12]:
        inner, outer = (other, region) if other.spans[0] > region.spans[0] else (region, other)
        if inner is outer or not all(outer.holds(start) for start, _ in sample(inner.spans)):
            continue
        inner = inner.over(with_strays(tree, inner.spans, tree.parent[outer.spans[0][0]]))
        if len(inner.spans) > len(outer.spans):
            own = _own_texts(tree, outer, inner)
            if _nests(tree, inner, own):
                return outer
            if own <= 1 and inner.fields > 1 and _length(tree, inner) >= _MOST_INSIDE * _length(tree, outer):
                return inner
    return region


def _nests(tree: Tree, inner: Region, own: float) -> bool:
    first = inner.spans[0][0]
    is_light = inner.fields <= _LIGHT_FIELDS and _length(tree, inner) <= _LIGHT_LENGTH * len(inner.spans)
    return own >= 1 and is_light and not tree.find("img", first) and (own > 1 or tree.tag[first] != "tr")


def _own_texts(tree: Tree, outer: Region, inner: Region) -> float:
    """How many texts a typical outer record has besides its inner ones and what all outer records say."""
    own = [
        {tree.value[node] for node in tree.visible_texts(*span) if not inner.holds(node)}
        for span in sample(outer.spans)
    ]
    shared = set.intersection(*own)
    return median(len(texts - shared) for texts in own)


def _length(tree: Tree, region: Region) -> int:
    return sum(tree.text_length(*span) for span in region.spans)
