"""Crawl plans."""

import sqlalchemy as sa
from alembic import op

from webominer.warehouse.migrations.columns import reference

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "crawl_plans",
        reference("crawl_plans", "shop_id", "shops"),
        sa.Column("settings", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("shop_id", name="pk_crawl_plans"),
    )
