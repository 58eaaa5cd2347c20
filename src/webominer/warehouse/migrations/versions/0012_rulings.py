"""Rulings on matches get ids, so that they can be undone; products get the offer that their id follows."""

from itertools import groupby

import sqlalchemy as sa
from alembic import op

from webominer.warehouse.migrations.columns import ID

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("products", sa.Column("anchor_id", ID))
    op.add_column("match_rulings", sa.Column("ruling_id", ID))
    op.create_index("ix_match_rulings_ruling_id", "match_rulings", ["ruling_id"])
    rulings = op.create_table(
        "rulings",
        sa.Column("id", ID, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("was_joined", sa.Boolean),
        sa.PrimaryKeyConstraint("id", name="pk_rulings"),
        sqlite_autoincrement=True,
    )
    # The pairs of one merge or split were stored at one instant.
    connection = op.get_bind()
    pairs = connection.execute(sa.text("SELECT offer_id, other_id, same, made_at FROM match_rulings ORDER BY 4, 3"))
    number = sa.text("UPDATE match_rulings SET ruling_id = :id WHERE offer_id = :one AND other_id = :other")
    for (_, same), together in groupby(pairs.all(), key=lambda pair: (pair.made_at, pair.same)):
        id = connection.scalar(rulings.insert().values(kind="merge" if same else "split").returning(rulings.c.id))
        connection.execute(number, [{"id": id, "one": pair.offer_id, "other": pair.other_id} for pair in together])
