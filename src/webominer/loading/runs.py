"""A load's runs, one for each shop: begun when first needed, or taken up from a load that was interrupted."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

from webominer.loading.parallel import MOST_AHEAD
from webominer.loading.site_miner import SiteMiner
from webominer.model import Capture
from webominer.values.links import shop_name
from webominer.warehouse import Connection, Warehouse, WarehouseError
from webominer.warehouse.offers.price_tables import delist_others
from webominer.warehouse.runs.lifecycle import Outcome, Run, RunSummary, begin_run, finish_run
from webominer.warehouse.runs.pages import unfinished_load_of
from webominer.warehouse.shops import Shop, shop_for

# Sites whose wrappers stay in memory; another's are read again from the warehouse. There are more than pages are ever
# read ahead, so all that a miner learned is stored before it is dropped.
_MOST_MINERS = MOST_AHEAD + 1


class LoadRuns:
    """Opens the warehouse only when there is something to store, so that a bad file leaves no trace."""

    def __init__(self, db: str | Path, currency: str | None, table: str | None) -> None:
        self._db, self._currency, self._table = db, currency, table
        self._shops: dict[str, Shop] = {}
        self._runs: dict[int, Run] = {}  # these two by the shop's id
        self._miners: dict[int, SiteMiner] = {}  # the last to be used comes last
        self._fruitful: dict[int, Run] = {}  # by their own id
        self._ranges: dict[int, tuple[set[int], datetime]] = {}  # and so is this

    @cached_property
    def warehouse(self) -> Warehouse:
        return Warehouse.open(self._db, create=True)

    def _shop(self, typed: str) -> Shop:
        """`typed` is a name, or an address of the shop."""
        name = shop_name(typed) if "://" in typed else typed
        if shop := self._shops.get(name):
            return shop
        with self.warehouse.write() as connection:
            shop = shop_for(connection, typed)
        shop = replace(shop, currency=self._currency or shop.currency)
        if shop.name == name:  # else several shops may share the host
            self._shops[name] = shop
        return shop

    def run_of(self, shop: str | Shop) -> Run:
        shop = self._shop(shop) if isinstance(shop, str) else shop
        if shop.id not in self._runs:
            with self.warehouse.write() as connection:
                run = begin_run(connection, shop, "load")
            self._runs[shop.id] = run
        return self._runs[shop.id]

    def miner_for(self, typed: str, capture: Capture) -> SiteMiner | None:
        """None when an interrupted load has stored the capture; its run is then carried on."""
        shop = self._shop(typed)
        with self.warehouse.read() as connection:
            earlier = unfinished_load_of(connection, shop, capture)
        own = self._runs.get(shop.id)
        if earlier and not (own and own.id == earlier.id and not own.resumed):
            self._runs.setdefault(shop.id, earlier)
            self._fruitful[earlier.id] = earlier
            return None
        if not (miner := self._miners.pop(shop.id, None)):
            run = self.run_of(shop)
            with self.warehouse.read() as connection:
                miner = SiteMiner(connection, run, self._table)
        self._miners[shop.id] = miner
        if len(self._miners) > _MOST_MINERS:
            del self._miners[next(iter(self._miners))]
        return miner

    @contextmanager
    def writing(self, *runs: Run) -> Iterator[Connection]:
        """A transaction that stores something for these runs."""
        with self.warehouse.write() as connection:
            yield connection
        self._fruitful |= {run.id: run for run in runs}

    def note_range(self, run: Run, fetch_ids: set[int], at: datetime) -> None:
        """Note the fetches of a file's price lists, and the time of the last."""
        earlier, latest = self._ranges.get(run.id, (set(), at))
        self._ranges[run.id] = (earlier | fetch_ids, max(latest, at))

    def delist_others(self) -> None:
        """Mark as gone what each shop's noted price lists lack."""
        for id, (fetch_ids, at) in self._ranges.items():
            with self.warehouse.write() as connection:
                delist_others(connection, self._fruitful[id], fetch_ids, at)

    def finish(self) -> list[RunSummary]:
        """Returns the runs that stored something."""
        for run in self._runs.values():
            if run.id not in self._fruitful:
                self._end(run, "failed", "None of its pages could be mined.")
        return [self._end(run, "finished") for run in self._fruitful.values()]

    @contextmanager
    def ending_on_error(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            with suppress(WarehouseError):  # which may be the very cause, and a run left open is resumed as well
                for run in self._runs.values():
                    self._end(run, "limited", "Interrupted.")
            raise

    def _end(self, run: Run, outcome: Outcome, message: str | None = None) -> RunSummary:
        with self.warehouse.write() as connection:
            return finish_run(connection, run, outcome, message=message)

    def close(self) -> None:
        if "warehouse" in vars(self):
            self.warehouse.close()
