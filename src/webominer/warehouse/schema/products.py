"""Products, which group offers, and what grouping remembers: its index, its doubts and the user's rulings."""

from sqlalchemy import BigInteger, Boolean, Column, Float, Table

from webominer.warehouse.schema.base import Id, Moment, metadata, reference

products = Table(
    "products",
    metadata,
    Column("id", Id, primary_key=True),
    Column("merged_into", Id, index=True),  # so that an old id, in a watch or a bookmark, still leads somewhere
    sqlite_autoincrement=True,
)

match_keys = Table(
    "match_keys",
    metadata,
    Column("key", BigInteger, primary_key=True),
    reference("offer_id", "offers", primary_key=True, index=True),
    sqlite_with_rowid=False,
)

match_doubts = Table(
    "match_doubts",
    metadata,
    reference("offer_id", "offers", primary_key=True),
    reference("other_id", "offers", primary_key=True, index=True),
    Column("probability", Float, nullable=False),
)

match_rulings = Table(
    "match_rulings",
    metadata,
    reference("offer_id", "offers", primary_key=True),  # the lower id of the two
    reference("other_id", "offers", primary_key=True, index=True),
    Column("same", Boolean, nullable=False),
    Column("made_at", Moment, nullable=False),
)
