"""Finding offers by their words and state. Both databases give the same answers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    FromClause,
    Integer,
    Select,
    Subquery,
    bindparam,
    case,
    cast,
    column,
    delete,
    func,
    insert,
    literal,
    select,
    table,
)
from sqlalchemy.dialects.postgresql import TSQUERY

from webominer.warehouse.database.batches import insert_columns
from webominer.warehouse.database.engines import is_sqlite
from webominer.warehouse.database.prepared import Prepared, among
from webominer.warehouse.history.prices import IN_CURRENCY, currencies
from webominer.warehouse.products import amounts
from webominer.warehouse.products.amounts import Basis
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.schema.products import WORDS, offer_terms, product_terms

# The spellings of one word of a query, each a run of terms that must all be there. "monit*" is a prefix.
Spellings = tuple[tuple[str, ...], ...]

HALF_A_CENT = 0.005  # converted amounts are shown rounded, and a limit holds for what is shown
_FIRST_COUNTED, _COUNTED_FURTHER = 1000, 16  # offers, and times as many in each later round
_INDEX = table("product_search", column("rowid", Integer), column("terms"), column("product_search"))
IN_STOCK = offers.c.availability.is_distinct_from("OutOfStock")
ON_SALE = offers.c.regular_price > offers.c.price
_COUNT = Prepared(select(func.count()).where(IN_CURRENCY))
_HAS_MORE = Prepared(select(offers.c.currency).where(IN_CURRENCY).offset(bindparam("than", type_=Integer)).limit(1))
_SUBJECTS = Prepared(
    select(*offer_terms.c["offer_id", "subject", "kind", "accessory"])
    .join_from(offers, offer_terms)
    .where(among(offers.c.product_id, "ids"))
)
_JOINED_WORDS = (
    select(offers.c.product_id, *(func.aggregate_strings(offer_terms.c[name], " ") for name in WORDS))
    .join_from(offers, offer_terms)
    .group_by(offers.c.product_id)
)
_FORGET_PRODUCTS = Prepared(delete(product_terms).where(among(product_terms.c.product_id, "ids")))
_INDEX_PRODUCTS = insert(product_terms).from_select(
    ["product_id", *WORDS], _JOINED_WORDS.where(among(offers.c.product_id, "ids"))
)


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


class Subject(NamedTuple):
    """What an offer is, as the `OfferTerms` of its index entry say."""

    words: list[str]
    kind: list[str]
    accessory: list[str]


@dataclass(frozen=True, slots=True)
class Selection:
    """A query in the warehouse's terms. Its limits are on the `basis`.

    `usual_basis` is that of the products' summaries, where it is another.
    """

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
    usual_basis: Basis | None = None

    @property
    def currency(self) -> str | None:
        return self.basis.currency

    @property
    def is_described(self) -> bool:
        """Whether it asks for any words."""
        return bool(self.required or self.brand or self.category)


def index_offers(connection: Connection, entries: Sequence[OfferTerms]) -> None:
    columns: dict[str, Sequence[Any]] = {
        "offer_id": [entry.offer_id for entry in entries],
        "brand": [entry.brand for entry in entries],
        "terms": [" ".join(entry.terms) for entry in entries],
    }
    for name in ("subject", "kind", "accessory", "category"):
        columns[name] = [f" {' '.join(getattr(entry, name))} " for entry in entries]
    insert_columns(connection, offer_terms, columns, {}, "update")


def index_products(connection: Connection, product_ids: Iterable[int]) -> None:
    """Index some products under the words of the offers that they have now."""
    if ids := sorted(product_ids):
        _FORGET_PRODUCTS.run(connection, ids=ids)
        connection.execute(_INDEX_PRODUCTS, {"ids": ids})


def subjects(connection: Connection, product_ids: Sequence[int]) -> dict[int, Subject]:
    """The subject of each indexed offer of a few products, by the offer's id."""
    rows = _SUBJECTS.run(connection, ids=product_ids)
    return {id: Subject(words.split(), kind.split(), accessory.split()) for id, words, kind, accessory in rows}


def currencies_by_use(connection: Connection) -> list[str]:
    """The offers' currencies, commonest first. Counting stops once their order is sure."""
    rarer: list[str] = []
    unsure, most = currencies(connection), _FIRST_COUNTED
    while len(unsure) > 1:
        few = [each for each in unsure if not _HAS_MORE.run(connection, currency=each, than=most)]
        if len(few) > 1:
            few.sort(key=lambda each: -_COUNT.scalar(connection, currency=each))
        unsure, rarer, most = [each for each in unsure if each not in few], few + rarer, most * _COUNTED_FURTHER
    return unsure + rarer


def _has(words: ColumnElement[str], word: str) -> ColumnElement[bool]:
    """Whether a column of words has one. Terms are letters and digits only, so none needs escaping."""
    return words.like(f"% {word} %")


def _full_text(connection: Connection, required: Sequence[Spellings]) -> ColumnElement[bool]:
    sqlite = is_sqlite(connection)
    both, either, prefix, quote = (" AND ", " OR ", "*", '"') if sqlite else (" & ", " | ", ":*", "'")

    def term(text: str) -> str:
        return f"{quote}{text.rstrip('*')}{quote}{prefix if text.endswith('*') else ''}"

    query = both.join(f"({either.join(f'({both.join(map(term, way))})' for way in ways)})" for ways in required)
    return _INDEX.c.product_search.match(query) if sqlite else _INDEX.c.terms.bool_op("@@")(cast(query, TSQUERY))


def mean_rating(of: FromClause) -> ColumnElement[Any]:
    """The mean rating over all reviews; a rating without a count stands for one."""
    weight, is_rated = case((of.c.review_count > 0, of.c.review_count), else_=1), of.c.rating.is_not(None)
    return func.sum(of.c.rating * weight).filter(is_rated) / func.sum(weight).filter(is_rated)


def _is_listed(of: FromClause) -> ColumnElement[bool]:
    """Whether an offer is not gone. `IS TRUE` keeps SQLite off the index on `gone_at`, which is nearly all null."""
    listed: ColumnElement[bool] = of.c.gone_at.is_(None)
    return listed.is_(True)


def _cost(connection: Connection, basis: Basis) -> ColumnElement[float]:
    """What a price limit applies to."""
    price = amounts.price(connection, basis)
    return func.coalesce(amounts.total(connection, basis), price) if basis.with_shipping else price


def offer_conditions(connection: Connection, selection: Selection) -> list[ColumnElement[bool]]:
    """What an offer must itself satisfy to be shown under its product."""
    found: list[ColumnElement[bool]] = []
    if not selection.include_gone:
        found += [_is_listed(offers), offers.c.price.is_not(None)]
    if selection.shop_ids is not None:
        # The sum keeps SQLite from starting at all of the shops' offers, where a few products' are asked for.
        found.append((offers.c.shop_id + 0).in_(selection.shop_ids))
    if selection.min_price is not None:
        found.append(_cost(connection, selection.basis) >= float(selection.min_price) - HALF_A_CENT)
    if selection.max_price is not None:
        found.append(_cost(connection, selection.basis) < float(selection.max_price) + HALF_A_CENT)
    if selection.in_stock:
        found.append(IN_STOCK)
    if selection.on_sale:
        found.append(ON_SALE)
    return found


def described_products(connection: Connection, selection: Selection, *columns: ColumnElement[int]) -> Subquery:
    """The `product_id` of each product whose offers have the words asked for, and any `columns` over those words."""
    words = product_terms.c
    found = [_has(words.category, word) for word in selection.category]
    found += [_has(words.subject, word) for word in selection.brand]
    if not selection.required:
        return select(words.product_id, *columns).where(*found).subquery()
    matches = select(_INDEX.c.rowid.label("product_id"), *columns).where(_full_text(connection, selection.required))
    if found or columns:  # a join reads the matches as they come, where IN would first copy them into a table
        matches = matches.join_from(_INDEX, product_terms, _INDEX.c.rowid == words.product_id).where(*found)
    return matches.subquery()


def is_accessory(selection: Selection) -> ColumnElement[int]:
    """1 for a described product that merely goes with what was asked for, else 0."""
    counts = literal(bool(selection.required) and not selection.wants_accessory)
    return case(((func.trim(product_terms.c.accessory) != "") & counts, 1), else_=0)


def relevance(selection: Selection) -> ColumnElement[int]:
    hits = [case((_has(product_terms.c.subject, word), 2), else_=0) for word in selection.words]
    hits += [case((_has(product_terms.c.kind, word), 1), else_=0) for word in selection.words]
    return sum(hits, literal(0))


def rating_conditions(selection: Selection, product_id: ColumnElement[int]) -> list[ColumnElement[bool]]:
    if selection.min_rating is None:
        return []
    rated = offers.alias()
    rating = select(mean_rating(rated)).where(
        rated.c.product_id == product_id, _is_listed(rated), rated.c.price.is_not(None)
    )
    return [rating.scalar_subquery() >= selection.min_rating - HALF_A_CENT]


def selected_offers(connection: Connection, selection: Selection) -> Select[int]:
    """A query for the ids of all offers that the selection shows, to narrow other reports by."""
    query = select(offers.c.id).where(
        *offer_conditions(connection, selection), *rating_conditions(selection, offers.c.product_id)
    )
    if selection.shop_ids is not None:  # here it should start at the shops
        query = query.where(offers.c.shop_id.in_(selection.shop_ids))
    if selection.is_described:
        query = query.where(offers.c.product_id.in_(select(described_products(connection, selection))))
    return query


def shown_offers(connection: Connection, selection: Selection, product_ids: Sequence[int]) -> set[int]:
    return set(
        connection.scalars(
            select(offers.c.id).where(offers.c.product_id.in_(product_ids), *offer_conditions(connection, selection))
        )
    )
