"""Products, the matching index, full-text search, watches and alerts."""

import sqlalchemy as sa
from alembic import op

from webominer.warehouse.migrations.columns import ID, MOMENT, MONEY, reference

revision = "0003"
down_revision = "0002"


# Terms are made in Python and parted by spaces, so that neither database's own tokenizer has a say.
_FORGET = "INSERT INTO offer_search (offer_search, rowid, terms) VALUES ('delete', old.offer_id, old.terms)"
_LEARN = "INSERT INTO offer_search (rowid, terms) VALUES (new.offer_id, new.terms)"
FULL_TEXT = {
    "sqlite": [
        "CREATE VIRTUAL TABLE offer_search USING fts5"
        "(terms, content=offer_terms, content_rowid=offer_id, tokenize=ascii, detail=none, columnsize=0)",
        f"CREATE TRIGGER offer_terms_added AFTER INSERT ON offer_terms BEGIN {_LEARN}; END",
        f"CREATE TRIGGER offer_terms_removed AFTER DELETE ON offer_terms BEGIN {_FORGET}; END",
    ],
    "postgresql": [
        "CREATE TABLE offer_search (rowid bigint PRIMARY KEY REFERENCES offer_terms ON DELETE CASCADE, terms tsvector)",
        "CREATE INDEX ix_offer_search_terms ON offer_search USING gin (terms)",
        "CREATE FUNCTION index_offer_terms() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
        "INSERT INTO offer_search VALUES (new.offer_id, array_to_tsvector(string_to_array(new.terms, ' '))); "
        "RETURN NULL; END $$",
        "CREATE TRIGGER offer_terms_added AFTER INSERT ON offer_terms "
        "FOR EACH ROW EXECUTE FUNCTION index_offer_terms()",
    ],
}


def _index(table: str, *columns: str) -> None:
    op.create_index(f"ix_{table}_{'_'.join(columns)}", table, list(columns))


def upgrade() -> None:
    _products()
    _search()
    _watches()


def _products() -> None:
    op.create_table(
        "products",
        sa.Column("id", ID, nullable=False),
        sa.Column("merged_into", ID),
        sa.PrimaryKeyConstraint("id", name="pk_products"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "match_keys",
        sa.Column("key", sa.BigInteger, nullable=False),
        reference("match_keys", "offer_id", "offers"),
        sa.PrimaryKeyConstraint("key", "offer_id", name="pk_match_keys"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "match_doubts",
        reference("match_doubts", "offer_id", "offers"),
        reference("match_doubts", "other_id", "offers"),
        sa.Column("probability", sa.Float, nullable=False),
        sa.PrimaryKeyConstraint("offer_id", "other_id", name="pk_match_doubts"),
    )
    op.create_table(
        "match_rulings",
        reference("match_rulings", "offer_id", "offers"),
        reference("match_rulings", "other_id", "offers"),
        sa.Column("same", sa.Boolean, nullable=False),
        sa.Column("made_at", MOMENT, nullable=False),
        sa.PrimaryKeyConstraint("offer_id", "other_id", name="pk_match_rulings"),
    )
    _index("products", "merged_into")
    _index("match_keys", "offer_id")
    _index("match_doubts", "other_id")
    _index("match_rulings", "other_id")


def _search() -> None:
    texts = ("brand", "subject", "kind", "accessory", "category", "terms")
    op.create_table(
        "offer_terms",
        reference("offer_terms", "offer_id", "offers"),
        *(sa.Column(name, sa.Text, nullable=False) for name in texts),
        sa.PrimaryKeyConstraint("offer_id", name="pk_offer_terms"),
    )
    _index("offers", "currency", "confirmed_at")
    for statement in FULL_TEXT[op.get_bind().dialect.name]:
        op.execute(statement)


def _watches() -> None:
    op.create_table(
        "watches",
        sa.Column("id", ID, nullable=False),
        reference("watches", "product_id", "products"),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("threshold", MONEY),
        sa.Column("currency", sa.Text),
        sa.Column("targets", sa.JSON, nullable=False),
        sa.Column("created_at", MOMENT, nullable=False),
        sa.Column("price", MONEY),
        sa.Column("level", MONEY),
        sa.Column("best_offer", sa.Text),
        sa.PrimaryKeyConstraint("id", name="pk_watches"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "alerts",
        sa.Column("id", ID, nullable=False),
        sa.Column("event", sa.Text),
        sa.Column("kind", sa.Text, nullable=False),
        reference("alerts", "product_id", "products", nullable=True),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("raised_at", MOMENT, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_alerts"),
        sa.UniqueConstraint("event", name="uq_alerts_event"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "deliveries",
        sa.Column("id", ID, nullable=False),
        reference("deliveries", "alert_id", "alerts"),
        sa.Column("target", sa.Text, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("claimed_until", MOMENT),
        sa.Column("sent_at", MOMENT),
        sa.PrimaryKeyConstraint("id", name="pk_deliveries"),
    )
    _index("watches", "product_id")
    _index("deliveries", "alert_id")
    unsent = sa.text("sent_at IS NULL")
    op.create_index("ix_deliveries_unsent", "deliveries", ["id"], sqlite_where=unsent, postgresql_where=unsent)
