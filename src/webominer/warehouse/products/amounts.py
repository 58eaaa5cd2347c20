"""An offer's price on the basis of a comparison, as SQL. `reports/basis.py` has the rules, and the exact sums."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cache
from importlib.metadata import version
from itertools import repeat
from typing import Any
from zlib import crc32

from sqlalchemy import (
    ColumnElement,
    Connection,
    Date,
    Float,
    Integer,
    Text,
    case,
    cast,
    extract,
    false,
    func,
    literal,
    or_,
)
from sqlalchemy.dialects.postgresql import JSONB

from webominer.model.times import now
from webominer.vocabulary.currencies import QUOTED_BEFORE_TAX
from webominer.warehouse.database.engines import is_sqlite
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.shops import Shop, stale_after

ROUNDING = 1e-12  # more than the relative error of a few sums in floating point


@dataclass(frozen=True, slots=True)
class DailyRates:
    """Exchange rates for the day `newest` and each day before it; None for a day without one."""

    newest: date
    factors: tuple[float | None, ...]


@dataclass(frozen=True, slots=True)
class Basis:
    """Prices with the `shops`' tax, in `currency` at these `rates`, and perhaps `with_shipping`, as of `at`."""

    currency: str | None = None
    rates: Mapping[str, DailyRates] = field(default_factory=dict)
    shops: tuple[Shop, ...] = ()
    with_shipping: bool = False
    at: datetime = field(default_factory=now)

    def digest(self) -> int:
        """A number that changes with the currency, the shops' settings or the edition of the exchange rates."""
        special = sorted((shop.id, _settings(shop)) for shop in self.shops if _settings(shop) != _settings(Shop(0, "")))
        return crc32(repr((self.currency, special, self.rates and _rates_edition())).encode())

    def ratios_to(self, other: "Basis") -> tuple[float, float] | None:
        """The least and the most that an amount on this basis is, as a multiple of itself in the `other`'s currency.

        None if some amount can be converted to only one of the two.
        """
        if self.currency == other.currency:
            return 1, 1
        ratios = []
        for currency in {*self.rates, *other.rates}:
            ours, theirs = (
                basis.rates[currency].factors if currency in basis.rates else None for basis in (self, other)
            )
            for factor, other_factor in zip(ours or repeat(1.0), theirs or repeat(1.0), strict=False):
                if factor and other_factor:
                    ratios.append(factor / other_factor)
                elif factor or other_factor:
                    return None
        return (min(ratios) * (1 - ROUNDING), max(ratios) * (1 + ROUNDING)) if ratios else None


def _settings(shop: Shop) -> tuple[object, ...]:
    return shop.tax_included, shop.tax_rate, shop.shipping, shop.free_shipping_from, stale_after(shop.recrawl_seconds)


@cache
def _rates_edition() -> str:
    return version("CurrencyConverter")


def price(connection: Connection, basis: Basis) -> ColumnElement[float]:
    """An offer's price; null where there is no exchange rate."""
    return _on_basis(connection, basis, offers.c.price)


def total(connection: Connection, basis: Basis) -> ColumnElement[float]:
    """An offer's price with its delivery; null also where that is unknown."""
    threshold = _by_shop({shop.id: shop.free_shipping_from for shop in basis.shops})
    fee = func.coalesce(offers.c.shipping, _by_shop({shop.id: shop.shipping for shop in basis.shops}))
    return _on_basis(connection, basis, offers.c.price + case((offers.c.price >= threshold, 0), else_=fee))


def is_current(basis: Basis) -> ColumnElement[bool]:
    """Whether an offer's price is neither stale nor lacks a tax of unknown rate."""
    by_age: dict[timedelta, list[int]] = {}
    for shop in basis.shops:
        by_age.setdefault(stale_after(shop.recrawl_seconds), []).append(shop.id)
    by_age.pop(usual := stale_after(None), None)
    longer = (offers.c.shop_id.in_(ids) & (offers.c.confirmed_at >= basis.at - age) for age, ids in by_age.items())
    has_rate = offers.c.shop_id.in_([shop.id for shop in basis.shops if shop.tax_rate is not None])
    has_tax = ~_is_net(basis) | has_rate | offers.c.currency.in_(sorted(QUOTED_BEFORE_TAX))
    return or_(offers.c.confirmed_at >= basis.at - usual, *longer) & has_tax


def stale_from(basis: Basis) -> ColumnElement[Any]:
    """When an offer's price goes stale, in seconds since 1970."""
    ages = {shop.id: stale_after(shop.recrawl_seconds).total_seconds() for shop in basis.shops if shop.recrawl_seconds}
    return extract("epoch", offers.c.confirmed_at) + func.coalesce(_by_shop(ages), stale_after(None).total_seconds())


def _is_net(basis: Basis) -> ColumnElement[bool]:
    net_shops = [shop.id for shop in basis.shops if shop.tax_included is False]
    return func.coalesce(~offers.c.tax_included, offers.c.shop_id.in_(net_shops) if net_shops else false())


def _by_shop(values: Mapping[int, Any]) -> ColumnElement[Any]:
    known = {id: float(value) for id, value in values.items() if value is not None}
    return case(known, value=offers.c.shop_id) if known else cast(None, Float)


def _on_basis(connection: Connection, basis: Basis, amount: ColumnElement[Any]) -> ColumnElement[float]:
    rates = [(offers.c.currency == currency, _rate(connection, daily)) for currency, daily in basis.rates.items()]
    converted = cast(amount, Float) * case((offers.c.currency == basis.currency, 1.0), *rates)
    if taxes := {shop.id: 1 + shop.tax_rate / 100 for shop in basis.shops if shop.tax_rate}:
        return converted * case((_is_net(basis), func.coalesce(_by_shop(taxes), 1.0)), else_=1.0)
    return converted


def _rate(connection: Connection, daily: DailyRates) -> ColumnElement[float]:
    """The rate of the day on which an offer was seen. All days go in one JSON parameter, as their number is limited."""
    if len(set(daily.factors)) == 1:
        return cast(daily.factors[0], Float)
    factors = literal(json.dumps(daily.factors), Text)
    if is_sqlite(connection):
        days = func.julianday(daily.newest.isoformat()) - func.julianday(func.date(offers.c.confirmed_at))
        return func.json_extract(factors, func.printf("$[%d]", func.max(days, 0)), type_=Float)
    before = literal(daily.newest, Date).op("-")(cast(func.timezone("UTC", offers.c.confirmed_at), Date))
    return cast(cast(factors, JSONB).op("->>")(cast(func.greatest(before, 0), Integer)), Float)
