"""Loading saved pages, archives and price tables into the warehouse."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import cast

from webominer.loading.cluster import Cluster
from webominer.loading.parallel import Job, mine_in_order
from webominer.loading.pools import LocalPool, Pool
from webominer.loading.runs import LoadRuns
from webominer.model import Page, Product
from webominer.model.times import now
from webominer.sources.price_tables import PriceRow, PriceTable
from webominer.sources.readers import loadable_files, read_source
from webominer.sources.saved_pages import SavedPage
from webominer.sources.source import Source
from webominer.values.dates import DateOrder
from webominer.values.links import shop_name
from webominer.warehouse.offers.price_tables import store_prices
from webominer.warehouse.runs.lifecycle import RunSummary


@dataclass(frozen=True, slots=True)
class LoadOptions:
    """`at` is by default each file's time of saving. A table's own columns outrank `at`, `shop` and `currency`.

    An archive's records outrank `url` and `at`. Pages are mined on the Dask cluster at `scheduler`, or by `workers`.
    """

    url: str | None = None
    at: datetime | None = None
    shop: str | None = None
    currency: str | None = None
    date_order: DateOrder | None = None
    decimal_mark: str | None = None
    table: str | None = None
    workers: int = 1
    scheduler: str | None = None


@dataclass(frozen=True, slots=True)
class LoadProgress:
    """Sent after each page. `share` is of all the files' bytes."""

    pages: int
    share: float


@dataclass(frozen=True, slots=True)
class LoadResult:
    """One run for each shop, and one sentence for each file or record that failed."""

    runs: Sequence[RunSummary]
    failures: Sequence[str]


def load(
    db: str | Path,
    paths: Iterable[Path],
    options: LoadOptions,
    tell: Callable[[str], None],
    on_progress: Callable[[LoadProgress], None] = lambda _: None,
) -> LoadResult:
    """A page or table is stored whole or not at all, and a bad one does not stop the others.

    `tell` gets remarks on the way. After an interruption, the same call passes over the pages that were stored.
    """
    if options.url:
        shop_name(options.url)  # refuses what is no address, before anything is stored
    files = [file for named in paths for file in loadable_files(named)]
    with closing(LoadRuns(db, options.currency, options.table)) as runs:
        loader = _Loader(runs, options, tell, _Gauge(files, on_progress))
        with _pool(options, tell) as pool, runs.ending_on_error():
            for are_tables, group in groupby(loader.read(files), lambda found: isinstance(found, PriceTable)):
                if are_tables:
                    loader.load_tables(cast(Iterable[PriceTable], group))
                else:
                    loader.load_pages(cast(Iterable[SavedPage], group), pool)
        return LoadResult(runs.finish(), loader.failures)


def _pool(options: LoadOptions, tell: Callable[[str], None]) -> AbstractContextManager[Pool | None]:
    if options.scheduler:
        return closing(Cluster(options.scheduler, tell))
    return closing(LocalPool(options.workers)) if options.workers > 1 else nullcontext()


class _Gauge:
    def __init__(self, files: Sequence[Path], on_progress: Callable[[LoadProgress], None]) -> None:
        self._on_progress = on_progress
        self._starts: dict[Path, int] = {}
        self._size = self._pages = 0
        for file in files:
            self._starts[file] = self._size
            self._size += file.stat().st_size if file.is_file() else 0

    def count(self, saved: SavedPage) -> None:
        self._pages += 1
        done = self._starts[saved.path] + (saved.offset or 0)
        self._on_progress(LoadProgress(self._pages, min(done / max(self._size, 1), 1)))


class _Loader:
    def __init__(self, runs: LoadRuns, options: LoadOptions, tell: Callable[[str], None], gauge: _Gauge) -> None:
        self._runs, self._options, self._tell, self._gauge = runs, options, tell, gauge
        self.failures: list[str] = []

    def read(self, paths: Iterable[Path]) -> Iterator[SavedPage | PriceTable]:
        given = self._options
        for path in paths:
            at = given.at or (datetime.fromtimestamp(path.stat().st_mtime, UTC) if path.is_file() else now())
            source = Source(path, at, given.url, given.shop, given.currency, given.date_order, given.decimal_mark)
            for found in read_source(source):
                if isinstance(found, str):
                    self.failures.append(found)
                else:
                    yield found

    def load_pages(self, pages: Iterable[SavedPage], pool: Pool | None) -> None:
        archived = with_products = 0
        for (miner, saved), mined in mine_in_order(self._jobs(pages), pool):
            self._gauge.count(saved)
            if isinstance(mined, str):
                self.failures.append(mined)
                continue
            with self._runs.writing(miner.run) as connection:
                miner.store(connection, saved.capture, mined)
            if saved.offset is None:
                for remark in _remarks(mined.page):
                    self._tell(f"{saved.name}: {remark}")
            else:
                archived += 1
                with_products += _has_offers(mined.page)
        if archived:
            self._tell(f"Archived pages mined: {archived:,}, of which {with_products:,} had products.")

    def _jobs(self, pages: Iterable[SavedPage]) -> Iterator[Job]:
        passed_over = 0
        for saved in pages:
            if miner := self._runs.miner_for(saved.shop, saved.capture):
                yield miner, saved
            else:
                passed_over += 1
                self._gauge.count(saved)
        if passed_over:
            self._tell(f"Resumed; pages stored before the interruption: {passed_over:,}.")

    def load_tables(self, tables: Iterable[PriceTable]) -> None:
        for table in tables:
            self._load_table(table)

    def _load_table(self, table: PriceTable) -> None:
        by_shop: dict[str, list[PriceRow]] = defaultdict(list)
        for row in table.rows:
            by_shop[row.shop.casefold()].append(row)
        groups = [rows for _, rows in sorted(by_shop.items())]  # one order for all writers, or their locks could cross
        runs = [self._runs.run_of(rows[0].shop) for rows in groups]
        with self._runs.writing(*runs) as connection:
            for run, rows in zip(runs, groups, strict=True):
                prices: dict[datetime, list[Product]] = defaultdict(list)
                for row in rows:
                    prices[row.at].append(row.product)
                categories = {row.product.name: row.category for row in rows if row.category}
                store_prices(connection, run, table.path.name, prices, categories)
        if table.unused_columns:
            self._tell(f"{table.path}: these columns were not used: {', '.join(table.unused_columns)}.")


def _has_offers(page: Page) -> bool:
    return bool(page.products) and page.kind in ("product_list", "product")


def _remarks(page: Page) -> list[str]:
    if _has_offers(page):
        return list(page.warnings)
    if page.kind == "record_list":
        return ["it lists records, not products; `webominer sql` shows their tables.", *page.warnings]
    stray = len(page.products) + len(page.related_products)
    why = f" Its {stray} teasers are too small a part of it to count as a listing." if stray else ""
    return [" ".join((f"no products were found.{why}", *page.warnings))]
