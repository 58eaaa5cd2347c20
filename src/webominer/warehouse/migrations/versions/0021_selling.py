"""What the seller's desk keeps: rules, ties, watches on a range, the morning mail, and shops' former names."""

import sqlalchemy as sa
from alembic import op

from webominer.warehouse.migrations.columns import ID, reference

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    op.add_column("offers", sa.Column("option_names", sa.Text))
    op.add_column("alerts", sa.Column("html", sa.Text))
    op.add_column("alerts", sa.Column("workbook", sa.LargeBinary))
    with op.batch_alter_table("watches", table_kwargs={"sqlite_autoincrement": True}) as watches:
        watches.alter_column("product_id", existing_type=ID, nullable=True)
        watches.add_column(sa.Column("brand", sa.Text))
        watches.add_column(sa.Column("category", sa.Text))
    op.create_table(
        "pricing_rules",
        reference("pricing_rules", "shop_id", "shops"),
        sa.Column("text", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("shop_id", name="pk_pricing_rules"),
    )
    op.create_table(
        "former_names",
        sa.Column("name", sa.Text, nullable=False),
        reference("former_names", "shop_id", "shops"),
        sa.PrimaryKeyConstraint("name", name="pk_former_names"),
    )
    op.create_table(
        "ties",
        reference("ties", "shop_id", "shops"),
        sa.Column("url_key", sa.Text, nullable=False),
        sa.Column("sku", sa.Text, nullable=False),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("own_id", ID),
        sa.Column("offer_id", ID),
        sa.PrimaryKeyConstraint("shop_id", "url_key", "sku", name="pk_ties"),
    )
