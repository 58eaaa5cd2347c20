"""Storing variants: each is an offer, and the offer that once stood for their whole item becomes one of them."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from webominer.model import Product
from webominer.values.links import digest
from webominer.warehouse.history.sightings import is_news_of
from webominer.warehouse.offers.draft import ITEM_COLUMNS, Draft, NewOffer, revision
from webominer.warehouse.offers.identity import Candidate, Card, assign
from webominer.warehouse.offers.joining import forget_prices
from webominer.warehouse.offers.likeness import Names, compare_names, differ, is_same_item
from webominer.warehouse.offers.lists import copy_listings
from webominer.warehouse.offers.variants import Item, heir, named_variant, pair_variants

_CODES = ("sku", "mpn", "gtin")
_TELLING_SKU = 6  # characters; a shorter one may be just the size


def take_card_of_item(draft: Draft, card: Card, item: Candidate) -> None:
    """Take a card or page without options, of an item that has variants. It mostly shows only that they are there."""
    variants, rows = draft.stored.variants_of(item.id), draft.stored.rows
    if named := named_variant(card.product, variants, item.product.url, detail=draft.source.detail):
        draft.describe(named, card)
        if not draft.source.detail:  # a list need not have a card for each, so only their page can drop the others
            for id in (id for id in variants if not rows[id]["gone_at"]):
                draft.found.offers.setdefault(id, Product(variants[id].name))
        return
    last_to_go = max(rows[id]["gone_at"] or rows[id]["last_seen"] for id in variants)
    present = [id for id in variants if not rows[id]["gone_at"]]
    present = present or [id for id in variants if rows[id]["gone_at"] == last_to_go]
    price = card.product.price
    if draft.source.detail and price and all(differ(price, variants[id].price) for id in present):
        draft.found.gone.update(present)  # its own page has no options and no variant's price: they are dropped
        draft.add(card)
        return
    is_sold_out = draft.source.detail and not price and card.product.availability == "OutOfStock"
    for id in present:
        draft.found.offers.setdefault(
            id, Product(variants[id].name, availability="OutOfStock" if is_sold_out else None)
        )
        draft.keys[id] |= card.keys - {card.sku or ""}


def take_items(draft: Draft, items: Sequence[Item], cards: Sequence[tuple[Card, Sequence[Card]]]) -> None:
    """Take items with their variants. `cards` has each item's own card, and those of its variants."""
    heads = [head for head, _ in cards]
    parents = assign(heads, draft.simple.values(), detail=draft.source.detail)
    by_key = {key: offer for offer in (*draft.simple.values(), *draft.items) for key in offer.keys}
    known = assign(heads, draft.items, detail=draft.source.detail)
    for item, (head, variants), parent, family in zip(items, cards, parents, known, strict=True):
        # A variant's own code or address finds its item at a new address, and an offer that stood for it alone.
        own = ((card, key) for card in variants for key in (card.sku, card.link) if key and key != head.link)
        found = [(card, by_key[key]) for card, key in own if key in by_key]
        related = [offer for card, offer in found if _is_related(card, head, offer)]
        family = family or next((offer for offer in related if offer.with_variants), None)
        strays = {offer.id for offer in related if not offer.with_variants and offer is not parent}
        _take_variants(draft, item, head, variants, parent, family, strays)


def _take_variants(
    draft: Draft,
    item: Item,
    head: Card,
    cards: Sequence[Card],
    parent: Candidate | None,
    family: Candidate | None,
    strays: Collection[int],
) -> None:
    """Take one item. `parent` stood for all of it, each of the `strays` for a variant; `family` has the rest."""
    stored, source = draft.stored, draft.source
    siblings = stored.variants_of(family.id) if family else {}
    known = siblings | {id: stored.products[id] for id in strays}
    paired = pair_variants(item, {id: each for id, each in known.items() if id not in draft.found.offers})
    quiet = bool(strays) and not family  # the item was known, under the names of some variants
    if parent and parent.id not in draft.found.offers:
        quiet = not is_news_of(draft.connection, parent.id, source.run_id)
        _dissolve(draft, parent, {place: card.product for place, card in enumerate(cards)}, paired, head, quiet)
    like = parent or family
    key = stored.rows[family.id]["item_key"] if family else digest(f"{head.link} {head.name} {source.at}")
    shared = dict(zip(ITEM_COLUMNS, (key, head.product.name, head.product.url), strict=True))
    category = stored.rows[like.id]["category"] if like else None
    category = category or source.categories.get(head.product.name) or source.categories.get(cards[0].product.name)
    for place, card in enumerate(cards):
        if id := paired.get(place):
            _describe_variant(draft, id, card, shared, category)
            draft.keys[id] |= head.keys
        else:
            columns = {**shared, "category": category}
            draft.new.append(NewOffer(card, card.keys | head.keys, columns, like.id if like else None, quiet))
    if item.complete:
        left = siblings.keys() - paired.values()
        draft.found.gone.update(id for id in left if not stored.rows[id]["gone_at"])


def _dissolve(
    draft: Draft, parent: Candidate, variants: Mapping[int, Product], paired: dict[int, int], head: Card, quiet: bool
) -> None:
    """Make the offer that stood for the whole item one of its variants, so that its history goes on."""
    place = heir(parent.product, variants, head.product.variant)
    if twin := paired.get(place):
        forget_prices(draft.connection, parent.id, since=draft.stored.rows[twin]["first_seen"])
        draft.joins.append((twin, parent.id))
    else:
        paired[place] = parent.id
        draft.changes[parent.id] = dict.fromkeys(_CODES)  # they may have been the item's, or another variant's
        draft.found.quiet.update([parent.id] if quiet else [])
    for id in set(paired.values()) - {parent.id}:
        copy_listings(draft.connection, parent.id, id)
        draft.keys[id] |= parent.keys


def _describe_variant(draft: Draft, id: int, card: Card, shared: Mapping[str, Any], category: str | None) -> None:
    row = {**draft.stored.rows[id], **draft.changes.get(id, {})}
    is_newest = draft.source.at >= row["described_at"] or not row["item_key"]
    changes = revision(row, card.product, category, draft.source, overrules=is_newest)
    changes |= {name: value for name, value in shared.items() if is_newest and value != row[name]}
    draft.changes[id] = draft.changes.get(id, {}) | changes
    draft.found.offers[id] = card.product
    draft.keys[id] |= card.keys


def _is_related(variant: Card, item: Card, offer: Candidate) -> bool:
    """Whether an offer that a variant's code or address found is of that item: shops use "S" or "1" for many."""
    if differ(variant.product.currency, offer.product.currency):
        return False
    if variant.name in offer.keys or item.link in offer.keys:
        return True
    if variant.link in offer.keys:
        return is_same_item(variant.product, offer.product, same_link=True)
    is_telling = offer.with_variants and len(variant.product.sku or "") >= _TELLING_SKU
    return is_telling or compare_names(item.product, offer.product) >= Names.REWORDED
