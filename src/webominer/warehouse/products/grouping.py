"""Which offers make up which product, and the index by which a new offer finds its like."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, Select, bindparam, delete, func, insert, select, update

from webominer.model import Product
from webominer.model.schema import MAX_ID
from webominer.warehouse.database.batches import batches, insert_rows, update_rows
from webominer.warehouse.database.engines import is_sqlite
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.schema.products import match_keys, products

_GROUPING_LOCK = 0x5765624F47  # any number that other programs are unlikely to lock
_DESCRIBING = ("name", "price", "currency", "brand", "sku", "mpn", "gtin", "description", "condition", "variant")
_NEW_PRODUCT = insert(products).returning(products.c.id)  # built once, as that takes longer than running it
_BY_KEY = select(match_keys).where(match_keys.c.key.in_(bindparam("keys", expanding=True)))
_MEMBER = select(*offers.c["id", "shop_id", "product_id", "category", "gone_at"], *offers.c[_DESCRIBING])


@dataclass(frozen=True, slots=True)
class Member:
    """An offer as grouping sees it."""

    id: int
    shop_id: int
    product_id: int | None
    category: str | None
    gone: bool
    item: Product


def _member(row: Row[*tuple[Any, ...]]) -> Member:
    item = Product(**dict(zip(_DESCRIBING, row[-len(_DESCRIBING) :], strict=True)))
    return Member(row.id, row.shop_id, row.product_id, row.category, row.gone_at is not None, item)


def _members(connection: Connection, query: Select[*tuple[Any, ...]]) -> list[Member]:
    return [_member(row) for row in connection.execute(query.order_by(offers.c.id))]


def lock_grouping(connection: Connection) -> None:
    """Wait for other processes that group, which would found the same product twice. SQLite has one writer anyway."""
    if not is_sqlite(connection):
        connection.execute(select(func.pg_advisory_xact_lock(_GROUPING_LOCK)))


def has_unmatched(connection: Connection) -> bool:
    return bool(connection.scalar(select(select(offers.c.id).where(offers.c.needs_matching).exists())))


def unmatched(connection: Connection, limit: int) -> list[Member]:
    """The oldest offers that are new or described anew, but for those that a crawl is writing just now."""
    return _members(connection, _MEMBER.where(offers.c.needs_matching).limit(limit).with_for_update(skip_locked=True))


def members_by_id(connection: Connection, offer_ids: Iterable[int]) -> dict[int, Member]:
    queries = (_MEMBER.where(offers.c.id.in_(ids)) for ids in batches(id for id in offer_ids if 0 < id <= MAX_ID))
    return {member.id: member for query in queries for member in _members(connection, query)}


def members_by_product(connection: Connection, product_ids: Iterable[int]) -> dict[int, list[Member]]:
    found = defaultdict(list)
    for ids in batches(product_ids):
        for member in _members(connection, _MEMBER.where(offers.c.product_id.in_(ids))):
            found[member.product_id or 0].append(member)
    return dict(found)


def products_of(connection: Connection, offer_ids: Iterable[int]) -> dict[int, int]:
    grouped = select(offers.c.id, offers.c.product_id).where(offers.c.product_id.is_not(None))
    queries = (grouped.where(offers.c.id.in_(ids)) for ids in batches(offer_ids))
    return {offer_id: product_id for query in queries for offer_id, product_id in connection.execute(query)}


def new_product(connection: Connection) -> int:
    return int(connection.execute(_NEW_PRODUCT, {"merged_into": None}).scalar_one())


def assign_products(connection: Connection, product_by_offer: Mapping[int, int], *, matched: bool = False) -> None:
    done = {"needs_matching": False} if matched else {}
    update_rows(connection, offers, [{"id": id, "product_id": to, **done} for id, to in product_by_offer.items()])


def anchors(connection: Connection, product_ids: Collection[int]) -> dict[int, tuple[int, int | None]]:
    """For some products and those merged into them: the product that has its offers now, and its anchor if any."""
    query = select(products).where(products.c.id.in_(product_ids) | products.c.merged_into.in_(product_ids))
    return {row.id: (row.merged_into or row.id, row.anchor_id) for row in connection.execute(query)}


def set_anchor(connection: Connection, product_id: int, anchor_id: int, leads_to: int) -> None:
    """Tie a product's id to an offer, which is now in the product `leads_to`."""
    place = {"anchor_id": anchor_id, "merged_into": None if leads_to == product_id else leads_to}
    connection.execute(update(products).where(products.c.id == product_id).values(place))


def redirect(connection: Connection, emptied: int, successor: int) -> None:
    """Lead the id of a product that has lost its offers, and those that led to it, to its successor."""
    led_there = (products.c.id == emptied) | (products.c.merged_into == emptied)
    connection.execute(update(products).where(led_there).values(merged_into=successor))


def current_product(connection: Connection, product_id: int) -> int | None:
    """The product that has this one's offers now. None for an unknown id, or when its offers were all removed."""
    if not 0 < product_id <= MAX_ID:
        return None
    current = select(func.coalesce(products.c.merged_into, products.c.id)).where(products.c.id == product_id)
    stocked: Select[int] = select(offers.c.product_id).where(offers.c.product_id.in_(current))
    return connection.scalar(stocked.limit(1))


def delete_keys(connection: Connection, offer_ids: Collection[int]) -> None:
    connection.execute(delete(match_keys).where(match_keys.c.offer_id.in_(offer_ids)))


def offers_by_key(connection: Connection, keys: Iterable[int]) -> defaultdict[int, list[int]]:
    found = defaultdict(list)
    for some in batches(keys):
        for key, offer_id in connection.execute(_BY_KEY, {"keys": some}).all():
            found[key].append(offer_id)
    return found


def insert_keys(connection: Connection, entries: Iterable[tuple[int, int]]) -> None:
    """Add to the match index; each entry is a key and an offer's id."""
    insert_rows(connection, match_keys, [{"key": key, "offer_id": id} for key, id in sorted(entries)])
