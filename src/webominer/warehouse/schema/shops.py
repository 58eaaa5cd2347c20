"""Shops, and the runs that read them."""

from sqlalchemy import JSON, Boolean, Column, Integer, Table

from webominer.warehouse.schema.base import Id, Moment, Money, Text, metadata, reference

shops = Table(
    "shops",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("url", Text),
    Column("region", Text),
    Column("language", Text),
    Column("currency", Text),
    Column("tax_included", Boolean),
    Column("tax_rate", Money),  # percent
    Column("recrawl_seconds", Integer),
    Column("own", Boolean, nullable=False, default=False),
    Column("shipping", Money),
    Column("free_shipping_from", Money),
    Column("is_shop", Boolean),  # the user's word on whether its priced records are goods
    sqlite_autoincrement=True,
)

runs = Table(
    "runs",
    metadata,
    Column("id", Id, primary_key=True),
    reference("shop_id", "shops", index=True),
    Column("kind", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("started_at", Moment, nullable=False),
    Column("ended_at", Moment),
    Column("wrapper_repaired", Boolean, nullable=False, default=False),
    Column("message", Text),
    Column("errors", JSON, nullable=False, default=dict),  # pages lost, by cause
    # Counted when the run ends, so that they outlast the thinning of its sightings.
    *(Column(count, Integer, nullable=False, default=0) for count in ("pages", "lists", "offers")),
    *(Column(count, Integer, nullable=False, default=0) for count in ("new", "changed", "gone", "held")),
    Column("scope", Text),  # a digest of a crawl's addresses, depth and patterns
    Column("records", Integer, nullable=False, server_default="0"),  # the rows of other lists that it read
    sqlite_autoincrement=True,
)

# What a shop was called before it was renamed. Files and scripts that still use such a name reach the same shop.
former_names = Table("former_names", metadata, Column("name", Text, primary_key=True), reference("shop_id", "shops"))

pricing_rules = Table(
    "pricing_rules",
    metadata,
    reference("shop_id", "shops", primary_key=True),
    Column("text", Text, nullable=False),  # TOML, as the user wrote it
)

# The user's word that an address at a rival sells what the own shop calls `sku`.
ties = Table(
    "ties",
    metadata,
    reference("shop_id", "shops", primary_key=True),
    Column("url_key", Text, primary_key=True),
    Column("sku", Text, primary_key=True),
    Column("url", Text, nullable=False),
    # The two offers, once they have been ruled to be one product.
    Column("own_id", Id),
    Column("offer_id", Id),
)
