"""Joining offers that have proved to be one, as when a shop renames an item's address, so that one history goes on."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Connection, RowMapping, Select, delete, exists, func, literal, select, update

from webominer.model import Product
from webominer.model.fields import DESCRIPTION_FIELDS, HISTORY_FIELDS, PRICING_FIELDS
from webominer.warehouse.database.batches import batches, update_rows
from webominer.warehouse.database.engines import upsert
from webominer.warehouse.history import sightings as history
from webominer.warehouse.history.suspicion import ONE_VISIT
from webominer.warehouse.history.timeline import Sighting
from webominer.warehouse.offers.candidates import as_product
from webominer.warehouse.offers.likeness import codes, is_successor, photo_identity, plain_name
from webominer.warehouse.offers.lists import copy_listings
from webominer.warehouse.products.grouping import redirect
from webominer.warehouse.products.rulings import move_rulings
from webominer.warehouse.schema.history import sightings
from webominer.warehouse.schema.offers import offer_keys, offers

DESCRIPTION = (*DESCRIPTION_FIELDS, *PRICING_FIELDS, "category", "image_file", "item_key", "item_name", "item_url")
_NO_READING = dict.fromkeys(HISTORY_FIELDS)
_LONGEST_ABSENCE = timedelta(days=90)  # after which a look-alike is taken for a new item


def offers_where(connection: Connection, *conditions: ColumnElement[bool]) -> Sequence[RowMapping]:
    """Whole rows, the oldest offer first."""
    query = select(offers).where(*conditions).order_by(offers.c.first_seen, offers.c.id)
    return connection.execute(query).mappings().all()


def join_offers(connection: Connection, keep: int, drop: int) -> None:
    """Give one offer the sightings, keys, lists and rulings of another of its shop, and delete that.

    The description is that of the one seen last. Neither was gone while the other was there, and where one run read
    both, the prices of `keep` count.
    """
    rows = {row["id"]: row for row in offers_where(connection, offers.c.id.in_((keep, drop)))}
    seen = history.sightings_of(connection, [keep, drop])
    ours, theirs = seen.get(keep, []), seen.get(drop, [])
    false_ends = [s.id for own, other in ((ours, drop), (theirs, keep)) for s in own if _outlived(s, rows[other])]
    for ids in batches(false_ends):
        connection.execute(delete(sightings).where(sightings.c.id.in_(ids)))
    update_rows(connection, sightings, [{"id": each.id, **_NO_READING} for each in _read_twice(theirs, ours)])
    connection.execute(update(sightings).where(sightings.c.offer_id == drop).values(offer_id=keep))
    keys = select(offer_keys.c.key, literal(keep)).where(offer_keys.c.offer_id == drop)
    connection.execute(upsert(connection, offer_keys).from_select(["key", "offer_id"], keys).on_conflict_do_nothing())
    copy_listings(connection, drop, keep)
    move_rulings(connection, drop, keep)

    # A variant's description is never replaced by that of an offer which stood for its whole item.
    older, newer = sorted(rows.values(), key=lambda row: (bool(row["item_key"]), row["last_seen"], row["id"] == keep))
    described = {name: older[name] if newer[name] is None else newer[name] for name in DESCRIPTION}
    if newer["item_key"] and not older["item_key"]:
        described = {}
    product, left = rows[keep]["product_id"] or rows[drop]["product_id"], rows[drop]["product_id"]
    connection.execute(
        update(offers).where(offers.c.id == keep).values(**described, product_id=product, needs_matching=True)
    )
    connection.execute(delete(offers).where(offers.c.id == drop))
    if left and left != product and not connection.scalar(select(exists().where(offers.c.product_id == left))):
        redirect(connection, left, product)
    history.rebuild(connection, [keep])


def _outlived(seen: Sighting, other: RowMapping) -> bool:
    """Whether a sighting found an offer gone while the other was there."""
    return bool(seen.gone and other["first_seen"] <= seen.seen_at < (other["gone_at"] or seen.seen_at + ONE_VISIT))


def _read_twice(theirs: Sequence[Sighting], ours: Sequence[Sighting]) -> Iterator[Sighting]:
    times: defaultdict[int, list[datetime]] = defaultdict(list)
    for each in ours:
        times[each.run_id] += [each.seen_at] if each.price else []
    return (each for each in theirs if any(abs(each.seen_at - at) < ONE_VISIT for at in times[each.run_id]))


def forget_prices(connection: Connection, offer_id: int, since: datetime) -> None:
    """Leave of an offer's later sightings only that it was there."""
    later = (sightings.c.offer_id == offer_id, sightings.c.seen_at >= since)
    connection.execute(update(sightings).where(*later).values(_NO_READING))


def join_moved(
    connection: Connection, shop_id: int, sighted: Select[int], since: datetime, missed: Collection[int]
) -> None:
    """Join each `sighted` offer that has appeared `since` with the one that it has replaced at another address.

    An offer that is neither gone nor `missed` may be on a list that was not read, so its code or photo must agree.
    """
    appeared = (offers.c.shop_id == shop_id, offers.c.first_seen > since, offers.c.id.in_(sighted))
    lately = offers.c.gone_at.is_(None) | (offers.c.gone_at > since - _LONGEST_ABSENCE)
    left = (offers.c.shop_id == shop_id, lately, offers.c.id.not_in(sighted))
    if not all(connection.scalar(select(exists().where(*conditions))) for conditions in (appeared, left)):
        return
    by_clue = defaultdict(list)
    for row in offers_where(connection, *left):
        for clue in _clues(as_product(row)):
            by_clue[clue].append(row)
    pairs = {
        (old["id"], new["id"])
        for new in offers_where(connection, *appeared)
        for clue in _clues(as_product(new))
        for old in by_clue.get(clue, ())
        if (clue[0] != "name" or old["gone_at"] or old["id"] in missed) and _has_moved(connection, old, new)
    }
    uses = Counter(id for pair in pairs for id in pair)
    for old_id, new_id in sorted(pairs):
        if uses[old_id] == uses[new_id] == 1:
            join_offers(connection, old_id, new_id)


def _clues(offer: Product) -> list[tuple[str, str]]:
    sku, gtin = codes(offer)
    clues = {"sku": sku, "gtin": gtin, "photo": photo_identity(offer.image), "name": plain_name(offer.name)}
    return [(kind, value) for kind, value in clues.items() if value]


def _has_moved(connection: Connection, old: RowMapping, new: RowMapping) -> bool:
    ours, theirs = as_product(new), as_product(old)
    if old["last_seen"] >= new["first_seen"] or (old["item_key"] and not new["item_key"]):
        return False
    if plain_name(ours.name) != plain_name(theirs.name):
        # A photo that other offers show too, such as a brand's logo, says nothing.
        showing = select(func.count()).where(offers.c.shop_id == new["shop_id"], offers.c.image == ours.image)
        if ours.image and connection.execute(showing.where(offers.c.id != old["id"])).scalar_one() > 1:
            ours = replace(ours, image=None)
    return is_successor(ours, theirs)
