"""Subscriptions to digests and health alerts, and what finds the changes of a span of time."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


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
    shop = sa.ForeignKey("shops.id", name="fk_troubles_shop_id", ondelete="CASCADE")
    op.create_table(
        "troubles",
        sa.Column("shop_id", ID, shop, nullable=False),
        sa.Column("health", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("shop_id", name="pk_troubles"),
    )
    op.add_column("sightings", sa.Column("released_at", sa.DateTime(timezone=True)))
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
