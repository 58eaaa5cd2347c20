"""Products, which group offers; the index, doubts and rulings of matching; and the words that search finds."""

from sqlalchemy import BigInteger, Boolean, Column, Float, Table

from webominer.warehouse.schema.base import Id, Moment, Text, metadata, reference

products = Table(
    "products",
    metadata,
    Column("id", Id, primary_key=True),
    Column("merged_into", Id, index=True),  # so that an old id, in a watch or a bookmark, still leads somewhere
    Column("anchor_id", Id),  # the offer that the id follows when a merged product comes apart again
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
    Column("ruling_id", Id, index=True),
)

# One thing that the user said. `match_rulings` has the pairs of offers that it is about.
rulings = Table(
    "rulings",
    metadata,
    Column("id", Id, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("was_joined", Boolean),  # whether its offers were one product before
    sqlite_autoincrement=True,
)

# Its full-text index is the table `offer_search`: FTS5 on SQLite, a tsvector with a GIN index on PostgreSQL. Only the
# migration knows that. Triggers follow inserts and deletes, so a row here is replaced and never updated.
offer_terms = Table(
    "offer_terms",
    metadata,
    reference("offer_id", "offers", primary_key=True),
    Column("brand", Text, nullable=False),
    # Each holds words with a space around every one, so that LIKE '% word %' finds whole words.
    *(Column(name, Text, nullable=False) for name in ("subject", "kind", "accessory", "category", "terms")),
)
