"""Where a page's header ends and its foot begins: by landmarks, else by names, else by the link-series rule."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from webominer.document.tree import NONE, Tree
from webominer.model import Zone

_SERIES_LINKS = 5  # the papers' threshold for a navigation bar
_EDGE_SHARE = 0.15  # without landmarks, a header starts, and a foot ends, this close to the page's edge
_SECTIONS = frozenset(("main", "article", "section", "aside", "li", "blockquote", "figure", "dialog"))


@dataclass(frozen=True, slots=True)
class Zones:
    """The body is `range(body_start, body_stop)`."""

    body_start: int
    body_stop: int

    def of(self, node: int) -> Zone:
        return "header" if node < self.body_start else "foot" if node >= self.body_stop else "body"


def find_zones(tree: Tree) -> Zones:
    mains = [node for node in tree.landmarks("main", "main") if tree.veil[node] == NONE and tree.text_length(node)]
    start = _header_end(tree, mains[0] if mains else None)
    stop = _foot_start(tree, mains[0] if mains else None, start)
    return Zones(start, max(start, stop))


def _marked(tree: Tree, tag: str, role: str, selector: str) -> Iterator[list[int]]:
    """The page's own elements that are this landmark, then those named like it."""
    yield _page_level(tree, tree.landmarks(tag, role))
    yield _page_level(tree, tree.select(selector))


def _page_level(tree: Tree, nodes: list[int]) -> list[int]:
    """Those that are the page's own: a header inside an article or a card belongs to that."""
    siblings = Counter(tree.path[node] for node in nodes)
    return [
        node
        for node in nodes[:3] + nodes[3:][-3:]
        if siblings[tree.path[node]] <= 2
        and tree.text_length(node) < tree.text_length(0)
        and not any(tree.tag[above] in _SECTIONS for above in tree.ancestors(node))
    ]


def _header_end(tree: Tree, main: int | None) -> int:
    total = tree.text_length(0)
    for headers in _marked(tree, "header", "banner", "#header, .header, #masthead, .site-header"):
        for node in headers:
            if tree.end[node] <= main if main is not None else tree.text_length(0, node) <= total / 2:
                return tree.end[node]
    if main is not None:
        return main
    series = _link_series(tree)
    return series[0][1] if series and tree.text_length(0, series[0][0]) <= total * _EDGE_SHARE else 0


def _foot_start(tree: Tree, main: int | None, body_start: int) -> int:
    total = tree.text_length(0)
    for footers in _marked(tree, "footer", "contentinfo", "#footer, .footer, .site-footer"):
        nodes = [node for node in footers if node >= body_start and tree.veil[node] == NONE]
        if nodes:
            return max(nodes, key=tree.text_length)
    if main is not None:
        return tree.end[main]
    series = [(start, stop) for start, stop in _link_series(tree) if start >= body_start]
    return series[-1][0] if series and tree.text_length(series[-1][1], len(tree)) <= total * _EDGE_SHARE else len(tree)


def _link_series(tree: Tree) -> list[tuple[int, int]]:
    """The node ranges of runs of short text links that share a tag path and have next to nothing between them."""
    series: list[tuple[int, int]] = []
    run: list[int] = []
    for link in [*(link for link in tree.find("a") if 0 < tree.text_length(link) <= 40), NONE]:
        if run and (
            link == NONE or tree.path[link] != tree.path[run[0]] or tree.text_length(tree.end[run[-1]], link) > 2
        ):
            if len(run) >= _SERIES_LINKS:
                series.append((run[0], tree.end[run[-1]]))
            run = []
        run.append(link)
    return series
