"""The summary of each product's offers that is kept between searches, and whether it is still true."""

from typing import Any, Literal, get_args

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    CompoundSelect,
    Connection,
    Integer,
    bindparam,
    cast,
    delete,
    func,
    insert,
    literal,
    select,
    union_all,
)

from webominer.warehouse.database.batches import batches
from webominer.warehouse.database.prepared import Prepared
from webominer.warehouse.products import amounts
from webominer.warehouse.products.amounts import Basis
from webominer.warehouse.products.search import (
    IN_STOCK,
    ON_SALE,
    Selection,
    index_products,
    mean_rating,
    offer_conditions,
)
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.schema.products import changed_products, product_summaries

SortKey = Literal["rating", "shops", "total", "price"]

SHOP_BITS = 63  # a shop has the bit of its id modulo this, so several may share one
_SUMMARY = product_summaries.c
_NEVER = 2**40  # seconds since 1970


def sort_key(connection: Connection, basis: Basis, key: SortKey) -> ColumnElement[Any]:
    """One thing that a product is sorted by, over its offers.

    An amount is the lowest that is current and in stock; failing that, the next best known.
    """
    if key == "rating":
        return mean_rating(offers)
    if key == "shops":
        return func.count(offers.c.shop_id.distinct())
    amount, current = (amounts.total if key == "total" else amounts.price)(connection, basis), amounts.is_current(basis)
    tiers = (current & IN_STOCK, current, IN_STOCK)
    return func.coalesce(*(func.min(amount).filter(tier) for tier in tiers), func.min(amount))


def _untrue(digest: Any, at: Any) -> CompoundSelect[int]:
    # Three ranges of one index, where `!=` would read every summary.
    outdated = (
        _SUMMARY.basis < digest,
        _SUMMARY.basis > digest,
        (_SUMMARY.basis == digest) & (_SUMMARY.true_until < at),
    )
    return union_all(select(changed_products.c.product_id), *(select(_SUMMARY.product_id).where(o) for o in outdated))


_ANY_UNTRUE = Prepared(select(_untrue(bindparam("digest"), bindparam("at")).subquery()).limit(1))


def untrue_summaries(basis: Basis) -> CompoundSelect[int]:
    """The products with an offer changed or gone stale since they were summed up, or summed up on another basis."""
    return _untrue(basis.digest(), int(basis.at.timestamp()))


def needs_summaries(connection: Connection, basis: Basis) -> bool:
    return bool(_ANY_UNTRUE.run(connection, digest=basis.digest(), at=int(basis.at.timestamp())))


def update_summaries(connection: Connection, basis: Basis, most: int) -> int:
    """Sum up anew at most so many of the products whose summaries are not true, and return their number."""
    ids = set(connection.scalars(select(untrue_summaries(basis).subquery()).distinct().limit(most)))
    # Only the marks that are read before the offers are, as another process may be adding more.
    marks = connection.execute(select(changed_products).where(changed_products.c.product_id.in_(ids))).all()
    columns = _columns(connection, basis)
    listed = (offers.c.product_id.in_(ids), *offer_conditions(connection, Selection(basis=basis)))
    summed = select(*columns.values()).where(*listed).group_by(offers.c.product_id)
    connection.execute(delete(product_summaries).where(_SUMMARY.product_id.in_(ids)))
    connection.execute(insert(product_summaries).from_select(list(columns), summed))
    index_products(connection, {mark.product_id for mark in marks if mark.lost_offer})
    for some in batches(mark.id for mark in marks):
        connection.execute(delete(changed_products).where(changed_products.c.id.in_(some)))
    return len(ids)


def _columns(connection: Connection, basis: Basis) -> dict[str, ColumnElement[Any]]:
    price, total = amounts.price(connection, basis), amounts.total(connection, basis)
    current = amounts.is_current(basis)
    goes_stale = func.min(amounts.stale_from(basis)).filter(current)
    shop_bit = cast(1, BigInteger).bitwise_lshift(cast(offers.c.shop_id % SHOP_BITS, Integer))
    columns: dict[str, ColumnElement[Any]] = {key: sort_key(connection, basis, key) for key in get_args(SortKey)}
    for suffix, amount in {"": price, "_total": total, "_cost": func.coalesce(total, price)}.items():
        columns |= {f"lowest{suffix}": func.min(amount), f"highest{suffix}": func.max(amount)}
    return columns | {
        "product_id": offers.c.product_id,
        "basis": literal(basis.digest()),
        "true_until": func.coalesce(goes_stale, _NEVER),
        "offers": func.count(),
        "converted": func.count(price),
        "in_stock": func.count().filter(IN_STOCK),
        "on_sale": func.count().filter(ON_SALE),
        "shop_bits": func.sum(shop_bit.distinct()),
        "stocked_price": func.coalesce(*(func.min(price).filter(tier) for tier in (current & IN_STOCK, IN_STOCK))),
        "best_rating": func.max(offers.c.rating),
    }
