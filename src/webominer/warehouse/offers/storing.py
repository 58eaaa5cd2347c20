"""Offers: finding or making the one for each card and variant, and keeping its description up to date."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from decimal import Decimal
from typing import Any

from sqlalchemy import Connection, insert

from webominer.model import MAX_AMOUNT, Product
from webominer.model.fields import DESCRIPTION_FIELDS, OFFER_FIELDS
from webominer.values.links import clean_link, digest, link_identity
from webominer.warehouse.database.batches import update_rows
from webominer.warehouse.database.engines import is_sqlite, upsert
from webominer.warehouse.history.sightings import is_news_of
from webominer.warehouse.offers.candidates import Candidates, as_item
from webominer.warehouse.offers.identity import Candidate, Card, assign, distinct, duplicates, link_key, pair_off
from webominer.warehouse.offers.joining import forget_prices, join_offers
from webominer.warehouse.offers.likeness import Names, compare_names, differ, is_same_item, photo_identity, plain_name
from webominer.warehouse.offers.lists import copy_listings
from webominer.warehouse.offers.variants import Item, heir, named_variant, pair_variants
from webominer.warehouse.schema.base import exact
from webominer.warehouse.schema.offers import offer_keys, offers

_MATCHED = ("category", *(name for name, field in OFFER_FIELDS.items() if field.matched))
_AMOUNTS = tuple(name for name, field in OFFER_FIELDS.items() if field.type == "money")
_CODES = ("sku", "mpn", "gtin")
_ITEM = ("item_key", "item_name", "item_url")
_MAX_COUNT = 2**31 - 1
# What pairs a card with the offer that an earlier reading of the same page made of it.
_SAME_CARD = (
    lambda card: card.url and link_identity(card.url),
    lambda card: plain_name(card.name),
    lambda card: photo_identity(card.image),
    lambda card: card.price,
)


def storable(product: Product) -> Product:
    """The product as the warehouse will give it back. Zero is no price, and neither is an endless run of digits."""
    amounts: dict[str, Any] = {name: _amount(getattr(product, name)) for name in _AMOUNTS}
    amounts |= {name: amounts[name] or None for name in ("price", "regular_price")}
    count = product.review_count
    count = count if count is None or count <= _MAX_COUNT else None
    return replace(product, url=product.url and clean_link(product.url), review_count=count, **amounts)


def _amount(amount: Decimal | None) -> Decimal | None:
    return exact(amount) if amount is not None and amount.is_finite() and 0 <= amount < MAX_AMOUNT else None


@dataclass(frozen=True, slots=True)
class Source:
    """The page or table that showed some products.

    `categories` is by product name. `detail` says that it is an item's own page, which was `fetched` at one address
    after another was `asked` for. With `run_id`, cards are also told apart from those of the run's other pages.
    `read_before` are the offers that an earlier reading of this very page gave, and `taken` those that an earlier
    part of the same file has had.
    """

    shop_id: int
    at: datetime
    categories: Mapping[str, str | None]
    detail: bool = False
    run_id: int | None = None
    fetched: str | None = None
    asked: str | None = None
    read_before: Collection[int] = ()
    taken: Container[int] = ()

    def card(self, product: Product) -> Card:
        return Card.of(self.shop_id, storable(product), self.fetched, self.asked)


@dataclass(slots=True)
class Found:
    """The `offers` that a page showed, of which some were `created`, and the variants that it no longer has (`gone`).

    The sightings of the `quiet` ones are no news.
    """

    offers: dict[int, Product] = field(default_factory=dict)
    created: set[int] = field(default_factory=set)
    gone: set[int] = field(default_factory=set)
    quiet: set[int] = field(default_factory=set)


def store_offers(connection: Connection, source: Source, simple: Iterable[Product], items: Sequence[Item]) -> Found:
    """Find or make the offers of a page's simple products and of its items' variants, and describe them."""
    cards = distinct(map(source.card, simple))
    own_cards = [
        (source.card(item.product), [Card.of(source.shop_id, storable(each)) for each in item.variants])
        for item in items
    ]
    every_card = [*cards, *(card for item, variants in own_cards for card in (item, *variants))]
    stored = Candidates(connection, (clue for card in every_card for clue in card.clues), source.read_before)
    storing = _Storing(connection, source, stored)
    if items:
        storing.take_items(items, own_cards)
    storing.take_cards(cards)
    return storing.write()


def known_offers(connection: Connection, source: Source, products: Iterable[Product]) -> dict[int, Product]:
    """The simple offers that these products are, if any. Nothing is stored."""
    cards = distinct(map(source.card, products))
    stored = Candidates(connection, (clue for card in cards for clue in card.clues))
    chosen = assign(cards, stored.simple(None, source.at, detail=source.detail), detail=source.detail)
    return {offer.id: card.product for card, offer in zip(cards, chosen, strict=True) if offer}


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
    filing = upsert(connection, offer_keys).on_conflict_do_nothing()
    connection.execute(filing, {"key": link_key(shop_id, url), "offer_id": offer_id})


@dataclass(frozen=True, slots=True)
class _NewOffer:
    """An offer to be made. A variant is on the lists of the offer that it is `like`: its parent or a sibling."""

    card: Card
    keys: set[str]
    columns: Mapping[str, Any]
    like: int | None = None
    quiet: bool = False


class _Storing:
    """Works out all that one page means for the stored offers, and then writes it in a few statements."""

    def __init__(self, connection: Connection, source: Source, stored: Candidates) -> None:
        self._connection, self._source, self._stored = connection, source, stored
        simple = stored.simple(source.run_id, source.at, detail=source.detail)
        self._simple = {offer.id: offer for offer in simple if offer.id not in source.taken}
        self._items = stored.items()
        self._found = Found()
        self._changes: dict[int, dict[str, Any]] = {}
        self._keys: defaultdict[int, set[str]] = defaultdict(set)
        self._new: list[_NewOffer] = []
        self._joins: list[tuple[int, int]] = []

    def take_cards(self, cards: Sequence[Card]) -> None:
        candidates = [*(offer for id, offer in self._simple.items() if id not in self._found.offers), *self._items]
        unknown = {}
        for place, offer in enumerate(assign(cards, candidates, detail=self._source.detail)):
            card = cards[place]
            if offer and offer.with_variants:
                self._take_card_of_item(card, offer)
            elif offer:
                self._describe(offer.id, card, is_correction=False)
                if self._source.detail:
                    self._joins += [(offer.id, other.id) for other in duplicates(card, offer, candidates)]
            else:
                unknown[place] = card.product
        misread = self._pair_with_misread(unknown)
        for place in unknown:
            if place in misread:
                self._describe(misread[place], cards[place], is_correction=True)
            else:
                self._add_simple(cards[place])

    def _pair_with_misread(self, cards: Mapping[int, Product]) -> dict[int, int]:
        """Pair cards that fit no offer with offers that this page gave before and that now fit no card."""
        before = (id for id in sorted(self._source.read_before) if id in self._simple and id not in self._found.offers)
        misread = {id: self._stored.products[id] for id in before}
        if not misread:
            return {}
        paired = pair_off(cards, misread, _SAME_CARD)
        rest = [place for place, card in cards.items() if place not in paired and not card.url]
        taken = set(paired.values())
        others = [id for id, offer in misread.items() if id not in taken and not offer.url]
        return paired | (dict(zip(rest, others, strict=True)) if len(rest) == len(others) else {})

    def _add_simple(self, card: Card) -> None:
        category = self._source.categories.get(card.product.name)
        self._new.append(_NewOffer(card, card.keys, {"category": category}))

    def _take_card_of_item(self, card: Card, item: Candidate) -> None:
        """A card or page that shows no options, of an item that has variants."""
        variants, rows = self._stored.variants_of(item.id), self._stored.rows
        if named := named_variant(card.product, variants, item.product.url, detail=self._source.detail):
            self._describe(named, card, is_correction=False)
            return
        last_to_go = max(rows[id]["gone_at"] or rows[id]["last_seen"] for id in variants)
        present = [id for id in variants if not rows[id]["gone_at"]]
        present = present or [id for id in variants if rows[id]["gone_at"] == last_to_go]
        price = card.product.price
        if self._source.detail and price and all(differ(price, variants[id].price) for id in present):
            self._found.gone.update(present)  # its own page has no options and no variant's price: they are dropped
            self._add_simple(card)
            return
        is_sold_out = self._source.detail and not price and card.product.availability == "OutOfStock"
        for id in present:
            self._found.offers.setdefault(
                id, Product(variants[id].name, availability="OutOfStock" if is_sold_out else None)
            )
            self._keys[id] |= card.keys - {card.sku or ""}

    def take_items(self, items: Sequence[Item], cards: Sequence[tuple[Card, Sequence[Card]]]) -> None:
        heads = [head for head, _ in cards]
        parents = assign(heads, self._simple.values(), detail=self._source.detail)
        by_key = {key: offer for offer in (*self._simple.values(), *self._items) for key in offer.keys}
        known = assign(heads, self._items, detail=self._source.detail)
        for item, (head, variants), parent, family in zip(items, cards, parents, known, strict=True):
            # A variant's own code or address finds its item at a new address, and an offer that stood for it alone.
            own = ((card, key) for card in variants for key in (card.sku, card.link) if key and key != head.link)
            found = [(card, by_key[key]) for card, key in own if key in by_key]
            related = [offer for card, offer in found if _is_related(card, head, offer)]
            family = family or next((offer for offer in related if offer.with_variants), None)
            strays = {offer.id for offer in related if not offer.with_variants and offer is not parent}
            self._take_variants(item, head, variants, parent, family, strays)

    def _take_variants(
        self,
        item: Item,
        head: Card,
        cards: Sequence[Card],
        parent: Candidate | None,
        family: Candidate | None,
        strays: Collection[int],
    ) -> None:
        """`parent` is the offer that stood for the whole item, `family` the item's known variants."""
        stored, source = self._stored, self._source
        siblings = stored.variants_of(family.id) if family else {}
        known = siblings | {id: stored.products[id] for id in strays}
        paired = pair_variants(item, {id: each for id, each in known.items() if id not in self._found.offers})
        quiet = False
        if parent and parent.id not in self._found.offers:
            quiet = not is_news_of(self._connection, parent.id, source.run_id)
            self._dissolve(parent, {place: card.product for place, card in enumerate(cards)}, paired, head, quiet)
        like = parent or family
        key = stored.rows[family.id]["item_key"] if family else digest(f"{head.link} {head.name} {source.at}")
        shared = dict(zip(_ITEM, (key, head.product.name, head.product.url), strict=True))
        category = stored.rows[like.id]["category"] if like else None
        category = category or source.categories.get(head.product.name) or source.categories.get(cards[0].product.name)
        for place, card in enumerate(cards):
            if id := paired.get(place):
                self._describe_variant(id, card, shared, category)
                self._keys[id] |= head.keys
            else:
                columns = {**shared, "category": category}
                self._new.append(_NewOffer(card, card.keys | head.keys, columns, like.id if like else None, quiet))
        if item.complete:
            left = siblings.keys() - paired.values()
            self._found.gone.update(id for id in left if not stored.rows[id]["gone_at"])

    def _dissolve(
        self, parent: Candidate, variants: Mapping[int, Product], paired: dict[int, int], head: Card, quiet: bool
    ) -> None:
        """Make the offer that stood for the whole item one of its variants, so that its history goes on."""
        place = heir(parent.product, variants, head.product.variant)
        if twin := paired.get(place):
            forget_prices(self._connection, parent.id, since=self._stored.rows[twin]["first_seen"])
            self._joins.append((twin, parent.id))
        else:
            paired[place] = parent.id
            self._changes[parent.id] = dict.fromkeys(_CODES)  # they may have been the item's, or another variant's
            self._found.quiet.update([parent.id] if quiet else [])
        for id in set(paired.values()) - {parent.id}:
            copy_listings(self._connection, parent.id, id)
            self._keys[id] |= parent.keys

    def _describe_variant(self, id: int, card: Card, shared: Mapping[str, Any], category: str | None) -> None:
        row = {**self._stored.rows[id], **self._changes.get(id, {})}
        is_newest = self._source.at >= row["described_at"] or not row["item_key"]
        changes = _revision(row, card.product, category, self._source, overrules=is_newest)
        changes |= {name: value for name, value in shared.items() if is_newest and value != row[name]}
        self._changes[id] = self._changes.get(id, {}) | changes
        self._found.offers[id] = card.product
        self._keys[id] |= card.keys

    def _describe(self, id: int, card: Card, *, is_correction: bool) -> None:
        category = self._source.categories.get(card.product.name)
        self._changes[id] = _revision(self._stored.rows[id], card.product, category, self._source, is_correction)
        self._found.offers[id] = card.product
        self._keys[id] |= card.keys

    def write(self) -> Found:
        connection, found = self._connection, self._found
        alike = defaultdict(list)
        for id, changes in self._changes.items():
            if changes:
                alike[tuple(changes)].append({"id": id, **changes})
        for rows in alike.values():
            update_rows(connection, offers, rows)
        for id, new in zip(self._create(), self._new, strict=True):
            found.offers[id], self._keys[id] = new.card.product, new.keys
            found.created.add(id)
            found.quiet.update([id] if new.quiet else [])
            if new.like:
                copy_listings(connection, new.like, id)
        filed = [{"key": key, "offer_id": id} for id, own in self._keys.items() for key in own - self._stored.keys[id]]
        if filed:
            connection.execute(upsert(connection, offer_keys).on_conflict_do_nothing(), filed)
        self._join()
        found.gone -= found.offers.keys()
        return found

    def _join(self) -> None:
        """Of two offers that have proved to be one, the older stays, unless the other is a variant."""
        survivor: dict[int, int] = {}
        for described, other in self._joins:
            described = survivor.get(described, described)
            keep, drop = (described, other) if self._stored.rows[described]["item_key"] else sorted((described, other))
            join_offers(self._connection, keep, drop)
            survivor[drop] = keep
            if drop in self._found.offers:
                self._found.offers[keep] = self._found.offers.pop(drop)

    def _create(self) -> Sequence[int]:
        if not self._new:
            return []
        source, at = self._source, self._source.at
        times = {"described_at": at, "detailed_at": at if source.detail else None, "first_seen": at, "last_seen": at}
        common = {"shop_id": source.shop_id, "needs_matching": True, **times, **dict.fromkeys(_ITEM)}
        rows = [
            {**common, **{name: getattr(new.card.product, name) for name in DESCRIPTION_FIELDS}, **new.columns}
            for new in self._new
        ]
        # SQLite numbers rows in the order given. Asked to promise that, SQLAlchemy would insert them one by one.
        in_order = is_sqlite(self._connection)
        ids = self._connection.scalars(
            insert(offers).returning(offers.c.id, sort_by_parameter_order=not in_order), rows
        )
        return sorted(ids) if in_order else ids.all()


def _is_related(variant: Card, item: Card, offer: Candidate) -> bool:
    """Whether an offer that a variant's code or address found is of that item: shops use "S" or "1" for many."""
    if differ(variant.product.currency, offer.product.currency):
        return False
    if variant.name in offer.keys or item.link in offer.keys:
        return True
    if variant.link in offer.keys:
        return is_same_item(variant.product, offer.product, same_link=True)
    return compare_names(item.product, offer.product) >= Names.REWORDED


def _revision(
    row: Mapping[Any, Any], seen: Product, category: str | None, source: Source, overrules: bool
) -> dict[str, Any]:
    """The columns to change. Unknown never overwrites known.

    Neither does an older page, or one of the kind that knows the field worse, unless it `overrules`.
    """
    at = source.at
    is_newest = at >= row["described_at"]
    knows_better = "list" if source.detail else "item_page" if row["detailed_at"] else None
    changes: dict[str, Any] = {}
    for name in DESCRIPTION_FIELDS:
        value = getattr(seen, name)
        if value is None or value == row[name]:
            continue
        if overrules or row[name] is None or (is_newest and OFFER_FIELDS[name].merge != knows_better):
            changes[name] = value
    if category and not row["category"]:
        changes["category"] = category
    if not changes.keys().isdisjoint(_MATCHED):
        changes["needs_matching"] = True
    if at > row["described_at"]:
        changes["described_at"] = at
    if source.detail and (row["detailed_at"] is None or at > row["detailed_at"]):
        changes["detailed_at"] = at
    return changes
