"""What watches have seen of each offer, what digests have covered, and the rows that each run read."""

import sqlalchemy as sa
from alembic import op

from webominer.warehouse.migrations.columns import MOMENT, reference

revision = "0011"
down_revision = "0010"

_OF_WATCH = "products p JOIN offers o ON o.product_id = coalesce(p.merged_into, p.id)"
# `best_offer` was the offer's id and its price; `level` was the last price that a target was held against.
_SEEN = f"""
INSERT INTO watched_offers (watch_id, offer_id, seen_until, told)
SELECT w.id, o.id, coalesce(o.gone_at, o.confirmed_at),
       coalesce(w.kind = 'below' AND w.level <= w.threshold
                AND (w.best_offer IS NULL OR w.best_offer LIKE o.id || ' %'), false)
FROM {_OF_WATCH} JOIN watches w ON w.product_id = p.id
WHERE o.confirmed_at IS NOT NULL
"""
_LAST_DROP = """
UPDATE watches SET since = coalesce((
    SELECT max(raised_at) FROM alerts
    WHERE kind = 'drop' AND product_id = watches.product_id AND raised_at > watches.created_at
), created_at)
"""
_NEWEST = "(SELECT max(seen_until) FROM watched_offers WHERE watch_id = watches.id)"


def upgrade() -> None:
    op.add_column("runs", sa.Column("records", sa.Integer, nullable=False, server_default="0"))
    _watches()
    _digests()


def _watches() -> None:
    op.create_table(
        "watched_offers",
        reference("watched_offers", "watch_id", "watches"),
        reference("watched_offers", "offer_id", "offers"),
        sa.Column("seen_until", MOMENT, nullable=False),
        sa.Column("told", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("watch_id", "offer_id", name="pk_watched_offers"),
    )
    op.create_index("ix_watched_offers_offer_id", "watched_offers", ["offer_id"])
    for name in ("since", "checked_at"):
        op.add_column("watches", sa.Column(name, MOMENT))
    op.execute(_SEEN)
    op.execute(_LAST_DROP)
    op.execute(f"UPDATE watches SET since = {_NEWEST} WHERE since > {_NEWEST}")
    op.execute("UPDATE watches SET checked_at = coalesce((SELECT max(ended_at) FROM runs), created_at)")
    for name in ("level", "best_offer"):
        op.drop_column("watches", name)


def _digests() -> None:
    op.create_table(
        "digested_runs",
        reference("digested_runs", "run_id", "runs"),
        sa.PrimaryKeyConstraint("run_id", name="pk_digested_runs"),
    )
    op.execute("INSERT INTO digested_runs SELECT id FROM runs WHERE status <> 'running'")
    op.create_table(
        "digested_changes",
        reference("digested_changes", "offer_id", "offers"),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("at", MOMENT, nullable=False),
        sa.PrimaryKeyConstraint("offer_id", "kind", "at", name="pk_digested_changes"),
    )
