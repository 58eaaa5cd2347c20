"""The three ways to clean a page: filters alone, the blocks rich in a feature, and the main content."""

import datetime
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

from webominer.cleaning.byline import read_byline
from webominer.cleaning.features import Feature, extract_feature
from webominer.cleaning.filters import BEFORE_CHOOSING, Filtered, Filters
from webominer.cleaning.passages import Passages
from webominer.cleaning.scorer import Scorer, trained_scorer
from webominer.cleaning.scorer.outline import Outline
from webominer.cleaning.selection import select
from webominer.document import NONE, Document, facts
from webominer.document.conversion import to_markdown, to_text


@dataclass(frozen=True)
class Content:
    """A part of a page. `html` is a sanitised fragment; `title`, `author` and `date` are None unless the page says."""

    html: str
    title: str | None = None
    author: str | None = None
    date: datetime.date | None = None

    @cached_property
    def markdown(self) -> str:
        return to_markdown(self.html)

    @cached_property
    def text(self) -> str:
        return to_text(self.html)


def filtered_content(document: Document, filters: Filters) -> Content:
    filtered = Filtered(document, filters)
    return _content(document, filtered, filtered.leaves())


def feature_content(document: Document, filters: Filters, feature: Feature, *, cluster: bool) -> Content:
    filtered = Filtered(document, filters)
    return _content(document, filtered, extract_feature(document, filtered.leaves(), feature, cluster=cluster))


def main_content(document: Document, filters: Filters = BEFORE_CHOOSING, scorer: Scorer | None = None) -> Content:
    # Tabs and accordions hide real content, so what is hidden is left to the scorer.
    filtered, passages = Filtered(document, filters, with_hidden=True), Passages(document.tree)
    if not passages:
        return _content(document, filtered, [])
    outline = Outline(document, passages)
    kept = select(outline, (scorer or trained_scorer()).chances(outline))
    texts = [node for nodes, keep in zip(passages.nodes, kept, strict=True) if keep for node in nodes]
    pictures = [node for node in filtered.pictures(texts[0], texts[-1]) if _is_amid(outline, kept, node)]
    return _content(document, filtered, sorted(texts + pictures))


def _is_amid(outline: Outline, kept: list[bool], picture: int) -> bool:
    """A picture between two kept passages, or with only a caption between it and them."""
    tree, after = outline.tree, bisect_left(outline.passages.first, picture)
    is_shown = tree.veil[picture] == NONE and not tree.facts[picture] & facts.NOSCRIPT
    return is_shown and kept[after - 1] and any(kept[after : after + 2])


def _content(document: Document, filtered: Filtered, leaves: list[int]) -> Content:
    byline = read_byline(document, leaves[0] if leaves else 0)
    return Content(filtered.html(leaves), byline.title, byline.author, byline.date)
