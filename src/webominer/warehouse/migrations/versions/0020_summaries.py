"""A summary of each product for ranking, marks on those that changed, and the full-text index by product."""

import sqlalchemy as sa
from alembic import op

from webominer.warehouse.migrations.columns import ID, reference

revision = "0020"
down_revision = "0019"

_WORDS = ("subject", "kind", "accessory", "category", "terms")
_PRICE = ["price", "regular_price", "currency", "confirmed_at", "availability"]
_RANKED_BY = ["product_id", "gone_at", *_PRICE, "shop_id", "rating", "review_count", "tax_included"]
_CHANGED = f"AFTER UPDATE OF {', '.join(_RANKED_BY)} ON offers"
_MARK = "INSERT INTO changed_products (product_id, lost_offer) SELECT"
_MARK_OLD = f"{_MARK} old.product_id, false WHERE old.product_id IS NOT NULL"
_MARK_NEW = f"{_MARK} new.product_id, false WHERE new.product_id <> coalesce(old.product_id, 0)"
_MARK_LOSS = f"{_MARK} old.product_id, true WHERE old.product_id IS NOT NULL"
_FORGET = "INSERT INTO product_search (product_search, rowid, terms) VALUES ('delete', old.product_id, old.terms)"
_LEARN = "INSERT INTO product_search (rowid, terms) VALUES (new.product_id, new.terms)"
_STATEMENTS = {
    "sqlite": [
        "DROP TRIGGER offer_terms_added",
        "DROP TRIGGER offer_terms_removed",
        "DROP TABLE offer_search",
        "CREATE VIRTUAL TABLE product_search USING fts5"
        "(terms, content=product_terms, content_rowid=product_id, tokenize=ascii, detail=none, columnsize=0)",
        f"CREATE TRIGGER product_terms_added AFTER INSERT ON product_terms BEGIN {_LEARN}; END",
        f"CREATE TRIGGER product_terms_removed AFTER DELETE ON product_terms BEGIN {_FORGET}; END",
        f"CREATE TRIGGER offer_changed {_CHANGED} WHEN coalesce(new.product_id, old.product_id) IS NOT NULL "
        f"BEGIN {_MARK_OLD}; {_MARK_NEW}; END",
        f"CREATE TRIGGER offer_removed AFTER DELETE ON offers BEGIN {_MARK_LOSS}; END",
    ],
    "postgresql": [
        "DROP FUNCTION index_offer_terms CASCADE",
        "DROP TABLE offer_search",
        "CREATE TABLE product_search "
        "(rowid bigint PRIMARY KEY REFERENCES product_terms ON DELETE CASCADE, terms tsvector)",
        "CREATE INDEX ix_product_search_terms ON product_search USING gin (terms)",
        "CREATE FUNCTION index_product_terms() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO product_search "
        "VALUES (new.product_id, array_to_tsvector(array_remove(string_to_array(new.terms, ' '), ''))); "
        "RETURN NULL; END $$",
        "CREATE TRIGGER product_terms_added AFTER INSERT ON product_terms "
        "FOR EACH ROW EXECUTE FUNCTION index_product_terms()",
        "CREATE FUNCTION mark_product() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
        f"IF TG_OP = 'DELETE' THEN {_MARK_LOSS}; ELSE {_MARK_OLD}; {_MARK_NEW}; END IF; RETURN NULL; END $$",
        f"CREATE TRIGGER offer_changed {_CHANGED} FOR EACH ROW EXECUTE FUNCTION mark_product()",
        "CREATE TRIGGER offer_removed AFTER DELETE ON offers FOR EACH ROW EXECUTE FUNCTION mark_product()",
    ],
}


def upgrade() -> None:
    op.create_table(
        "product_terms",
        reference("product_terms", "product_id", "products"),
        *(sa.Column(name, sa.Text, nullable=False) for name in _WORDS),
        sa.PrimaryKeyConstraint("product_id", name="pk_product_terms"),
    )
    op.create_table(
        "product_summaries",
        sa.Column("product_id", ID, nullable=False, autoincrement=False),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in ("basis", "true_until")),
        *(sa.Column(name, sa.Float) for name in ("price", "rating", "lowest", "highest")),
        *(
            sa.Column(name, sa.Integer, nullable=False)
            for name in ("shops", "offers", "converted", "in_stock", "on_sale")
        ),
        sa.PrimaryKeyConstraint("product_id", name="pk_product_summaries"),
    )
    op.create_table(
        "changed_products",
        sa.Column("id", ID, nullable=False),
        sa.Column("product_id", ID, nullable=False),
        sa.Column("lost_offer", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_changed_products"),
    )
    op.create_index("ix_changed_products_product_id", "changed_products", ["product_id"])
    op.drop_index("ix_offers_ranking", "offers")
    op.create_index("ix_offers_ranking", "offers", _RANKED_BY)
    dialect = op.get_bind().dialect.name
    for statement in _STATEMENTS[dialect]:
        op.execute(statement)
    join = "group_concat" if dialect == "sqlite" else "string_agg"
    joined = ", ".join(f"{join}(t.{name}, ' ')" for name in _WORDS)
    of_offers = "FROM offer_terms t JOIN offers o ON o.id = t.offer_id WHERE o.product_id IS NOT NULL"
    op.execute(f"INSERT INTO product_terms SELECT o.product_id, {joined} {of_offers} GROUP BY o.product_id")
    op.execute(f"{_MARK} DISTINCT product_id, false FROM offers WHERE product_id IS NOT NULL")
