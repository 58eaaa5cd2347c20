"""A site's templates with their wrappers, and the records read through them, as the pages showed them."""

from sqlalchemy import Boolean, Column, Integer, Table, UniqueConstraint

from webominer.warehouse.schema.base import Id, Moment, Text, metadata, reference

templates = Table(
    "templates",
    metadata,
    Column("id", Id, primary_key=True),
    reference("shop_id", "shops"),
    Column("number", Integer, nullable=False),  # what the user calls it, from 1 within its site
    Column("key", Text, nullable=False),  # of its first wrapper, so that two writers who learn it store it once
    Column("version", Integer, nullable=False),
    Column("pinned", Boolean, nullable=False),
    Column("table_name", Text),
    Column("addresses", Text, nullable=False),  # JSON: the shapes of the addresses that it has read
    Column("identity", Text, nullable=False),  # JSON: the keys of the columns that tell its records apart
    UniqueConstraint("shop_id", "key"),
)

wrappers = Table(
    "wrappers",
    metadata,
    reference("template_id", "templates", primary_key=True),
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("reason", Text, nullable=False),
    Column("by_user", Boolean, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("body", Text, nullable=False),  # a wrapper file
)

records = Table(
    "records",
    metadata,
    Column("id", Id, primary_key=True),
    reference("template_id", "templates"),
    reference("fetch_id", "fetches", index=True),  # the one that brought these cells, so that undoing it removes them
    Column("key", Text, nullable=False),
    Column("cells", Text, nullable=False),  # JSON, by column key
    Column("page_url", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("decimal_mark", Text, nullable=False),
    Column("currencies", Text, nullable=False),
    Column("first_seen", Moment, nullable=False),
    Column("last_seen", Moment, nullable=False),
    UniqueConstraint("template_id", "key"),
)

# The typed tables are made outside Alembic. This says which exist, and in what shape.
record_tables = Table(
    "record_tables",
    metadata,
    Column("name", Text, primary_key=True),
    Column("schema", Text, nullable=False),  # JSON
)
