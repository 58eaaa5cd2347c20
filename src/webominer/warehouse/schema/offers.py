"""Offers, the keys that identify them, and the lists that they are on."""

from sqlalchemy import JSON, Boolean, Column, Index, Integer, Table, UniqueConstraint

from webominer.model.fields import OFFER_FIELDS, PRICING_FIELDS
from webominer.warehouse.schema.base import Id, Moment, Money, Text, field_columns, metadata, reference

offers = Table(
    "offers",
    metadata,
    Column("id", Id, primary_key=True),
    reference("shop_id", "shops", index=True),
    Column("product_id", Id, index=True),
    Column("needs_matching", Boolean, nullable=False, index=True),  # new, or described anew since it was matched
    *field_columns(OFFER_FIELDS),  # those with a history repeat the latest interval, so that queries need no join
    *(Column(name, Money) for name in PRICING_FIELDS),
    Column("category", Text),
    # Only a variant has these three: what it shares with the item's other variants.
    Column("item_key", Text, index=True),
    Column("item_name", Text),
    Column("item_url", Text),
    Column("image_file", Text),
    Column("option_names", Text),  # as "Colour / Size", where a price list gives them
    Column("described_at", Moment, nullable=False),  # the newest page that the description comes from
    Column("detailed_at", Moment),  # when its own page was last read
    # The rest is derived from the sightings.
    Column("price_since", Moment),
    Column("confirmed_at", Moment),  # how fresh the price is: `last_seen` also counts held sightings
    Column("first_seen", Moment, nullable=False, index=True),
    Column("last_seen", Moment, nullable=False),
    Column("gone_at", Moment, index=True),
    Column("held", Boolean, nullable=False, default=False),  # its latest price waits in quarantine
    sqlite_autoincrement=True,
)
Index(None, offers.c.currency, offers.c.confirmed_at)
# All that products are filtered and ranked by, so that a broad search reads no offer's long row.
_PRICE = offers.c["price", "regular_price", "currency", "confirmed_at", "availability"]
Index(
    "ix_offers_ranking",
    *offers.c["product_id", "gone_at"],
    *_PRICE,
    *offers.c["shop_id", "rating", "review_count", "tax_included", "shipping"],
)

offer_keys = Table(
    "offer_keys",
    metadata,
    Column("key", Text, primary_key=True),  # a digest of the shop's id with a link, SKU or name
    reference("offer_id", "offers", primary_key=True, index=True),
    sqlite_with_rowid=False,
)

# The histories that a user's merge has joined, with what it takes to part them again.
offer_joins = Table(
    "offer_joins",
    metadata,
    Column("later_id", Id, primary_key=True, autoincrement=False),  # of the offer that was taken in
    reference("offer_id", "offers", index=True),
    Column("since", Moment, nullable=False),  # the later offer's first sighting
    Column("earlier", JSON, nullable=False),  # the earlier offer's description and keys
)

lists = Table(
    "lists",
    metadata,
    Column("id", Id, primary_key=True),
    reference("shop_id", "shops"),
    Column("url", Text, nullable=False),  # of its first page
    Column("url_key", Text, nullable=False),
    UniqueConstraint("shop_id", "url_key"),
)

listings = Table(
    "listings",
    metadata,
    reference("list_id", "lists", primary_key=True),
    reference("offer_id", "offers", primary_key=True, index=True),
    Column("last_run_id", Id, nullable=False),
    Column("sold_out", Boolean, nullable=False),  # as this list last marked it
    sqlite_with_rowid=False,
)

# A row for each time that a list was read to its end.
list_reads = Table(
    "list_reads",
    metadata,
    reference("list_id", "lists", primary_key=True),
    reference("run_id", "runs", primary_key=True, index=True),
    Column("offers", Integer, nullable=False),
    Column("healthy", Boolean, nullable=False),
)
