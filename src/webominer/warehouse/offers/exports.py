"""Offers and their history as rows for export."""

from collections.abc import Iterator, Mapping
from typing import Any

from sqlalchemy import Connection, Select, select

from webominer.model.fields import OFFER_FIELDS, PRICING_FIELDS
from webominer.warehouse.schema.history import intervals
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.schema.shops import shops
from webominer.warehouse.shops import Shop

Rows = tuple[list[str], Iterator[Mapping[str, Any]]]

_SHOP = shops.c.name.label("shop")
_IDS = (offers.c.id.label("offer_id"), offers.c.product_id)
_ROWS_AT_A_TIME = 2000
# Fields from `variant` on come last, since users' scripts count on the places of the other columns.
_FIRST_FIELDS = list(OFFER_FIELDS).index("variant")


def offer_rows(connection: Connection, shop: Shop | None = None) -> Rows:
    """Every offer with its latest price, those that are gone included."""
    fields = offers.c[tuple(OFFER_FIELDS)]
    kept = offers.c["category", "first_seen", "last_seen", "gone_at"]
    query = select(_SHOP, *list(fields)[:_FIRST_FIELDS], *kept, *_IDS, *list(fields)[_FIRST_FIELDS:])
    query = query.add_columns(*offers.c[PRICING_FIELDS])
    return _stream(connection, query.join_from(offers, shops).order_by(offers.c.shop_id, offers.c.id), shop)


def history_rows(connection: Connection, shop: Shop | None = None) -> Rows:
    """Every interval, each offer's in order of time."""
    prices = (intervals.c.price, intervals.c.regular_price, offers.c.currency, intervals.c.availability)
    query = select(_SHOP, *offers.c["name", "url", "sku"], *prices, *intervals.c["valid_from", "valid_to"], *_IDS)
    query = query.add_columns(offers.c.variant, intervals.c.tax_included)
    query = query.join_from(intervals, offers).join(shops).order_by(intervals.c.offer_id, intervals.c.valid_from)
    return _stream(connection, query, shop)


def _stream(connection: Connection, query: Select[*tuple[Any, ...]], shop: Shop | None) -> Rows:
    query = query.where(shops.c.id == shop.id) if shop else query
    columns = [str(column.key) for column in query.selected_columns]
    result = connection.execute(query.execution_options(yield_per=_ROWS_AT_A_TIME))
    return columns, (dict(zip(columns, row, strict=True)) for row in result)
