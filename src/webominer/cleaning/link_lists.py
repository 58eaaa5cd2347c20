"""Link lists: blocks with many links for their unlinked words."""

import re

from webominer.cleaning.passages import lines
from webominer.document import NONE, Tree, tags

_FEWEST_LINKS = 3
_SENTENCE_WORDS = 8  # a passage with this many unlinked words is judged by its own links, not by its neighbours'
_LONGEST_LINK = 120  # characters; a longer link is a teaser, whose words are there to be read
_LABEL_WORDS = 4  # no more than this, left beside a removed list, was its heading
# Numbers are not words, or every "(12)" would shelter its link. Chinese and Japanese words are about two characters.
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\W\d_\u3040-\u9fff]+")


def count_words(text: str) -> int:
    return len(_WORD.findall(text))


def link_list_nodes(tree: Tree, kept: bytearray, spared: bytearray, ratio: float) -> list[int]:
    """The nodes in blocks that have more than `ratio` links for each unlinked word.

    Blocks are judged from the inside out, and a list that is gone no longer counts against the block around it.
    Only `kept` nodes count, and `spared` ones are neither counted nor returned.
    """
    links, words = [0] * len(tree), [0] * len(tree)
    free = bytearray(keep and not spare for keep, spare in zip(kept, spared, strict=True))
    for node in tree.texts:
        anchor = tree.anchor[node]
        if kept[node] and (anchor == NONE or spared[node] or tree.text_length(anchor) > _LONGEST_LINK):
            words[node] = count_words(tree.value[node])
    for nodes in lines(tree):
        unlinked = sum(words[node] for node in nodes)
        if unlinked >= _SENTENCE_WORDS and len({tree.anchor[node] for node in nodes} - {NONE}) <= ratio * unlinked:
            start = nodes[0] if tree.anchor[nodes[0]] == NONE else tree.anchor[nodes[0]]
            free[start : nodes[-1] + 1] = bytes(nodes[-1] + 1 - start)
    removed: list[int] = []
    lost_a_list = bytearray(len(tree))
    for node in reversed(range(1, len(tree))):
        links[node] += tree.anchor[node] == node and free[node]
        is_list = links[node] >= _FEWEST_LINKS and links[node] > ratio * max(words[node], 1)
        is_label = lost_a_list[node] and words[node] <= _LABEL_WORDS and not links[node]
        if tree.tag[node] in tags.BLOCKS and (is_list or (is_label and tree.tag[node] != "body")):
            at = node
            while (at := free.find(1, at, tree.end[node])) >= 0:
                removed.append(at)
                free[at] = 0
            links[node], lost_a_list[node] = 0, 1
        parent = tree.parent[node]
        links[parent] += links[node]
        words[parent] += words[node]
        lost_a_list[parent] |= lost_a_list[node]
    return removed
