"""Cutting what is left of a page, once products, forms and advertisements are taken, into blocks."""

from dataclasses import dataclass, field

from webominer.document import NONE, Tree, facts
from webominer.document.tags import BLOCKS
from webominer.document.tree import LINE

_LIST_TAGS = frozenset(("ul", "ol", "dl", "menu"))
_LIST_DEPTH = 4  # levels from a link up to its list
# A line with this many characters outside links is prose, and its links are words of it.
_PROSE = 25


@dataclass(slots=True)
class Block:
    """Links under one holder, or lines of text under one, or a picture. `texts` are the text nodes of its lines."""

    holder: int
    start: int
    links: list[int] = field(default_factory=list)
    texts: list[int] = field(default_factory=list)
    picture: int = NONE


def cut_blocks(tree: Tree, taken: bytearray) -> list[Block]:
    """Blocks in page order. `taken` marks the nodes that belong to other tuples."""
    lines = _lines(tree, taken)
    prose = [line for line in lines if _is_prose(tree, line)]
    in_prose = {tree.anchor[node] for line in prose for node in line}
    links = [link for link in tree.find("a") if not taken[link] and tree.anchor[link] == link and link not in in_prose]
    pictures = [
        Block(node, node, picture=node)
        for node in tree.find("img")
        if not taken[node] and tree.anchor[node] == NONE and tree.veil[node] == NONE
    ]
    return sorted(_link_blocks(tree, links) + _text_blocks(tree, prose) + pictures, key=lambda block: block.start)


def _lines(tree: Tree, taken: bytearray) -> list[list[int]]:
    lines: list[list[int]] = []
    is_open = False
    for node in tree.texts:
        if taken[node] or tree.veil[node] != NONE or tree.facts[node] & (facts.CONTROL | facts.NOSCRIPT):
            is_open = False
        elif is_open and tree.gap[node] != LINE:
            lines[-1].append(node)
        else:
            lines.append([node])
            is_open = True
    return lines


def _is_prose(tree: Tree, line: list[int]) -> bool:
    if len(line) == 1 and len(tree.value[line[0]]) < _PROSE:
        return False
    unlinked = [tree.value[node] for node in line if tree.anchor[node] == NONE and len(tree.value[node]) > 3]
    return sum(map(len, unlinked)) >= _PROSE and not tree.facts[line[0]] & facts.HEADING


def _text_blocks(tree: Tree, prose: list[list[int]]) -> list[Block]:
    """Paragraphs that follow each other under one parent, with nothing much between them, are one text."""
    blocks: list[Block] = []
    for line in prose:
        paragraph = next(node for node in tree.ancestors(line[0]) if tree.tag[node] in BLOCKS)
        holder = tree.parent[paragraph] if tree.tag[paragraph] in ("p", "li") else paragraph
        if blocks and blocks[-1].holder == holder and not tree.text_length(blocks[-1].texts[-1] + 1, line[0]):
            blocks[-1].texts += line
        else:
            blocks.append(Block(holder, line[0], texts=line))
    return blocks


def _link_blocks(tree: Tree, links: list[int]) -> list[Block]:
    """Links are grouped by their list element, else by the lowest element that they share with a neighbour."""
    by_holder: dict[int, Block] = {}
    for before, link, after in zip([NONE, *links], links, [*links[1:], NONE], strict=False):
        holder = _list_of(tree, link)
        if holder == NONE:
            shared = [tree.common_ancestor(link, other) for other in (before, after) if _are_fellows(tree, link, other)]
            holder = max(shared, default=link)
        if holder not in by_holder:
            by_holder[holder] = Block(holder, link)
        by_holder[holder].links.append(link)
    return list(by_holder.values())


def _list_of(tree: Tree, link: int) -> int:
    node = link
    for _ in range(_LIST_DEPTH):
        if (node := tree.parent[node]) == NONE or tree.tag[node] in _LIST_TAGS:
            return node
    return NONE


def _are_fellows(tree: Tree, link: int, other: int) -> bool:
    """Two links with one tag path, and no more than a separator or a count between them."""
    if other == NONE or tree.path[link] != tree.path[other]:
        return False
    first, second = sorted((link, other))
    return tree.text_length(min(tree.end[first], second), second) <= 8
