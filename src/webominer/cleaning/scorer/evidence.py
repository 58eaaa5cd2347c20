"""The scorer's features: what a passage, its surroundings and its page look like."""

import re
from bisect import bisect_left
from collections import Counter
from itertools import accumulate

from webominer.cleaning.scorer.outline import Columns, Outline, pick, shares, totals_by
from webominer.document import NONE, facts

_PROSE_SIZE = 80  # characters, about a sentence
_SENTENCE_ENDS = frozenset('.!?。！？।؟"”)')
_LANDMARKS = {
    "aside": facts.NAV | facts.ASIDE | facts.FOOTER,
    "header": facts.HEADER,
    "main": facts.MAIN,
    "control": facts.CONTROL | facts.DIALOG,
}
_TAG_RANK = {
    tag: rank
    for rank, tags in enumerate(
        (
            "a button label",
            "span time",
            "div",
            "ul ol",
            "li dd dt",
            "table tbody tr td th",
            "h1",
            "h2",
            "h3 h4 h5 h6",
            "p",
            "pre code",
        ),
        1,
    )
    for tag in tags.split()
}
_SCHEMA_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"(\w+)"')
_PAGE_TYPES = {
    "article": {"Article", "NewsArticle", "BlogPosting", "TechArticle", "Recipe", "article"},
    "product": {"Product", "ProductGroup", "product"},
    "listing": {"CollectionPage", "ItemList", "product.group"},
    "thread": {"DiscussionForumPosting", "QAPage"},
}
_ADDRESS_TYPES = {
    "article": re.compile(r"/(?:blog|news|article|post|guide|20\d\d)s?/.|(?:-\w+){4}"),
    "product": re.compile(r"/(?:products?|p|dp|itm|item)/"),
    "listing": re.compile(r"/(?:collections?|categor\w+|c|shop|tags?)/"),
    "thread": re.compile(r"forum|community|discuss|thread|topic|/t/|/questions/"),
}


def evidence(outline: Outline) -> Columns:
    passages = outline.passages
    prose = [
        size - linked if size - linked >= max(_PROSE_SIZE, linked) else 0
        for size, linked in zip(passages.size, passages.linked, strict=True)
    ]
    return {
        **_wording(outline),
        **_place(outline, prose),
        **_repetition(outline),
        **_surroundings(outline, prose),
        **_page(outline, prose),
    }


def _wording(outline: Outline) -> Columns:
    passages = outline.passages
    texts = passages.text
    link_share = shares(passages.linked, passages.size)
    return {
        "size": passages.size,
        "link_share": link_share,
        "pieces": [len(nodes) for nodes in passages.nodes],
        "link_share_after": [*link_share[1:], 1],
        "ending": [2 if text[-1] in _SENTENCE_ENDS else text[-1] == ":" for text in texts],
        "unnamed": [outline.names[holder].endswith("  ") for holder in passages.holder],
        "tag": [_TAG_RANK.get(outline.tree.tag[holder], 0) for holder in passages.holder],
    }


def _place(outline: Outline, prose: list[int]) -> Columns:
    tree, passages = outline.tree, outline.passages
    first, count = passages.first, len(passages)
    titles = [node for node in tree.find("h1") if tree.text_length(node) and tree.veil[node] == NONE]
    title = bisect_left(first, titles[0]) if titles else 0
    prose_before = [0, *accumulate(prose)]
    all_prose = prose_before.pop() or 1
    title_prose = prose_before[min(title, count - 1)]
    groups = outline.groups
    # For each group, the lowest one at or above it that holds the title too, and how deep that one lies.
    meeting, depth = [0] * len(groups), [0] * len(groups)
    for group, parent in enumerate(groups.parent):
        holds_title = groups.start[group] <= title < groups.stop[group]
        meeting[group] = group if holds_title else meeting[parent]
        depth[group] = depth[parent] + holds_title
    meetings, title_depth = pick(meeting, groups.of_passage), max(depth)
    chapter_size = totals_by(outline.heading, passages.size)
    return {
        **{name: [known & fact > 0 for known in outline.facts] for name, fact in _LANDMARKS.items()},
        "hidden": [tree.veil[node] != NONE for node in first],
        "position": [index / count for index in range(count)],
        "after_title": range(-title, count - title),
        "prose_before": [before / all_prose for before in prose_before],
        "prose_since_title": [before - title_prose for before in prose_before],
        "title_reach": [outline.group_size[group] / outline.group_size[0] for group in meetings],
        "levels_from_title": [title_depth - depth[group] for group in meetings],
        "after_heading": [index - heading if heading != NONE else -1 for index, heading in enumerate(outline.heading)],
        "chapter_size": chapter_size,
        "chapter_link_share": shares(totals_by(outline.heading, passages.linked), chapter_size),
    }


def _repetition(outline: Outline) -> Columns:
    passages, groups, record = outline.passages, outline.groups, outline.record
    styles = Counter(outline.style)
    first_copy = {text: index for index, text in reversed(list(enumerate(passages.text)))}
    copied = [len(text) if first_copy[text] != index else 0 for index, text in enumerate(passages.text)]
    copied_share = shares(groups.totals(copied), outline.group_size)
    paths = pick(outline.tree.path, passages.holder)
    style_size, style_count = totals_by(outline.style, passages.size), [styles[style] for style in outline.style]
    page_size = outline.group_size[0]
    return {
        "copied": copied,
        "group_copied": pick(copied_share, outline.rings["group"]),
        "section_copied": pick(copied_share, outline.rings["section"]),
        "style_count": style_count,
        "style_share": [size / page_size for size in style_size],
        "path_share": [size / page_size for size in totals_by(paths, passages.size)],
        "records": pick(outline.peers, record),
        "record_size": [outline.group_size[group] if group else 0 for group in record],
        "region_share": [outline.group_size[groups.parent[group]] / page_size if group else 0 for group in record],
    }


def _surroundings(outline: Outline, prose: list[int]) -> Columns:
    groups, size, tree = outline.groups, outline.group_size, outline.tree
    counts = [stop - start for start, stop in zip(groups.start, groups.stop, strict=True)]
    group_prose = groups.totals(prose)
    images, fields = tree.find("img"), sorted(tree.find("input") + tree.find("textarea") + tree.find("select"))

    def held(nodes: list[int]) -> list[int]:
        return [bisect_left(nodes, tree.end[element]) - bisect_left(nodes, element) for element in groups.element]

    link_share = shares(groups.totals(outline.passages.linked), size)
    prose_share = [part / (group_prose[0] or 1) for part in group_prose]
    price_density = shares(groups.totals(outline.priced), counts)
    group, parent, section = outline.rings["group"], outline.rings["parent"], outline.rings["section"]
    return {
        "group_prose_share": pick(prose_share, group),
        "parent_prose_share": pick(prose_share, parent),
        "parent_link_share": pick(link_share, parent),
        "parent_count": pick(counts, parent),
        "parent_prices": pick(price_density, parent),
        "section_prose_share": pick(prose_share, section),
        "section_link_share": pick(link_share, section),
        "section_count": pick(counts, section),
        "section_prices": pick(price_density, section),
        "section_images": pick(shares(held(images), counts), section),
        "section_fields": pick(held(fields), section),
    }


def _page(outline: Outline, prose: list[int]) -> Columns:
    document, size = outline.document, outline.group_size[0]
    declared = {document.meta.get("og:type", "")}
    for kind, script in document.scripts:
        if kind == "application/ld+json":
            declared.update(_SCHEMA_TYPE.findall(script))
    address = document.base_url.lower()
    measures = {
        "prose": sum(prose),
        "prose_share": sum(prose) / size,
        "prices": sum(outline.priced),
        "has_main": any(known & facts.MAIN for known in set(outline.facts)),
        **{
            kind: 2 * bool(declared & types) + bool(_ADDRESS_TYPES[kind].search(address))
            for kind, types in _PAGE_TYPES.items()
        },
    }
    return {f"page_{name}": [value] * len(prose) for name, value in measures.items()}
