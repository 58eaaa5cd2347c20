"""Users' named lists, and the shelves of recommendations on items' pages."""

from sqlalchemy import JSON, Boolean, Column, Integer, Table

from webominer.warehouse.schema.base import Id, Money, Text, metadata, reference

shopping_lists = Table(
    "shopping_lists",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    # Its watch, if it has one.
    Column("below", Money),
    Column("currency", Text),
    Column("targets", JSON, nullable=False),
    Column("met", Boolean, nullable=False),  # at the last check that had every price
    sqlite_autoincrement=True,
)

shopping_list_items = Table(
    "shopping_list_items",
    metadata,
    reference("list_id", "shopping_lists", primary_key=True),
    Column("place", Integer, primary_key=True),
    Column("product_id", Id, nullable=False),  # as it was then, so that undoing a merge gives the item back
    Column("name", Text, nullable=False),  # to call it by when its offers have been removed
    Column("quantity", Integer, nullable=False),
)

# Both ends are keys of `offer_keys`, since a shelf may name an item before the crawl has come to it.
shelf_links = Table(
    "shelf_links",
    metadata,
    Column("page_key", Text, primary_key=True),
    Column("other_key", Text, primary_key=True, index=True),
    reference("shop_id", "shops", index=True),
    reference("fetch_id", "fetches", index=True),
)
