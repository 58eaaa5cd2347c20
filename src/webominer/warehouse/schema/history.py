"""Sightings, which are the stored facts, and the price intervals that are derived from them."""

from sqlalchemy import Boolean, Column, Index, Table, text

from webominer.warehouse.schema.base import Id, Moment, Money, Text, metadata, reference

_HELD = text("held IS NOT NULL")
_RELEASED = text("released_at IS NOT NULL")

sightings = Table(
    "sightings",
    metadata,
    Column("id", Id, primary_key=True),
    reference("offer_id", "offers"),
    reference("run_id", "runs", index=True),
    reference("fetch_id", "fetches", nullable=True, index=True),  # null where the offer was found gone
    Column("seen_at", Moment, nullable=False),
    Column("price", Money),
    Column("regular_price", Money),
    Column("availability", Text),
    Column("gone", Boolean, nullable=False),
    Column("doubt", Text),  # what spoke against it when it was read
    Column("ruling", Text),  # the user's: accepted or rejected
    Column("held", Text),  # derived: why it is kept out of the intervals
    Column("released_at", Moment),  # when it was let in, if it was held: the day on which it is news
    Index(None, "offer_id", "seen_at"),
    Index("ix_sightings_released_at", "released_at", sqlite_where=_RELEASED, postgresql_where=_RELEASED),
    Index("ix_sightings_gone", "seen_at", sqlite_where=text("gone = 1"), postgresql_where=text("gone")),
    Index("ix_sightings_held", "held", sqlite_where=_HELD, postgresql_where=_HELD),
    sqlite_autoincrement=True,
)

intervals = Table(
    "intervals",
    metadata,
    reference("offer_id", "offers", primary_key=True),
    Column("valid_from", Moment, primary_key=True, index=True),
    Column("valid_to", Moment),
    Column("last_seen", Moment, nullable=False),  # nothing was observed between this and `valid_to`
    Column("price", Money),
    Column("regular_price", Money),
    Column("availability", Text),
    sqlite_with_rowid=False,
)
