"""Holding a run's prices when most of a shop's prices move together, and saying what the move looks like."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from math import isclose, log10
from statistics import median_low
from typing import Any

from sqlalchemy import Connection, Select, select, update

from webominer.vocabulary.currencies import QUARTER_TAX_CURRENCIES
from webominer.warehouse.database.batches import batches
from webominer.warehouse.history import sightings as history
from webominer.warehouse.history.suspicion import DECIMAL_MARK, SHOP_SHIFT, TAX
from webominer.warehouse.schema.history import intervals, sightings
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.shops import Shop

_FEWEST = 3  # fewer prices than this can move together by chance
_SHOP_WIDE = 2 / 3
_SMALLEST_MOVE = 0.03  # some shops follow an exchange rate from day to day
_ROUNDING = 0.01  # how far a shop's rounding may take a price from the common factor
_EXACT = 0.0015
_TAX_RATES = (5, 5.5, 6, 7, 7.7, 8, 8.1, 9, 10, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25.5, 27)
_LEAST_ADDED_TAX = 16  # a smaller rise by a whole percentage is likelier the shop's own


@dataclass(frozen=True, slots=True)
class _Move:
    """One offer's price before a run and in it. In a `marked` move, a struck-out price shows a sale begin or end."""

    offer_id: int
    old: Decimal
    new: Decimal
    marked: bool
    currency: str | None

    @property
    def ratio(self) -> float:
        return float(self.new / self.old)


def hold_shop_shift(connection: Connection, shop: Shop, run_id: int, start: datetime, *, repaired: bool) -> None:
    """Hold the run's prices if most moved by one factor, or moved at all after a wrapper was `repaired`.

    `start` is the time of the run's first sighting.
    """
    query = _moves(run_id, start)
    if len(connection.execute(query.where(sightings.c.price != intervals.c.price).limit(_FEWEST)).all()) < _FEWEST:
        return
    rows = connection.execute(query.order_by(sightings.c.seen_at, sightings.c.id))
    moves = {row[0]: _Move(*row) for row in rows}.values()  # each offer's last
    moved = [move for move in moves if move.new != move.old and (repaired or not move.marked)]
    if len(moved) < _FEWEST or 2 * len(moved) <= len(moves):
        return
    ratio = median_low(move.ratio for move in moved)
    alike = [move for move in moved if isclose(move.ratio, ratio, rel_tol=_ROUNDING, abs_tol=0.01 / float(move.old))]
    is_one_factor = len(alike) >= _SHOP_WIDE * len(moves) and len({move.old for move in alike}) >= _FEWEST
    if is_one_factor and abs(ratio - 1) >= _SMALLEST_MOVE:
        reason = f"{SHOP_SHIFT}: looks like {_likely_cause(alike, shop)}"
    elif repaired:
        reason = SHOP_SHIFT
    else:
        return
    of_run = (sightings.c.run_id == run_id, sightings.c.doubt.is_(None), sightings.c.price.is_not(None))
    # A sale leaves the other prices as good as they were; a misreading or a new tax basis touches them all.
    touches_all = repaired or TAX in reason or DECIMAL_MARK in reason
    every = connection.scalars(select(sightings.c.offer_id).distinct().where(*of_run)).all()
    for ids in batches(every if touches_all else [move.offer_id for move in alike]):
        connection.execute(update(sightings).where(sightings.c.offer_id.in_(ids), *of_run).values(doubt=reason))
        history.rebuild(connection, ids)


def _moves(run_id: int, start: datetime) -> Select[*tuple[Any, ...]]:
    """Each reading in the run, beside the price that its offer had before."""
    earlier = intervals.alias()
    last = select(earlier.c.valid_from).where(earlier.c.offer_id == sightings.c.offer_id, earlier.c.valid_from < start)
    before = (intervals.c.offer_id == sightings.c.offer_id) & (
        intervals.c.valid_from == last.order_by(earlier.c.valid_from.desc()).limit(1).scalar_subquery()
    )
    marked = (sightings.c.regular_price.is_not(None) & (sightings.c.price < intervals.c.price)) | (
        sightings.c.price == intervals.c.regular_price
    )
    # Where the struck-out price moves too, it is not the mark of a new sale.
    marked &= sightings.c.regular_price.is_(None) | (sightings.c.regular_price >= intervals.c.price)
    marked &= intervals.c.regular_price.is_(None) | (
        intervals.c.regular_price.in_((sightings.c.price, sightings.c.regular_price))
    )
    return (
        select(sightings.c.offer_id, intervals.c.price, sightings.c.price, marked, offers.c.currency)
        .join_from(sightings, intervals, before)
        .join(offers, offers.c.id == sightings.c.offer_id)
        .where(sightings.c.run_id == run_id, sightings.c.quiet.is_not(True))
        .where(sightings.c.price.is_not(None), intervals.c.price.is_not(None))
    )


def _likely_cause(alike: Sequence[_Move], shop: Shop) -> str:
    ratio = sum(float(move.new) for move in alike) / sum(float(move.old) for move in alike)
    if round(log10(ratio)) and isclose(ratio, 10 ** round(log10(ratio)), rel_tol=_ROUNDING):
        return f"a {DECIMAL_MARK}"
    rates = [float(shop.tax_rate)] if shop.tax_rate else []
    rates += [25] if alike[0].currency in QUARTER_TAX_CURRENCIES else []
    rates += [rate for rate in _TAX_RATES if ratio < 1 or rate >= _LEAST_ADDED_TAX]
    for rate in rates:
        if isclose(max(ratio, 1 / ratio), 1 + rate / 100, rel_tol=_EXACT):
            return f"{rate:g}% {TAX} {'taken off' if ratio < 1 else 'added'}"
    percent = 100 * abs(ratio - 1)
    if isclose(percent, 5 * round(percent / 5), abs_tol=0.5):
        return f"{'a sale' if ratio < 1 else 'a rise'} of {percent:.0f}%"
    return f"another currency or price list, at {ratio:.3g} times the old prices"
