"""Ranking the products of a search, from a summary of each that is kept between searches.

A summary counts only while it is true: made on the same basis, with no offer changed or gone stale since, and with
all its offers passing the filters. Any other product is summed up from its offers, so the answer is always the same.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import (
    ColumnElement,
    Connection,
    FromClause,
    Select,
    and_,
    case,
    delete,
    false,
    func,
    insert,
    literal,
    or_,
    select,
    true,
    union,
    union_all,
)

from webominer.warehouse.database.batches import batches
from webominer.warehouse.products import amounts
from webominer.warehouse.products.amounts import Basis
from webominer.warehouse.products.search import (
    HALF_A_CENT,
    IN_STOCK,
    ON_SALE,
    Selection,
    described_products,
    index_products,
    mean_rating,
    offer_conditions,
    rating_conditions,
)
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.schema.products import changed_products, product_summaries

Sort = Literal["relevance", "price", "price-desc", "rating", "shops"]

_SUMMARY = product_summaries.c
_NEVER = 2**40  # seconds since 1970
_Query = Select[*tuple[Any, ...]]


@dataclass(frozen=True, slots=True)
class Hit:
    """A product found. `accessory` marks one that merely goes with what was asked for."""

    product_id: int
    accessory: bool


def _lowest(basis: Basis, amount: ColumnElement[float]) -> ColumnElement[float]:
    """Of a product's offers, the lowest amount that is current and in stock; failing that, the next best known."""
    current = amounts.is_current(basis)
    tiers = (current & IN_STOCK, current & ~IN_STOCK, ~current & IN_STOCK, ~current & ~IN_STOCK)
    return func.coalesce(*(func.min(amount).filter(tier) for tier in tiers))


def _sort_keys(connection: Connection, basis: Basis, sort: Sort | None = None) -> dict[str, ColumnElement[Any]]:
    """What a product is sorted by, over its offers; without `sort`, all that it can be."""
    keys: dict[str, ColumnElement[Any]] = {}
    if sort in ("rating", None):
        keys["rating"] = mean_rating(offers)
    if sort in ("shops", None):
        keys["shops"] = func.count(offers.c.shop_id.distinct())
    if basis.with_shipping:
        keys["total"] = _lowest(basis, amounts.total(connection, basis))
    return keys | {"price": _lowest(basis, amounts.price(connection, basis))}


def _is_outdated(basis: Basis) -> ColumnElement[bool]:
    return (_SUMMARY.basis != basis.digest()) | (_SUMMARY.true_until < int(basis.at.timestamp()))


def needs_summaries(connection: Connection, basis: Basis) -> bool:
    outdated = select(_SUMMARY.product_id).where(_is_outdated(basis))
    return bool(connection.scalar(select(select(changed_products.c.id).exists() | outdated.exists())))


def update_summaries(connection: Connection, basis: Basis, most: int) -> int:
    """Sum up anew at most so many of the products whose summaries are not true, and return their number."""
    ids = set(connection.scalars(select(changed_products.c.product_id).distinct().limit(most)))
    outdated = select(_SUMMARY.product_id).where(_is_outdated(basis), _SUMMARY.product_id.not_in(ids))
    ids.update(connection.scalars(outdated.limit(most - len(ids))))
    # Only the marks that are read before the offers are, as another process may be adding more.
    marks = connection.execute(select(changed_products).where(changed_products.c.product_id.in_(ids))).all()
    price = amounts.price(connection, basis)
    goes_stale = func.min(amounts.stale_from(basis)).filter(amounts.is_current(basis))
    columns = _sort_keys(connection, basis) | {
        "product_id": offers.c.product_id,
        "basis": literal(basis.digest()),
        "true_until": func.coalesce(goes_stale, _NEVER),
        "lowest": func.min(price),
        "highest": func.max(price),
        "offers": func.count(),
        "converted": func.count(price),
        "in_stock": func.count().filter(IN_STOCK),
        "on_sale": func.count().filter(ON_SALE),
    }
    listed = (offers.c.product_id.in_(ids), *offer_conditions(connection, Selection(basis=basis)))
    summed = select(*columns.values()).where(*listed).group_by(offers.c.product_id)
    connection.execute(delete(product_summaries).where(_SUMMARY.product_id.in_(ids)))
    connection.execute(insert(product_summaries).from_select(list(columns), summed))
    index_products(connection, {mark.product_id for mark in marks if mark.lost_offer})
    for some in batches(mark.id for mark in marks):
        connection.execute(delete(changed_products).where(changed_products.c.id.in_(some)))
    return len(ids)


def _has_summaries(connection: Connection, selection: Selection) -> bool:
    if selection.include_gone or selection.shop_ids is not None or selection.basis.with_shipping:
        return False
    return bool(connection.scalar(select(_SUMMARY.basis).limit(1)) == selection.basis.digest())


def _passing(selection: Selection) -> tuple[ColumnElement[bool], ColumnElement[bool]]:
    """Whether a summary shows that all of a product's offers pass the filters, and whether some may."""
    every: list[ColumnElement[bool]] = []
    some: list[ColumnElement[bool]] = []
    if selection.min_price is not None:
        least = float(selection.min_price) - HALF_A_CENT
        every += [_SUMMARY.converted == _SUMMARY.offers, _SUMMARY.lowest >= least]
        some.append(_SUMMARY.highest >= least)
    if selection.max_price is not None:
        most = float(selection.max_price) + HALF_A_CENT
        every += [_SUMMARY.converted == _SUMMARY.offers, _SUMMARY.highest < most]
        some.append(_SUMMARY.lowest < most)
    for count, is_asked in ((_SUMMARY.in_stock, selection.in_stock), (_SUMMARY.on_sale, selection.on_sale)):
        every += [count == _SUMMARY.offers] * is_asked
        some += [count > 0] * is_asked
    rated = [] if selection.min_rating is None else [_SUMMARY.rating >= selection.min_rating - HALF_A_CENT]
    return and_(true(), *every, *rated), and_(*some, *rated, ~and_(*every)) if every else false()


def _found(connection: Connection, selection: Selection, sort: Sort) -> list[_Query]:
    """Queries that between them give a row for each product found, with its sort keys."""
    keys = _sort_keys(connection, selection.basis, sort)
    live: _Query = select(offers.c.product_id, *(key.label(name) for name, key in keys.items()))
    live = live.where(*offer_conditions(connection, selection), *rating_conditions(selection, offers.c.product_id))
    live = live.group_by(offers.c.product_id)
    words = described_products(connection, selection).subquery() if selection.is_described else None
    if not _has_summaries(connection, selection):
        return [_with_words(live, words) if words is not None else live.where(offers.c.product_id > 0)]
    changed = select(changed_products.c.product_id)
    every, some = _passing(selection)
    is_outdated, stored = _is_outdated(selection.basis), [_SUMMARY[name] for name in keys]
    if words is None:
        unsure = union(changed, select(_SUMMARY.product_id).where(is_outdated | some))
        summaries = select(_SUMMARY.product_id, *stored).where(~is_outdated, _SUMMARY.product_id.not_in(changed), every)
        return [summaries, live.where(offers.c.product_id.in_(unsure))]
    source = case((or_(words.c.product_id.in_(changed), is_outdated, some), "offers"), (every, "summary"))
    matches = select(words, *stored, source.label("source"))
    matched = matches.outerjoin(product_summaries, _SUMMARY.product_id == words.c.product_id).cte("matched")
    summaries = select(*matched.c[("product_id", *keys, "accessory", "relevance")]).where(matched.c.source == "summary")
    return [summaries, _with_words(live, matched).where(matched.c.source == "offers")]


def _with_words(live: _Query, words: FromClause) -> _Query:
    fit = (func.max(words.c[name]).label(name) for name in ("accessory", "relevance"))
    return live.add_columns(*fit).join_from(words, offers, offers.c.product_id == words.c.product_id)


def _order(found: FromClause, sort: Sort) -> Sequence[ColumnElement[Any]]:
    """Accessories come last in every order, and the lowest price settles ties."""
    order: list[ColumnElement[Any]] = [found.c.accessory] if "accessory" in found.c else []
    if sort in found.c and sort != "price":
        order.append(found.c[sort].desc().nulls_last())
    costs = [found.c[name] for name in ("total", "price") if name in found.c]
    return [
        *order,
        *((cost.desc() if sort == "price-desc" else cost).nulls_last() for cost in costs),
        found.c.product_id,
    ]


def ranked_products(
    connection: Connection, selection: Selection, sort: Sort, limit: int | None, offset: int
) -> tuple[list[Hit], int]:
    """One page of products, and how many there are in all."""
    parts = _found(connection, selection, sort)
    found = union_all(*parts).subquery()
    order = _order(found, sort)
    if not selection.is_described:
        # Counting in the ranking query would make it keep every product, where it otherwise keeps only one page.
        counts = (
            select(func.count()).select_from(part.with_only_columns(part.selected_columns[0]).subquery())
            for part in parts
        )
        total = sum(connection.execute(count).scalar_one() for count in counts)
        page = select(found.c.product_id).order_by(*order).limit(limit).offset(offset)
        return [Hit(id, False) for id in connection.scalars(page)], total
    counting = select(found.c.product_id, found.c.accessory, func.count().over()).order_by(*order)
    rows = connection.execute(counting.limit(limit).offset(offset)).all()
    counted = rows or (connection.execute(counting.limit(1)).all() if offset else [])
    return [Hit(id, bool(accessory)) for id, accessory, _ in rows], counted[0][2] if counted else 0
