"""Subscriptions to digests and health alerts, and what finds the changes of a span of time."""

import sqlalchemy as sa
from alembic import op

from webominer.warehouse.migrations.columns import ID, MOMENT, reference

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "subscriptions",
        sa.Column("id", ID, nullable=False),
        sa.Column("topic", sa.Text, nullable=False),
        sa.Column("target", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_subscriptions"),
        sa.UniqueConstraint("topic", "target", name="uq_subscriptions_topic_target"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "troubles",
        reference("troubles", "shop_id", "shops"),
        sa.Column("health", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("shop_id", name="pk_troubles"),
    )
    op.add_column("sightings", sa.Column("released_at", MOMENT))
    released = sa.text("released_at IS NOT NULL")
    op.create_index(
        "ix_sightings_released_at", "sightings", ["released_at"], sqlite_where=released, postgresql_where=released
    )
    op.create_index(
        "ix_sightings_gone",
        "sightings",
        ["seen_at"],
        sqlite_where=sa.text("gone = 1"),
        postgresql_where=sa.text("gone"),
    )
