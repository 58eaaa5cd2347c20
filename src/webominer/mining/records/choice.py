"""Which regions become the page's record sets, and at which level where one list lies inside another."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from statistics import median

from webominer.document import Document, Tree
from webominer.mining.records.grid import looks_like_header
from webominer.mining.records.groups import are_parts
from webominer.mining.records.regions import Region, find_regions, sample, with_strays
from webominer.mining.records.siblings import Span

SURE_LISTING = 12  # cards; searching for a better list would only cost time
_FEWEST_RECORDS = 3
_BODY_SHARE = 0.3  # of the body's text, for a list to be what its page is about
_PLAINLY_A_LIST = 16.0  # a score that a dozen regular records with links reach, and menus do not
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
    if _is_sure(tree, starts):
        return []
    regions = choose_regions(document)
    if not regions or len(regions[0].spans) == len(cards):
        return []
    best = regions[0]
    if all(map(best.holds, starts)):
        return regions if len(best.spans) > len(cards) * (0.5 if best.is_tabular else 2) else []
    is_apart = not any(map(best.holds, starts)) and not any(start <= best.spans[0][0] < stop for start, stop in cards)
    is_greater = len(best.spans) > len(cards) and _length(tree, best.spans) > 2 * _length(tree, cards)
    return regions if best.is_tabular and is_apart and is_greater else []


def _is_sure(tree: Tree, cards: set[int]) -> bool:
    """Whether the cards are surely the main list: many, nearly all at one depth, and with few siblings left out."""
    ((path, count),) = Counter(tree.path[card] for card in cards).most_common(1)
    beside = (node for holder in {tree.parent[card] for card in cards} for node in tree.children(holder))
    left_out = sum(node not in cards and tree.path[node] == path and tree.text_length(node) > 0 for node in beside)
    return len(cards) >= SURE_LISTING and count >= 0.75 * len(cards) and left_out <= len(cards) / 4


def carries_page(document: Document, region: Region) -> bool:
    """Whether the page is about this region. The plainer it is that it is a list, the less of the page it need be."""
    is_plain = region.score >= _PLAINLY_A_LIST
    return (region.is_tabular or is_plain) and has_support(document, region.spans, _BODY_SHARE / (2 if is_plain else 1))


def has_support(document: Document, spans: Sequence[Span], share: float = _BODY_SHARE) -> bool:
    body = document.tree.text_length(document.zones.body_start, document.zones.body_stop)
    return len(spans) >= _FEWEST_RECORDS and _length(document.tree, spans) >= share * body


def tidy(tree: Tree, spans: Sequence[Span]) -> list[Span]:
    """The records, with those that stand alone in their row and without a header row made of plain cells."""
    spans = with_strays(tree, spans)
    first, *below = (start for start, _ in spans[:4])
    return spans[1:] if tree.tag[first] == "tr" and looks_like_header(tree, first, below) else spans


def _right_level(tree: Tree, region: Region, regions: Sequence[Region]) -> Region:
    """Of nested lists, the one of records: albums hold their songs, but shelves and rows only arrange records."""
    for other in regions[:12]:
        inner, outer = (other, region) if other.spans[0] > region.spans[0] else (region, other)
        if inner is outer or not all(outer.holds(start) for start, _ in sample(inner.spans)):
            continue
        inner = inner.over(with_strays(tree, inner.spans, tree.parent[outer.spans[0][0]]))
        if len(inner.spans) > len(outer.spans) and _lies_within(inner, outer):
            if are_parts(tree, [_starts_in(inner, span) for span in outer.spans[:12]]):
                return outer
            own = _own_texts(tree, outer, inner)
            if _nests(tree, inner, own):
                return outer
            first = inner.spans[0][0]
            is_halves = inner.spans[0] not in region.spans and len(inner.spans) == 2 * len(outer.spans)
            is_tile = not own and all(tree.find("img", *span) for span in sample(inner.spans))
            is_records = not is_halves and (inner.fields > 1 or tree.tag[first] == "tr" or is_tile)
            if own <= 1 and is_records and _length(tree, inner.spans) >= _MOST_INSIDE * _length(tree, outer.spans):
                return inner
    return region


def _starts_in(inner: Region, span: Span) -> list[int]:
    return [
        start
        for start, _ in inner.spans[bisect_left(inner.spans, (span[0], 0)) : bisect_left(inner.spans, (span[1], 0))]
    ]


def _lies_within(inner: Region, outer: Region) -> bool:
    """Whether inner records end in the outer one that they begin in, unlike those of one run cut in two ways."""
    crossing = sum(bool(_starts_in(outer, (start + 1, stop))) for start, stop in sample(inner.spans))
    return 2 * crossing < len(sample(inner.spans))


def _nests(tree: Tree, inner: Region, own: float) -> bool:
    first = inner.spans[0][0]
    is_light = inner.fields <= _LIGHT_FIELDS and _length(tree, inner.spans) <= _LIGHT_LENGTH * len(inner.spans)
    return own >= 1 and is_light and not tree.find("img", first) and (own > 1 or tree.tag[first] != "tr")


def _own_texts(tree: Tree, outer: Region, inner: Region) -> float:
    """How many texts a typical outer record has besides its inner ones and what all outer records say."""
    own = [
        {tree.value[node] for node in tree.visible_texts(*span) if not inner.holds(node)}
        for span in sample(outer.spans)
    ]
    shared = set.intersection(*own)
    return median(len(texts - shared) for texts in own)


def _length(tree: Tree, spans: Sequence[Span]) -> int:
    return sum(tree.text_length(*span) for span in spans)
