"""Grouping new and newly described offers into products.

An offer joins one product or founds its own. Two products are never joined but by the user, so no single bad link can
chain them together.
"""

import math
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import count, islice

from webominer.matching import Description
from webominer.matching.keys import CODE_WEIGHT, candidate_keys
from webominer.matching.ordering import alike_together
from webominer.matching.placement import Entry, Fit, rank_fits
from webominer.model.collector import collector_paused
from webominer.search.summaries import refresh_summaries
from webominer.search.terms import offer_terms
from webominer.warehouse import Connection, Warehouse, WarehouseError
from webominer.warehouse.products import grouping as products
from webominer.warehouse.products.grouping import Member
from webominer.warehouse.products.rulings import Doubt, delete_doubts_between, replace_doubts, rulings_on
from webominer.warehouse.products.search import index_offers, index_products

# These two bound the work for one offer, however large the warehouse: a key that more offers share says little anyway.
MOST_OFFERS_A_KEY = 30
MOST_CANDIDATES = 5
# A candidate that shares far less with an offer than the best one does is not worth judging.
LEAST_OVERLAP = 0.25
# Nor is one that shares no more than strangers do, of whom a large warehouse has ever more.
CHANCE_OVERLAP = 0.5
# Between these probabilities a decision is recorded for review.
DOUBT_FROM, DOUBT_TO = 0.3, 0.8
# SQLite has one writer at a time, and a waiting crawl tries again every 0.1 s. Long names make a batch several times
# slower, so each is sized by the time that the last took.
FIRST_BATCH, BATCH = 1000, 4000
BATCH_SECONDS = 5.0
PAUSE = 0.11


def group_offers(warehouse: Warehouse) -> int:
    """Match and index every offer that needs it, bring the summaries up to date, and return how many were matched."""
    matched = _match_waiting(warehouse)
    refresh_summaries(warehouse)
    return matched


def _match_waiting(warehouse: Warehouse) -> int:
    with warehouse.read() as connection:
        waiting = products.unmatched_ids(connection)
        if len(waiting) > BATCH:
            waiting = alike_together(products.unmatched_names(connection))
    done, size, rest = 0, min(FIRST_BATCH, BATCH), iter(waiting)
    while ids := list(islice(rest, size)):
        began = time.perf_counter()
        done += _match_batch(warehouse, ids)
        size = min(math.ceil(size * BATCH_SECONDS / (time.perf_counter() - began)), BATCH)
        if ids[-1] != waiting[-1]:
            time.sleep(PAUSE)
    return done


@collector_paused()
def _match_batch(warehouse: Warehouse, offer_ids: Sequence[int]) -> int:
    with warehouse.write() as connection:
        products.lock_grouping(connection)
        if newcomers := products.unmatched(connection, offer_ids):
            _match(connection, newcomers)
    return len(newcomers)


def match_again(connection: Connection, offer_ids: Iterable[int]) -> None:
    """Find the products of some offers anew, within the caller's transaction."""
    if members := products.members_by_id(connection, offer_ids):
        _match(connection, list(members.values()))


def _match(connection: Connection, members: Sequence[Member]) -> None:
    changed = _Batch(connection, members).place_all()
    index_offers(connection, [offer_terms(member) for member in members])
    index_products(connection, changed)


def catch_up(warehouse: Warehouse) -> None:
    """Group the offers that an interrupted or running crawl left. Does nothing on a read-only warehouse."""
    with suppress(WarehouseError):
        _match_waiting(warehouse)


def entry_of(member: Member) -> Entry:
    shelf = None if member.gone else (member.shop_id, member.item.currency)
    return Entry(member.id, Description.of(member.item), shelf)


class _Batch:
    """Offers to be matched, with the part of the index and the products that they could join."""

    def __init__(self, connection: Connection, newcomers: Sequence[Member]) -> None:
        self.connection = connection
        self.newcomers = newcomers
        self.ids = [member.id for member in newcomers]
        self.entries = {member.id: entry_of(member) for member in newcomers}
        self.candidates = self._index_and_find_candidates()
        nearby = {id for found in self.candidates.values() for id in found}
        self.product_of = products.products_of(connection, nearby.union(self.ids))
        self.members = products.members_by_product(connection, set(self.product_of.values()))
        rulings = rulings_on(connection, {*self.ids, *(m.id for some in self.members.values() for m in some)})
        self.pinned = {id for ruling in rulings if ruling.same for id in ruling.link}
        self.apart: dict[int, set[int]] = {}
        for one, other in (ruling.link for ruling in rulings if not ruling.same):
            self.apart.setdefault(one, set()).add(other)
            self.apart.setdefault(other, set()).add(one)
        self.doubts: list[Doubt] = []
        self.divisions: list[tuple[list[int], list[int]]] = []
        self.successors: list[tuple[int, int]] = []  # of the products that lost their last offer
        self.founded = 0

    def _index_and_find_candidates(self) -> dict[int, list[int]]:
        """Index the new offers, and give for each the earlier offers that share most keys with it."""
        products.delete_keys(self.connection, self.ids)
        keys = {id: candidate_keys(entry.listing) for id, entry in self.entries.items()}
        index = products.offers_by_key(self.connection, set[int]().union(*keys.values()))
        candidates, added = {}, defaultdict(list)
        for id, own in keys.items():
            candidates[id] = _best_candidates(own, index)
            for key in own:
                if len(listed := index[key]) < MOST_OFFERS_A_KEY:
                    listed.append(id)
                    added[key].append(id)
        products.insert_keys(self.connection, added)
        return candidates

    def place_all(self) -> set[int]:
        """Place the newcomers, and return the products that gained or lost offers."""
        for member in self.newcomers:
            if member.id not in self.pinned:
                self._place(member)
        self._store_products()
        # A ruled offer keeps its doubts, which are open again if the ruling is undone.
        ruled = self.pinned.union(self.apart)
        replace_doubts(self.connection, [id for id in self.ids if id not in ruled], self.doubts)
        for kept, moved in self.divisions:
            delete_doubts_between(self.connection, kept, moved)
        parted = (id for division in self.divisions for side in division for id in side)
        homes = {member.product_id for member in self.newcomers if member.product_id}
        return homes.union(self.product_of[id] for id in (*self.ids, *parted))

    def _found_product(self) -> int:
        """A new product's number, which is negative until the products are stored."""
        self.founded += 1
        return -self.founded

    def _store_products(self) -> None:
        ids = dict(zip(count(-1, -1), products.new_products(self.connection, self.founded)))
        self.product_of = {offer_id: ids.get(id, id) for offer_id, id in self.product_of.items()}
        moved = (id for _, some in self.divisions for id in some)
        products.assign_products(self.connection, {id: self.product_of[id] for id in moved})
        products.assign_products(self.connection, {id: self.product_of[id] for id in self.ids}, matched=True)
        for emptied, successor in self.successors:
            products.redirect(self.connection, ids.get(emptied, emptied), ids.get(successor, successor))

    def _place(self, member: Member) -> None:
        home = self.product_of.get(member.id)
        if home:
            self.members[home] = [other for other in self.members[home] if other.id != member.id]
        nearby = [self.product_of[id] for id in self.candidates[member.id]]
        choices = {id: self._entries_of(id) for id in dict.fromkeys([home, *nearby] if home else nearby)}
        apart = self.apart.get(member.id)
        allowed = {id: some for id, some in choices.items() if not apart or apart.isdisjoint(e.id for e in some)}
        fits = rank_fits(self.entries[member.id], allowed, self.pinned)
        left_empty = home if home and not self.members[home] else None
        if fits and fits[0].holds:
            chosen = self._divide(fits[0]) if fits[0].taken else fits[0].product_id
        else:
            chosen = left_empty or self._found_product()
        if left_empty and left_empty != chosen:
            self.successors.append((left_empty, chosen))
        self.product_of[member.id] = chosen
        self.members.setdefault(chosen, []).append(member)
        self.doubts += [Doubt(member.id, fit.closest, round(fit.probability, 3)) for fit in _doubtful(fits)]

    def _divide(self, fit: Fit) -> int:
        """Part the offers that a newcomer takes from the rest, and return their product. The oldest keeps the id."""
        members, new = self.members[fit.product_id], self._found_product()
        keep_id = min(member.id for member in members) in fit.taken
        self.members[fit.product_id] = [member for member in members if (member.id in fit.taken) == keep_id]
        self.members[new] = [member for member in members if (member.id in fit.taken) != keep_id]
        moved = {member.id: new for member in self.members[new]}
        self.product_of |= {member.id: fit.product_id for member in members} | moved
        self.divisions.append(([member.id for member in self.members[fit.product_id]], list(moved)))
        return fit.product_id if keep_id else new

    def _entries_of(self, product_id: int) -> list[Entry]:
        for member in self.members[product_id]:
            if member.id not in self.entries:
                self.entries[member.id] = entry_of(member)
        return [self.entries[member.id] for member in self.members[product_id]]


def _best_candidates(keys: Mapping[int, float], index: Mapping[int, list[int]]) -> list[int]:
    overlap: dict[int, float] = {}
    for key, weight in keys.items():
        # Common words lead only to the strangers that happened to come first.
        if (listed := index[key]) and (len(listed) < MOST_OFFERS_A_KEY or weight >= CODE_WEIGHT):
            share = weight / len(listed) ** 0.5
            for other in listed:
                overlap[other] = overlap.get(other, 0.0) + share
    best = sorted(sorted(overlap), key=overlap.__getitem__, reverse=True)[:MOST_CANDIDATES]
    least = max(LEAST_OVERLAP * overlap[best[0]], CHANCE_OVERLAP) if best else 0
    return [id for id in best if overlap[id] >= least]


def _doubtful(fits: Sequence[Fit]) -> list[Fit]:
    """The fits to ask a person about: a weak best one, and a second product that fitted as well."""
    weak = [fit for fit in fits[:1] if DOUBT_FROM <= fit.probability < DOUBT_TO]
    return weak + [fit for fit in fits[1:2] if fit.holds]
