"""Shops, runs, fetches, offers, lists, sightings and intervals."""

import sqlalchemy as sa
from alembic import op

from webominer.warehouse.migrations.columns import ID, MOMENT, MONEY, reference

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "shops",
        sa.Column("id", ID, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("url", sa.Text),
        sa.Column("region", sa.Text),
        sa.Column("language", sa.Text),
        sa.Column("currency", sa.Text),
        sa.Column("tax_included", sa.Boolean),
        sa.Column("tax_rate", MONEY),
        sa.Column("recrawl_seconds", sa.Integer),
        sa.Column("own", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_shops"),
        sa.UniqueConstraint("name", name="uq_shops_name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "lists",
        sa.Column("id", ID, nullable=False),
        reference("lists", "shop_id", "shops"),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("url_key", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_lists"),
        sa.UniqueConstraint("shop_id", "url_key", name="uq_lists_shop_id_url_key"),
    )
    op.create_table(
        "offers",
        sa.Column("id", ID, nullable=False),
        reference("offers", "shop_id", "shops"),
        sa.Column("product_id", ID),
        sa.Column("needs_matching", sa.Boolean, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("currency", sa.Text),
        sa.Column("url", sa.Text),
        sa.Column("image", sa.Text),
        sa.Column("brand", sa.Text),
        sa.Column("sku", sa.Text),
        sa.Column("mpn", sa.Text),
        sa.Column("gtin", sa.Text),
        sa.Column("description", sa.Text),
        sa.Column("rating", sa.Float),
        sa.Column("review_count", sa.Integer),
        sa.Column("seller", sa.Text),
        sa.Column("condition", sa.Text),
        sa.Column("sponsored", sa.Boolean),
        sa.Column("confidence", sa.Float),
        sa.Column("category", sa.Text),
        sa.Column("image_file", sa.Text),
        sa.Column("described_at", MOMENT, nullable=False),
        sa.Column("detailed_at", MOMENT),
        sa.Column("price", MONEY),
        sa.Column("regular_price", MONEY),
        sa.Column("availability", sa.Text),
        sa.Column("price_since", MOMENT),
        sa.Column("confirmed_at", MOMENT),
        sa.Column("first_seen", MOMENT, nullable=False),
        sa.Column("last_seen", MOMENT, nullable=False),
        sa.Column("gone_at", MOMENT),
        sa.Column("held", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_offers"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_offers_first_seen", "offers", ["first_seen"])
    op.create_index("ix_offers_gone_at", "offers", ["gone_at"])
    op.create_index("ix_offers_needs_matching", "offers", ["needs_matching"])
    op.create_index("ix_offers_product_id", "offers", ["product_id"])
    op.create_index("ix_offers_shop_id", "offers", ["shop_id"])
    op.create_table(
        "runs",
        sa.Column("id", ID, nullable=False),
        reference("runs", "shop_id", "shops"),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("started_at", MOMENT, nullable=False),
        sa.Column("ended_at", MOMENT),
        sa.Column("wrapper_repaired", sa.Boolean, nullable=False),
        sa.Column("message", sa.Text),
        sa.Column("errors", sa.JSON, nullable=False),
        sa.Column("pages", sa.Integer, nullable=False),
        sa.Column("lists", sa.Integer, nullable=False),
        sa.Column("offers", sa.Integer, nullable=False),
        sa.Column("new", sa.Integer, nullable=False),
        sa.Column("changed", sa.Integer, nullable=False),
        sa.Column("gone", sa.Integer, nullable=False),
        sa.Column("held", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_runs"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_runs_shop_id", "runs", ["shop_id"])
    op.create_table(
        "tuples",
        reference("tuples", "shop_id", "shops"),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("type", sa.Text, nullable=False),
        sa.Column("zone", sa.Text),
        sa.Column("content", sa.JSON, nullable=False),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("first_seen", MOMENT, nullable=False),
        sa.PrimaryKeyConstraint("shop_id", "digest", name="pk_tuples"),
    )
    op.create_table(
        "fetches",
        sa.Column("id", ID, nullable=False),
        reference("fetches", "shop_id", "shops"),
        reference("fetches", "run_id", "runs"),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("url_key", sa.Text, nullable=False),
        sa.Column("fetched_at", MOMENT, nullable=False),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_fetches"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_fetches_capture", "fetches", ["shop_id", "url_key", "fetched_at", "digest"], unique=True)
    op.create_index("ix_fetches_run_id", "fetches", ["run_id"])
    op.create_table(
        "intervals",
        reference("intervals", "offer_id", "offers"),
        sa.Column("valid_from", MOMENT, nullable=False),
        sa.Column("valid_to", MOMENT),
        sa.Column("last_seen", MOMENT, nullable=False),
        sa.Column("price", MONEY),
        sa.Column("regular_price", MONEY),
        sa.Column("availability", sa.Text),
        sa.PrimaryKeyConstraint("offer_id", "valid_from", name="pk_intervals"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_intervals_valid_from", "intervals", ["valid_from"])
    op.create_table(
        "list_reads",
        reference("list_reads", "list_id", "lists"),
        reference("list_reads", "run_id", "runs"),
        sa.Column("offers", sa.Integer, nullable=False),
        sa.Column("healthy", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("list_id", "run_id", name="pk_list_reads"),
    )
    op.create_index("ix_list_reads_run_id", "list_reads", ["run_id"])
    op.create_table(
        "listings",
        reference("listings", "list_id", "lists"),
        reference("listings", "offer_id", "offers"),
        sa.Column("last_run_id", ID, nullable=False),
        sa.Column("sold_out", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("list_id", "offer_id", name="pk_listings"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_listings_offer_id", "listings", ["offer_id"])
    op.create_table(
        "offer_keys",
        sa.Column("key", sa.Text, nullable=False),
        reference("offer_keys", "offer_id", "offers"),
        sa.PrimaryKeyConstraint("key", "offer_id", name="pk_offer_keys"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_offer_keys_offer_id", "offer_keys", ["offer_id"])
    op.create_table(
        "sightings",
        sa.Column("id", ID, nullable=False),
        reference("sightings", "offer_id", "offers"),
        reference("sightings", "run_id", "runs"),
        reference("sightings", "fetch_id", "fetches", nullable=True),
        sa.Column("seen_at", MOMENT, nullable=False),
        sa.Column("price", MONEY),
        sa.Column("regular_price", MONEY),
        sa.Column("availability", sa.Text),
        sa.Column("gone", sa.Boolean, nullable=False),
        sa.Column("doubt", sa.Text),
        sa.Column("ruling", sa.Text),
        sa.Column("held", sa.Text),
        sa.PrimaryKeyConstraint("id", name="pk_sightings"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_sightings_fetch_id", "sightings", ["fetch_id"])
    op.create_index(
        "ix_sightings_held",
        "sightings",
        ["held"],
        sqlite_where=sa.text("held IS NOT NULL"),
        postgresql_where=sa.text("held IS NOT NULL"),
    )
    op.create_index("ix_sightings_offer_id_seen_at", "sightings", ["offer_id", "seen_at"])
    op.create_index("ix_sightings_run_id", "sightings", ["run_id"])
