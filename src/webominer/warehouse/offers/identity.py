"""Identity of offers: which stored offer a card is about, so that each item is stored once.

An offer has any number of keys, and a key may lead to several offers: a link that new and refurbished share, or a SKU
that every colour carries. Keys therefore only find candidates, and each card takes the one that it agrees with most.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from webominer.model import Product
from webominer.values.links import digest, link_core, link_identity

_NUMBER = re.compile(r"\d+")
_WORD = re.compile(r"\w+")
# Past this many offers under one key, as when every card links to `/cart`, only those of the card's name are weighed.
_CROWD = 8


def _plain(name: str) -> str:
    return " ".join(name.casefold().split())


@dataclass(frozen=True, slots=True)
class Card:
    """A product with its keys.

    `bare` is the name's key among offers that have no link. `look` joins name, photo and the link's core, for the many
    shops that give one item another link in each category or at each place in a list.
    """

    product: Product
    link: str | None
    sku: str | None
    name: str
    bare: str
    look: str | None

    @classmethod
    def of(cls, shop_id: int, product: Product) -> "Card":
        link = digest(f"{shop_id} link {link_identity(product.url)}") if product.url else None
        sku = digest(f"{shop_id} sku {_plain(product.sku)}") if product.sku else None
        name = _plain(product.name)
        look = None
        if product.url and product.image:
            look = digest(f"{shop_id} look {name} {product.image} {link_core(product.url)}")
        return cls(product, link, sku, digest(f"{shop_id} name {name}"), digest(f"{shop_id} bare {name}"), look)

    @property
    def keys(self) -> set[str]:
        """What its offer is filed under."""
        return {self.link or self.bare, self.sku or self.name, self.look or self.name, self.name}

    @property
    def clues(self) -> set[str]:
        """What it is looked up by. Two different links are never joined by a name alone."""
        return {key for key in (self.link, self.sku, self.look, self.bare if self.link else self.name) if key}


@dataclass(frozen=True, slots=True)
class Candidate:
    """A stored offer, with its keys. `just_seen` says that the run has just met it on another page of this kind."""

    id: int
    product: Product
    keys: frozenset[str]
    just_seen: bool


def distinct(cards: Iterable[Card]) -> list[Card]:
    """Deduplicate a page's cards: an item that it shows twice, say once as sponsored, is one."""
    first: dict[tuple[object, ...], Card] = {}
    for card in cards:
        item = card.product
        terms = (item.gtin, item.price, item.currency, item.condition, item.seller)
        first.setdefault((card.look or card.link, card.sku, card.name, terms), card)
    return list(first.values())


def assign(cards: Sequence[Card], candidates: Iterable[Candidate], *, detail: bool) -> list[int | None]:
    """Each card's offer, or None for a new one. No two cards of a page get the same offer."""
    by_key: dict[str, list[Candidate]] = defaultdict(list)
    by_name: dict[str, list[Candidate]] = defaultdict(list)
    for offer in candidates:
        by_name[_plain(offer.product.name)].append(offer)
        for key in offer.keys:
            by_key[key].append(offer)
    uses = Counter(key for card in cards for key in card.clues)
    pairs = []
    for place, card in enumerate(cards):
        namesakes = by_name[_plain(card.product.name)]
        for key in card.clues:
            shared = uses[key] > 1 or len(by_key[key]) > 1
            for offer in by_key[key] if len(by_key[key]) <= _CROWD else namesakes:
                if key in offer.keys and _may_be(card, offer, shared=shared, detail=detail):
                    pairs.append((_agreement(card, offer), -offer.id, -place))
    chosen: list[int | None] = [None] * len(cards)
    taken = set()
    for _, negative_id, negative_place in sorted(pairs, reverse=True):
        if chosen[-negative_place] is None and negative_id not in taken:
            chosen[-negative_place] = -negative_id
            taken.add(negative_id)
    return chosen


def _differ(one: str | None, other: str | None) -> bool:
    return bool(one and other and one != other)


def _may_be(card: Card, offer: Candidate, *, shared: bool, detail: bool) -> bool:
    """`shared` says that the key which found the offer also belongs to other cards or offers."""
    seen, known = card.product, offer.product
    if _differ(seen.currency, known.currency) or _differ(seen.condition, known.condition):
        return False
    # Saved pages of several items come under one link when they are loaded with the shop's address.
    if offer.just_seen and (card.name not in offer.keys if detail else _are_side_by_side(seen, known)):
        return False
    same_link, same_sku = card.link in offer.keys, card.sku in offer.keys
    other_sku = bool(card.sku and known.sku and not same_sku)
    other_gtin = _differ(seen.gtin and seen.gtin.lstrip("0"), known.gtin and known.gtin.lstrip("0"))
    if card.name in offer.keys:
        if same_link or same_sku:
            return True
        return not (other_sku or other_gtin) and (card.look not in offer.keys or _same_terms(seen, known))
    if same_sku and (same_link or not shared) and not (card.link and known.url and not same_link):
        return True
    if detail:
        # An item's own page words its name and its codes differently from its card, so the link alone decides.
        return not shared or _is_reworded(seen, known)
    same_condition = (seen.condition or "new") == (known.condition or "new")
    return not shared and not other_sku and not other_gtin and same_condition and _is_reworded(seen, known)


def _are_side_by_side(seen: Product, known: Product) -> bool:
    """Of two cards of one run: another price and another description make two offers, as they do on one page."""
    other_name = _plain(seen.name) != _plain(known.name)
    other_condition = (seen.condition or "new") != (known.condition or "new")
    other_photo = not seen.url and _differ(seen.image, known.image)
    other_price = bool(seen.price and known.price and seen.price != known.price)
    return other_price and (other_name or other_condition or other_photo or _differ(seen.seller, known.seller))


def _same_terms(seen: Product, known: Product) -> bool:
    """Of two links that look alike. One in another folder and at another price may be the outlet's own stock."""
    paths = {link_identity(each.url or "").partition("?")[0] for each in (seen, known)}
    same_price = known.price in (None, seen.price, seen.regular_price)
    return not _differ(seen.seller, known.seller) and (same_price or len(paths) == 1)


def _is_reworded(seen: Product, known: Product) -> bool:
    """A link that keeps no word, no photo and no price, as `/deal-of-the-day` does, has passed to another item."""
    words = set(_WORD.findall(_plain(seen.name))) & set(_WORD.findall(_plain(known.name)))
    kept_something = bool(words) or seen.price == known.price or bool(seen.image and seen.image == known.image)
    return kept_something and _same_numbers(seen.name, known.name)


def _same_numbers(one: str, other: str) -> bool:
    """A new wording may add or drop numbers, but 128 GB turning into 256 GB is another item."""
    first, second = set(_NUMBER.findall(one)), set(_NUMBER.findall(other))
    return first <= second or second <= first


def _agreement(card: Card, offer: Candidate) -> tuple[bool | Decimal, ...]:
    """The evidence, strongest first."""
    seen, known = card.product, offer.product
    return (
        card.sku in offer.keys,
        card.link in offer.keys,
        card.name in offer.keys,
        seen.gtin == known.gtin,
        (seen.condition or "new") == (known.condition or "new"),
        seen.seller == known.seller,
        seen.currency == known.currency,
        seen.image == known.image,
        -abs((seen.price or Decimal(0)) - (known.price or Decimal(0))),
    )
