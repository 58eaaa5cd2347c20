"""Confirming the offers of a list page whose cards are as they were last time, without a look at each."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from sqlalchemy import BindParameter, Connection, and_, bindparam, false, func, insert, select, update

from webominer.model import Capture, Product
from webominer.model.fields import HISTORY_FIELDS, OFFER_FIELDS
from webominer.values.links import digest, link_identity
from webominer.warehouse.database.prepared import Prepared
from webominer.warehouse.history.sightings import IS_OPEN
from webominer.warehouse.offers.lists import LIST_BY_KEY
from webominer.warehouse.schema.base import Id, Moment
from webominer.warehouse.schema.history import fetches, intervals, sightings
from webominer.warehouse.schema.offers import listings, offers

_VALUES = attrgetter(*OFFER_FIELDS)
_AT: BindParameter[Any] = bindparam("at", type_=Moment)
_RUN: BindParameter[int] = bindparam("run", type_=Id)
_LAST_FETCH = Prepared(
    select(*fetches.c["id", "fetched_at", "cards"])
    .where(fetches.c.shop_id == bindparam("shop"), fetches.c.url_key == bindparam("key"))
    .order_by(fetches.c.fetched_at.desc(), fetches.c.id.desc())
    .limit(1)
)
_OF_LAST = sightings.c.fetch_id == bindparam("last")
_SHOWN = select(sightings.c.offer_id).where(_OF_LAST)
# Seeing such an offer again only lengthens its open interval.
_IS_CALM = and_(
    offers.c.gone_at.is_(None) & ~offers.c.held & IS_OPEN,
    (offers.c.last_seen < _AT) & (offers.c.described_at <= _AT) & sightings.c.price.is_not(None),
    *(sightings.c[name].is_(None) | (sightings.c[name] == offers.c[name]) for name in HISTORY_FIELDS),
    sightings.c.availability.is_not(None) | offers.c.availability.is_distinct_from("OutOfStock"),
)
# Not a join: until PostgreSQL has statistics of a new warehouse, it would begin one with every offer that is not gone.
_HAS_CALM_OFFER = select(_IS_CALM).where(offers.c.id == sightings.c.offer_id).correlate(sightings).scalar_subquery()
_CALM = Prepared(select(func.count()).select_from(sightings).where(_OF_LAST, _HAS_CALM_OFFER))
_READ = sightings.c[("offer_id", *HISTORY_FIELDS, "confidence")]
_SINCE = select(offers.c.price_since).where(offers.c.id == intervals.c.offer_id).scalar_subquery()
_SEEN_AGAIN = Prepared(
    insert(sightings).from_select(
        [*_READ.keys(), "run_id", "fetch_id", "seen_at", "gone"],
        select(*_READ, _RUN, bindparam("fetch", type_=Id), _AT, false()).where(_OF_LAST),
    )
)
_LENGTHENED = Prepared(
    update(intervals).where(intervals.c.offer_id.in_(_SHOWN), intervals.c.valid_from == _SINCE).values(last_seen=_AT)
)
_CONFIRMED = Prepared(
    update(offers).where(offers.c.id.in_(_SHOWN)).values(last_seen=_AT, confirmed_at=_AT, described_at=_AT)
)
_STILL_LISTED = Prepared(
    update(listings)
    .where(listings.c.list_id == LIST_BY_KEY.scalar_subquery(), listings.c.offer_id.in_(_SHOWN))
    .values(last_run_id=_RUN)
)


def cards_digest(capture: Capture, products: Sequence[Product]) -> str:
    """The same text for the same cards on the same list."""
    return digest(f"{capture.list_url} {list(map(_VALUES, products))}")


def unchanged_since(connection: Connection, shop_id: int, capture: Capture, cards: str) -> tuple[int, str] | None:
    """The page's last fetch and its `cards`, if it had these cards and nothing has happened to their offers since.

    A fetch's `cards` are their digest and the number of offers that they gave, some of which may have been thinned out.
    """
    last = next(iter(_LAST_FETCH.run(connection, shop=shop_id, key=digest(capture.url))), None)
    if not last or not (last.cards or "").startswith(cards) or last.fetched_at >= capture.at:
        return None
    calm = _CALM.scalar(connection, last=last.id, at=capture.at)
    return (last.id, last.cards) if last.cards == f"{cards} {calm}" else None


def confirm_offers(
    connection: Connection, shop_id: int, run_id: int, capture: Capture, last_fetch_id: int, fetch_id: int
) -> None:
    """Give a fetch the sightings of the last one, and bring their offers up to date."""
    _SEEN_AGAIN.run(connection, last=last_fetch_id, at=capture.at, run=run_id, fetch=fetch_id)
    _LENGTHENED.run(connection, last=last_fetch_id, at=capture.at)
    _CONFIRMED.run(connection, last=last_fetch_id, at=capture.at)
    if capture.list_url:
        key = digest(link_identity(capture.list_url))
        _STILL_LISTED.run(connection, last=last_fetch_id, run=run_id, shop=shop_id, key=key)
