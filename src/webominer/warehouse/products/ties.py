"""Ties: the user's word that an address at a rival sells what the own shop calls by some SKU."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass

from sqlalchemy import Connection, delete, select

from webominer.values.links import digest, link_identity
from webominer.warehouse.database.batches import update_rows
from webominer.warehouse.database.engines import upsert
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.schema.shops import ties


@dataclass(frozen=True, slots=True)
class Tie:
    """`own_id` and `offer_id` are the two offers, once they have been ruled to be one product."""

    shop_id: int
    url_key: str
    sku: str
    url: str
    own_id: int | None = None
    offer_id: int | None = None


def all_ties(connection: Connection) -> list[Tie]:
    return [Tie(**row._mapping) for row in connection.execute(select(ties).order_by(ties.c.url, ties.c.sku))]


def replace_ties(connection: Connection, shop_id: int, skus: Mapping[str, Iterable[str]]) -> list[Tie]:
    """Tie each of a shop's addresses to just these SKUs, and return the earlier ties that this ends."""
    keys = {url: digest(link_identity(url)) for url in skus}
    given = {(keys[url], sku): Tie(shop_id, keys[url], sku, url) for url, some in skus.items() for sku in some}
    named = set(keys.values())
    earlier = (tie for tie in all_ties(connection) if tie.shop_id == shop_id and tie.url_key in named)
    ended = [tie for tie in earlier if (tie.url_key, tie.sku) not in given]
    for tie in ended:
        connection.execute(delete(ties).filter_by(shop_id=shop_id, url_key=tie.url_key, sku=tie.sku))
    if given:
        connection.execute(upsert(connection, ties).on_conflict_do_nothing(), [asdict(tie) for tie in given.values()])
    return ended


def update_tie(connection: Connection, tie: Tie) -> None:
    update_rows(connection, ties, [asdict(tie)])


def offers_by_sku(connection: Connection, shop_id: int) -> defaultdict[str, list[int]]:
    """A shop's listed offers by their SKU in lower case."""
    listed = (offers.c.shop_id == shop_id, offers.c.gone_at.is_(None), offers.c.sku.is_not(None))
    found = defaultdict(list)
    for id, sku in connection.execute(select(offers.c.id, offers.c.sku).where(*listed)):
        found[sku.casefold()].append(id)
    return found
