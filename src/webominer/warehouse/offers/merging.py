"""Joining two offers' histories because the user merged their products, and parting them again."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, RowMapping, delete, exists, func, insert, select, update

from webominer.model.schema import MAX_ID
from webominer.warehouse.database.batches import insert_rows
from webominer.warehouse.history import sightings as history
from webominer.warehouse.history.suspicion import ONE_VISIT
from webominer.warehouse.history.timeline import Sighting
from webominer.warehouse.offers.candidates import as_product
from webominer.warehouse.offers.joining import DESCRIPTION, join_offers, offers_where
from webominer.warehouse.offers.likeness import compare_names, differ
from webominer.warehouse.offers.lists import copy_listings
from webominer.warehouse.products.rulings import MatchRuling, rulings_on
from webominer.warehouse.schema.base import Text
from webominer.warehouse.schema.history import sightings
from webominer.warehouse.schema.offers import offer_joins, offer_keys, offers
from webominer.warehouse.shops import lock_shop

_TEXTS = tuple(name for name in DESCRIPTION if isinstance(offers.c[name].type, Text))


@dataclass(frozen=True, slots=True)
class Join:
    """Two offers that a merge made one. `ruling` is what was said of them, and `links` are all that merge's pairs."""

    ruling: MatchRuling
    links: list[tuple[int, int]]
    earlier_name: str
    earlier_url: str | None


def all_joins(connection: Connection) -> list[Join]:
    """The joins that stand, the oldest first."""
    joins = []
    for row in connection.execute(select(offer_joins).order_by(offer_joins.c.since)):
        if merge := row.earlier.get("merge"):
            made_at, was = datetime.fromisoformat(merge["at"]), row.earlier["description"]
            ruling = MatchRuling(row.offer_id, row.later_id, True, made_at, merge["id"], "merge", False)
            links = [(one, other) for one, other in merge["links"]]
            joins.append(Join(ruling, links, was["name"], was["url"]))
    return joins


def sole_offers(connection: Connection, product_ids: Collection[int]) -> list[int]:
    """The offers that are alone in one of these products."""
    grouped = select(func.min(offers.c.id)).where(offers.c.product_id.in_(product_ids)).group_by(offers.c.product_id)
    return list(connection.scalars(grouped.having(func.count() == 1)))


def join_histories(connection: Connection, product_id: int, strays: Collection[int]) -> None:
    """Join each of the `strays`, just merged into a product, with the offer that it followed or preceded at its shop.

    The step from one's price to the next's is no news: the user has only told us what we had missed.
    """
    kept: dict[int, RowMapping] = {}  # each history so far, by the offer that has it, with the last offer in it
    rows = offers_where(connection, offers.c.product_id == product_id)
    said = rulings_on(connection, (row["id"] for row in rows))
    links = [each.link for each in said if each.id == said[-1].id]
    merge = {"id": said[-1].id, "at": said[-1].made_at.isoformat(), "links": links} if said else None
    for row in rows:
        named = {id: last for id, last in kept.items() if row["id"] in strays or last["id"] in strays}
        earlier = [id for id, last in named.items() if _follows(connection, row, id, last)]
        keep = max(earlier, key=lambda id: compare_names(as_product(row), as_product(kept[id])), default=row["id"])
        if earlier:
            lock_shop(connection, row["shop_id"])
            _remember(connection, keep, kept[keep], row, merge)
            _quieten_arrival(connection, row)
            join_offers(connection, keep, row["id"])
        kept[keep] = row


def _quieten_arrival(connection: Connection, offer: RowMapping) -> None:
    """Make an offer's first sighting no news, and that of its first price."""
    own = sightings.c.offer_id == offer["id"]
    priced = connection.scalar(select(func.min(sightings.c.seen_at)).where(own, sightings.c.price.is_not(None)))
    first = sightings.c.seen_at.in_({offer["first_seen"], priced or offer["first_seen"]})
    connection.execute(update(sightings).where(own, first).values(quiet=True))


def _follows(connection: Connection, later: RowMapping, offer_id: int, last: RowMapping) -> bool:
    """Whether an offer appeared on the same terms only after the visit in which another was `last` seen."""
    if any(differ(later[name], last[name]) for name in ("shop_id", "currency", "seller")):
        return False
    if (later["condition"] or "new") != (last["condition"] or "new"):
        return False
    its_runs = select(sightings.c.run_id).where(sightings.c.offer_id == offer_id, ~sightings.c.gone)
    together = exists().where(sightings.c.offer_id == later["id"], sightings.c.run_id.in_(its_runs.correlate(None)))
    pause: timedelta = later["first_seen"] - last["last_seen"]
    return pause >= ONE_VISIT or (pause > timedelta(0) and not connection.scalar(select(together)))


def _keys(connection: Connection, offer_id: int) -> set[str]:
    return set(connection.scalars(select(offer_keys.c.key).where(offer_keys.c.offer_id == offer_id)))


def _remember(connection: Connection, keep: int, earlier: RowMapping, later: RowMapping, merge: object) -> None:
    before = {
        "merge": merge,
        "description": {name: earlier[name] for name in _TEXTS},
        "keys": sorted(ours := _keys(connection, keep)),
        "shared_keys": sorted(ours & _keys(connection, later["id"])),
        "was_gone": bool(earlier["gone_at"]),
    }
    row = {"later_id": later["id"], "offer_id": keep, "since": later["first_seen"], "earlier": before}
    connection.execute(insert(offer_joins), row)


def part_histories(connection: Connection, offer_ids: Iterable[int]) -> list[int]:
    """Undo the last join of each of these offers that has one. Returns the ids, with the later offer's for each such.

    Either offer's id names a join. Both offers are left in one product.
    """
    return [(_part(connection, id) if 0 < id <= MAX_ID else None) or id for id in offer_ids]


def _part(connection: Connection, id: int) -> int | None:
    named = select(offer_joins).where((offer_joins.c.offer_id == id) | (offer_joins.c.later_id == id))
    if not (join := connection.execute(named.order_by(offer_joins.c.since.desc()).limit(1)).first()):
        return None
    [row], later, earlier = offers_where(connection, offers.c.id == join.offer_id), join.later_id, join.earlier
    if not row["first_seen"] < join.since <= row["last_seen"]:  # the runs that saw one of the two were undone
        return None
    lock_shop(connection, row["shop_id"])
    # What only the earlier offer stated was lent to the later one, whose own pages will state it again if it is so.
    lent = {name: None for name in ("sku", "mpn", "gtin") if row[name] == earlier["description"][name]}
    connection.execute(insert(offers), {**row, **lent, "id": later, "needs_matching": True})
    restored = {**earlier["description"], "needs_matching": True}
    connection.execute(update(offers).where(offers.c.id == join.offer_id).values(restored))

    keys = _keys(connection, join.offer_id) - set(earlier["keys"])
    connection.execute(delete(offer_keys).where(offer_keys.c.offer_id == join.offer_id, offer_keys.c.key.in_(keys)))
    insert_rows(connection, offer_keys, [{"key": key, "offer_id": later} for key in {*keys, *earlier["shared_keys"]}])
    copy_listings(connection, join.offer_id, later)
    connection.execute(delete(offer_joins).where(offer_joins.c.later_id == later))
    afterwards = (offer_joins.c.offer_id == join.offer_id, offer_joins.c.since > join.since)
    connection.execute(update(offer_joins).where(*afterwards).values(offer_id=later))

    its_own = (sightings.c.offer_id == join.offer_id, sightings.c.seen_at >= join.since)
    moved = connection.scalars(update(sightings).where(*its_own).values(offer_id=later).returning(sightings.c.run_id))
    if (run_ids := moved.all()) and earlier["was_gone"]:
        history.insert_sightings(connection, [Sighting(join.offer_id, min(run_ids), None, join.since, gone=True)])
    history.rebuild(connection, [join.offer_id, later])
    return int(later)
