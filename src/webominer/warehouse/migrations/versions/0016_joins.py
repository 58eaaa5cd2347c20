"""The histories that a merge has joined."""

import sqlalchemy as sa
from alembic import op

from webominer.warehouse.migrations.columns import ID, MOMENT, reference

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.create_table(
        "offer_joins",
        sa.Column("later_id", ID, autoincrement=False, nullable=False),
        reference("offer_joins", "offer_id", "offers"),
        sa.Column("since", MOMENT, nullable=False),
        sa.Column("earlier", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("later_id", name="pk_offer_joins"),
    )
    op.create_index("ix_offer_joins_offer_id", "offer_joins", ["offer_id"])
