"""Reading offers with their current prices, and their past."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, fields
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cache

from sqlalchemy import Connection, bindparam, func, select

from webominer.warehouse.database.batches import batches
from webominer.warehouse.database.engines import is_sqlite
from webominer.warehouse.database.prepared import Prepared, among
from webominer.warehouse.history.timeline import Interval
from webominer.warehouse.schema.base import Moment
from webominer.warehouse.schema.history import intervals, sightings
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.schema.shops import shops

# Thinning keeps a sighting a week, so a shorter pause between two says nothing.
LONGEST_ROUTINE_PAUSE = timedelta(days=7, hours=12)
IN_CURRENCY = offers.c.currency == bindparam("currency")


@dataclass(frozen=True, slots=True)
class StoredOffer:
    """An offer with its current price, in the shop's own currency. `confirmed_at` is when that was last seen."""

    id: int
    product_id: int
    shop_id: int
    shop: str
    region: str | None
    name: str
    price: Decimal | None
    regular_price: Decimal | None
    currency: str | None
    url: str | None
    image: str | None
    brand: str | None
    availability: str | None
    condition: str | None
    rating: float | None
    review_count: int | None
    confirmed_at: datetime | None
    gone_at: datetime | None
    held: bool
    recrawl_seconds: int | None
    shop_tax_included: bool | None
    tax_rate: Decimal | None
    shop_shipping: Decimal | None
    free_shipping_from: Decimal | None
    variant: str | None = None
    item_key: str | None = None
    item_name: str | None = None
    item_url: str | None = None
    shipping: Decimal | None = None
    tax_included: bool | None = None
    category: str | None = None


@dataclass(frozen=True, slots=True)
class Past:
    """An offer's intervals, and the long pauses between its sightings, of which there were `sightings` in all."""

    intervals: list[Interval]
    pauses: list[tuple[datetime, datetime]]
    sightings: int


_OF_SHOP = {"shop": shops.c.name, "shop_tax_included": shops.c.tax_included, "shop_shipping": shops.c.shipping}
_OF_SHOP |= {name: shops.c[name] for name in ("region", "recrawl_seconds", "tax_rate", "free_shipping_from")}
_COLUMNS = [_OF_SHOP[f.name].label(f.name) if f.name in _OF_SHOP else offers.c[f.name] for f in fields(StoredOffer)]
_OFFERS = select(*_COLUMNS).join_from(offers, shops).order_by(offers.c.id)
_OFFERS_BY_ID = Prepared(_OFFERS.where(among(offers.c.id, "ids")))
_OFFERS_BY_PRODUCT = Prepared(_OFFERS.where(among(offers.c.product_id, "ids")))
_NEXT_CURRENCY = Prepared(select(func.min(offers.c.currency)).where(offers.c.currency > bindparam("after")))
_ENDS = [select(end(offers.c.confirmed_at)).where(IN_CURRENCY).scalar_subquery() for end in (func.min, func.max)]
_PRICE_DAYS = Prepared(select(_ENDS[0].label("first"), _ENDS[1].label("last")))
_INTERVALS = Prepared(
    select(intervals.c.offer_id, *(intervals.c[field.name] for field in fields(Interval)))
    .where(among(intervals.c.offer_id, "ids"))
    .order_by(intervals.c.offer_id, intervals.c.valid_from)
)
_SIGHTING_COUNTS = Prepared(
    select(sightings.c.offer_id, func.count(sightings.c.seen_at.distinct()))
    .where(among(sightings.c.offer_id, "ids"))
    .group_by(sightings.c.offer_id)
)


def offers_by_id(connection: Connection, offer_ids: Iterable[int]) -> dict[int, StoredOffer]:
    return {row.id: StoredOffer(*row) for row in _OFFERS_BY_ID.run(connection, ids=set(offer_ids))}


def offers_by_product(connection: Connection, product_ids: Iterable[int]) -> defaultdict[int, list[StoredOffer]]:
    """Each product's offers, gone ones too, the oldest first."""
    found = defaultdict(list)
    for row in _OFFERS_BY_PRODUCT.run(connection, ids=set(product_ids)):
        found[row.product_id].append(StoredOffer(*row))
    return found


def currencies(connection: Connection) -> list[str]:
    """The offers' currencies in alphabetical order. Each takes one look into the index; DISTINCT reads all of it."""
    found = [""]
    while following := _NEXT_CURRENCY.scalar(connection, after=found[-1]):
        found.append(following)
    return found[1:]


def price_days(connection: Connection, currency: str) -> tuple[date, date] | None:
    """The first and the last day on which a current price in a currency was last seen."""
    [(first, last)] = _PRICE_DAYS.run(connection, currency=currency)
    return (first.date(), last.date()) if first else None


def pasts(connection: Connection, offer_ids: Iterable[int]) -> dict[int, Past]:
    ids = set(offer_ids)
    history, pauses = intervals_of(connection, ids), defaultdict(list)
    for id, start, end in _long_pauses(is_sqlite(connection)).run(connection, ids=ids):
        pauses[id].append((start, end))
    return {id: Past(history[id], pauses[id], count) for id, count in _SIGHTING_COUNTS.run(connection, ids=ids)}


def intervals_of(connection: Connection, offer_ids: Iterable[int]) -> defaultdict[int, list[Interval]]:
    """Each offer's intervals, the oldest first."""
    found = defaultdict(list)
    for ids in batches(set(offer_ids)):
        for offer_id, *interval in _INTERVALS.run(connection, ids=ids):
            found[offer_id].append(Interval(*interval))
    return found


@cache
def _long_pauses(sqlite: bool) -> Prepared:
    previous = func.lag(sightings.c.seen_at, type_=Moment)
    before = previous.over(partition_by=sightings.c.offer_id, order_by=sightings.c.seen_at)
    steps = (
        select(sightings.c.offer_id, before.label("start"), sightings.c.seen_at)
        .where(among(sightings.c.offer_id, "ids"), sightings.c.held.is_(None), ~sightings.c.gone)
        .subquery()
    )
    if sqlite:
        days = func.julianday(steps.c.seen_at) - func.julianday(steps.c.start)
    else:
        days = func.date_part("epoch", steps.c.seen_at.op("-")(steps.c.start)) / timedelta(days=1).total_seconds()
    return Prepared(select(steps).where(days > LONGEST_ROUTINE_PAUSE / timedelta(days=1)).order_by(steps.c.seen_at))
