"""The feature extractor: the page's blocks, scored for text, links, images or records."""

import math
from collections import defaultdict
from collections.abc import Sequence
from enum import StrEnum

from webominer.cleaning.link_lists import count_words
from webominer.cleaning.records import record_regions
from webominer.document import NONE, Document, Tree, tags
from webominer.mining.products import Span
from webominer.mining.records.siblings import ALIKE, likeness, shape_of

_LISTS = frozenset(("table", "ul", "ol", "dl"))
_LANDMARKS = frozenset(("main", "aside", "nav", "header", "footer"))
_CONTAINERS = _LISTS | _LANDMARKS | {"body", "div", "section", "article", "form", "center", "tr", "td"}
_FEWEST_ALIKE = 3
_MOSTLY = 0.75  # of a container's nodes; the rest may be a heading or a pager
# How much of a block a link and a picture take up, in words.
_LINK_WORDS = 3
_PICTURE_WORDS = 10

Block = list[int]  # its leaves


class Feature(StrEnum):
    TEXT = "text"
    LINKS = "links"
    IMAGES = "images"
    RECORDS = "records"


def extract_feature(document: Document, leaves: Sequence[int], feature: Feature, *, cluster: bool = False) -> list[int]:
    """The leaves of the block that scores best or, with `cluster`, of all that stand out with it. There may be none."""
    regions = record_regions(document)
    blocks = _split(document.tree, leaves, regions)
    if feature is Feature.RECORDS:
        # The miner has ranked the regions already, by more than their length.
        chosen = sorted((key for key in blocks if key < 0), reverse=True)
    else:
        scores = {key: _score(document.tree, block, feature) for key, block in blocks.items()}
        least = _top_cluster(list(scores.values())) if cluster else max(scores.values(), default=0)
        chosen = [key for key, score in scores.items() if score >= least and score]
    return sorted(leaf for key in chosen[: None if cluster else 1] for leaf in blocks[key])


def _split(tree: Tree, leaves: Sequence[int], regions: list[list[Span]]) -> dict[int, Block]:
    """The page's blocks: each list of records, keyed -1, -2 and so on, and each container's own content."""
    owner, is_whole = [0] * len(tree), bytearray(len(tree))
    for node in range(1, len(tree)):
        parent = tree.parent[node]
        owner[node], is_whole[node] = owner[parent], is_whole[parent]
        if tree.tag[node] in _CONTAINERS and not is_whole[node]:
            is_whole[node] = _is_one_thing(tree, node)
            if not (is_whole[node] and _is_part_of_text(tree, node)):
                owner[node] = node
    for number, region in enumerate(regions, 1):
        for start, stop in region:
            owner[start:stop] = [-number] * (stop - start)
    blocks: dict[int, Block] = defaultdict(list)
    after_rule: dict[int, int] = {}
    for leaf in leaves:
        if tree.tag[leaf] == "hr" and owner[leaf] >= 0:
            after_rule[owner[leaf]] = leaf
        else:
            blocks[after_rule.get(owner[leaf], owner[leaf])].append(leaf)
    return blocks


def _is_one_thing(tree: Tree, node: int) -> bool:
    """A list, a table of data, or a container most of whose parts are built alike, such as a gallery."""
    if tree.tag[node] == "table":
        return not any(tree.find(tag, node + 1, tree.end[node]) for tag in ("table", "p", "ul", "h1", "h2"))
    parts = [child for child in tree.children(node) if tree.tag[child] in _CONTAINERS]
    if tree.tag[node] in _LISTS or len(parts) < _FEWEST_ALIKE:
        return tree.tag[node] in _LISTS
    model = parts[len(parts) // 2]
    shape, name = shape_of(tree, model, tree.end[model]), tree.classes[model].split()[:1]
    alike = [
        part
        for part in parts
        if tree.classes[part].split()[:1] == name and likeness(shape, shape_of(tree, part, tree.end[part])) >= ALIKE
    ]
    alike_nodes = sum(tree.end[part] - part for part in alike)
    return len(alike) >= _FEWEST_ALIKE and alike_nodes >= _MOSTLY * (tree.end[node] - node)


def _is_part_of_text(tree: Tree, node: int) -> bool:
    """A list or table, not of links, that follows a paragraph or a heading."""
    before = node - 1
    while before > tree.parent[node] and tree.parent[before] != tree.parent[node]:
        before = tree.parent[before]
    follows_text = before != tree.parent[node] and tree.tag[before] not in _CONTAINERS - _LISTS
    return tree.tag[node] in _LISTS and follows_text and 2 * tree.link_length(node) < tree.text_length(node)


def _score(tree: Tree, block: Block, feature: Feature) -> float:
    """How much of the feature the block has, times the feature's share of the block."""
    amounts = {
        Feature.TEXT: sum(count_words(tree.value[leaf]) for leaf in block if tree.anchor[leaf] == NONE),
        Feature.LINKS: _LINK_WORDS * len({tree.anchor[leaf] for leaf in block} - {NONE}),
        Feature.IMAGES: _PICTURE_WORDS * sum(tree.tag[leaf] in tags.IMAGES for leaf in block),
    }
    return amounts[feature] ** 2 / (sum(amounts.values()) or 1)


def _top_cluster(scores: list[float]) -> float:
    """The least score of the upper of two clusters: the exact 2-means of the scores, on a scale of square roots."""
    ordered = sorted(scores)
    values = [math.sqrt(score) for score in ordered]
    best, best_spread, below, total = 0, 0.0, 0.0, sum(values)
    for count, value in enumerate(values[:-1], 1):
        below += value
        above = len(values) - count
        spread = count * above * ((total - below) / above - below / count) ** 2
        if spread > best_spread:
            best, best_spread = count, spread
    return ordered[best] if ordered else 0
