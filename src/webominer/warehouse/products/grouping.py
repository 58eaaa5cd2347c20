"""Which offers make up which product, and the index by which a new offer finds its like."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import JSON, Connection, Select, bindparam, cast, delete, func, select, update

from webominer.model import Product
from webominer.model.schema import MAX_ID
from webominer.warehouse.database.batches import insert_columns, insert_numbered
from webominer.warehouse.database.engines import is_sqlite
from webominer.warehouse.database.prepared import Prepared, among
from webominer.warehouse.schema.base import Id
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.schema.products import match_keys, products

_GROUPING_LOCK = 0x5765624F47  # any number that other programs are unlikely to lock
_DESCRIBING = ("name", "price", "currency", "brand", "sku", "mpn", "gtin", "description", "condition", "variant")
_MEMBER = select(*offers.c["id", "shop_id", "product_id", "category", "gone_at"], *offers.c[_DESCRIBING])
_MEMBERS = _MEMBER.order_by(offers.c.id)
_BY_ID = Prepared(_MEMBERS.where(among(offers.c.id, "ids")))
_BY_PRODUCT = Prepared(_MEMBERS.where(among(offers.c.product_id, "ids")))
_UNMATCHED = Prepared(
    _MEMBER.where(among(offers.c.id, "ids"), offers.c.needs_matching).with_for_update(skip_locked=True)
)
_PRODUCTS_OF = Prepared(select(*offers.c["id", "product_id"]).where(among(offers.c.id, "ids")))
_BY_KEY = Prepared(select(match_keys).where(among(match_keys.c.key, "keys")))
_DELETE_KEYS = Prepared(delete(match_keys).where(among(match_keys.c.offer_id, "ids")))
_NAMES_AT_ONCE = 5000


@dataclass(frozen=True, slots=True)
class Member:
    """An offer as grouping sees it."""

    id: int
    shop_id: int
    product_id: int | None
    category: str | None
    gone: bool
    item: Product


def _members(rows: Iterable[Sequence[Any]]) -> list[Member]:
    return [
        Member(id, shop_id, product_id, category, bool(gone_at), Product(**dict(zip(_DESCRIBING, own, strict=True))))
        for id, shop_id, product_id, category, gone_at, *own in rows
    ]


def lock_grouping(connection: Connection) -> None:
    """Wait for other processes that group, which would found the same product twice. SQLite has one writer anyway."""
    if not is_sqlite(connection):
        connection.execute(select(func.pg_advisory_xact_lock(_GROUPING_LOCK)))


def has_unmatched(connection: Connection) -> bool:
    return bool(connection.scalar(select(select(offers.c.id).where(offers.c.needs_matching).exists())))


def unmatched_ids(connection: Connection) -> list[int]:
    """The offers that are new or described anew, the oldest first."""
    return sorted(connection.scalars(select(offers.c.id).where(offers.c.needs_matching)))


def unmatched_names(connection: Connection) -> Iterator[tuple[int, str]]:
    """The id and name of each of those."""
    query = select(*offers.c["id", "name"]).where(offers.c.needs_matching).order_by(offers.c.id)
    for rows in connection.execute(query, execution_options={"yield_per": _NAMES_AT_ONCE}).partitions():
        yield from rows


def unmatched(connection: Connection, offer_ids: Sequence[int]) -> list[Member]:
    """Those of some offers that still need matching, in that order, but for any that a crawl is writing just now."""
    rows = {row.id: row for row in _UNMATCHED.run(connection, ids=offer_ids)}
    return _members(rows[id] for id in offer_ids if id in rows)


def members_by_id(connection: Connection, offer_ids: Iterable[int]) -> dict[int, Member]:
    rows = _BY_ID.run(connection, ids=[id for id in offer_ids if 0 < id <= MAX_ID])
    return {member.id: member for member in _members(rows)}


def members_by_product(connection: Connection, product_ids: Iterable[int]) -> dict[int, list[Member]]:
    found = defaultdict(list)
    for member in _members(_BY_PRODUCT.run(connection, ids=list(product_ids))):
        found[member.product_id or 0].append(member)
    return dict(found)


def products_of(connection: Connection, offer_ids: Iterable[int]) -> dict[int, int]:
    return {id: product_id for id, product_id in _PRODUCTS_OF.run(connection, ids=list(offer_ids)) if product_id}


def new_product(connection: Connection) -> int:
    return new_products(connection, 1)[0]


def new_products(connection: Connection, count: int) -> Sequence[int]:
    return insert_numbered(connection, products, {"merged_into": [None] * count}, {}) if count else ()


def assign_products(connection: Connection, product_by_offer: Mapping[int, int], *, matched: bool = False) -> None:
    """In one statement: with one for each offer, SQLite would save its pages each time, in case a trigger fails."""
    if not product_by_offer:
        return
    each = func.json_each if is_sqlite(connection) else func.json_each_text
    pairs = each(bindparam("pairs", dict(product_by_offer), JSON)).table_valued("key", "value")
    values = {"product_id": cast(pairs.c.value, Id), **({"needs_matching": False} if matched else {})}
    connection.execute(update(offers).where(offers.c.id == cast(pairs.c.key, Id)).values(values))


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
    _DELETE_KEYS.run(connection, ids=offer_ids)


def offers_by_key(connection: Connection, keys: Collection[int]) -> dict[int, list[int]]:
    """The offers under each of some keys."""
    found: dict[int, list[int]] = {key: [] for key in keys}
    for key, offer_id in _BY_KEY.run(connection, keys=keys):
        found[key].append(offer_id)
    return found


def insert_keys(connection: Connection, offers_by_key: Mapping[int, Sequence[int]]) -> None:
    """Add offers to the match index."""
    in_order = sorted(offers_by_key)
    keys = [key for key in in_order for _ in offers_by_key[key]]
    ids = [id for key in in_order for id in offers_by_key[key]]
    insert_columns(connection, match_keys, {"key": keys, "offer_id": ids}, {})
