"""Crawling simulated shops day after day while a user works, and checking the warehouse against the truth.

After each day: no stored price that the shop never asked for that item; one offer for each item; the changes and alerts
are the true ones, once each; every ruling holds. A failure is an AssertionError that names the seed and the day.
"""

import asyncio
from collections import Counter, defaultdict
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from random import Random

from sqlalchemy import select

import webominer
from tests.simulation.market import Shop
from tests.simulation.pages import Website
from tests.support.server import serving
from webominer.api.crawling import crawl_into
from webominer.crawler import CrawlOptions, crawl_sites
from webominer.model.times import now
from webominer.search.corrections import RulingConflictError
from webominer.warehouse import Warehouse
from webominer.warehouse.history.changes import changes_between
from webominer.warehouse.products.grouping import current_product
from webominer.warehouse.schema.history import intervals
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.schema.shops import runs, shops
from webominer.warehouse.schema.watches import alerts

MODES = ("lists", "details", "tracked")


@dataclass(frozen=True)
class Told:
    """An offer as someone would know it who had read nothing but the first crawl and then the changes."""

    price: Decimal | None
    in_stock: bool
    present: bool = True


def simulate(db, seed, days, kills=0.2):
    """Returns how often each event, change, alert and act occurred. `kills` is the share of crawls that are killed."""
    chance = Random(seed)
    with ExitStack() as stack:
        stack.enter_context(warehouse := Warehouse.open(db, create=True))
        simulation = Simulation(warehouse, stack.enter_context(webominer.open_warehouse(db)), chance)
        for mode in MODES:
            shop = Shop(mode, Random(chance.random()))
            simulation.add(shop, stack.enter_context(serving(simulation.counting(Website(shop)))))
        for day in range(days):
            try:
                simulation.live_a_day(kills, is_first=day == 0)
            except AssertionError as error:
                diaries = "\n".join(f"{shop.mode}: {shop.diary[-8:]}" for shop in simulation.shops.values())
                raise AssertionError(f"Seed {seed}, day {day}: {error}\n{diaries}") from error
    events = Counter(line.split()[0] for shop in simulation.shops.values() for line in shop.diary)
    return events + simulation.tally


class Simulation:
    def __init__(self, warehouse, user, chance):
        self.warehouse, self.user, self.chance = warehouse, user, chance
        self.shops, self.sites, self.tally, self.start = {}, [], Counter(), now()
        self.asked = defaultdict(set)  # these three by shop, model and size
        self.told = {}
        self.lows = {}
        self.unsettled = defaultdict(int)  # how many faultless days in a row each offer has been wrongly present
        self.met_by = {}  # by target price: the offers that met it when the product could last be bought
        self.reported = Counter()
        self.last_alert = 0
        self.rulings = {}  # by two offers: the ruling's id, and whether the user said that they are the same
        self.watches = []
        self._on_request = None

    def add(self, shop, server):
        self.shops[shop.mode] = shop
        addresses = {"urls": [f"{server.url}/product/{item.slug}" for item in shop.items]}
        addresses = addresses if shop.mode == "tracked" else {"start": server.url}
        self.sites.append(webominer.Site(name=shop.mode, delay=0, details=shop.mode == "details", **addresses))

    def counting(self, website):
        def answer(asked):
            if self._on_request:
                self._on_request()
            return website(asked)

        return answer

    def live_a_day(self, kills, *, is_first):
        for shop in () if is_first else self.shops.values():
            shop.next_day()
        truth = {(name, *key): offer for name, shop in self.shops.items() for key, offer in shop.truth().items()}
        for key, offer in truth.items():
            self.asked[key].add(offer.price)
        before, lows = dict(self.told), dict(self.lows)
        if self.chance.random() < kills:
            asyncio.run(self._crawl_until_killed(self.chance.randint(1, 30)))
        crawl_into(self.warehouse, self.sites, CrawlOptions())

        stored = self._stored()
        if is_first:
            self.told = {key: Told(offer.price, offer.in_stock) for key, offer in truth.items()}
        self._check_prices(stored)
        self._check_changes(stored, truth)
        self._check_nothing_is_missed(stored, truth)
        self._check_alerts(stored, before, lows)
        self._check_rulings(stored)
        for _ in range(self.chance.randint(0, 3)):
            self._act()

    async def _crawl_until_killed(self, requests):
        """Cancelling leaves the warehouse as a kill does: whole pages stored, and the runs open."""
        started = now()
        task, loop = (
            asyncio.create_task(crawl_sites(self.warehouse, self.sites, CrawlOptions())),
            asyncio.get_running_loop(),
        )
        countdown = iter(range(requests, -(10**6), -1))
        self._on_request = lambda: next(countdown) or loop.call_soon_threadsafe(task.cancel)
        with suppress(asyncio.CancelledError):
            await task
        self._on_request = None
        self.tally["kill"] += task.cancelled()
        # A misprint lasts for one crawl of its shop. One that two crawls read is taken for real, as the manual says.
        unfinished = {row.name for row in self._rows(select(shops.c.name).join(runs).where(runs.c.status == "running"))}
        begun = {row.name for row in self._rows(select(shops.c.name).join(runs).where(runs.c.started_at >= started))}
        for name in begun - unfinished:
            self.shops[name].misprint = None

    def _rows(self, query):
        with self.warehouse.read() as connection:
            return connection.execute(query).all()

    def _stored(self):
        """The offers by shop, model and size. There is one for each."""
        found = {}
        for row in self._rows(select(offers, shops.c.name.label("shop")).join(shops)):
            key = (row.shop, [*row.name.split(), ""][1], row.variant)
            assert key in self.asked, f"{row.shop} never had {row.name!r} ({row.variant})"
            assert key not in found, f"two offers for {key}"
            found[key] = row
        return dict(sorted(found.items(), key=lambda pair: str(pair[0])))  # ids depend on which shop answered first

    def _check_prices(self, stored):
        keys = {row.id: key for key, row in stored.items()}
        for row in self._rows(select(intervals).where(intervals.c.price.is_not(None))):
            assert row.price in self.asked[keys[row.offer_id]], f"{keys[row.offer_id]} never cost {row.price}"

    def _check_changes(self, stored, truth):
        """Each change that is reported today takes what was told before to what is true now."""
        keys = {row.id: key for key, row in stored.items()}
        with self.warehouse.read() as connection:
            found = changes_between(connection, self.start, None, select(offers.c.id))
        reported = Counter(
            (keys[c.offer_id], c.at, c.kind, c.old_price, None if c.kind == "new" else c.price) for c in found
        )
        assert not self.reported - reported, f"taken back: {self.reported - reported}"
        today, self.reported = reported - self.reported, reported
        for key, _, kind, old, price in sorted(today.elements(), key=lambda change: (change[1], change[2])):
            told, true = self.told.get(key), truth.get(key)
            claim = f"false {kind} of {key}, from {old} to {price}: {told} was told, and {true} is true"
            assert (kind == "new") == (told is None), claim
            if kind == "gone":
                assert told.present, claim
                assert not true, claim
                self.told[key] = replace(told, present=False)
            elif kind in ("new", "returned"):
                assert not (told and told.present), claim
                assert true, claim
                assert kind == "new" or price == true.price, claim
                self.told[key] = Told(stored[key].price, true.in_stock)
            elif kind in ("price_drop", "price_rise"):
                assert true, claim
                assert (old, price) == (told.price, true.price), claim
                self.told[key] = replace(told, price=price)
            else:
                assert true, claim
                assert told.in_stock != true.in_stock == (kind == "back_in_stock"), claim
                self.told[key] = replace(told, in_stock=true.in_stock)
            self.tally[kind] += 1

    def _check_nothing_is_missed(self, stored, truth):
        """On a day without a fault, all is known. Only that an offer is gone may take a second crawl."""
        for key in truth.keys() | self.told.keys():
            shop, true, told = self.shops[key[0]], truth.get(key), self.told.get(key)
            if shop.fault or shop.misprint == key[1]:
                continue
            if true and told and not told.price:  # its first price was held
                self.told[key] = told = Told(true.price, true.in_stock)
            self.unsettled[key] = self.unsettled[key] + 1 if not true and told.present else 0
            assert self.unsettled[key] < 2, f"{key} is not reported gone"
            if true:
                assert told == Told(true.price, true.in_stock), f"{key} is {true}, but {told} was told"
                row = stored[key]
                assert (row.price, row.availability != "OutOfStock", row.gone_at) == (true.price, true.in_stock, None)

    def _new_alerts(self):
        raised = self._rows(select(alerts).where(alerts.c.id > self.last_alert))
        self.last_alert = max((row.id for row in raised), default=self.last_alert)
        self.tally.update(f"alert {row.kind}" for row in raised)
        return Counter((row.product_id, row.kind) for row in raised)

    def _watched(self, stored):
        """The watches that differ, each with its product's id and offers."""
        with self.warehouse.read() as connection:
            watches = {(current_product(connection, id), kind, target) for id, kind, target in self.watches}
        return [(*watch, _members(stored, watch[0])) for watch in watches]

    def _check_alerts(self, stored, before, lows):
        true = Counter()
        for product_id, kind, target, keys in self._watched(stored):
            was, best = _best(before, keys), _best(self.told, keys)
            low = min((lows[key] for key in keys if key in lows), default=None)
            if target and was:  # selling out is no rise above the target
                self.met_by[target] = {key for key in keys if (_best(before, [key]) or target + 1) <= target}
            true[product_id, kind] += {
                "below": bool(best and target and best <= target and self.met_by.get(target, set()).isdisjoint(keys)),
                "new_low": bool(best and low and best < low),
                "back_in_stock": bool(best and not was),
            }[kind]
        raised = self._new_alerts()
        assert raised == +true, f"the alerts {raised} were raised, and {+true} are true"
        for key in self.told:
            if price := _best(self.told, [key]):
                self.lows[key] = min(price, self.lows.get(key, price))

    def _standing(self, stored):
        keys = {row.id: key for key, row in stored.items()}
        pairs = self.user.match_rulings()
        return {frozenset((keys[pair.offer_id], keys[pair.other_id])): (pair.ruling_id, pair.same) for pair in pairs}

    def _check_rulings(self, stored):
        assert self._standing(stored) == self.rulings, "the rulings are not those that were made"
        for (one, other), (id, same) in self.rulings.items():
            assert (stored[one].product_id == stored[other].product_id) == same, f"ruling {id} does not hold"

    def _act(self):
        """One thing that the user does. It raises no alert but that of a target price which is met."""
        stored = self._stored()
        act = self.chance.choice((self.rule, self.merge, self.split, self.undo, self.watch, self.reject))
        with suppress(RulingConflictError):
            self.tally[act.__name__] += bool(act(stored))
        self.user.check_watches()
        stored = self._stored()
        met = Counter(
            (id, kind)
            for id, kind, target, keys in self._watched(stored)
            if kind == "below" and (_best(self.told, keys) or target + 1) <= target
        )
        assert not (false := self._new_alerts() - met), f"{act.__name__} raised {false}"
        self._check_rulings(stored)

    def _two_of_other_shops(self, stored):
        one = self.chance.choice(list(stored))
        others = [key for key in stored if key[0] != one[0]]
        return one, self.chance.choice([key for key in others if key[1] == one[1]] or others)

    def _note_rulings(self, stored, ours, theirs, *, same):
        """A merge or a split rules on each pair that it brings together or parts, and on no other."""
        pairs, standing = {frozenset((one, other)) for one in ours for other in theirs}, self._standing(stored)
        self.rulings |= {pair: (standing[pair][0], same) for pair in pairs}
        return True

    def rule(self, stored):
        one, other = self._two_of_other_shops(stored)
        same = self.chance.random() < 0.5
        id = self.user.settle_match(stored[one].id, stored[other].id, same=same)
        self.rulings[frozenset((one, other))] = (id, same)
        return True

    def merge(self, stored):
        ids = {stored[key].product_id for key in self._two_of_other_shops(stored)}
        sellers = [key[0] for key, row in stored.items() if row.product_id in ids]
        if len(ids) < 2 or len(set(sellers)) < len(sellers):  # which would say that two items of one shop are one
            return False
        self.user.merge(*sorted(ids))
        return self._note_rulings(stored, *(_members(stored, id) for id in ids), same=True)

    def split(self, stored):
        sizes = Counter(row.product_id for row in stored.values())
        if not (grouped := [key for key, row in stored.items() if sizes[row.product_id] > 1]):
            return False
        row = stored[key := self.chance.choice(grouped)]
        self.user.split(row.id)
        return self._note_rulings(stored, [key], set(_members(stored, row.product_id)) - {key}, same=False)

    def undo(self, _):
        if ruled := self.user.price_rulings():
            self.user.undo_price(self.chance.choice(ruled).id)
        if self.rulings:
            self.user.undo_match(id := self.chance.choice(sorted(id for id, _ in self.rulings.values())))
            self.rulings = {pair: ruling for pair, ruling in self.rulings.items() if ruling[0] != id}
        return True

    def watch(self, stored):
        row = self.chance.choice([row for row in stored.values() if row.price and not row.gone_at])
        target = round(row.price * Decimal("0.9"), 2)
        self.user.watch(row.product_id, below=target, new_low=True, back_in_stock=True)
        conditions = {"below": target, "new_low": None, "back_in_stock": None}
        self.watches += [(row.product_id, kind, amount) for kind, amount in conditions.items()]
        return True

    def reject(self, _):
        """Every held price here is a misprint, or lacks the tax."""
        for held in (waiting := self.user.held_prices()):
            self.user.settle_price(held.id, accept=False)
        return waiting


def _members(stored, product_id):
    return [key for key, row in stored.items() if row.product_id == product_id]


def _best(told, keys):
    known = (told[key] for key in keys if key in told)
    return min((each.price for each in known if each.price and each.present and each.in_stock), default=None)
