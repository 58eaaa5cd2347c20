"""Which cards an audit checks."""

from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import chain, zip_longest

from webominer.crawler.cards import Card
from webominer.values.links import digest

_SURE = 0.9  # a reading with less confidence is doubtful


def in_order_of_interest(
    cards: Collection[Card], passed_shapes: Collection[str], changed_links: Collection[str], seed: int
) -> list[Card]:
    """The cards, ordered so that the first few cover the most.

    They are grouped by shape, by whether the price has changed, and by whether the reading is doubtful. Groups take
    turns: new shapes first, then changed prices, then doubtful readings. `seed` varies the choice from run to run.
    """
    groups: defaultdict[tuple[bool, bool, bool, str], list[Card]] = defaultdict(list)
    names = Counter(card.name for card in cards)  # a name that several cards share may be a label or a brand
    for card in sorted(cards, key=lambda card: digest(f"{seed} {card.name}")):
        is_sure = names[card.name] == 1 and (card.confidence is None or card.confidence >= _SURE)
        groups[card.shape in passed_shapes, card.url not in changed_links, is_sure, card.shape].append(card)
    of_shape: Counter[str] = Counter()
    turns = {}
    for key in sorted(groups, key=lambda key: key[:3]):
        turns[key] = of_shape[key[3]]  # each shape has its first turn before any has a second
        of_shape[key[3]] += 1
    return _interleaved(*(groups[key] for key in sorted(turns, key=turns.__getitem__)))


def favouring(cards: list[Card], shapes: Collection[str]) -> list[Card]:
    """The same cards, of which every other one has one of these shapes for as long as there are any."""
    return _interleaved([c for c in cards if c.shape in shapes], [c for c in cards if c.shape not in shapes])


def _interleaved(*groups: list[Card]) -> list[Card]:
    return [card for card in chain.from_iterable(zip_longest(*groups)) if card]
