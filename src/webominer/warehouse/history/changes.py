"""What happened to offers in a span of time, read off their intervals."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Row, Select, and_, exists, func, select, union_all

from webominer.warehouse.database.batches import batches
from webominer.warehouse.history.suspicion import ONE_VISIT
from webominer.warehouse.schema.history import intervals, sightings
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.schema.shops import runs, shops

ChangeKind = Literal["price_drop", "price_rise", "out_of_stock", "back_in_stock", "new", "gone", "returned"]

_OFFER = (shops.c.name.label("shop"), *offers.c["name", "currency", "url", "product_id"], offers.c.id.label("offer_id"))


@dataclass(frozen=True, slots=True)
class Change:
    """One thing that happened to an offer, in the shop's own currency. `percent` is negative for a drop."""

    at: datetime
    kind: ChangeKind
    shop: str
    name: str
    old_price: Decimal | None
    price: Decimal | None
    percent: float | None
    currency: str | None
    url: str | None
    offer_id: int
    product_id: int | None


def _change(
    row: Row[*tuple[Any, ...]], kind: ChangeKind, at: datetime, old: Decimal | None, new: Decimal | None
) -> Change:
    percent = round(float(100 * (new - old) / old), 1) if old and new and old != new else None
    offer = {column.name: row._mapping[column.name] for column in _OFFER}
    return Change(at=at, kind=kind, old_price=old, price=new, percent=percent, **offer)


def is_quiet(offer_id: ColumnElement[int], at: ColumnElement[datetime]) -> ColumnElement[bool]:
    """Whether what happened to an offer at that time was our own doing, and so is no change."""
    own = sightings.alias()
    return exists().where(own.c.offer_id == offer_id, own.c.seen_at == at, own.c.quiet)


def _end_of_first_visit(connection: Connection, shop_id: int) -> datetime:
    """Until when the warehouse was only getting to know a shop: what it found by then was not new."""
    first = select(offers.c.id, offers.c.first_seen).where(offers.c.shop_id == shop_id).order_by(offers.c.first_seen)
    offer_id, start = connection.execute(first.limit(1)).one()
    its_run = select(sightings.c.run_id, runs.c.kind).join(runs).where(sightings.c.offer_id == offer_id)
    run_id, kind = connection.execute(its_run.order_by(sightings.c.seen_at, sightings.c.id).limit(1)).one()
    end = select(func.max(sightings.c.seen_at)).where(sightings.c.run_id == run_id)
    end = end if kind == "crawl" else end.where(sightings.c.seen_at < start + ONE_VISIT)
    last: datetime = connection.scalar(end) or start
    return last


def changes_between(
    connection: Connection, since: datetime, until: datetime | None, among: Select[int]
) -> list[Change]:
    """The changes to the offers `among`, in no order. Both ends are included.

    A price that was held counts from when it was let in as well as from when it was seen, so no morning misses it.
    """

    def within(moment: ColumnElement[datetime]) -> ColumnElement[bool]:
        return moment.between(since, until) if until else moment >= since

    # The sum keeps SQLite from starting at these offers, which may be all there are, and not at the few changes.
    is_chosen = (offers.c.id + 0).in_(among)
    described = select(*_OFFER).join_from(offers, shops).where(is_chosen)
    first = select(intervals.c.price).where(intervals.c.offer_id == offers.c.id, intervals.c.price.is_not(None))
    first_price = first.order_by(intervals.c.valid_from).limit(1).scalar_subquery().label("first_price")
    new = described.add_columns(offers.c.shop_id, offers.c.first_seen, first_price)
    appeared = connection.execute(
        new.where(within(offers.c.first_seen), ~is_quiet(offers.c.id, offers.c.first_seen))
    ).all()
    known_since = {shop_id: _end_of_first_visit(connection, shop_id) for shop_id in {row.shop_id for row in appeared}}
    # An offer that has since returned is not gone now, so this reads the sightings that found it gone.
    went = described.add_columns(sightings.c.seen_at, intervals.c.price.label("last_price")).join(sightings)
    closed = and_(intervals.c.offer_id == offers.c.id, intervals.c.valid_to == sightings.c.seen_at)
    gone = went.join(intervals, closed).where(
        sightings.c.gone, sightings.c.quiet.is_not(True), within(sightings.c.seen_at)
    )
    found = [
        _change(row, "new", row.first_seen, None, row.first_price)
        for row in appeared
        if row.first_seen > known_since[row.shop_id]
    ]
    found += [_change(row, "gone", row.seen_at, row.last_price, None) for row in connection.execute(gone)]

    begun = select(intervals.c.offer_id, intervals.c.valid_from).where(within(intervals.c.valid_from))
    released = select(sightings.c.offer_id, sightings.c.seen_at).where(
        sightings.c.released_at.is_not(None), within(sightings.c.released_at), sightings.c.seen_at < since
    )
    starts = union_all(begun, released.distinct()).subquery()
    for row in connection.execute(_steps(starts).where(is_chosen)):
        found += _changes_of(row)
    return found


def _steps(starts: Any) -> Select[*tuple[Any, ...]]:
    """Each interval that begins at one of `starts`, beside the one before it, unless the step is no news."""
    this, last, earlier = intervals.alias(), intervals.alias(), intervals.alias()
    before = select(func.max(earlier.c.valid_from)).where(
        earlier.c.offer_id == this.c.offer_id, earlier.c.valid_from < this.c.valid_from
    )
    old = (last.c.price.label("old_price"), last.c.availability.label("old_availability"), last.c.valid_to)
    other_tax_basis = (this.c.tax_included != last.c.tax_included).label("other_tax_basis")
    was_dropped = (last.c.valid_to != this.c.valid_from) & is_quiet(last.c.offer_id, last.c.valid_to)
    return (
        select(*_OFFER, this.c.valid_from, this.c.price, this.c.availability, *old, other_tax_basis)
        .join_from(starts, this, and_(this.c.offer_id == starts.c.offer_id, this.c.valid_from == starts.c.valid_from))
        .join(last, and_(last.c.offer_id == this.c.offer_id, last.c.valid_from == before.scalar_subquery()))
        .join(offers, offers.c.id == this.c.offer_id)
        .join(shops)
        .where(~is_quiet(this.c.offer_id, this.c.valid_from), ~was_dropped)
    )


def _changes_of(step: Row[*tuple[Any, ...]]) -> Iterator[Change]:
    at, old, new = step.valid_from, step.old_price, step.price
    has_returned = step.valid_to != at
    if old and new and not step.other_tax_basis and (new < old or (new > old and not has_returned)):
        yield _change(step, "price_drop" if new < old else "price_rise", at, old, new)
    if has_returned:
        yield _change(step, "returned", at, old, new)
        return
    sold_out = step.availability == "OutOfStock"
    if sold_out != (step.old_availability == "OutOfStock"):
        yield _change(step, "out_of_stock" if sold_out else "back_in_stock", at, None, new)


def at_new_low(connection: Connection, offer_ids: Iterable[int]) -> set[int]:
    """The offers that are in stock for less than any other price of their product, at any shop with their currency."""
    fellow = offers.alias()
    is_its_own_price = (fellow.c.id == offers.c.id) & (intervals.c.valid_from >= offers.c.price_since)
    lowest = (
        select(func.min(intervals.c.price))
        .join_from(fellow, intervals, intervals.c.offer_id == fellow.c.id)
        .where(fellow.c.product_id == offers.c.product_id, fellow.c.currency.is_not_distinct_from(offers.c.currency))
        .where(~is_its_own_price)
    )
    in_stock = offers.c.availability.is_distinct_from("OutOfStock")
    query = select(offers.c.id).where(in_stock, offers.c.price < lowest.scalar_subquery())
    return {id for some in batches(offer_ids) for id in connection.scalars(query.where(offers.c.id.in_(some)))}
