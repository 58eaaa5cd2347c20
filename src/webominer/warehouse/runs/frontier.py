"""The visits of an unfinished crawl, and the work that its stored offers still call for."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, exists, false, func, select

from webominer.model import Product
from webominer.warehouse.database.batches import batches, insert_rows
from webominer.warehouse.runs.lifecycle import Run
from webominer.warehouse.schema.crawls import frontier, misses
from webominer.warehouse.schema.history import sightings
from webominer.warehouse.schema.offers import list_reads, listings, lists, offers
from webominer.warehouse.schema.shops import runs


def add_visit(connection: Connection, run: Run, position: int, plan: str, visit: dict[str, Any]) -> None:
    insert_rows(connection, frontier, [{"run_id": run.id, "position": position, "plan": plan, "visit": visit}])


def stored_visits(connection: Connection, run: Run, plan: str) -> list[dict[str, Any]] | None:
    """In their order; None when the run was begun with another plan."""
    rows = connection.execute(select(frontier).where(frontier.c.run_id == run.id).order_by(frontier.c.position)).all()
    return None if any(row.plan != plan for row in rows) else [row.visit for row in rows]


def forget_visits(connection: Connection, run: Run) -> None:
    connection.execute(delete(frontier).where(frontier.c.run_id == run.id))


def seen_in(run: Run) -> ColumnElement[bool]:
    return (offers.c.shop_id == run.shop.id) & (offers.c.last_seen >= run.started_at) & offers.c.gone_at.is_(None)


def lists_with_missing_offers(connection: Connection, run: Run) -> list[str]:
    """The lists that would have to be read to tell whether the offers that this run has not seen are gone."""
    holding = select(listings.c.list_id).join(offers).where(_is_missed_by(run))
    return list(connection.scalars(select(lists.c.url).where(lists.c.id.in_(holding)).order_by(lists.c.id)))


@dataclass(frozen=True, slots=True)
class ListedItem:
    """An item that a run has met. It `is_stale` if its own page has not been read since it appeared or changed."""

    url: str
    has_variants: bool
    is_stale: bool


def listed_items(connection: Connection, run: Run, details: bool) -> list[ListedItem]:
    """The items with variants that the run has met, and with `details` the stale ones, whose page it has not read."""
    unread = offers.c.detailed_at.is_(None) | (offers.c.detailed_at < run.started_at)
    stale = offers.c.detailed_at.is_(None) | (offers.c.detailed_at < offers.c.price_since)
    url, is_present = func.coalesce(offers.c.item_url, offers.c.url), offers.c.gone_at.is_(None)
    query = select(url, offers.c.item_key.is_not(None), stale).where(offers.c.shop_id == run.shop.id, is_present)
    met = _is_listed_in(run) | (offers.c.last_seen >= run.started_at)
    wanted = offers.c.item_key.is_not(None) | (stale if details else false())
    rows = connection.execute(query.where(wanted, met, unread, url != "").order_by(offers.c.id))
    return [ListedItem(*row) for row in rows]


@dataclass(frozen=True, slots=True)
class FormerList:
    """A list that missed offers were on. Its last whole read had `size` offers, and this run has `missed` so many.

    `in_scope` says that a crawl with this run's addresses, depth and patterns found it.
    """

    url: str
    in_scope: bool
    size: int
    missed: int


@dataclass(frozen=True, slots=True)
class MissedOffer:
    """An offer that a run has not met. It has `outlived_lists` if its own page has shown it since they last did."""

    id: int
    url: str | None
    lists: tuple[FormerList, ...]
    outlived_lists: bool


def missed_offers(connection: Connection, run: Run) -> list[MissedOffer]:
    """Those that were on a list, and those whose own page a crawl of this scope once came upon."""
    scope = connection.scalar(select(runs.c.scope).where(runs.c.id == run.id))
    alike = select(runs.c.id).where(runs.c.shop_id == run.shop.id, runs.c.scope == scope)
    reads = select(list_reads.c.list_id, list_reads.c.offers).join(lists).where(lists.c.shop_id == run.shop.id)
    sizes = {row.list_id: row.offers for row in connection.execute(reads.order_by(list_reads.c.run_id))}
    in_scope = select(listings.c.list_id).join(lists).where(lists.c.shop_id == run.shop.id)
    scoped = set(connection.scalars(in_scope.where(listings.c.last_run_id.in_(alike)).distinct()))
    places = select(offers.c.id, offers.c.url, offers.c.last_seen, lists.c.id, lists.c.url, runs.c.ended_at)
    places = places.join_from(offers, listings).join(lists).join(runs, runs.c.id == listings.c.last_run_id)
    rows = connection.execute(places.where(_is_missed_by(run)).order_by(offers.c.id)).all()
    counts = Counter(row[3] for row in rows)
    missed = []
    for (id, url, last_seen), group in groupby(rows, key=lambda row: row[:3]):
        own = [row[3:] for row in group]
        former = tuple(FormerList(at, key in scoped, sizes.get(key, 0), counts[key]) for key, at, _ in own)
        missed.append(MissedOffer(id, url, former, all(ended and ended < last_seen for *_, ended in own)))
    come_upon = exists().where(sightings.c.offer_id == offers.c.id, sightings.c.run_id.in_(alike))
    unlisted = (~exists().where(listings.c.offer_id == offers.c.id), offers.c.detailed_at.is_not(None), come_upon)
    alone = connection.execute(select(offers.c.id, offers.c.url).where(_is_missed_by(run), *unlisted))
    return missed + [MissedOffer(id, url, (), True) for id, url in alone]


def variants_with_pages(connection: Connection, offer_ids: Iterable[int]) -> list[Product]:
    """Those of these offers that are variants with a page of their own, and not gone; without their prices."""
    query = select(*offers.c["name", "url", "variant", "sku", "gtin"]).where(offers.c.gone_at.is_(None))
    found = (query.where(offers.c.id.in_(ids), offers.c.url != offers.c.item_url) for ids in batches(offer_ids))
    return [Product(**row._mapping) for some in found for row in connection.execute(some.order_by(offers.c.id))]


def unseen_among(connection: Connection, run: Run, offer_ids: Iterable[int]) -> set[int]:
    """Those of these offers that are not gone and that the run has not met."""
    found = (select(offers.c.id).where(offers.c.id.in_(ids), _is_missed_by(run)) for ids in batches(offer_ids))
    return {id for query in found for id in connection.scalars(query)}


def missed_before(connection: Connection, run: Run) -> set[int]:
    """The offers whose own page an earlier run did not find, and that have not been seen since."""
    query = select(misses.c.offer_id).join(runs).join(offers).where(runs.c.shop_id == run.shop.id)
    return set(connection.scalars(query.where(runs.c.status != "undone", runs.c.started_at > offers.c.last_seen)))


def note_misses(connection: Connection, run: Run, offer_ids: Iterable[int]) -> None:
    insert_rows(connection, misses, [{"offer_id": id, "run_id": run.id} for id in offer_ids])


def _is_listed_in(run: Run) -> ColumnElement[bool]:
    other = listings.alias()
    return exists().where(other.c.offer_id == offers.c.id, other.c.last_run_id == run.id)


def _is_missed_by(run: Run) -> ColumnElement[bool]:
    unseen = (offers.c.last_seen < run.started_at) & offers.c.gone_at.is_(None)
    return (offers.c.shop_id == run.shop.id) & unseen & ~_is_listed_in(run)
