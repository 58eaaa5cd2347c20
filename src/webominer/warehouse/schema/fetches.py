"""The pages that were read, and their tuples other than products."""

from sqlalchemy import JSON, Column, Index, Table

from webominer.warehouse.schema.base import Id, Moment, Text, metadata, reference

fetches = Table(
    "fetches",
    metadata,
    Column("id", Id, primary_key=True),
    reference("shop_id", "shops"),
    reference("run_id", "runs", index=True),
    Column("url", Text, nullable=False),
    Column("url_key", Text, nullable=False),  # a digest, since PostgreSQL cannot index a long address
    Column("fetched_at", Moment, nullable=False),
    Column("digest", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Index("ix_fetches_capture", "shop_id", "url_key", "fetched_at", "digest", unique=True),
    sqlite_autoincrement=True,
)

tuples = Table(
    "tuples",
    metadata,
    reference("shop_id", "shops", primary_key=True),
    Column("digest", Text, primary_key=True),
    Column("type", Text, nullable=False),
    Column("zone", Text),
    Column("content", JSON, nullable=False),
    Column("url", Text, nullable=False),  # of the page where it was first met
    Column("first_seen", Moment, nullable=False),
)
