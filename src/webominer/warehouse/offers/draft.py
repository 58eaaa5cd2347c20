"""Writing what a page says of offers: new ones, changed descriptions, keys and joins."""

from collections import defaultdict
from collections.abc import Collection, Container, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple

from sqlalchemy import Connection

from webominer.model import MAX_AMOUNT, Product
from webominer.model.fields import DESCRIPTION_FIELDS, OFFER_FIELDS
from webominer.values.links import clean_link
from webominer.warehouse.database.batches import columns_of, insert_columns, insert_numbered, update_rows, without_empty
from webominer.warehouse.database.prepared import Columns
from webominer.warehouse.history.sightings import first_states
from webominer.warehouse.offers.candidates import Candidates
from webominer.warehouse.offers.identity import Card
from webominer.warehouse.offers.joining import join_offers
from webominer.warehouse.offers.lists import copy_listings
from webominer.warehouse.schema.base import exact
from webominer.warehouse.schema.offers import offer_keys, offers

_MATCHED = ("category", *(name for name, field in OFFER_FIELDS.items() if field.matched))
_AMOUNTS = tuple(name for name, field in OFFER_FIELDS.items() if field.type == "money")
ITEM_COLUMNS = ("item_key", "item_name", "item_url")
_MAX_COUNT = 2**31 - 1


def storable(product: Product) -> Product:
    """The product as the warehouse will give it back. Zero is no price, and neither is an endless run of digits."""
    changes: dict[str, Any] = {}
    for name in _AMOUNTS:
        if (amount := getattr(product, name)) is not None:
            stored = _amount(amount)
            stored = stored or None if name in ("price", "regular_price") else stored
            if stored is None or stored != amount:
                changes[name] = stored
    if (product.review_count or 0) > _MAX_COUNT:
        changes["review_count"] = None
    if product.url and (url := clean_link(product.url)) != product.url:
        changes["url"] = url
    return replace(product, **changes) if changes else product


def _amount(amount: Decimal | None) -> Decimal | None:
    return exact(amount) if amount is not None and amount.is_finite() and 0 <= amount < MAX_AMOUNT else None


@dataclass(frozen=True, slots=True)
class Source:
    """The page or table that showed some products.

    `categories` is by product name. `detail` says that it is an item's own page, which was `fetched` at one address
    after another was `asked` for. With `run_id`, cards are also told apart from those of the run's other pages.
    `read_before` are the offers that an earlier reading of this very page gave, and `taken` those that an earlier
    part of the same file has had. With `defers_history`, the offers' states are derived later, from many lists at once.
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
    defers_history: bool = False

    def card(self, product: Product) -> Card:
        return Card.of(self.shop_id, storable(product), self.fetched, self.asked)


@dataclass(slots=True)
class Found:
    """The `offers` that a page showed, of which some were `created`, and the variants that it no longer has (`gone`).

    The sightings of the `quiet` ones are no news. The `begun` ones were created with their `first_states`.
    """

    offers: dict[int, Product] = field(default_factory=dict)
    created: set[int] = field(default_factory=set)
    gone: set[int] = field(default_factory=set)
    quiet: set[int] = field(default_factory=set)
    begun: set[int] = field(default_factory=set)


class NewOffer(NamedTuple):
    """An offer to be made. A variant is on the lists of the offer that it is `like`: its parent or a sibling."""

    card: Card
    keys: Set[str]
    columns: Mapping[str, Any]
    like: int | None = None
    quiet: bool = False


class Draft:
    """All that one page means for the `stored` offers, gathered so that it is written in a few statements.

    `simple` and `items` are the candidates without and with variants. Each of `joins` is an offer that the page
    described, and another that has proved to be the same.
    """

    def __init__(self, connection: Connection, source: Source, stored: Candidates) -> None:
        self.connection, self.source, self.stored = connection, source, stored
        simple = stored.simple(source.run_id, source.at, detail=source.detail)
        self.simple = {offer.id: offer for offer in simple if offer.id not in source.taken}
        self.items = stored.items()
        self.found = Found()
        self.changes: dict[int, dict[str, Any]] = {}
        self.keys: defaultdict[int, set[str]] = defaultdict(set)
        self.new: list[NewOffer] = []
        self.joins: list[tuple[int, int]] = []

    def describe(self, id: int, card: Card, *, is_correction: bool = False) -> None:
        """Take a card for a known offer."""
        category = self.source.categories.get(card.product.name)
        self.changes[id] = revision(self.stored.rows[id], card.product, category, self.source, is_correction)
        self.found.offers[id] = card.product
        self.keys[id] |= card.keys

    def add(self, card: Card) -> None:
        """Take a card for a new offer without variants."""
        self.new.append(NewOffer(card, card.keys, {"category": self.source.categories.get(card.product.name)}))

    def write(self) -> Found:
        connection, found = self.connection, self.found
        alike = defaultdict(list)
        for id, changes in self.changes.items():
            if changes:
                alike[tuple(changes)].append({"id": id, **changes})
        for rows in alike.values():
            update_rows(connection, offers, rows)
        filed = [(key, id) for id, own in self.keys.items() for key in own - self.stored.keys[id]]
        for id, new in zip(self._create(), self.new, strict=True):
            found.offers[id] = new.card.product
            found.created.add(id)
            filed += [(key, id) for key in new.keys]
            if new.quiet:
                found.quiet.add(id)
            if new.like:
                copy_listings(connection, new.like, id)
        filed.sort()  # in a long list, neighbours in the index then follow each other
        keys: Columns = {"key": [key for key, _ in filed], "offer_id": [id for _, id in filed]}
        insert_columns(connection, offer_keys, keys, {}, on_conflict="ignore")
        self._join()
        found.gone -= found.offers.keys()
        return found

    def _join(self) -> None:
        """Of two offers that have proved to be one, the older stays, unless the other is a variant."""
        survivor: dict[int, int] = {}
        for described, other in self.joins:
            described = survivor.get(described, described)
            keep, drop = (described, other) if self.stored.rows[described]["item_key"] else sorted((described, other))
            join_offers(self.connection, keep, drop)
            survivor[drop] = keep
            if drop in self.found.offers:
                self.found.offers[keep] = self.found.offers.pop(drop)

    def _create(self) -> Sequence[int]:
        if not self.new:
            return []
        source, cards = self.source, [new.card.product for new in self.new]
        columns = columns_of(cards, DESCRIPTION_FIELDS)
        columns |= {name: [new.columns.get(name) for new in self.new] for name in ("category", *ITEM_COLUMNS)}
        # A variant joins lists whose past may change what its card says of its stock.
        begins = not source.defers_history and not any(new.like for new in self.new)
        if begins:
            columns |= first_states(cards, source.at)
        times = ("described_at", "first_seen", "last_seen", *(["detailed_at"] if source.detail else []))
        shared = {"shop_id": source.shop_id, "needs_matching": True, "held": False, **dict.fromkeys(times, source.at)}
        ids = insert_numbered(self.connection, offers, without_empty(columns), shared)
        self.found.begun.update(ids if begins else ())
        return ids


def revision(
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
