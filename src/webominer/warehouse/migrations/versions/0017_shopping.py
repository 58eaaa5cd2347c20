"""Named lists, and shelves of recommendations."""

import sqlalchemy as sa
from alembic import op

from webominer.warehouse.migrations.columns import ID, MONEY, reference

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.create_table(
        "shopping_lists",
        sa.Column("id", ID, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("below", MONEY),
        sa.Column("currency", sa.Text),
        sa.Column("targets", sa.JSON, nullable=False),
        sa.Column("met", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_shopping_lists"),
        sa.UniqueConstraint("name", name="uq_shopping_lists_name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "shopping_list_items",
        reference("shopping_list_items", "list_id", "shopping_lists"),
        sa.Column("place", sa.Integer, nullable=False),
        sa.Column("product_id", ID, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("quantity", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("list_id", "place", name="pk_shopping_list_items"),
    )
    op.create_table(
        "shelf_links",
        sa.Column("page_key", sa.Text, nullable=False),
        sa.Column("other_key", sa.Text, nullable=False),
        reference("shelf_links", "shop_id", "shops"),
        reference("shelf_links", "fetch_id", "fetches"),
        sa.PrimaryKeyConstraint("page_key", "other_key", name="pk_shelf_links"),
    )
    for column in ("other_key", "shop_id", "fetch_id"):
        op.create_index(f"ix_shelf_links_{column}", "shelf_links", [column])
