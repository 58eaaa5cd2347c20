"""Who wants digests and health alerts, and which troubles they have been told of."""

from sqlalchemy import Column, Table, UniqueConstraint

from webominer.warehouse.schema.base import Id, Text, metadata, reference

subscriptions = Table(
    "subscriptions",
    metadata,
    Column("id", Id, primary_key=True),
    Column("topic", Text, nullable=False),
    Column("target", Text, nullable=False),  # an Apprise address, which may hold a secret
    UniqueConstraint("topic", "target"),
    sqlite_autoincrement=True,
)

troubles = Table(
    "troubles",
    metadata,
    reference("shop_id", "shops", primary_key=True),
    Column("health", Text, nullable=False),
)
