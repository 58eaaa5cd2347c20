"""Storing the price lists of tables and catalogues, which may be too long to hold in memory."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from operator import attrgetter

from sqlalchemy import Connection, exists, select

from webominer.model import Capture, Product
from webominer.model.collector import collector_paused
from webominer.model.fields import DESCRIPTION_FIELDS
from webominer.model.price_list import PriceEntry, PriceList
from webominer.values.links import digest
from webominer.warehouse.database.batches import batches, update_rows
from webominer.warehouse.history import sightings as history
from webominer.warehouse.history.timeline import Sighting
from webominer.warehouse.offers.draft import Found, Source, storable
from webominer.warehouse.offers.lists import note_listed
from webominer.warehouse.offers.storing import file_links_outside_collections, store_offers
from webominer.warehouse.offers.variants import items_among
from webominer.warehouse.runs.lifecycle import Run
from webominer.warehouse.runs.pages import add_fetch, forget_capture, sightings_at
from webominer.warehouse.schema.history import fetches, sightings
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.shops import lock_shop

_KIND = "price_table"
_BATCH = 2000
_description = attrgetter(*DESCRIPTION_FIELDS)


def store_prices(
    connection: Connection,
    run: Run,
    source: str,
    prices: Mapping[datetime, Sequence[Product]],
    categories: Mapping[str, str | None] | None = None,
) -> None:
    """Store products by their moment. `source` is a file's name, and `categories` is by product name."""
    lists = []
    for at in sorted(prices):
        entries = [PriceEntry(product, (categories or {}).get(product.name)) for product in prices[at]]
        lists.append(PriceList(run.shop.name, Capture(source, at, digest(repr(entries))), entries))
    store_price_lists(connection, run, lists)


@collector_paused()
def store_price_lists(connection: Connection, run: Run, lists: Sequence[PriceList]) -> set[int]:
    """Store one shop's lists, which are in order of time, and return the ids of their fetches.

    A list that is stored already, unchanged, is passed over: a table that has grown adds only its new rows.
    """
    lock_shop(connection, run.shop.id)
    tables = select(*fetches.c["id", "fetched_at", "digest"]).where(
        fetches.c.shop_id == run.shop.id, fetches.c.kind == _KIND
    )
    stored = {row.fetched_at: row for row in connection.execute(tables.order_by(fetches.c.id))}
    fetch_ids, fresh = set(), []
    for prices in lists:
        if (last := stored.get(prices.capture.at)) and last.digest == prices.capture.digest:
            fetch_ids.add(last.id)
        else:
            fresh.append(prices)
    file_links_outside_collections(connection, run.shop.id)
    known: dict[int, int] = {}  # offers by the hash of their description
    touched: set[int] = set()
    for prices in fresh:
        capture, is_last = prices.capture, prices is fresh[-1]
        replaced = forget_capture(connection, run.shop, capture) if capture.at in stored else {}
        fetch_ids.add(fetch_id := add_fetch(connection, run, capture, _KIND))
        taken: set[int] = set()
        source = Source(run.shop.id, capture.at, {}, taken=taken, defers_history=len(fresh) > 1 or bool(replaced))
        for entries in _batches(prices.entries):
            # Most days list the same items as the day before. The last is always looked up, to leave its description.
            ids = [] if is_last else [known.get(hash(_description(entry.product)), 0) for entry in entries]
            if ids and all(ids):
                found = Found({id: storable(entry.product) for id, entry in zip(ids, entries, strict=True)})
            else:
                found = _identify(connection, source, entries)
                known |= {} if is_last else {hash(_description(item)): id for id, item in found.offers.items()}
            taken.update(found.offers)
            if capture.list_url:
                found.offers = note_listed(connection, run.shop.id, run.id, capture.list_url, found.offers)
            seen = sightings_at(run, fetch_id, capture.at, found.offers, replaced, found.quiet)
            if source.defers_history:
                history.insert_sightings(connection, seen)
                touched.update(found.offers)
            else:
                history.record(connection, seen, begun=found.begun)
        touched.update(replaced)
    history.rebuild(connection, touched)
    return fetch_ids


def _batches(entries: Iterable[PriceEntry]) -> Iterator[list[PriceEntry]]:
    """Batches that, up to twice their size, end only between two items: variants are told apart side by side."""
    batch: list[PriceEntry] = []
    for entry in entries:
        if len(batch) >= 2 * _BATCH or (len(batch) >= _BATCH and _item(entry.product) != _item(batch[-1].product)):
            yield batch
            batch = []
        batch.append(entry)
    if batch:
        yield batch


def _item(product: Product) -> str:
    return (product.url or "").partition("?")[0] or product.name.removesuffix(product.variant or "")


def _identify(connection: Connection, source: Source, entries: Sequence[PriceEntry]) -> Found:
    """Find or make the entries' offers, and give them the owner's pricing unless a later list has."""
    categories = {entry.product.name: entry.category for entry in entries if entry.category}
    source = replace(source, categories=categories)
    found = store_offers(connection, source, *items_among(entry.product for entry in entries))
    if entries[0].pricing:
        terms = attrgetter("name", "sku", "gtin", "mpn", "price")
        pricing = {terms(storable(entry.product)): entry.pricing for entry in entries}
        current = select(offers.c.id).where(offers.c.described_at <= source.at)
        ids = (
            id for batch in batches(found.offers) for id in connection.scalars(current.where(offers.c.id.in_(batch)))
        )
        rows = [{"id": id, **own} for id in ids if (own := pricing.get(terms(found.offers[id])))]
        for columns in {tuple(row) for row in rows}:  # a workbook's sheets may differ
            update_rows(connection, offers, [row for row in rows if tuple(row) == columns])
    return found


def delist_others(connection: Connection, run: Run, fetch_ids: Iterable[int], at: datetime) -> None:
    """Mark as gone at `at` each of the shop's offers that these fetches lack, unless it has been seen since."""
    lock_shop(connection, run.shop.id)
    listed = select(offers.c.id, offers.c.last_seen).where(
        offers.c.shop_id == run.shop.id, offers.c.gone_at.is_(None), offers.c.last_seen <= at
    )
    for ids in batches(fetch_ids):
        listed = listed.where(~exists().where(sightings.c.offer_id == offers.c.id, sightings.c.fetch_id.in_(ids)))
    for rows in batches(connection.execute(listed).all()):
        # An offer that an earlier version of the same list had goes just after it was seen.
        gone = [Sighting(id, run.id, None, max(at, seen + timedelta(seconds=1)), gone=True) for id, seen in rows]
        history.record(connection, gone)
