"""Templates, their wrappers, and raw records."""

import sqlalchemy as sa
from alembic import op

from webominer.warehouse.migrations.columns import ID, MOMENT, reference

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "templates",
        sa.Column("id", ID, nullable=False),
        reference("templates", "shop_id", "shops"),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("pinned", sa.Boolean, nullable=False),
        sa.Column("table_name", sa.Text),
        sa.Column("addresses", sa.Text, nullable=False),
        sa.Column("identity", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_templates"),
        sa.UniqueConstraint("shop_id", "key", name="uq_templates_shop_id_key"),
    )
    op.create_table(
        "wrappers",
        reference("wrappers", "template_id", "templates"),
        sa.Column("version", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("by_user", sa.Boolean, nullable=False),
        sa.Column("created_at", MOMENT, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("template_id", "version", name="pk_wrappers"),
    )
    op.create_table(
        "records",
        sa.Column("id", ID, nullable=False),
        reference("records", "template_id", "templates"),
        reference("records", "fetch_id", "fetches"),
        *(
            sa.Column(name, sa.Text, nullable=False)
            for name in ("key", "cells", "page_url", "language", "decimal_mark", "currencies")
        ),
        sa.Column("first_seen", MOMENT, nullable=False),
        sa.Column("last_seen", MOMENT, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_records"),
        sa.UniqueConstraint("template_id", "key", name="uq_records_template_id_key"),
    )
    op.create_index("ix_records_fetch_id", "records", ["fetch_id"])
    op.create_table(
        "record_tables",
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("schema", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_record_tables"),
    )
