"""Offers: finding or making the one for each card, and keeping its description up to date."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from typing import Any

from sqlalchemy import Connection, RowMapping, bindparam, insert, select

from webominer.model import MAX_AMOUNT, Product
from webominer.model.fields import DESCRIPTION_FIELDS, OFFER_FIELDS
from webominer.values.links import clean_link
from webominer.warehouse.database.batches import batches, update_rows
from webominer.warehouse.database.engines import is_sqlite, upsert
from webominer.warehouse.history.sightings import sightings_of_visit
from webominer.warehouse.history.suspicion import ONE_VISIT
from webominer.warehouse.offers.identity import Candidate, Card, assign, distinct
from webominer.warehouse.schema.base import exact
from webominer.warehouse.schema.offers import offer_keys, offers

_MATCHED = ("category", *(name for name, field in OFFER_FIELDS.items() if field.matched))
_MAX_COUNT = 2**31 - 1

# Built once, since building a statement takes longer than running it, and these run for every page.
_FILED = select(offer_keys.c.offer_id).where(offer_keys.c.key.in_(bindparam("clues", expanding=True)))
_CANDIDATES = select(*offers.c[("id", "price", "category", "described_at", "detailed_at", *DESCRIPTION_FIELDS)]).where(
    offers.c.id.in_(_FILED)
)
_THEIR_KEYS = select(offer_keys).where(offer_keys.c.offer_id.in_(_FILED))


def _amount(amount: Decimal | None) -> Decimal | None:
    """Zero is no price, and neither is a run of digits longer than any price."""
    return (exact(amount) or None) if amount and amount.is_finite() and 0 < amount < MAX_AMOUNT else None


def storable(product: Product) -> Product:
    """The product as the warehouse will give it back."""
    count = product.review_count
    return replace(
        product,
        price=_amount(product.price),
        regular_price=_amount(product.regular_price),
        shipping=_amount(product.shipping) if product.shipping else product.shipping,
        url=product.url and clean_link(product.url),
        review_count=count if count is None or count <= _MAX_COUNT else None,
    )


def identify(
    connection: Connection,
    shop_id: int,
    products: Sequence[Product],
    at: datetime,
    categories: Mapping[str, str | None],
    *,
    detail: bool = False,
    run_id: int | None = None,
) -> dict[int, Product]:
    """The offer of each distinct product that one page showed at `at`.

    `categories` is by product name. `detail` says that the page is the item's own. With `run_id`, cards are also
    told apart from those of the run's other pages.
    """
    cards = distinct(Card.of(shop_id, storable(product)) for product in products)
    rows, keys = _candidates(connection, cards)
    just_seen = _just_seen(connection, rows, run_id, at, detail) if run_id else set()
    candidates = [Candidate(id, _as_product(row), frozenset(keys[id]), id in just_seen) for id, row in rows.items()]
    chosen = assign(cards, candidates, detail=detail)
    known = {id: card for id, card in zip(chosen, cards, strict=True) if id is not None}
    unknown = [card for id, card in zip(chosen, cards, strict=True) if id is None]

    revised = defaultdict(list)
    for id, card in known.items():
        if changes := _revision(rows[id], card.product, categories.get(card.product.name), at, detail):
            revised[tuple(changes)].append({"id": id, **changes})
    for alike in revised.values():
        update_rows(connection, offers, alike)

    new = _create(connection, shop_id, unknown, categories, at, detail)
    found = known | new
    if filed := [{"key": key, "offer_id": id} for id, card in found.items() for key in card.keys - keys[id]]:
        connection.execute(upsert(connection, offer_keys).on_conflict_do_nothing(), filed)
    return {id: card.product for id, card in found.items()}


def _candidates(connection: Connection, cards: Sequence[Card]) -> tuple[dict[int, RowMapping], dict[int, set[str]]]:
    """The offers that the cards' clues lead to, and all their keys."""
    rows: dict[int, RowMapping] = {}
    keys: dict[int, set[str]] = defaultdict(set)
    for clues in batches({clue for card in cards for clue in card.clues}):
        if found := {row["id"]: row for row in connection.execute(_CANDIDATES, {"clues": clues}).mappings().all()}:
            rows |= found
            for key, id in connection.execute(_THEIR_KEYS, {"clues": clues}).all():
                keys[id].add(key)
    return rows, keys


def _just_seen(
    connection: Connection, rows: Mapping[int, RowMapping], run_id: int, at: datetime, detail: bool
) -> set[int]:
    """The offers that the run has just met on a page of this kind: lists and items' pages word names differently."""
    recent = (
        id
        for id, row in rows.items()
        if abs(at - row["described_at"]) < ONE_VISIT and (row["detailed_at"] == row["described_at"]) == detail
    )
    return {seen.offer_id for seen in sightings_of_visit(connection, recent, run_id, at)}


def _as_product(row: RowMapping) -> Product:
    return Product(price=row["price"], **{field: row[field] for field in DESCRIPTION_FIELDS})


def _revision(row: RowMapping, seen: Product, category: str | None, at: datetime, detail: bool) -> dict[str, Any]:
    """The columns to change. Unknown never overwrites known, and neither does an older page."""
    is_newest = at >= row["described_at"]
    knows_better = "list" if detail else "item_page" if row["detailed_at"] else None
    changes: dict[str, Any] = {}
    for field in DESCRIPTION_FIELDS:
        value = getattr(seen, field)
        may_change = row[field] is None or (is_newest and OFFER_FIELDS[field].merge != knows_better)
        if may_change and value is not None and value != row[field]:
            changes[field] = value
    if category and not row["category"]:
        changes["category"] = category
    if not changes.keys().isdisjoint(_MATCHED):
        changes["needs_matching"] = True
    if at > row["described_at"]:
        changes["described_at"] = at
    if detail and (row["detailed_at"] is None or at > row["detailed_at"]):
        changes["detailed_at"] = at
    return changes


def _create(
    connection: Connection,
    shop_id: int,
    cards: Sequence[Card],
    categories: Mapping[str, str | None],
    at: datetime,
    detail: bool,
) -> dict[int, Card]:
    if not cards:
        return {}
    times = {"described_at": at, "detailed_at": at if detail else None, "first_seen": at, "last_seen": at}
    common = {"shop_id": shop_id, "needs_matching": True, **times}
    described = ({field: getattr(card.product, field) for field in DESCRIPTION_FIELDS} for card in cards)
    rows = [{**common, **fields, "category": categories.get(fields["name"])} for fields in described]
    # SQLite numbers rows in the order given. Asked to promise that, SQLAlchemy would insert them one by one.
    inserting = insert(offers).returning(offers.c.id, sort_by_parameter_order=not is_sqlite(connection))
    ids = connection.scalars(inserting, rows).all()
    return dict(zip(sorted(ids) if is_sqlite(connection) else ids, cards, strict=True))
