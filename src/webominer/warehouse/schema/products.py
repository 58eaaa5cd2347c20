"""Products, which group offers; the index, doubts and rulings of matching; and the words that search finds."""

from sqlalchemy import BigInteger, Boolean, Column, Float, Index, Integer, Table

from webominer.warehouse.schema.base import Id, Moment, Text, metadata, reference

WORDS = ("subject", "kind", "accessory", "category", "terms")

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

offer_terms = Table(
    "offer_terms",
    metadata,
    reference("offer_id", "offers", primary_key=True),
    Column("brand", Text, nullable=False),
    # Each holds words with a space around every one, so that LIKE '% word %' finds whole words.
    *(Column(name, Text, nullable=False) for name in WORDS),
)

# The words of a product's offers together. Its full-text index is the table `product_search`: FTS5 on SQLite, and a
# tsvector on PostgreSQL. Only the migration knows that. Triggers follow inserts and deletes, but no update.
product_terms = Table(
    "product_terms",
    metadata,
    reference("product_id", "products", primary_key=True),
    *(Column(name, Text, nullable=False) for name in WORDS),
)

# What a product is ranked by, over its listed offers.
product_summaries = Table(
    "product_summaries",
    metadata,
    Column("product_id", Id, primary_key=True, autoincrement=False),
    Column("basis", BigInteger, nullable=False),  # `Basis.digest`
    Column("true_until", BigInteger, nullable=False),  # when the next of its prices goes stale, in seconds since 1970
    *(Column(name, Float) for name in ("price", "rating", "lowest", "highest")),
    *(Column(count, Integer, nullable=False) for count in ("shops", "offers", "converted", "in_stock", "on_sale")),
    Column("shop_bits", BigInteger),
    Column("stocked_price", Float),  # `price`, of only the offers in stock
    # A total is a price with its delivery, and a cost is the total where that is known and else the price.
    *(Column(name, Float) for name in ("best_rating", "total", "lowest_total", "highest_total")),
    *(Column(name, Float) for name in ("lowest_cost", "highest_cost")),
    Index(None, "basis", "true_until"),
)

# Triggers on `offers` add a row at each change. None is ever updated, so crawls of two shops never wait for each other.
changed_products = Table(
    "changed_products",
    metadata,
    Column("id", Id, primary_key=True),
    Column("product_id", Id, nullable=False, index=True),
    Column("lost_offer", Boolean, nullable=False),
)
