"""The user's word on whether a site is a shop."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.add_column("shops", sa.Column("is_shop", sa.Boolean))
