"""The query parameters that a shop's links may have or lack without leading to another item."""

from collections.abc import Collection

from sqlalchemy import Connection, insert, select

from webominer.values.links import link_identity, without_parameters
from webominer.warehouse.database.batches import update_rows
from webominer.warehouse.offers.joining import join_offers
from webominer.warehouse.offers.storing import file_link
from webominer.warehouse.schema.crawls import ignored_parameters
from webominer.warehouse.schema.offers import offers


def parameters_ignored_by(connection: Connection, shop_id: int) -> frozenset[str]:
    query = select(ignored_parameters.c.name).where(ignored_parameters.c.shop_id == shop_id)
    return frozenset(connection.scalars(query))


def ignore_parameters(connection: Connection, shop_id: int, names: Collection[str]) -> None:
    """Remember these parameters, drop them from the stored links, and join the offers that only they kept apart."""
    connection.execute(insert(ignored_parameters), [{"shop_id": shop_id, "name": name} for name in names])
    telling = offers.c["name", "sku", "condition", "seller", "currency"]
    query = select(offers.c.id, offers.c.url, *telling).where(offers.c.shop_id == shop_id, offers.c.url.is_not(None))
    first: dict[tuple[object, ...], tuple[int, str, str | None]] = {}
    for id, url, name, sku, *terms in connection.execute(query.order_by(offers.c.id)).all():
        plain = without_parameters(url, names)
        kept, its_url, its_sku = first.setdefault((link_identity(plain), name, *terms), (id, url, sku))
        if kept != id and its_url != url and (sku == its_sku or not (sku and its_sku)):
            join_offers(connection, kept, id)
        elif plain != url:
            update_rows(connection, offers, [{"id": id, "url": plain}])
            file_link(connection, shop_id, id, plain)
