"""The crawler's tables: the visits of an unfinished run, cached pages and readings, photos and crawl settings."""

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

# What a list page gave when it was last mined. Only a shortcut: any row may be deleted between crawls.
readings = Table(
    "readings",
    metadata,
    reference("shop_id", "shops", primary_key=True),
    Column("url_key", Text, primary_key=True),
    Column("template", Text, nullable=False),  # its key
    Column("inputs", Text, nullable=False),  # a digest of the page's bytes, the shop's wrappers and the miner's code
    Column("content", LargeBinary, nullable=False),  # JSON, compressed with zlib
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

# A row for each list template that a run has audited.
audits = Table(
    "audits",
    metadata,
    reference("run_id", "runs", primary_key=True),
    Column("template", Text, primary_key=True),  # its key; empty for lists that no wrapper reads
    Column("checked", Integer, nullable=False),
    Column("agreed", Integer, nullable=False),
    Column("held", Integer, nullable=False),
    Column("mended", JSON, nullable=False),  # the names of the fields
    Column("disagreements", JSON, nullable=False),
    Column("shapes", JSON, nullable=False),  # the shapes of card that have passed, in this audit or earlier ones
)

# The offers whose own page a run asked for and did not find.
misses = Table(
    "misses",
    metadata,
    reference("offer_id", "offers", primary_key=True),
    reference("run_id", "runs", primary_key=True, index=True),
)

# The query parameters that do not change which item a link of the shop leads to.
ignored_parameters = Table(
    "ignored_parameters",
    metadata,
    reference("shop_id", "shops", primary_key=True),
    Column("name", Text, primary_key=True),
)
