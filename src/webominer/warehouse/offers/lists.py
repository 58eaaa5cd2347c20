"""Which lists an offer is on, and when its absence from them means that it is gone."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from statistics import median_high

from sqlalchemy import (
    ColumnElement,
    Connection,
    bindparam,
    delete,
    exists,
    func,
    insert,
    literal,
    literal_column,
    select,
)

from webominer.model import Product
from webominer.values.links import digest, link_identity
from webominer.warehouse.database.batches import insert_columns, insert_numbered
from webominer.warehouse.database.engines import upsert
from webominer.warehouse.database.prepared import Columns, Prepared, among
from webominer.warehouse.schema.history import sightings
from webominer.warehouse.schema.offers import list_reads, listings, lists, offers

# A yield is judged against the median of this many before it, so a fall that lasts becomes the new normal.
RECENT_YIELDS = 3
_FEW = 2  # so few offers can leave a short list together by chance
LIST_BY_KEY = select(lists.c.id).where(lists.c.shop_id == bindparam("shop"), lists.c.url_key == bindparam("key"))
_FIND_LIST = Prepared(LIST_BY_KEY)
_SOLD_OUT = Prepared(
    select(listings.c.offer_id).where(
        listings.c.list_id == bindparam("list"), among(listings.c.offer_id, "offers"), listings.c.sold_out
    )
)


def has_fallen(count: int, recent: Collection[int]) -> bool:
    """Whether a yield is nothing, or under half the usual: likelier a broken page than a shop's decision."""
    usual = median_high(recent) if recent else 0
    return usual > 0 and (count == 0 or (2 * count < usual and usual - count > _FEW))


def _find_list(connection: Connection, shop_id: int, url: str) -> int | None:
    id: int | None = _FIND_LIST.scalar(connection, shop=shop_id, key=digest(link_identity(url)))
    return id


def note_listed(
    connection: Connection, shop_id: int, run_id: int, url: str, cards: Mapping[int, Product]
) -> dict[int, Product]:
    """Record that this run saw the offers on the list whose first page is `url`.

    Returns their cards with what the list's past adds: most lists mark only what is sold out, so a priced card that
    has lost that mark is in stock again.
    """
    if not cards:
        return {}
    if not (list_id := _find_list(connection, shop_id, url)):
        new_list = {"url": [url], "url_key": [digest(link_identity(url))]}
        (list_id,) = insert_numbered(connection, lists, new_list, {"shop_id": shop_id})
    unmarked = [id for id, card in cards.items() if card.availability is None]
    was_sold_out = set(_SOLD_OUT.scalars(connection, list=list_id, offers=unmarked))
    back = {id: replace(cards[id], availability="InStock") for id in was_sold_out if cards[id].price}
    sold_out = {id for id, card in cards.items() if card.availability == "OutOfStock"} | (was_sold_out - back.keys())
    noted: Columns = {"offer_id": list(cards), "sold_out": [id in sold_out for id in cards]}
    insert_columns(connection, listings, noted, {"list_id": list_id, "last_run_id": run_id}, on_conflict="update")
    return {**cards, **back}


def leave_list(connection: Connection, shop_id: int, run_id: int, url: str) -> None:
    """Take off a list the offers that a run has seen on other lists."""
    other = listings.alias()
    elsewhere = exists().where(other.c.offer_id == listings.c.offer_id, other.c.last_run_id == run_id)
    connection.execute(delete(listings).where(listings.c.list_id == _find_list(connection, shop_id, url), elsewhere))


def copy_listings(connection: Connection, from_offer: int, to_offer: int) -> None:
    """Put an offer on the lists of another. Where both are on one, the later reading stands."""
    theirs = select(listings.c.list_id, literal(to_offer), *listings.c["last_run_id", "sold_out"])
    copying = upsert(connection, listings).from_select(
        listings.c.keys(), theirs.where(listings.c.offer_id == from_offer)
    )
    later: dict[str, ColumnElement[int]] = {
        name: literal_column(f"excluded.{name}") for name in ("last_run_id", "sold_out")
    }
    is_later = later["last_run_id"] > listings.c.last_run_id
    connection.execute(
        copying.on_conflict_do_update(index_elements=["list_id", "offer_id"], set_=later, where=is_later)
    )


def note_complete_reads(connection: Connection, shop_id: int, run_id: int, urls: Iterable[str]) -> None:
    for list_id in {_find_list(connection, shop_id, url) for url in urls} - {None}:
        # An item counts once, however many variants it has.
        items = func.count().filter(offers.c.item_key.is_(None)) + func.count(offers.c.item_key.distinct())
        listed = select(items).join_from(listings, offers)
        listed = listed.where(listings.c.list_id == list_id, listings.c.last_run_id == run_id)
        count = connection.execute(listed).scalar_one()
        earlier = select(list_reads.c.offers).where(list_reads.c.list_id == list_id)
        recent = connection.scalars(earlier.order_by(list_reads.c.run_id.desc()).limit(RECENT_YIELDS)).all()
        healthy = count > 0 and not has_fallen(count, recent)
        connection.execute(insert(list_reads).values(list_id=list_id, run_id=run_id, offers=count, healthy=healthy))


def count_lists(connection: Connection, shop_id: int, run_id: int) -> int:
    met = exists().where(listings.c.list_id == lists.c.id, listings.c.last_run_id == run_id)
    return connection.execute(select(func.count()).where(lists.c.shop_id == shop_id, met)).scalar_one()


def missing_offers(connection: Connection, run_id: int) -> list[int]:
    """Offers that this run missed on a list, and that a complete, healthy read of each of their lists has lacked."""
    read_now = select(list_reads.c.list_id).where(list_reads.c.run_id == run_id, list_reads.c.healthy)
    missed = select(listings.c.offer_id).where(listings.c.list_id.in_(read_now), listings.c.last_run_id < run_id)
    other = listings.alias()
    read_since = exists().where(
        list_reads.c.list_id == other.c.list_id, list_reads.c.run_id > other.c.last_run_id, list_reads.c.healthy
    )
    maybe_listed = exists().where(other.c.offer_id == offers.c.id, ~read_since)
    seen_now = select(sightings.c.offer_id).where(sightings.c.run_id == run_id)
    present = select(offers.c.id).where(offers.c.id.in_(missed), offers.c.gone_at.is_(None), ~maybe_listed)
    return sorted(set(connection.scalars(present)) - set(connection.scalars(seen_now)))
