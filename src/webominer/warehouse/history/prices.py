"""Reading offers with their current prices, and their past."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, fields
from datetime import date, datetime, timedelta
from decimal import Decimal

from sqlalchemy import ColumnElement, Connection, func, select

from webominer.warehouse.database.batches import batches
from webominer.warehouse.database.engines import is_sqlite
from webominer.warehouse.history.timeline import Interval
from webominer.warehouse.schema.base import Moment
from webominer.warehouse.schema.history import intervals, sightings
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.schema.shops import shops

# Thinning keeps a sighting a week, so a shorter pause between two says nothing.
LONGEST_ROUTINE_PAUSE = timedelta(days=7, hours=12)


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


def _offers_where(connection: Connection, column: ColumnElement[int], ids: Iterable[int]) -> list[StoredOffer]:
    of_shop = {"shop": shops.c.name, "shop_tax_included": shops.c.tax_included, "shop_shipping": shops.c.shipping}
    of_shop |= {name: shops.c[name] for name in ("region", "recrawl_seconds", "tax_rate", "free_shipping_from")}
    columns = [of_shop[f.name] if f.name in of_shop else offers.c[f.name] for f in fields(StoredOffer)]
    query = select(*columns).join_from(offers, shops).order_by(offers.c.id)
    return [StoredOffer(*row) for some in batches(ids) for row in connection.execute(query.where(column.in_(some)))]


def offers_by_id(connection: Connection, offer_ids: Iterable[int]) -> dict[int, StoredOffer]:
    return {offer.id: offer for offer in _offers_where(connection, offers.c.id, offer_ids)}


def offers_by_product(connection: Connection, product_ids: Iterable[int]) -> defaultdict[int, list[StoredOffer]]:
    """Each product's offers, gone ones too, the oldest first."""
    found = defaultdict(list)
    for offer in _offers_where(connection, offers.c.product_id, product_ids):
        found[offer.product_id].append(offer)
    return found


def currencies(connection: Connection) -> list[str]:
    """The offers' currencies in alphabetical order. Each takes one look into the index; DISTINCT reads all of it."""
    found = [""]
    while following := connection.scalar(select(func.min(offers.c.currency)).where(offers.c.currency > found[-1])):
        found.append(following)
    return found[1:]


def price_days(connection: Connection, currency: str) -> tuple[date, date] | None:
    """The first and the last day on which a current price in a currency was last seen."""
    ends = (select(end(offers.c.confirmed_at)).where(offers.c.currency == currency) for end in (func.min, func.max))
    first, last = connection.execute(select(*(end.scalar_subquery() for end in ends))).one()
    return (first.date(), last.date()) if first else None


def pasts(connection: Connection, offer_ids: Iterable[int]) -> dict[int, Past]:
    found: dict[int, Past] = {}
    for ids in batches(offer_ids):
        history, pauses = intervals_of(connection, ids), _pauses(connection, ids)
        counted = select(sightings.c.offer_id, func.count(sightings.c.seen_at.distinct()))
        counted = counted.where(sightings.c.offer_id.in_(ids)).group_by(sightings.c.offer_id)
        found |= {id: Past(history[id], pauses[id], count) for id, count in connection.execute(counted)}
    return found


def intervals_of(connection: Connection, offer_ids: Iterable[int]) -> defaultdict[int, list[Interval]]:
    """Each offer's intervals, the oldest first."""
    query = select(intervals.c.offer_id, *(intervals.c[field.name] for field in fields(Interval)))
    query = query.order_by(intervals.c.offer_id, intervals.c.valid_from)
    found = defaultdict(list)
    for ids in batches(offer_ids):
        for offer_id, *interval in connection.execute(query.where(intervals.c.offer_id.in_(ids))):
            found[offer_id].append(Interval(*interval))
    return found


def _pauses(connection: Connection, offer_ids: list[int]) -> defaultdict[int, list[tuple[datetime, datetime]]]:
    previous = func.lag(sightings.c.seen_at, type_=Moment)
    before = previous.over(partition_by=sightings.c.offer_id, order_by=sightings.c.seen_at)
    steps = (
        select(sightings.c.offer_id, before.label("start"), sightings.c.seen_at)
        .where(sightings.c.offer_id.in_(offer_ids), sightings.c.held.is_(None), ~sightings.c.gone)
        .subquery()
    )
    if is_sqlite(connection):
        days = func.julianday(steps.c.seen_at) - func.julianday(steps.c.start)
    else:
        days = func.date_part("epoch", steps.c.seen_at.op("-")(steps.c.start)) / timedelta(days=1).total_seconds()
    long = select(steps).where(days > LONGEST_ROUTINE_PAUSE / timedelta(days=1)).order_by(steps.c.seen_at)
    found = defaultdict(list)
    for offer_id, start, end in connection.execute(long):
        found[offer_id].append((start, end))
    return found
