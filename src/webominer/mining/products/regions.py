"""Data regions: runs of similar blocks that each hold a price.

Every ancestor of a price is a possible card, and those with one tag path form a possible region. The region whose
blocks bring the most different names, links and pictures wins; then the same is asked of what remains.
"""

import heapq
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from webominer.document import NONE, Tree
from webominer.mining.products.cards import Card, count_rows, template_of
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


class _Block(NamedTuple):
    names: set[str]
    links: set[str]
    pictures: set[str]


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

    def block(self, card: Card) -> _Block:
        tree, document, text = self.tree, self.context.document, self.text
        names, links, pictures = set[str](), set[str](), set[str]()
        for start, stop in card.spans:
            names.update([name for name in text[start:stop] if name and (len(name) > 12 or _WORD.search(name))][:40])
            links.update(map(self.target, tree.find("a", start, stop)[:20]))
            for picture in tree.find("img", start, stop)[:8]:
                pictures.add(document.image(picture) or tree.attr(picture, "alt"))
        if (anchor := tree.anchor[card.start]) != NONE:
            links.add(self.target(anchor))
        links.discard("")
        pictures.discard("")
        return _Block(names, links, pictures)

    def target(self, anchor: int) -> str:
        return self.tree.attr(anchor, "href").partition("#")[0]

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
            if tree.has("a", tree.parent[node]):
                texts.setdefault(tree.path[node], []).append(node)
        return groups + [cards for nodes in texts.values() for cards in spread_cards(self.context, nodes)]

    def _only_wrapped(self, nodes: list[int], by_path: dict[int, list[int]]) -> bool:
        """Each block has a parent to itself, so the parents are the same cards, more whole."""
        parents = {self.tree.parent[node] for node in nodes}
        if len(nodes) == 1:
            return self.tree.end[nodes[0]] == self.tree.end[min(parents)] and min(parents) == nodes[0] - 1 > 0
        return len(parents) == len(nodes) > _FEW and self.tree.path[min(parents)] in by_path

    def is_free(self, card: Card) -> bool:
        if self.taken.find(1, card.start, card.stop) < 0:
            return True
        return len(card.spans) > 1 and not any(self.taken.find(1, start, stop) >= 0 for start, stop in card.spans)

    def most_worth(self, cards: list[Card]) -> float:
        """What these blocks would be worth if every link, picture and name in them were their own."""
        tree, worth = self.tree, 0.0
        for start, stop, _ in cards:
            is_linked = tree.anchor[start] != NONE or tree.has("a", start, stop)
            worth += (1 if is_linked else _UNLINKED) * (1 if tree.has("img", start, stop) else _UNPICTURED)
        return worth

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
        for card, name, link, picture in zip(cards, names, links, pictures, strict=True):
            if (name or (link and picture)) and (link or picture or len(blocks) > 2):
                kept.append(card)
                worth += (
                    max(name, min(link, picture) * (1 if name else 0.5))
                    * max(link, _UNLINKED)
                    * max(picture, _UNPICTURED)
                )
        return Region(tuple(kept), worth * plausibility(self.context, kept) if 0 < len(kept) <= _FEW else worth)

    def is_list(self, card: Card) -> bool:
        """Whether a block holds several products, and not the many priced options of one."""
        targets = set(map(self.target, self.tree.find("a", card.start, card.stop)[:60]))
        return len(self.context.mark_range(card.start, card.stop)) > 2 and not 0 < len(targets) <= _FEW

    def regions(self) -> list[Region]:
        # A candidate is rated only once it could be the best, and by then most have lost their blocks to a better one.
        queue = [(-round(self.most_worth(cards), 3), self.order(cards), cards, False) for cards in self.candidates()]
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
            pictured = set(map(self.target, {tree.anchor[picture] for picture in card.find(tree, "img")} - {NONE}))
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
        others = []
        parents = {tree.parent[start] for start in starts}
        if len(parents) > 1:
            rows = {row for parent in parents if parent > 0 for row in tree.children(tree.parent[parent])}
            parents |= {row for row in rows if tree.path[row] == tree.path[min(parents)] and len(parents) < len(cards)}
        for parent in parents:
            siblings = [node for node in tree.children(parent) if tree.path[node] == tree.path[cards[0].start]]
            rest = [Card.of(tree, node) for node in siblings if node not in starts]
            # A shelf of tiles with a price or two among them, beside a priced one, is not of products.
            if len(parents) == 1 or len(rest) <= max(2 * (len(siblings) - len(rest)), 4):
                others += [one for one in rest if self.is_free(one) and not self.context.mark_range(*one.spans[0])]
        return self.built_like(cards, others) if others else []

    def built_like(self, cards: list[Card], others: list[Card]) -> list[Card]:
        """Those of the other blocks that have the cards' structure, and content of their own."""
        tree, model, usual, template = self.tree, self.block(cards[0]), _usual_paths(self.tree, cards), None
        found = []
        for card in others:
            if len(usual.intersection(tree.path[card.start : card.stop])) < _PRICELESS_LIKENESS * len(usual):
                continue
            block = self.block(card)
            if block.names - model.names and (block.links - model.links if model.links else block.pictures):
                template = template or template_of(tree, cards)
                if len(template & template_of(tree, [card])) >= _PRICELESS_LIKENESS * len(template):
                    found.append(card)
        return found


def _usual_paths(tree: Tree, cards: list[Card]) -> set[int]:
    sample = cards[:: len(cards) // 30 + 1]
    paths = count_rows([tree.path[card.start : card.stop] for card in sample])
    return {path for path, count in paths.items() if 3 * count >= 2 * len(sample)}


def _are_elements(tree: Tree, cards: list[Card]) -> bool:
    return all(len(spans) == 1 and stop == tree.end[start] for start, stop, spans in cards)


def _own_shares(values: list[set[str]]) -> list[float]:
    """For each block, 1 when it has a value that no other has, 1/2 when its rarest is in two blocks, and so on."""
    counts = count_rows(values)
    return [1 / min(map(counts.__getitem__, own)) if own else 0.0 for own in values]


def find_regions(context: Context) -> list[Region]:
    """Regions that do not overlap, the worthiest first."""
    return _Finder(context).regions() if context.marks else []
