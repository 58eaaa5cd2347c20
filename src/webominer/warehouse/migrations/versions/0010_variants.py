"""Variants, delivery costs and the tax basis; a sighting's confidence, and whether it is news."""

import sqlalchemy as sa
from alembic import op

from webominer.warehouse.migrations.columns import MONEY

revision = "0010"
down_revision = "0009"

NEW_AND_GONE = """
WITH opened AS (
    SELECT shop_id, min(first_seen) AS first_seen FROM offers GROUP BY shop_id
), began AS (
    SELECT opened.shop_id, coalesce(max(runs.ended_at), opened.first_seen) AS first_read
    FROM opened LEFT JOIN runs ON runs.shop_id = opened.shop_id AND runs.kind = 'crawl'
        AND opened.first_seen BETWEEN runs.started_at AND runs.ended_at
    GROUP BY opened.shop_id, opened.first_seen
), events AS (
    SELECT 'new' AS event, first_seen AS happened_at, id
    FROM offers JOIN began ON began.shop_id = offers.shop_id WHERE first_seen > first_read
    UNION ALL
    SELECT 'gone', gone_at, id FROM offers WHERE gone_at IS NOT NULL
)
SELECT event, happened_at, shops.name AS shop, o.name, o.price, o.currency, o.url, o.id AS offer_id, o.product_id
FROM events JOIN offers o ON o.id = events.id JOIN shops ON shops.id = o.shop_id
WHERE NOT EXISTS (SELECT 1 FROM sightings s WHERE s.offer_id = o.id AND s.seen_at = happened_at AND s.quiet)
ORDER BY happened_at DESC, o.id
"""


def upgrade() -> None:
    for name in ("variant", "item_key", "item_name", "item_url"):
        op.add_column("offers", sa.Column(name, sa.Text))
    op.create_index("ix_offers_item_key", "offers", ["item_key"])
    op.add_column("offers", sa.Column("shipping", MONEY))
    for table in ("offers", "sightings", "intervals"):
        op.add_column(table, sa.Column("tax_included", sa.Boolean))
    op.add_column("sightings", sa.Column("confidence", sa.Float))
    op.add_column("sightings", sa.Column("quiet", sa.Boolean))
    op.execute("DROP VIEW new_and_gone")
    op.execute(f"CREATE VIEW new_and_gone AS {NEW_AND_GONE}")
