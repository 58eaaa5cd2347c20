"""How the shops that were added in the dashboard are crawled."""

from sqlalchemy import JSON, Column, Table

from webominer.warehouse.schema.base import metadata, reference

crawl_plans = Table(
    "crawl_plans",
    metadata,
    reference("shop_id", "shops", primary_key=True),
    Column("settings", JSON, nullable=False),  # keys and values of shops.toml, whose format it follows
)
