"""Whether a few blocks look like cards. Any few differ from each other: a page's header and its foot do too."""

from collections.abc import Sequence

from webominer.document import NONE, Tree, facts
from webominer.document.tree import within
from webominer.mining.products.cards import Card, count_rows
from webominer.mining.products.context import TAG_LABEL, Context

# A card has no more links and characters than this, and shares at least this much structure with its fellows.
_LINKS, _TEXT, _LIKENESS = 20, 2000, 0.6
_SHORTEST_NAME = 7
_LEAD_IN = 200  # characters before the picture: more are the heading and filters of a page around its only card
_NO_PRICE_TAG, _NO_PRODUCT_LINK, _NO_NAME, _LATE_PICTURE, _HOLDS_CARDS = 0.6, 0.7, 0.8, 0.5, 0.3


def plausibility(context: Context, cards: Sequence[Card]) -> float:
    """A factor on the blocks' worth, up to 1."""
    tree = context.tree
    paths = [set(tree.path[card.start : card.stop]) for card in cards]
    counts = count_rows(paths)
    total = 0.0
    for card, own in zip(cards, paths, strict=True):
        shared = sum(counts[path] > 1 for path in own) / len(own) if len(cards) > 1 else 1
        # Three alike vouch for each other; one or two must show more.
        link = 1 if len(cards) > 2 or _has_product_link(tree, card) else _NO_PRODUCT_LINK
        total += min(shared / _LIKENESS, 1) ** 2 * link * _by_itself(context, card)
    return total / len(cards)


def _by_itself(context: Context, card: Card) -> float:
    tree = context.tree
    marks = [context.marks[at] for at in context.mark_range(card.start, card.stop)]
    factor = 1 / max(len(card.find(tree, "a")) / _LINKS, _length(tree, card) / _TEXT, 1)
    if all(context.beside(mark) > TAG_LABEL for mark in marks):
        factor *= _NO_PRICE_TAG
    if tree.text_length(card.start, card.stop) - sum(mark.stop - mark.start for mark in marks) <= _SHORTEST_NAME:
        factor *= _NO_NAME
    if any(tree.text_length(card.start, picture) > _LEAD_IN for picture in card.find(tree, "img")[:1]):
        factor *= _LATE_PICTURE
    if _repeats_picture_and_price(tree, card, [mark.first for mark in marks]):
        factor *= _HOLDS_CARDS
    return factor


def _length(tree: Tree, card: Card) -> int:
    """The card's characters, less those of one absurdly long name."""
    length = tree.text_length(card.start, card.stop)
    if length <= _TEXT:
        return length
    texts = within(tree.texts, card.start, card.stop)
    longest = max(texts, key=lambda node: len(tree.value[node]))
    is_name = tree.anchor[longest] != NONE or tree.facts[longest] & facts.HEADING
    return length - len(tree.value[longest]) if is_name else length


def _has_product_link(tree: Tree, card: Card) -> bool:
    """Whether one target is linked from a picture, and from words or beside a heading."""
    if tree.anchor[card.start] not in (NONE, card.start) or not tree.has("img", card.start, card.stop):
        return False  # a link around the block is the better card
    anchors = card.find(tree, "a")
    pictured = {tree.attr(anchor, "href") for anchor in anchors if tree.has("img", anchor)}
    has_heading = tree.has_heading(card.start, card.stop)
    named = {
        tree.attr(anchor, "href") for anchor in anchors if has_heading or tree.text_length(anchor) >= _SHORTEST_NAME
    }
    return bool(pictured & named - {"", "#"})


def _repeats_picture_and_price(tree: Tree, card: Card, prices: list[int]) -> bool:
    """Whether the first picture and the first price come again, in the same places and after both."""
    pictures = card.find(tree, "img")
    if not pictures or not prices:
        return False
    after = max(pictures[0], prices[0])
    return all(
        any(node > after and tree.path[node] == tree.path[nodes[0]] for node in nodes) for nodes in (pictures, prices)
    )
