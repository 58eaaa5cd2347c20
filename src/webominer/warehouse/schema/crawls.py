"""The crawler's tables: the visits of an unfinished run, cached pages, photos and stored crawl settings."""

from sqlalchemy import JSON, Column, Integer, LargeBinary, Table

from webominer.warehouse.schema.base import Text, metadata, reference

frontier = Table(
    "frontier",
    metadata,
    reference("run_id", "runs", primary_key=True),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("plan", Text, nullable=False),  # the visit's format, and a digest of what the run set out to do
    Column("visit", JSON, nullable=False),
)

cached_pages = Table(
    "cached_pages",
    metadata,
    reference("shop_id", "shops", primary_key=True),
    Column("url_key", Text, primary_key=True),
    Column("etag", Text),
    Column("last_modified", Text),
    Column("content_type", Text),
    Column("body", LargeBinary, nullable=False),  # compressed with zlib
)

photos = Table(
    "photos",
    metadata,
    reference("shop_id", "shops", primary_key=True),
    Column("url_key", Text, primary_key=True),
    Column("file", Text, nullable=False),
)

crawl_plans = Table(
    "crawl_plans",
    metadata,
    reference("shop_id", "shops", primary_key=True),
    Column("settings", JSON, nullable=False),  # keys and values of shops.toml, whose format it follows
)
