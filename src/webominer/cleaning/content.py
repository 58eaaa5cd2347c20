"""The three ways to clean a page: filters alone, the blocks rich in a feature, and the main content."""

import datetime
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress

from webominer.cleaning.byline import read_byline
from webominer.cleaning.features import Feature, extract_feature
from webominer.cleaning.filters import BEFORE_CHOOSING, Filtered, Filters
from webominer.cleaning.passages import Passages
from webominer.cleaning.scorer import Scorer, trained_scorer
from webominer.cleaning.scorer.outline import Outline
from webominer.cleaning.selection import select
from webominer.document import NONE, Document, facts, parse
from webominer.document.conversion import to_markdown, to_text
from webominer.vocabulary.articles import SURROUNDINGS

_HOLDS_NO_CONTENT = ":not(:has(h1, main, article, pre))"  # an unclosed landmark swallows the rest of the page
_MENUS = (
    f":is(nav, [role=navigation], [role=menu], [role=menubar]){_HOLDS_NO_CONTENT},"
    f":is(footer, [role=contentinfo]):not(article *, blockquote *){_HOLDS_NO_CONTENT},"
    f":is({', '.join(f'.{name}, #{name}' for name in SURROUNDINGS)}):not(article *){_HOLDS_NO_CONTENT},"
    f"header:not(main *, article *){_HOLDS_NO_CONTENT} ul, select, svg, span:empty, i:empty"
)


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


def main_document(html: bytes | str, url: str | None) -> Document:
    """The page as `main_content` wants it: without its menus, which are a third of a usual page's nodes."""
    document = parse(html, url, without=_MENUS)
    return document if document.tree.texts else parse(html, url)


def main_content(document: Document, filters: Filters = BEFORE_CHOOSING, scorer: Scorer | None = None) -> Content:
    passages = Passages.of(document.tree)
    if not passages:
        return filtered_content(document, filters)
    outline = Outline(document, passages)
    kept = select(outline, (scorer or trained_scorer()).chances(outline))
    texts = list(chain.from_iterable(compress(passages.nodes, kept)))
    filtered = Filtered(document, filters, document.tree.common_ancestor(document.tree.parent[texts[0]], texts[-1]))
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
