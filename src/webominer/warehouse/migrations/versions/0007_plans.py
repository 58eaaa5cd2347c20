"""Crawl plans."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    shop = sa.ForeignKey("shops.id", name="fk_crawl_plans_shop_id", ondelete="CASCADE")
    op.create_table(
        "crawl_plans",
        sa.Column("shop_id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), shop, nullable=False),
        sa.Column("settings", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("shop_id", name="pk_crawl_plans"),
    )
