"""Ranking the products of a search.

The plain way sums up every matching offer. The quick way reads the products' summaries in the order of the best place
that each could take, and sums up offers only where a summary leaves the place open, until no further product can reach
the page. A product whose summary is not true is always summed up, so both ways give the same answer.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Float, Select, Subquery, func, literal_column, select

from webominer.warehouse.database.batches import batches
from webominer.warehouse.database.prepared import among
from webominer.warehouse.products.bounds import Bounds, Order
from webominer.warehouse.products.search import (
    Selection,
    described_products,
    is_accessory,
    offer_conditions,
    rating_conditions,
    relevance,
)
from webominer.warehouse.products.summaries import SortKey, needs_summaries, sort_key, untrue_summaries
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.schema.products import product_summaries

Sort = Literal["relevance", "price", "price-desc", "rating", "shops"]

_SUMMARY = product_summaries.c
_SPARE, _LOOSE_SPARE = 400, 2000  # candidates beyond those wanted; they cost less than a second pass over the summaries
_FURTHER = 8  # times as many in each later pass
_STEP = 150  # candidates that are looked at in one go, at least
_LAST = 1e300  # the sort key of what is unknown
_Query = Select[*tuple[Any, ...]]
# What orders a product, the least first: its fit to the words, if there are any; its sort keys; and its id.
_Place = tuple[Any, ...]


@dataclass(frozen=True, slots=True)
class Hit:
    """A product found. `accessory` marks one that merely goes with what was asked for."""

    product_id: int
    accessory: bool


def ranked_products(
    connection: Connection, selection: Selection, sort: Sort, limit: int | None, offset: int
) -> tuple[list[Hit], int]:
    """One page of products, and how many there are in all. As in SQLite, a negative limit or offset is none."""
    offset = max(offset, 0)
    ranking = _Ranking(connection, selection, sort, None if limit is None or limit < 0 else offset + limit)
    return ranking.hits(offset), ranking.total()


def first_products(connection: Connection, selection: Selection, sort: Sort, limit: int) -> list[Hit]:
    return _Ranking(connection, selection, sort, limit).hits(0)


def _order(sort: Sort, with_shipping: bool) -> Order:
    """The lowest price settles ties."""
    order: Order = {key: True for key in ("rating", "shops") if key == sort}
    if with_shipping:
        order["total"] = sort == "price-desc"
    return order | {"price": sort == "price-desc"}


def _with_fit(connection: Connection, selection: Selection, sort: Sort) -> Subquery:
    """The described products, each with the start of its place. Accessories come last in every order."""
    fit = [is_accessory(selection), -relevance(selection)] if sort == "relevance" else [is_accessory(selection)]
    return described_products(connection, selection, *(each.label(None) for each in fit))


class _Ranking:
    """The first `wanted` products of one search; all of them for None."""

    def __init__(self, connection: Connection, selection: Selection, sort: Sort, wanted: int | None) -> None:
        self._connection, self._selection, self._wanted = connection, selection, wanted
        self._order = _order(sort, selection.basis.with_shipping)
        self._words = _with_fit(connection, selection, sort) if selection.is_described else None
        self._fit = [] if self._words is None else list(self._words.c)[1:]
        usual = replace(selection.usual_basis or selection.basis, at=selection.basis.at)
        ratios = None if selection.include_gone or not wanted else selection.basis.ratios_to(usual)
        self._bounds = Bounds(selection, self._order, ratios) if ratios else None
        self._untrue = untrue_summaries(usual) if ratios and needs_summaries(connection, usual) else None
        self._plain = self._plain_places() if self._untrue is not None or not ratios else []

    def hits(self, offset: int) -> list[Hit]:
        places = [row[:-1] for row in self._plain]
        if self._bounds and self._wanted:
            places = self._with_summaries(places, self._bounds, self._wanted)
        return [Hit(place[-1], bool(self._fit and place[0])) for place in places[offset : self._wanted]]

    def total(self) -> int:
        total: int = self._plain[0][-1] if self._plain else 0
        if not self._bounds:
            return total
        words = None if self._words is None else described_products(self._connection, self._selection)
        found = self._summaries(self._bounds, words).add_columns(func.count())
        passing = select(offers.c.product_id).where(offers.c.product_id == _SUMMARY.product_id, *self._passing)
        found = found.where(self._bounds.surely_passes | passing.exists())
        return total + int(self._connection.execute(found).scalar_one())

    @cached_property
    def _passing(self) -> list[ColumnElement[bool]]:
        return offer_conditions(self._connection, self._selection)

    @cached_property
    def _summed(self) -> _Query:
        """Each product's sort keys and id, from its offers that pass the filters."""
        keys = self._keys(partial(sort_key, self._connection, self._selection.basis))
        return select(*keys, offers.c.product_id).where(*self._passing).group_by(offers.c.product_id)

    @cached_property
    def _some_summed(self) -> _Query:
        return self._summed.where(among(offers.c.product_id, "ids"))

    def _keys(self, value: Callable[[SortKey], ColumnElement[Any]]) -> list[ColumnElement[Any]]:
        """The sort keys, made to ascend."""
        ascending = (-value(key) if descends else value(key) for key, descends in self._order.items())
        return [func.coalesce(key, _LAST, type_=Float) for key in ascending]

    def _plain_places(self) -> Sequence[_Place]:
        """The first places of the products that no summary speaks for, each followed by the number of them all."""
        place = [*map(func.max, self._fit), *self._summed.selected_columns]
        query = _by_place(self._summed, place, func.count().over())
        query = query.where(*rating_conditions(self._selection, offers.c.product_id))
        id: ColumnElement[int] = offers.c.product_id
        if self._words is not None:
            query = query.join_from(self._words, offers, offers.c.product_id == self._words.c.product_id)
            id = self._words.c.product_id + 0  # the sum makes SQLite start at the words
        query = query.where(id > 0 if self._untrue is None else id.in_(self._untrue))
        return self._connection.execute(query.limit(self._wanted or None)).all()

    def _summaries(self, bounds: Bounds, words: Subquery | None) -> _Query:
        """A query over the true summaries of the products that may be found."""
        query = select().select_from(product_summaries).where(*bounds.may_be_found)
        if words is not None:
            query = query.join(words, words.c.product_id + 0 == _SUMMARY.product_id)
        return query if self._untrue is None else query.where(_SUMMARY.product_id.not_in(self._untrue))

    def _candidates(self, bounds: Bounds, wanted: int) -> Iterator[Sequence[_Place]]:
        """In batches and in order, the best place that each product could take, followed by whether it takes that."""
        place = [*self._fit, *self._keys(bounds.best), _SUMMARY.product_id]
        query = _by_place(self._summaries(bounds, self._words), place, bounds.is_exact)
        spare = 0 if bounds.are_exact else _LOOSE_SPARE if bounds.are_loose else _SPARE
        start, end = 0, wanted + spare
        while True:
            rows = self._connection.execute(query.slice(start, end)).all()
            yield from batches(rows, max(wanted, _STEP))
            if start + len(rows) < end:
                return
            start, end = end, end * _FURTHER

    def _with_summaries(self, places: list[_Place], bounds: Bounds, wanted: int) -> list[_Place]:
        """These places and those of the products with true summaries, in order and right as far as `wanted`."""
        for some in self._candidates(bounds, wanted):
            places += [row[:-1] for row in some if row[-1]]
            if fits := {row[-2]: row[: len(self._fit)] for row in some if not row[-1]}:
                rows = self._connection.execute(self._some_summed, {"ids": list(fits)}).all()
                places += [(*fits[row[-1]], *row) for row in rows]
            places.sort()
            if len(places) >= wanted and places[wanted - 1] <= some[-1][:-1]:
                break
        return places


def _by_place(query: _Query, place: Sequence[ColumnElement[Any]], last: ColumnElement[Any]) -> _Query:
    """A query for places and one `last` column. It is ordered by number, so that each column is worked out once."""
    numbers: Iterator[ColumnElement[int]] = (literal_column(str(number + 1)) for number in range(len(place)))
    return query.with_only_columns(*place, last).order_by(*numbers)
