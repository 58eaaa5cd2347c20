"""Corrections of our own reading, which are no changes at the shop.

A page that is read otherwise than before, although its bytes are the same or its old wrapper still reads the old way,
was misread before. The misreading is taken out of the history.
"""

from collections.abc import Container, Mapping, Sequence
from decimal import Decimal

from sqlalchemy import Connection, bindparam, exists, select

from webominer.model import Capture, Product
from webominer.values.links import digest
from webominer.warehouse.database.batches import update_rows
from webominer.warehouse.database.prepared import Prepared
from webominer.warehouse.history import sightings as history
from webominer.warehouse.history.suspicion import MISREAD, factor
from webominer.warehouse.history.timeline import Sighting, contradict, history_values
from webominer.warehouse.schema.history import fetches, sightings

_SAME_BYTES = select(fetches.c.id).where(
    *(column == bindparam(column.name) for column in fetches.c["shop_id", "url_key", "digest"])
)
_LAST_OF_SAME_BYTES = Prepared(_SAME_BYTES.order_by(fetches.c.fetched_at.desc()).limit(1))


def _bytes_of(shop_id: int, capture: Capture) -> dict[str, object]:
    return {"shop_id": shop_id, "url_key": digest(capture.url), "digest": capture.digest}


def earlier_reading(connection: Connection, shop_id: int, capture: Capture) -> dict[int, Sighting]:
    """What the same bytes at the same address gave when they were last read, by offer."""
    if not (fetch_id := capture.digest and _LAST_OF_SAME_BYTES.scalar(connection, **_bytes_of(shop_id, capture))):
        return {}
    return {seen.offer_id: seen for seen in history.sightings_of_fetch(connection, fetch_id) if not seen.gone}


def correct(
    connection: Connection,
    shop_id: int,
    capture: Capture,
    kind: str,
    before: Mapping[int, Product | Sighting],
    now: Mapping[int, Product],
    *,
    by_user: bool,
) -> set[int]:
    """Take what was misread `before` on a page of this `kind` out of the history. Returns the offers so corrected.

    Sightings from the same bytes get the new reading. Earlier ones are in question only if the misreading is older than
    this page, which shows in that some offer was last stored at its wrong amount.
    """
    # A variant's price may come from other pages than this one, so equal bytes prove nothing of it.
    wrong = [id for id, old in before.items() if id in now and not now[id].variant and contradict(old, now[id])]
    if not wrong:
        return set()
    same_bytes = set(connection.scalars(_SAME_BYTES, _bytes_of(shop_id, capture))) if capture.digest else set()
    of_kind = exists().where(fetches.c.id == sightings.c.fetch_id, fetches.c.kind == kind)
    pasts, vouched = {}, {}
    for id in wrong:
        own = (sightings.c.offer_id == id) & sightings.c.price.is_not(None)
        pasts[id] = history.sightings_where(connection, own & of_kind & sightings.c.ruling.is_(None))
        # Unless the user says otherwise, what another kind of page showed was really asked, and so was the price that
        # a sale has struck out.
        elsewhere = select(sightings.c.price).distinct().where(own, ~of_kind)
        vouched[id] = set() if by_user else {now[id].regular_price, *connection.scalars(elsewhere)}
    is_old = any(past[-1].price == before[id].price not in vouched[id] for id, past in pasts.items() if past)
    corrected = set()
    for id, past in pasts.items():
        right = history_values(now[id])
        mended = [{"id": seen.id, **right, "doubt": None} for seen in past if seen.fetch_id in same_bytes]
        others = [seen for seen in past if seen.fetch_id not in same_bytes and seen.seen_at <= capture.at]
        doubts = _doubts(others, before[id].price, now[id].price, vouched[id]) if is_old else {}
        update_rows(connection, sightings, mended)
        update_rows(connection, sightings, [{"id": id, "doubt": doubt} for id, doubt in doubts.items()])
        if mended or doubts or (by_user and before[id].price == now[id].price):
            corrected.add(id)
    return corrected


def _doubts(
    past: Sequence[Sighting], wrong: Decimal | None, right: Decimal | None, vouched: Container[Decimal | None]
) -> dict[int, str | None]:
    """The sightings to hold as misread, and those to free again because a mistaken correction is being undone.

    It goes back to the first price that is nearer to the right amount than to the wrong one: a shop may have been read
    rightly until its last redesign.
    """
    doubts: dict[int, str | None] = {}
    if not wrong or not right or wrong == right:
        return doubts
    for seen in reversed(past):
        if seen.price and seen.price not in vouched and factor(seen.price, wrong) < factor(seen.price, right):
            doubts[seen.id] = MISREAD
        elif seen.doubt == MISREAD:
            doubts[seen.id] = None
        else:
            break
    return doubts
