"""The crawler's frontier, its cached pages and its photos."""

import sqlalchemy as sa
from alembic import op

from webominer.warehouse.migrations.columns import reference

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "frontier",
        reference("frontier", "run_id", "runs"),
        sa.Column("position", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("plan", sa.Text, nullable=False),
        sa.Column("visit", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("run_id", "position", name="pk_frontier"),
    )
    op.create_table(
        "cached_pages",
        reference("cached_pages", "shop_id", "shops"),
        sa.Column("url_key", sa.Text, nullable=False),
        sa.Column("etag", sa.Text),
        sa.Column("last_modified", sa.Text),
        sa.Column("content_type", sa.Text),
        sa.Column("body", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("shop_id", "url_key", name="pk_cached_pages"),
    )
    op.create_table(
        "photos",
        reference("photos", "shop_id", "shops"),
        sa.Column("url_key", sa.Text, nullable=False),
        sa.Column("file", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("shop_id", "url_key", name="pk_photos"),
    )
