"""Finding or making the offer for each card of a page."""

from collections.abc import Iterable, Mapping, Sequence

from sqlalchemy import Connection, select

from webominer.model import Product
from webominer.values.links import link_identity, outside_collection
from webominer.warehouse.database.batches import insert_rows
from webominer.warehouse.database.prepared import Prepared, among
from webominer.warehouse.offers.candidates import Candidates, as_item
from webominer.warehouse.offers.draft import Draft, Found, Source, storable
from webominer.warehouse.offers.identity import Card, assign, distinct, duplicates, link_key, pair_off
from webominer.warehouse.offers.likeness import photo_identity, plain_name
from webominer.warehouse.offers.variant_offers import take_card_of_item, take_items
from webominer.warehouse.offers.variants import Item
from webominer.warehouse.schema.offers import offer_keys, offers

# What pairs a card with the offer that an earlier reading of the same page made of it.
_SAME_CARD = (
    lambda card: card.url and link_identity(card.url),
    lambda card: plain_name(card.name),
    lambda card: photo_identity(card.image),
    lambda card: card.price,
)
_FILED_UNDER = Prepared(select(offer_keys.c.offer_id).where(among(offer_keys.c.key, "keys")))


def store_offers(connection: Connection, source: Source, simple: Iterable[Product], items: Sequence[Item]) -> Found:
    """Find or make the offers of a page's simple products and of its items' variants, and describe them."""
    cards = distinct(map(source.card, simple))
    own_cards = [
        (source.card(item.product), [Card.of(source.shop_id, storable(each)) for each in item.variants])
        for item in items
    ]
    every_card = [*cards, *(card for item, variants in own_cards for card in (item, *variants))]
    stored = _candidates(connection, every_card, source.read_before)
    draft = Draft(connection, source, stored)
    if items:
        take_items(draft, items, own_cards)
    _take_cards(draft, cards)
    return draft.write()


def known_offers(connection: Connection, source: Source, products: Iterable[Product]) -> dict[int, Product]:
    """The simple offers that these products are, if any. Nothing is stored."""
    cards = distinct(map(source.card, products))
    stored = _candidates(connection, cards)
    chosen = assign(cards, stored.simple(None, source.at, detail=source.detail), detail=source.detail)
    return {offer.id: card.product for card, offer in zip(cards, chosen, strict=True) if offer}


def _candidates(connection: Connection, cards: Sequence[Card], ids: Iterable[int] = ()) -> Candidates:
    clues = {clue for card in cards for clue in card.clues}
    return Candidates(connection, (), [*_FILED_UNDER.scalars(connection, keys=clues), *ids])


def overlooked(found: Found, misread: Sequence[Product]) -> set[int]:
    """The created offers whose cards an earlier reading of the same page did not have."""
    created = {id: found.offers[id] for id in found.created}
    return created.keys() - pair_off(created, dict(enumerate(misread)), _SAME_CARD).keys()


def offers_at(connection: Connection, shop_id: int, url: str) -> dict[int, Product]:
    """The offers that an address has led to, gone ones too. A variant has its item's name and address."""
    key = link_key(shop_id, url) or ""
    stored = Candidates(connection, [key])
    return {id: as_item(row) for id, row in sorted(stored.rows.items()) if key in stored.keys[id]}


def file_link(connection: Connection, shop_id: int, offer_id: int, url: str) -> None:
    """Have one more address lead to an offer."""
    insert_rows(connection, offer_keys, [{"key": link_key(shop_id, url), "offer_id": offer_id}], on_conflict="ignore")


def file_links_outside_collections(connection: Connection, shop_id: int) -> None:
    """Let a catalogue find the offers that were stored, before they had this key, under a collection's address."""
    within = (offers.c.shop_id == shop_id, offers.c.url.like("%/collections/%/products/%"))
    for id, url in connection.execute(select(offers.c.id, offers.c.url).where(*within)).all():
        file_link(connection, shop_id, id, outside_collection(url) or url)


def _take_cards(draft: Draft, cards: Sequence[Card]) -> None:
    candidates = [*(offer for id, offer in draft.simple.items() if id not in draft.found.offers), *draft.items]
    unknown = {}
    for place, offer in enumerate(assign(cards, candidates, detail=draft.source.detail)):
        card = cards[place]
        if offer and offer.with_variants:
            take_card_of_item(draft, card, offer)
        elif offer:
            draft.describe(offer.id, card)
            if draft.source.detail:
                draft.joins += [(offer.id, other.id) for other in duplicates(card, offer, candidates)]
        else:
            unknown[place] = card.product
    misread = _pair_with_misread(draft, unknown)
    for place in unknown:
        if place in misread:
            draft.describe(misread[place], cards[place], is_correction=True)
        else:
            draft.add(cards[place])


def _pair_with_misread(draft: Draft, cards: Mapping[int, Product]) -> dict[int, int]:
    """Pair cards that fit no offer with offers that this page gave before and that now fit no card."""
    before = (id for id in sorted(draft.source.read_before) if id in draft.simple and id not in draft.found.offers)
    misread = {id: draft.stored.products[id] for id in before}
    if not misread:
        return {}
    paired = pair_off(cards, misread, _SAME_CARD)
    rest = [place for place, card in cards.items() if place not in paired and not card.url]
    taken = set(paired.values())
    others = [id for id, offer in misread.items() if id not in taken and not offer.url]
    return paired | (dict(zip(rest, others, strict=True)) if len(rest) == len(others) else {})
