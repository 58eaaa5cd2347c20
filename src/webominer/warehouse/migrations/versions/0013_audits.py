"""Audits, item pages that were not found, and the link parameters that a shop ignores."""

import sqlalchemy as sa
from alembic import op

from webominer.warehouse.migrations.columns import reference

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.create_table(
        "audits",
        reference("audits", "run_id", "runs"),
        sa.Column("template", sa.Text, nullable=False),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("checked", "agreed", "held")),
        *(sa.Column(name, sa.JSON, nullable=False) for name in ("mended", "disagreements", "shapes")),
        sa.PrimaryKeyConstraint("run_id", "template", name="pk_audits"),
    )
    op.create_table(
        "misses",
        reference("misses", "offer_id", "offers"),
        reference("misses", "run_id", "runs"),
        sa.PrimaryKeyConstraint("offer_id", "run_id", name="pk_misses"),
    )
    op.create_index("ix_misses_run_id", "misses", ["run_id"])
    op.create_table(
        "ignored_parameters",
        reference("ignored_parameters", "shop_id", "shops"),
        sa.Column("name", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("shop_id", "name", name="pk_ignored_parameters"),
    )
