"""The words by which offers are found.

The full-text index over `terms` is the table `offer_search`: FTS5 on SQLite, a tsvector with a GIN index on PostgreSQL.
Only the migration knows it. Triggers follow inserts and deletes, so a row here is replaced and never updated.
"""

from sqlalchemy import Column, Index, Table

from webominer.warehouse.schema.base import Text, metadata, reference
from webominer.warehouse.schema.offers import offers

offer_terms = Table(
    "offer_terms",
    metadata,
    reference("offer_id", "offers", primary_key=True),
    Column("brand", Text, nullable=False),
    # Each holds words with a space around every one, so that LIKE '% word %' finds whole words.
    *(Column(name, Text, nullable=False) for name in ("subject", "kind", "accessory", "category", "terms")),
)

Index(None, offers.c.currency, offers.c.confirmed_at)
# All that products are filtered and ranked by, so that a broad search reads no offer's long row.
_PRICE = offers.c["price", "regular_price", "currency", "confirmed_at", "availability"]
Index("ix_offers_ranking", *offers.c["product_id", "gone_at"], *_PRICE, *offers.c["shop_id", "rating", "review_count"])
