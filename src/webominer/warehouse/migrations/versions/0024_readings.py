"""The last reading of each list page."""

import sqlalchemy as sa
from alembic import op

from webominer.warehouse.migrations.columns import reference

revision = "0024"
down_revision = "0023"


def upgrade() -> None:
    op.create_table(
        "readings",
        reference("readings", "shop_id", "shops"),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("url_key", "template", "inputs")),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("shop_id", "url_key", name="pk_readings"),
    )
