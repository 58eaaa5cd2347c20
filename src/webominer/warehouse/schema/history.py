"""What was read (fetches, their tuples, and sightings of offers), and the price intervals derived from it."""

from sqlalchemy import JSON, Boolean, Column, Float, Index, Table, text

from webominer.model.fields import HISTORY_FIELDS
from webominer.warehouse.schema.base import Id, Moment, Text, field_columns, metadata, reference

_HELD = text("held IS NOT NULL")
_RELEASED = text("released_at IS NOT NULL")

fetches = Table(
    "fetches",
    metadata,
    Column("id", Id, primary_key=True),
    reference("shop_id", "shops"),
    reference("run_id", "runs", index=True),
    Column("url", Text, nullable=False),
    Column("url_key", Text, nullable=False),  # a digest, since PostgreSQL cannot index a long address
    Column("fetched_at", Moment, nullable=False),
    Column("digest", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("cards", Text),  # what a list page showed, so that the same again need only be confirmed
    Index("ix_fetches_capture", "shop_id", "url_key", "fetched_at", "digest", unique=True),
    sqlite_autoincrement=True,
)

tuples = Table(
    "tuples",
    metadata,
    reference("shop_id", "shops", primary_key=True),
    Column("digest", Text, primary_key=True),
    Column("type", Text, nullable=False),
    Column("zone", Text),
    Column("content", JSON, nullable=False),
    Column("url", Text, nullable=False),  # of the page where it was first met
    Column("first_seen", Moment, nullable=False),
)

sightings = Table(
    "sightings",
    metadata,
    Column("id", Id, primary_key=True),
    reference("offer_id", "offers"),
    reference("run_id", "runs", index=True),
    reference("fetch_id", "fetches", nullable=True, index=True),  # null where the offer was found gone
    Column("seen_at", Moment, nullable=False),
    *field_columns(HISTORY_FIELDS),
    Column("gone", Boolean, nullable=False),
    Column("confidence", Float),
    Column("quiet", Boolean),  # what it brings is no news: the shop did not change, but our reading of it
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
    *field_columns(HISTORY_FIELDS),
    sqlite_with_rowid=False,
)
