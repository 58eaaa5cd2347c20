"""What a shop charges for delivery."""

import sqlalchemy as sa
from alembic import op

from webominer.warehouse.migrations.columns import MONEY

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    for name in ("shipping", "free_shipping_from"):
        op.add_column("shops", sa.Column(name, MONEY))
