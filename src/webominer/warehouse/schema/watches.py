"""Watches, subscriptions to digests and health alerts, and alerts with their deliveries."""

from sqlalchemy import JSON, Boolean, Column, Index, Integer, LargeBinary, Table, UniqueConstraint, text

from webominer.warehouse.schema.base import Id, Moment, Money, Text, metadata, reference

_UNSENT = text("sent_at IS NULL")

watches = Table(
    "watches",
    metadata,
    Column("id", Id, primary_key=True),
    reference("product_id", "products", nullable=True, index=True),  # null for a watch on the own range
    Column("kind", Text, nullable=False),
    Column("threshold", Money),  # an amount, or for a drop a percentage
    Column("currency", Text),
    Column("targets", JSON, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("price", Money),  # the best at the last check
    Column("since", Moment),  # from when on a drop is measured
    Column("checked_at", Moment),  # the end of the last run before the last check
    Column("brand", Text),
    Column("category", Text),
    sqlite_autoincrement=True,
)

# What a watch's last check saw of each offer, from which the next tells a new event from a lasting state.
watched_offers = Table(
    "watched_offers",
    metadata,
    reference("watch_id", "watches", primary_key=True),
    reference("offer_id", "offers", primary_key=True, index=True),
    Column("seen_until", Moment, nullable=False),
    Column("told", Boolean, nullable=False),  # the user knows that it meets the condition
)

digested_runs = Table("digested_runs", metadata, reference("run_id", "runs", primary_key=True))

digested_changes = Table(
    "digested_changes",
    metadata,
    reference("offer_id", "offers", primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("at", Moment, primary_key=True),
)

alerts = Table(
    "alerts",
    metadata,
    Column("id", Id, primary_key=True),
    Column("event", Text, unique=True),
    Column("kind", Text, nullable=False),
    reference("product_id", "products", nullable=True),
    Column("title", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("raised_at", Moment, nullable=False),
    # What a digest is as mail. Both are dropped once it has been sent.
    Column("html", Text),
    Column("workbook", LargeBinary),
    sqlite_autoincrement=True,
)

deliveries = Table(
    "deliveries",
    metadata,
    Column("id", Id, primary_key=True),
    reference("alert_id", "alerts", index=True),
    Column("target", Text, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("claimed_until", Moment),
    Column("sent_at", Moment),
    Index("ix_deliveries_unsent", "id", sqlite_where=_UNSENT, postgresql_where=_UNSENT),
)

subscriptions = Table(
    "subscriptions",
    metadata,
    Column("id", Id, primary_key=True),
    Column("topic", Text, nullable=False),
    Column("target", Text, nullable=False),  # an Apprise address, which may hold a secret
    UniqueConstraint("topic", "target"),
    sqlite_autoincrement=True,
)

# The trouble that subscribers were last told of, by shop.
troubles = Table(
    "troubles",
    metadata,
    reference("shop_id", "shops", primary_key=True),
    Column("health", Text, nullable=False),
)
