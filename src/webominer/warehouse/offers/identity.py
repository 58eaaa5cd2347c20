"""Identity of offers: which stored offer a card is about, so that each item is stored once.

An offer has any number of keys, and a key may lead to several offers: a link that new and refurbished share, or a SKU
that every colour carries. Keys therefore only find candidates, and each card takes the one that it agrees with most.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple
from urllib.parse import parse_qsl

from webominer.model import Product
from webominer.values.links import digest, link_core, link_identity, outside_collection
from webominer.warehouse.offers.likeness import (
    codes,
    differ,
    is_page_of_card,
    is_same_item,
    photo_identity,
    plain_name,
)

# Past this many offers under one key, as when every card links to `/cart`, only those of the card's name are weighed.
_CROWD = 8


def link_key(shop_id: int, url: str | None) -> str | None:
    return digest(f"{shop_id} link {link_identity(url)}") if url else None


class Card(NamedTuple):
    """A product with its keys.

    `look` joins name, photo and the path of the link's `core`, for the many shops that give one item another link in
    each category or at each place in a list. An item's own page may have two more `links`: where it was `fetched`, and
    the address that was `asked` for and led there. A card in a Shopify collection counts as fetched at the item's
    address outside it.

    Its offer is filed under `keys` and looked up by `clues`: two different links are never joined by a name alone.
    """

    product: Product
    link: str | None
    sku: str | None
    name: str
    look: str | None
    core: str
    fetched: str | None
    asked: str | None
    links: frozenset[str]
    keys: frozenset[str]
    clues: frozenset[str]

    @classmethod
    def of(cls, shop_id: int, product: Product, fetched: str | None = None, asked: str | None = None) -> "Card":
        plain = plain_name(product.name)
        photo = product.url and photo_identity(product.image)
        core = link_core(product.url or "") if photo else ""
        link = link_key(shop_id, product.url)
        sku = digest(f"{shop_id} sku {plain_name(product.sku)}") if product.sku else None
        name = digest(f"{shop_id} name {plain}")
        bare = digest(f"{shop_id} bare {plain}")  # the name's key among offers that have no link
        look = digest(f"{shop_id} look {plain} {photo} {_path(core)}") if photo else None
        fetched, asked = link_key(shop_id, fetched or outside_collection(product.url)), link_key(shop_id, asked)
        links = frozenset(filter(None, (link, fetched, asked)))
        telling = links.union(filter(None, (sku, look)))
        keys, clues = telling | {name, link or bare}, telling | {bare if link else name}
        return cls(product, link, sku, name, look, core, fetched, asked, links, keys, clues)


@dataclass(frozen=True, slots=True)
class Candidate:
    """A stored offer, or an item that stands for all its variants, with its keys.

    `just_seen` says that the run has just met it on another page of this kind, `just_listed` that it has on a list,
    and `from_list` that it was last described by a list. Several cards of a page may show an item `with_variants`.
    """

    id: int
    product: Product
    keys: frozenset[str]
    just_seen: bool = False
    just_listed: bool = False
    from_list: bool = False
    with_variants: bool = False


def _folded(text: str | None) -> str | None:
    return text and plain_name(text)


def _path(link: str) -> str:
    return link.partition("?")[0]


def distinct(cards: Iterable[Card]) -> list[Card]:
    """Deduplicate a page's cards: an item that it shows twice, say once as sponsored, is one."""
    first: dict[tuple[object, ...], Card] = {}
    for card in cards:
        item = card.product
        place = (card.look, card.core) if card.look else card.link
        terms = (item.gtin, item.mpn, item.brand, item.price, item.currency, item.condition, item.seller)
        first.setdefault((place, card.sku, card.name, terms), card)
    return list(first.values())


def assign(cards: Sequence[Card], candidates: Iterable[Candidate], *, detail: bool) -> list[Candidate | None]:
    """Each card's offer, or None for a new one. No two cards of a page get the same offer."""
    by_key: dict[str, list[Candidate]] = defaultdict(list)
    by_name: dict[str, list[Candidate]] = defaultdict(list)
    for offer in candidates:
        by_name[plain_name(offer.product.name)].append(offer)
        for key in offer.keys:
            by_key[key].append(offer)
    chosen: list[Candidate | None] = [None] * len(cards)
    if not by_key:
        return chosen
    uses = Counter(key for card in cards for key in card.clues)
    pairs = []
    for place, card in enumerate(cards):
        fitting: dict[int, Candidate] = {}
        for key in filter(by_key.__contains__, card.clues):
            shared = uses[key] > 1 or len(by_key[key]) > 1
            for offer in by_key[key] if len(by_key[key]) <= _CROWD else by_name[plain_name(card.product.name)]:
                if offer.id not in fitting and key in offer.keys and _may_be(card, offer, shared=shared, detail=detail):
                    fitting[offer.id] = offer
        pairs += [((_agreement(card, offer), -offer.id, -place), place, offer) for offer in fitting.values()]
    taken = set()
    for _, place, offer in sorted(pairs, key=lambda pair: pair[0], reverse=True):
        if chosen[place] is None and (offer.with_variants or offer.id not in taken):
            chosen[place] = offer
            taken.add(offer.id)
    return chosen


def duplicates(card: Card, chosen: Candidate, candidates: Iterable[Candidate]) -> list[Candidate]:
    """The other offers that an item's page proves to be the chosen one, since their addresses lead to it too.

    Offers that one link has always shared are not such, nor are those that lists show with other terms or photos.
    """
    found = []
    for offer in candidates:
        ours, theirs = chosen.product, offer.product
        links = card.links & offer.keys
        if offer is chosen or offer.with_variants or not links or links == card.links & chosen.keys:
            continue
        pairs: list[tuple[object, object]] = [
            (ours.seller, theirs.seller),
            (ours.condition or "new", theirs.condition or "new"),
        ]
        pairs += zip(codes(ours), codes(theirs), strict=True)
        # Several variants may name one canonical address. A redirect, or a code alone, shows an item that has moved.
        if card.asked in (None, card.fetched) and card.links & chosen.keys:
            pairs += [(ours.price, theirs.price), (photo_identity(ours.image), photo_identity(theirs.image))]
            pairs += [(plain_name(ours.name), plain_name(theirs.name))]
        if not any(differ(*pair) for pair in pairs) and _may_be(card, offer, shared=True, detail=True):
            found.append(offer)
    return found


def pair_off(
    ours: Mapping[int, Product], theirs: Mapping[int, Product], clues: Iterable[Callable[[Product], Hashable]]
) -> dict[int, int]:
    """Pair two sets of products by each clue in turn. A clue counts where just one unpaired product a side has it."""
    paired: dict[int, int] = {}
    free = dict(theirs)
    for clue in clues:
        left = _by_unique(clue, {place: product for place, product in ours.items() if place not in paired})
        right = _by_unique(clue, free)
        for value in left.keys() & right.keys():
            paired[left[value]] = right[value]
            del free[right[value]]
    return paired


def _by_unique(clue: Callable[[Product], Hashable], products: Mapping[int, Product]) -> dict[Hashable, int]:
    values = {place: clue(product) for place, product in products.items()}
    counts = Counter(values.values())
    return {value: place for place, value in values.items() if value and counts[value] == 1}


def _may_be(card: Card, offer: Candidate, *, shared: bool, detail: bool) -> bool:
    """`shared` says that the key which found the offer also belongs to other cards or offers."""
    seen, known = card.product, offer.product
    if differ(seen.currency, known.currency) or differ(seen.condition, known.condition):
        return False
    if offer.just_seen and (_is_other_page(card, offer) if detail else _are_side_by_side(seen, known)):
        return False
    same_link, same_sku = card.link in offer.keys or card.fetched in offer.keys, card.sku in offer.keys
    other_code = bool(card.sku and known.sku and not same_sku) or differ(codes(seen)[1], codes(known)[1])
    if card.name in offer.keys:
        if same_link or same_sku or card.asked in offer.keys:
            return True
        other_make = any(differ(*map(_folded, pair)) for pair in ((seen.brand, known.brand), (seen.mpn, known.mpn)))
        return not (other_code or other_make) and (card.look not in offer.keys or _same_terms(seen, known))
    if same_sku and (same_link or not shared) and not (card.link and known.url and not same_link):
        return True
    if detail and same_link and offer.from_list and not shared and card.asked in (None, card.fetched):
        return is_page_of_card(seen, known)
    if detail:
        # What is on sale under another name and address is another item, even if the shop gives both one code.
        is_elsewhere = offer.just_listed and known.url and not card.links & offer.keys
        return not is_elsewhere and is_same_item(seen, known, same_link=same_link)
    same_condition = (seen.condition or "new") == (known.condition or "new")
    return not shared and not other_code and same_condition and is_same_item(seen, known, same_link=same_link)


def _is_other_page(card: Card, offer: Candidate) -> bool:
    """Of two items' pages in one run. Saved pages come under one link when they are loaded with the shop's address,
    and variants with their own addresses and prices may name one canonical address."""
    is_new_address = card.fetched is not None and card.fetched not in offer.keys
    return card.name not in offer.keys or (is_new_address and differ(card.product.price, offer.product.price))


def _are_side_by_side(seen: Product, known: Product) -> bool:
    """Of two cards of one run: another price and another description make two offers, as they do on one page."""
    other_name = plain_name(seen.name) != plain_name(known.name)
    other_condition = (seen.condition or "new") != (known.condition or "new")
    other_photo = not seen.url and differ(seen.image, known.image)
    other_terms = other_name or other_condition or other_photo or differ(seen.seller, known.seller)
    return differ(seen.price, known.price) and other_terms


def _same_terms(seen: Product, known: Product) -> bool:
    """Of two links that look alike. No parameter that may name the item has two values in them. One in another folder,
    or with one more such parameter, must have the known price: it may be the outlet's own stock, or a variant."""
    cores = [link_core(each.url or "").partition("?")[2].partition("#") for each in (seen, known)]
    ours, theirs = (dict(parse_qsl(query, keep_blank_values=True)) for query, _, _ in cores)
    if differ(seen.seller, known.seller) or any(ours[name] != theirs[name] for name in ours.keys() & theirs.keys()):
        return False
    routes = {route for _, _, route in cores}
    paths = {_path(link_identity(each.url or "")) for each in (seen, known)}
    same_price = known.price in (None, seen.price, seen.regular_price)
    return len(routes) == 1 and (same_price or (len(paths) == 1 and ours == theirs))


def _agreement(card: Card, offer: Candidate) -> tuple[bool | Decimal, ...]:
    """The evidence, strongest first."""
    seen, known = card.product, offer.product
    return (
        card.sku in offer.keys,
        card.fetched in offer.keys,
        card.link in offer.keys,
        card.name in offer.keys,
        seen.gtin == known.gtin,
        (seen.brand, seen.mpn) == (known.brand, known.mpn),
        (seen.condition or "new") == (known.condition or "new"),
        seen.seller == known.seller,
        seen.currency == known.currency,
        seen.image == known.image,
        -abs((seen.price or Decimal(0)) - (known.price or Decimal(0))),
    )
