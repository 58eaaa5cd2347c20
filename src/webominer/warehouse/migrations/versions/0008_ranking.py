"""An index that holds all that products are ranked by."""

from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    price = ["price", "regular_price", "currency", "confirmed_at", "availability"]
    op.create_index(
        "ix_offers_ranking", "offers", ["product_id", "gone_at", *price, "shop_id", "rating", "review_count"]
    )
