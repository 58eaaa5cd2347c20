"""Housekeeping: undoing runs, removing shops, and thinning sightings that add nothing to the history."""

from collections.abc import Collection, Sequence
from contextlib import ExitStack
from datetime import datetime, timedelta
from itertools import pairwise
from operator import attrgetter

from sqlalchemy import delete, func, select, update

from webominer.model.fields import HISTORY_FIELDS
from webominer.warehouse.database.batches import batches
from webominer.warehouse.database.connections import Warehouse
from webominer.warehouse.database.errors import WarehouseError
from webominer.warehouse.database.leases import lease
from webominer.warehouse.history import sightings as history
from webominer.warehouse.history.suspicion import holds
from webominer.warehouse.history.timeline import Interval, Sighting, intervals_of
from webominer.warehouse.runs.lifecycle import RunSummary, run_summaries
from webominer.warehouse.schema.history import fetches, sightings
from webominer.warehouse.schema.offers import list_reads, offers
from webominer.warehouse.schema.shops import runs, shops
from webominer.warehouse.shops import Shop, all_shops, find_shop, lock_shop

# Thinning leaves sightings no further apart than this, so a longer silence still means that nobody looked.
THINNED_SPACING = timedelta(days=7)
_OFFERS_PER_TRANSACTION = 100  # short transactions, so that a crawl can write in between
_reading = attrgetter(*HISTORY_FIELDS, "gone", "doubt", "ruling", "held")


def undo_runs(warehouse: Warehouse, run_ids: Collection[int]) -> list[RunSummary]:
    """Take out all that the runs saw, or found gone, and the offers that only they saw. Returns them as they were."""
    with warehouse.read() as connection:
        chosen = run_summaries(connection, runs.c.id.in_(run_ids))
        affected = [find_shop(connection, name) for name in sorted({run.shop for run in chosen})]
    if unknown := set(run_ids) - {run.id for run in chosen}:
        raise WarehouseError(f"There is no run {min(unknown)}; `webominer runs` lists them.")
    with ExitStack() as held:
        for shop in affected:
            held.enter_context(lease(warehouse, shop))
        connection = held.enter_context(warehouse.write())
        for shop in affected:
            lock_shop(connection, shop.id)
        seen = connection.scalars(select(sightings.c.offer_id).distinct().where(sightings.c.run_id.in_(run_ids))).all()
        for table in (sightings, fetches, list_reads):
            connection.execute(delete(table).where(table.c.run_id.in_(run_ids)))
        history.rebuild(connection, seen)
        connection.execute(update(runs).where(runs.c.id.in_(run_ids)).values(status="undone"))
    return chosen


def remove_shop(warehouse: Warehouse, shop: Shop) -> int:
    """Delete the shop with all that was read from it. Returns how many offers it had."""
    with lease(warehouse, shop), warehouse.write() as connection:
        count = connection.execute(select(func.count()).where(offers.c.shop_id == shop.id)).scalar_one()
        connection.execute(delete(shops).where(shops.c.id == shop.id))
    return count


def thin(warehouse: Warehouse, before: datetime) -> int:
    """Delete older sightings that only repeat their neighbours. No interval changes. Returns how many went."""
    with warehouse.read() as connection:
        old = select(offers.c.id).where(offers.c.first_seen < before)
        by_shop = {s.id: connection.scalars(old.where(offers.c.shop_id == s.id)).all() for s in all_shops(connection)}
    deleted = 0
    for shop_id, offer_ids in by_shop.items():
        for some in batches(offer_ids, _OFFERS_PER_TRANSACTION):
            with warehouse.write() as connection:
                lock_shop(connection, shop_id)
                spare = [id for seen in history.sightings_of(connection, some).values() for id in _spare(seen, before)]
                for ids in batches(spare):
                    connection.execute(delete(sightings).where(sightings.c.id.in_(ids)))
            deleted += len(spare)
    return deleted


def _spare(seen: Sequence[Sighting], before: datetime) -> set[int]:
    """The ids to delete. Of equal sightings, the first two stay (one confirms the other), the last, and one a week."""
    spare = set()
    kept = list(seen[:2])
    for this, following in pairwise(seen[2:]):
        repeats = len({_reading(sighting) for sighting in (*kept[-2:], this, following)}) == 1
        if (
            repeats
            and not this.quiet
            and this.seen_at < before
            and following.seen_at - kept[-1].seen_at <= THINNED_SPACING
        ):
            spare.add(this.id)
        else:
            kept.append(this)
    return spare if _derived([s for s in seen if s.id not in spare]) == _derived(seen) else set()


def _derived(seen: Sequence[Sighting]) -> list[Interval]:
    held = holds(seen)
    return intervals_of(sighting for sighting in seen if sighting.id not in held)
