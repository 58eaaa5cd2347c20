"""A product's summary also bounds what it costs at some shops, with delivery or in another currency."""

import sqlalchemy as sa
from alembic import op

revision = "0023"
down_revision = "0022"

_AMOUNTS = ("stocked_price", "best_rating", "total", "lowest_total", "highest_total", "lowest_cost", "highest_cost")
_PRICE = ["price", "regular_price", "currency", "confirmed_at", "availability"]
_RANKED_BY = ["product_id", "gone_at", *_PRICE, "shop_id", "rating", "review_count", "tax_included", "shipping"]
_MARK = "INSERT INTO changed_products (product_id, lost_offer) SELECT"
_CHANGED = "CREATE TRIGGER shipping_changed AFTER UPDATE OF shipping ON offers FOR EACH ROW"
_TRIGGER = {
    "sqlite": f"{_CHANGED} WHEN new.shipping IS NOT old.shipping AND new.product_id IS NOT NULL "
    f"BEGIN {_MARK} new.product_id, false; END",
    "postgresql": f"{_CHANGED} WHEN (new.shipping IS DISTINCT FROM old.shipping) EXECUTE FUNCTION mark_product()",
}


def upgrade() -> None:
    op.execute(f"{_MARK} product_id, false FROM product_summaries")
    op.execute("DELETE FROM product_summaries")
    op.add_column("product_summaries", sa.Column("shop_bits", sa.BigInteger))
    for name in _AMOUNTS:
        op.add_column("product_summaries", sa.Column(name, sa.Float))
    op.create_index("ix_product_summaries_basis_true_until", "product_summaries", ["basis", "true_until"])
    op.drop_index("ix_offers_ranking", "offers")
    op.create_index("ix_offers_ranking", "offers", _RANKED_BY)
    op.execute(_TRIGGER[op.get_bind().dialect.name])
