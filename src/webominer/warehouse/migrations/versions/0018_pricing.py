"""The cost and the price limits that the owner's own price list gives an offer."""

import sqlalchemy as sa
from alembic import op

from webominer.warehouse.migrations.columns import MONEY

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    for name in ("cost", "min_price", "max_price", "map"):
        op.add_column("offers", sa.Column(name, MONEY))
