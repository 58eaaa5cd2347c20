"""Offers whose price is the lowest that their product has ever had."""

from collections.abc import Iterable

from sqlalchemy import Connection, func, select

from webominer.warehouse.database.batches import batches
from webominer.warehouse.schema.history import intervals
from webominer.warehouse.schema.offers import offers


def at_new_low(connection: Connection, offer_ids: Iterable[int]) -> set[int]:
    """Those that are in stock for less than any other price of their product, at any shop with their currency."""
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
