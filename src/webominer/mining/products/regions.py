"""Data regions: runs of similar blocks that each hold a price.

Every ancestor of a price is a possible card, and those with one tag path form a possible region. The region whose
blocks bring the most different names, links and pictures wins; then the same is asked of what remains.
"""

import heapq
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, partial
from statistics import median

from webominer.document import NONE, Document, Tree
from webominer.document.tree import within
from webominer.mining.products.cards import Card, template_of
from webominer.mining.products.context import TAG_LABEL, Context
from webominer.mining.products.plausibility import plausibility
from webominer.mining.products.spreads import spread_cards

# What a block is worth as a card when it has no link, or no picture, of its own.
_UNLINKED = 0.45
_UNPICTURED = 0.45
_WORD = re.compile(r"[^\W\d]{3}|[\u2e80-\ud7ff]{2}")
_DIGITS = re.compile(r"[\d.,]+")
# A block this many times the size of its fellows is a container that happens to share their path.
_OVERSIZE = 6
# How much of a region's usual structure a block needs, to be a card without showing a price.
_PRICELESS_LIKENESS = 0.5
_CONTAINER_LIKENESS = 0.5
_FEW = 5  # a region this small must also look like cards
_MOST_REGIONS = 60


@dataclass(frozen=True, slots=True)
class Region:
    cards: tuple[Card, ...]
    worth: float  # the number of cards, each counted by how complete it is

    @property
    def completeness(self) -> float:
        return self.worth / len(self.cards)


@dataclass(frozen=True, slots=True)
class _Block:
    card: Card
    names: frozenset[str]
    links: frozenset[str]
    pictures: frozenset[str]


class _Finder:
    def __init__(self, context: Context) -> None:
        self.context, self.tree = context, context.tree
        tree = self.tree
        self.taken = bytearray(len(tree))
        priced = {node for mark in context.marks for node in (mark.first, mark.last)}
        # Without its digits, "Our price $5" is the same in every card, and so names nothing.
        self.text = tree.value.copy()
        for node in priced:
            self.text[node] = _DIGITS.sub("", self.text[node]) if len(self.text[node]) > TAG_LABEL else ""
        self.words = [node for node in tree.texts if len(self.text[node]) > 12 or _WORD.search(self.text[node])]
        self.links = tree.find("a")
        self.pictures = tree.find("img")
        self.address = cache(partial(_address, context.document))

    def block(self, card: Card) -> _Block:
        value, address = self.text, self.address
        names, links, pictures = set[str](), set[str](), set[str]()
        for start, stop in card.spans:
            names.update([value[node] for node in within(self.words, start, stop)[:40]])
            links.update(map(address, within(self.links, start, stop)[:20]))
            pictures.update(map(address, within(self.pictures, start, stop)[:8]))
        if (anchor := self.tree.anchor[card.start]) != NONE:
            links.add(address(anchor))
        return _Block(card, frozenset(names), frozenset(links - {""}), frozenset(pictures - {""}))

    def candidates(self) -> list[list[Card]]:
        tree, seen, by_path = self.tree, set[int](), dict[int, list[int]]()
        for mark in self.context.marks:
            node = tree.parent[mark.first]
            while node > 0 and node not in seen:
                seen.add(node)
                by_path.setdefault(tree.path[node], []).append(node)
                node = tree.parent[node]
        groups = []
        for nodes in by_path.values():
            nodes.sort()
            if not self._only_wrapped(nodes, by_path):
                groups.append([Card.of(tree, node) for node in nodes])
                groups.extend(spread_cards(self.context, nodes))
                if 1 < len(nodes) <= _FEW:  # a lone result may share its path with a filter or a banner by chance
                    sizes = Counter(map(tree.text_length, nodes))  # twins are no lone result
                    groups.extend([Card.of(tree, node)] for node in nodes if sizes[tree.text_length(node)] == 1)
        # In pages laid out with line breaks, a price may have no element of its own.
        texts: dict[int, list[int]] = {}
        for node in dict.fromkeys(mark.first for mark in self.context.marks):
            if tree.find("a", tree.parent[node]):
                texts.setdefault(tree.path[node], []).append(node)
        return groups + [cards for nodes in texts.values() for cards in spread_cards(self.context, nodes)]

    def _only_wrapped(self, nodes: list[int], by_path: dict[int, list[int]]) -> bool:
        """Each block has a parent to itself, so the parents are the same cards, more whole."""
        parents = {self.tree.parent[node] for node in nodes}
        if len(nodes) == 1:
            return self.tree.end[nodes[0]] == self.tree.end[min(parents)] and min(parents) == nodes[0] - 1 > 0
        return len(parents) == len(nodes) > _FEW and self.tree.path[min(parents)] in by_path

    def is_free(self, card: Card) -> bool:
        return not any(self.taken.find(1, start, stop) >= 0 for start, stop in card.spans)

    def rate(self, cards: Iterable[Card]) -> Region:
        cards = [card for card in cards if self.is_free(card)]
        if len(cards) > 2:
            usual = median(card.stop - card.start for card in cards)
            cards = [card for card in cards if card.stop - card.start <= _OVERSIZE * usual or not self.is_list(card)]
        blocks = [self.block(card) for card in cards]
        names = _own_shares([block.names for block in blocks])
        links = _own_shares([block.links for block in blocks])
        pictures = _own_shares([block.pictures for block in blocks])
        worth, kept = 0.0, []
        for block, name, link, picture in zip(blocks, names, links, pictures, strict=True):
            if (name or (link and picture)) and (link or picture or len(blocks) > 2):
                kept.append(block.card)
                worth += (
                    max(name, min(link, picture) * (1 if name else 0.5))
                    * max(link, _UNLINKED)
                    * max(picture, _UNPICTURED)
                )
        return Region(tuple(kept), worth * plausibility(self.context, kept) if 0 < len(kept) <= _FEW else worth)

    def is_list(self, card: Card) -> bool:
        """Whether a block holds several products, and not the many priced options of one."""
        targets = {self.address(link) for link in within(self.links, card.start, card.stop)[:60]}
        return len(self.context.mark_range(card.start, card.stop)) > 2 and not 0 < len(targets) <= _FEW

    def regions(self) -> list[Region]:
        # A region is never worth more than its number of blocks, so most candidates need not be rated at all.
        queue = [(-float(len(cards)), self.order(cards), cards, False) for cards in self.candidates()]
        heapq.heapify(queue)
        found: list[Region] = []
        while queue and len(found) < _MOST_REGIONS:
            worth, _, cards, rated = heapq.heappop(queue)
            if not rated or not all(map(self.is_free, cards)):
                if cards := list((region := self.rate(cards)).cards):
                    heapq.heappush(queue, (-round(region.worth, 3), self.order(cards), cards, True))
                continue
            kept = self.lifted(self.without_containers(cards))
            worth, cards = worth * len(kept) / len(cards), kept
            cards = sorted(cards + [card for group in self.by_path(cards) for card in self.priceless(group)])
            for card in cards:
                for start, stop in card.spans:
                    self.taken[start:stop] = b"\1" * (stop - start)
            found.append(Region(tuple(cards), -worth))
        return found

    @staticmethod
    def order(cards: list[Card]) -> int:
        """Of equal worth, many blocks are best taken whole, and a lone block as tightly as it can be."""
        size = sum(stop - start for card in cards for start, stop in card.spans)
        return size if len(cards) == 1 else -size

    def without_containers(self, cards: list[Card]) -> list[Card]:
        """Leave out blocks that are built unlike the rest and hold several pictures and prices: they are lists."""
        if len(cards) < 4:
            return cards
        tree, usual = self.tree, _usual_paths(self.tree, cards)

        def is_container(card: Card) -> bool:
            paths = set(tree.path[card.start : card.stop])
            if len(paths & usual) >= _CONTAINER_LIKENESS * min(len(paths), len(usual)):
                return False
            pictured = set(map(self.address, {tree.anchor[picture] for picture in card.find(tree, "img")} - {NONE}))
            return len(self.context.mark_range(card.start, card.stop)) > 1 and len(pictured) > 1

        return [card for card in cards if not is_container(card)] or cards

    def lifted(self, cards: list[Card]) -> list[Card]:
        """Widen cards to the siblings that hold one each; the region's path may end deeper than that."""
        tree, starts = self.tree, [card.start for card in cards]
        if len(cards) < 2 or not _are_elements(tree, cards):
            return cards
        tops = []
        for before, top, after in zip([0, *starts], starts, [*starts[1:], len(tree)], strict=False):
            while tree.parent[top] > before and tree.end[tree.parent[top]] <= after:
                top = tree.parent[top]
            tops.append(top)
        siblings = Counter((tree.parent[top], tree.path[top]) for top in tops)
        wide = [Card.of(tree, top) for top in tops]
        return [
            whole
            if siblings[tree.parent[whole.start], tree.path[whole.start]] > 2
            and whole.stop - whole.start <= 3 * (card.stop - card.start)
            and self.is_free(whole)
            else card
            for card, whole in zip(cards, wide, strict=True)
        ]

    def by_path(self, cards: list[Card]) -> list[list[Card]]:
        groups: dict[int, list[Card]] = {}
        for card in cards:
            groups.setdefault(self.tree.path[card.start], []).append(card)
        return list(groups.values())

    def priceless(self, cards: list[Card]) -> list[Card]:
        """Siblings of the cards that are built like them but show no price, such as sold-out products."""
        tree = self.tree
        if not _are_elements(tree, cards):
            return []
        starts = {card.start for card in cards}
        usual, template = _usual_paths(tree, cards), None
        parents = {tree.parent[start] for start in starts}
        if len(parents) > 1:
            rows = {row for parent in parents if parent > 0 for row in tree.children(tree.parent[parent])}
            parents |= {row for row in rows if tree.path[row] == tree.path[min(parents)] and len(parents) < len(cards)}
        model = self.block(cards[0])
        found = []
        for parent in parents:
            siblings = [node for node in tree.children(parent) if tree.path[node] == tree.path[cards[0].start]]
            others = [Card.of(tree, node) for node in siblings if node not in starts]
            # A shelf of tiles with a price or two among them, beside a priced one, is not of products.
            if len(parents) > 1 and len(others) > max(2 * (len(siblings) - len(others)), 4):
                continue
            for card in filter(self.is_free, others):
                block, paths = self.block(card), tree.path[card.start : card.stop]
                is_own = block.names - model.names and (block.links - model.links if model.links else block.pictures)
                is_alike = len(usual.intersection(paths)) >= _PRICELESS_LIKENESS * len(usual)
                if is_own and is_alike and not self.context.mark_range(card.start, card.stop):
                    template = template or template_of(tree, cards)
                    if len(template & template_of(tree, [card])) >= _PRICELESS_LIKENESS * len(template):
                        found.append(card)
        return found


def _usual_paths(tree: Tree, cards: list[Card]) -> set[int]:
    sample = cards[:: len(cards) // 30 + 1]
    paths = Counter(path for card in sample for path in set(tree.path[card.start : card.stop]))
    return {path for path, count in paths.items() if 3 * count >= 2 * len(sample)}


def _address(document: Document, node: int) -> str:
    if document.tree.tag[node] == "img":
        return document.image(node) or document.tree.attr(node, "alt")
    return document.tree.attr(node, "href").partition("#")[0]


def _are_elements(tree: Tree, cards: list[Card]) -> bool:
    return all(card == Card.of(tree, card.start) for card in cards)


def _own_shares(values: list[frozenset[str]]) -> list[float]:
    """For each block, 1 when it has a value that no other has, 1/2 when its rarest is in two blocks, and so on."""
    counts = Counter(value for own in values for value in own)
    return [1 / min(map(counts.__getitem__, own)) if own else 0.0 for own in values]


def find_regions(context: Context) -> list[Region]:
    """Regions that do not overlap, the worthiest first."""
    return _Finder(context).regions() if context.marks else []
