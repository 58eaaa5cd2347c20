"""From each passage's chance of being main content to the passages that are kept."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, compress

from webominer.cleaning.records import listed_products
from webominer.cleaning.scorer.outline import Outline
from webominer.document import NONE, facts

_ITEMS = {"table": ("td", "th"), "ul": ("li",), "ol": ("li",), "dl": ("dt", "dd"), "pre": ()}
_LINK_SHARE = 0.5  # a list with more of its text in links is for navigation
_FEWEST_LINKS = 3
_SURE = 0.6  # a little better than even odds
_SCRAP_SIZE = 80  # characters
_REPEAT_SIZE = 50  # characters; a longer passage that comes again is a copy for another screen size
_FEWEST_PRICES = 2
_LITTLE_TEXT = 800  # characters; only when the scorer finds no more is the miner's listing worth its time
_CARD_SIZE = 400  # characters; a longer record is a post or a section
_NOT_CONTENT = facts.NAV | facts.ASIDE | facts.FOOTER | facts.DIALOG | facts.CONTROL


def select(outline: Outline, chances: Sequence[float]) -> list[bool]:
    """The passages that are main content; there is at least one."""
    kept = _likeliest(chances, outline.passages.size)
    _drop_hidden(outline, kept)
    _drop_repeats(outline, kept)
    _drop_link_lists(outline, chances, kept)
    if not any(kept):
        kept[chances.index(max(chances))] = True
    _complete_structures(outline, kept)
    _add_products(outline, kept)
    _complete_records(outline, kept)
    _add_headings(outline, kept)
    return kept


def _drop_hidden(outline: Outline, kept: list[bool]) -> None:
    """Drop hidden passages, except a tab, a fold, or a page that waits for its scripts.

    A hidden scrap is not, nor is a part that has no name by which a script could show it.
    """
    tree = outline.tree
    for index in compress(range(len(kept)), kept):
        veil = tree.veil[outline.passages.first[index]]
        if veil != NONE and 2 * (size := tree.text_length(veil)) <= tree.text_length(0):
            kept[index] = size > _SCRAP_SIZE and bool(tree.attr_values(veil, ("id", "class", "role")))


def _drop_link_lists(outline: Outline, chances: Sequence[float], kept: list[bool]) -> None:
    """Drop each list of links that has no better than even odds."""
    passages = outline.passages
    for index in compress(range(len(kept)), kept):
        if chances[index] < _SURE and len(passages.nodes[index]) >= _FEWEST_LINKS:
            kept[index] = passages.linked[index] <= _LINK_SHARE * passages.size[index]


def _drop_repeats(outline: Outline, kept: list[bool]) -> None:
    seen = set()
    for index, text in enumerate(outline.passages.text):
        if kept[index] and len(text) > _REPEAT_SIZE and not outline.facts[index] & facts.PREFORMATTED:
            kept[index] = text not in seen
            seen.add(text)


def _likeliest(chances: Sequence[float], sizes: Sequence[int]) -> list[bool]:
    """The choice with the best expected F1. On a doubtful page it reaches below even odds, and it is never empty."""
    order = sorted(range(len(chances)), key=chances.__getitem__, reverse=True)
    hits = list(accumulate(chances[index] * sizes[index] for index in order))
    taken = accumulate(sizes[index] for index in order)
    fits = [hit / (size + hits[-1]) for hit, size in zip(hits, taken, strict=True)]
    least = chances[order[fits.index(max(fits))]]
    return [chance >= least for chance in chances]


def _complete_structures(outline: Outline, kept: list[bool]) -> None:
    """Keep a table, list or code listing whole when most of it is kept, or when it stands in the kept text's flow."""
    tree, passages = outline.tree, outline.passages
    flows = {
        tree.parent[node] for node, keep in zip(passages.holder, kept, strict=True) if keep and tree.tag[node] == "p"
    }
    for node in [node for tag in _ITEMS for node in tree.find(tag)]:
        start, stop = bisect_left(passages.first, node), bisect_left(passages.first, tree.end[node])
        if start == stop or not any(kept[max(start - 1, 0) : stop]):
            continue
        size = sum(passages.size[start:stop])
        if sum(passages.linked[start:stop]) > _LINK_SHARE * size or tree.facts[node] & _NOT_CONTENT:
            continue
        if not _is_plain(outline, node, start, stop):
            continue
        kept_size = sum(passages.size[index] for index in range(start, stop) if kept[index])
        if 2 * kept_size >= size or (tree.parent[node] in flows and start and kept[start - 1]):
            for index in range(start, stop):
                kept[index] |= tree.veil[passages.first[index]] < node and not outline.facts[index] & facts.CONTROL


def _is_plain(outline: Outline, structure: int, start: int, stop: int) -> bool:
    """Its items or cells hold a passage or two and no heading, and so are not cards, posts or columns of the page."""
    items = sum(len(outline.tree.find(tag, structure)) for tag in _ITEMS[outline.tree.tag[structure]])
    return stop - start <= 2 * max(items, 1) and not any(known & facts.HEADING for known in outline.facts[start:stop])


def _add_products(outline: Outline, kept: list[bool]) -> None:
    """A product list is its products: keep each one's name and prices, however little they look like prose."""
    document, passages = outline.document, outline.passages
    kept_size = sum(size for size, keep in zip(passages.size, kept, strict=True) if keep)
    if kept_size > _LITTLE_TEXT or len(document.prices) < _FEWEST_PRICES:
        return
    priced = {passages.at(mark.first) for mark in document.prices}
    tree = outline.tree
    for reading in listed_products(document):
        texts, name = set[str](), reading.product.name
        shown = (node for start, stop in reading.card.spans for node in tree.visible_texts(start, stop))
        for index in sorted({passages.at(node) for node in shown}):
            text = passages.text[index]
            kept[index] |= text not in texts and (index in priced or name in text or text.rstrip(".…") in name)
            texts.add(text)


def _complete_records(outline: Outline, kept: list[bool]) -> None:
    """Keep the prices of each record whose name is kept."""
    passages, groups = outline.passages, outline.groups
    for index in compress(range(len(kept)), outline.priced):
        record = outline.record[index]
        is_card = record and outline.group_size[record] <= _CARD_SIZE
        if is_card and outline.tree.veil[passages.first[index]] < groups.element[record]:
            kept[index] |= any(kept[groups.start[record] : groups.stop[record]])


def _add_headings(outline: Outline, kept: list[bool]) -> None:
    """Keep each heading that kept text follows directly, or that leads to a kept heading."""
    tree, first = outline.tree, outline.passages.first
    for index in reversed(range(len(kept) - 1)):
        known = outline.facts[index]
        if known & facts.HEADING and kept[index + 1] and not known & _NOT_CONTENT and tree.veil[first[index]] == NONE:
            kept[index] = True
