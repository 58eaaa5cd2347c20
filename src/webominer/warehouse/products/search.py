"""Finding offers by their words and state, and ranking their products. Both databases give the same answers."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from decimal import Decimal
from typing import Any, Literal

from sqlalchemy import (
    ColumnElement,
    Connection,
    FromClause,
    Select,
    case,
    cast,
    column,
    delete,
    func,
    literal,
    select,
    table,
)
from sqlalchemy.dialects.postgresql import TSQUERY

from webominer.warehouse.database.batches import insert_rows
from webominer.warehouse.database.engines import is_sqlite
from webominer.warehouse.history.prices import currencies
from webominer.warehouse.products import amounts
from webominer.warehouse.products.amounts import Basis
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.schema.products import offer_terms

Sort = Literal["relevance", "price", "price-desc", "rating", "shops"]
# The spellings of one word of a query, each a run of terms that must all be there. "monit*" is a prefix.
Spellings = tuple[tuple[str, ...], ...]

_HALF_A_CENT = 0.005  # converted amounts are shown rounded, and a limit holds for what is shown
_FIRST_COUNTED, _COUNTED_FURTHER = 1000, 16  # offers, and times as many in each later round
_INDEX = table("offer_search", column("rowid"), column("terms"), column("offer_search"))
_IN_STOCK = offers.c.availability.is_distinct_from("OutOfStock")


@dataclass(frozen=True, slots=True)
class OfferTerms:
    """An index entry: `subject` is what it is, not what it is for; `kind` its nouns; `terms` all that finds it."""

    offer_id: int
    brand: str
    subject: Sequence[str]
    kind: Sequence[str]
    accessory: Sequence[str]
    category: Sequence[str]
    terms: Sequence[str]


@dataclass(frozen=True, slots=True)
class Selection:
    """A query in the warehouse's terms. Its limits are on the `basis`."""

    required: tuple[Spellings, ...] = ()
    words: tuple[str, ...] = ()
    wants_accessory: bool = False
    brand: tuple[str, ...] = ()
    category: tuple[str, ...] = ()
    shop_ids: tuple[int, ...] | None = None
    basis: Basis = field(default_factory=Basis)
    min_price: Decimal | None = None
    max_price: Decimal | None = None
    min_rating: float | None = None
    in_stock: bool = False
    on_sale: bool = False
    include_gone: bool = False

    @property
    def currency(self) -> str | None:
        return self.basis.currency

    @property
    def is_described(self) -> bool:
        """Whether it asks for any words."""
        return bool(self.required or self.brand or self.category)


@dataclass(frozen=True, slots=True)
class Hit:
    """A product found. `accessory` marks one that merely goes with what was asked for."""

    product_id: int
    accessory: bool


def index_offers(connection: Connection, entries: Sequence[OfferTerms]) -> None:
    rows = [asdict(entry) | {"terms": " ".join(entry.terms)} for entry in entries]
    for row in rows:
        row |= {name: f" {' '.join(row[name])} " for name in ("subject", "kind", "accessory", "category")}
    connection.execute(delete(offer_terms).where(offer_terms.c.offer_id.in_(entry.offer_id for entry in entries)))
    insert_rows(connection, offer_terms, rows)


def currencies_by_use(connection: Connection) -> list[str]:
    """The offers' currencies, commonest first. Counting stops once their order is sure."""
    counts: dict[str, int] = {}
    unsure, most = currencies(connection), _FIRST_COUNTED
    while len(unsure) > 1:
        for currency in unsure:
            some = select(offers.c.currency).where(offers.c.currency == currency).limit(most).subquery()
            counts[currency] = connection.execute(select(func.count()).select_from(some)).scalar_one()
        unsure = [currency for currency in unsure if counts[currency] == most]
        most *= _COUNTED_FURTHER
    return sorted(counts, key=lambda currency: -counts[currency]) or unsure


def _has(words: ColumnElement[str], word: str) -> ColumnElement[bool]:
    """Whether a column of words has one. Terms are letters and digits only, so none needs escaping."""
    return words.like(f"% {word} %")


def _full_text(connection: Connection, required: Sequence[Spellings]) -> ColumnElement[bool]:
    sqlite = is_sqlite(connection)
    both, either, prefix, quote = (" AND ", " OR ", "*", '"') if sqlite else (" & ", " | ", ":*", "'")

    def term(text: str) -> str:
        return f"{quote}{text.rstrip('*')}{quote}{prefix if text.endswith('*') else ''}"

    query = both.join(f"({either.join(f'({both.join(map(term, way))})' for way in ways)})" for ways in required)
    return _INDEX.c.offer_search.match(query) if sqlite else _INDEX.c.terms.bool_op("@@")(cast(query, TSQUERY))


def _rating(of: FromClause) -> ColumnElement[Any]:
    """The mean rating over all reviews; a rating without a count stands for one."""
    weight, is_rated = case((of.c.review_count > 0, of.c.review_count), else_=1), of.c.rating.is_not(None)
    return func.sum(of.c.rating * weight).filter(is_rated) / func.sum(weight).filter(is_rated)


def _is_listed(of: FromClause) -> ColumnElement[bool]:
    """Whether an offer is not gone. `IS TRUE` keeps SQLite off the index on `gone_at`, which is nearly all null."""
    listed: ColumnElement[bool] = of.c.gone_at.is_(None)
    return listed.is_(True)


def _state(connection: Connection, selection: Selection) -> list[ColumnElement[bool]]:
    """What an offer must itself satisfy to be shown under its product."""
    found: list[ColumnElement[bool]] = []
    if not selection.include_gone:
        found += [_is_listed(offers), offers.c.price.is_not(None)]
    if selection.shop_ids is not None:
        found.append(offers.c.shop_id.in_(selection.shop_ids))
    cost = amounts.price(connection, selection.basis)
    if selection.basis.with_shipping:
        cost = func.coalesce(amounts.total(connection, selection.basis), cost)
    if selection.min_price is not None:
        found.append(cost >= float(selection.min_price) - _HALF_A_CENT)
    if selection.max_price is not None:
        found.append(cost < float(selection.max_price) + _HALF_A_CENT)
    if selection.in_stock:
        found.append(_IN_STOCK)
    if selection.on_sale:
        found.append(offers.c.regular_price > offers.c.price)
    return found


def _described(connection: Connection, selection: Selection) -> Select[int, int, int]:
    """The products of which any offer is described as asked, whether each is an accessory, and its relevance."""
    found = [_has(offer_terms.c.category, word) for word in selection.category]
    found += [_has(offer_terms.c.subject, word) for word in selection.brand]
    accessory = (offer_terms.c.accessory != "  ") & literal(bool(selection.required) and not selection.wants_accessory)
    hits = [case((_has(offer_terms.c.subject, word), 2), else_=0) for word in selection.words]
    hits += [case((_has(offer_terms.c.kind, word), 1), else_=0) for word in selection.words]
    described = (
        select(
            offers.c.product_id,
            func.max(case((accessory, 1), else_=0)).label("accessory"),
            func.max(sum(hits, literal(0))).label("relevance"),
        )
        .join_from(offer_terms, offers)
        .where(*found)
        .group_by(offers.c.product_id)
    )
    if not selection.required:
        return described
    # A join reads the matches as they come, where IN would first copy them into a table.
    indexed = described.join(_INDEX, _INDEX.c.rowid == offer_terms.c.offer_id)
    return indexed.where(_full_text(connection, selection.required))


def _rated(selection: Selection, product_id: ColumnElement[int]) -> list[ColumnElement[bool]]:
    if selection.min_rating is None:
        return []
    rated = offers.alias()
    rating = select(_rating(rated)).where(rated.c.product_id == product_id, _is_listed(rated))
    return [rating.scalar_subquery() >= selection.min_rating - _HALF_A_CENT]


def selected_offers(connection: Connection, selection: Selection) -> Select[int]:
    """A query for the ids of all offers that the selection shows, to narrow other reports by."""
    query = select(offers.c.id).where(*_state(connection, selection), *_rated(selection, offers.c.product_id))
    if selection.is_described:
        described = _described(connection, selection).subquery()
        query = query.where(offers.c.product_id.in_(select(described.c.product_id)))
    return query


def shown_offers(connection: Connection, selection: Selection, product_ids: Sequence[int]) -> set[int]:
    return set(
        connection.scalars(
            select(offers.c.id).where(offers.c.product_id.in_(product_ids), *_state(connection, selection))
        )
    )


def _lowest(basis: Basis, amount: ColumnElement[float]) -> ColumnElement[float]:
    """Of a product's offers, the lowest amount that is current and in stock; failing that, the next best known."""
    current = amounts.is_current(basis)
    tiers = (current & _IN_STOCK, current & ~_IN_STOCK, ~current & _IN_STOCK, ~current & ~_IN_STOCK)
    return func.coalesce(*(func.min(amount).filter(tier) for tier in tiers))


def _order(connection: Connection, selection: Selection, sort: Sort) -> list[ColumnElement[Any]]:
    """The sort keys of products. The lowest price in stock, or else the lowest at all, settles ties."""
    basis = selection.basis
    costs = [amounts.total(connection, basis)] * basis.with_shipping + [amounts.price(connection, basis)]
    lowest = [_lowest(basis, cost) for cost in costs]
    cheapest = [each.nulls_last() for each in lowest]
    match sort:
        case "price-desc":
            return [each.desc().nulls_last() for each in lowest]
        case "rating":
            return [_rating(offers).desc().nulls_last(), *cheapest]
        case "shops":
            return [func.count(offers.c.shop_id.distinct()).desc(), *cheapest]
    return list(cheapest)


def ranked_products(
    connection: Connection, selection: Selection, sort: Sort, limit: int | None, offset: int
) -> tuple[list[Hit], int]:
    """One page of products, and how many there are in all. Accessories come last in every order."""
    order = _order(connection, selection, sort)
    if not selection.is_described:
        # Counting in the ranking query would make it keep every product, where it otherwise keeps only one page.
        shown = (offers.c.product_id > 0, *_state(connection, selection), *_rated(selection, offers.c.product_id))
        everything = select(offers.c.product_id).where(*shown).group_by(offers.c.product_id)
        ranked = everything.order_by(*order, offers.c.product_id)
        total = connection.execute(select(func.count(offers.c.product_id.distinct())).where(*shown)).scalar_one()
        return [Hit(id, False) for id in connection.scalars(ranked.limit(limit).offset(offset))], total
    described = _described(connection, selection).subquery()
    if sort == "relevance":
        order.insert(0, described.c.relevance.desc())
    counting = (
        select(described.c.product_id, described.c.accessory, func.count().over())
        .join_from(described, offers, offers.c.product_id == described.c.product_id)
        .where(*_state(connection, selection), *_rated(selection, described.c.product_id))
        .group_by(*described.c)
        .order_by(described.c.accessory, *order, described.c.product_id)
    )
    rows = connection.execute(counting.limit(limit).offset(offset)).all()
    counted = rows or (connection.execute(counting.limit(1)).all() if offset else [])
    return [Hit(id, bool(accessory)) for id, accessory, _ in rows], counted[0][2] if counted else 0
