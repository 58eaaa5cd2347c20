"""Loading saved pages, archives, price tables and catalogues into the warehouse."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import cast

from webominer.loading.cluster import Cluster
from webominer.loading.parallel import Job, mine_in_order
from webominer.loading.pools import LocalPool, Pool
from webominer.loading.runs import LoadRuns
from webominer.model import Page, UsageError
from webominer.model.times import now
from webominer.sources.documents import is_address
from webominer.sources.price_tables import PriceTable
from webominer.sources.price_tables.columns import FIELDS
from webominer.sources.readers import loadable_files, read_source
from webominer.sources.saved_pages import SavedPage
from webominer.sources.source import CLOCK_SKEW, Source
from webominer.values.dates import DateOrder
from webominer.values.links import shop_name
from webominer.warehouse.offers.price_tables import store_price_lists
from webominer.warehouse.runs.lifecycle import RunSummary


@dataclass(frozen=True, slots=True)
class LoadOptions:
    """`at` is by default each file's time of saving. A table's own columns outrank `at`, `shop` and `currency`.

    An archive's records outrank `url` and `at`. Pages are mined on the Dask cluster at `scheduler`, or by `workers`.
    `columns` names the heading of a field. `replace` says that the files are their shops' whole ranges.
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
    columns: Mapping[str, str] = field(default_factory=dict)
    replace: bool = False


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
    paths: Iterable[str | Path],
    options: LoadOptions,
    tell: Callable[[str], None],
    on_progress: Callable[[LoadProgress], None] = lambda _: None,
) -> LoadResult:
    """Store files, and the catalogues at addresses. A page or table is stored whole or not at all.

    A bad one does not stop the others. `tell` gets remarks on the way. After an interruption, the same call passes over
    the pages that were stored.
    """
    _check(options)
    files: list[str | Path] = []
    for named in paths:
        files += [named] if isinstance(named, str) and is_address(named) else loadable_files(Path(named))
    with closing(LoadRuns(db, options.currency, options.table)) as runs:
        loader = _Loader(runs, options, tell, _Gauge([file for file in files if isinstance(file, Path)], on_progress))
        with _pool(options, tell) as pool, runs.ending_on_error():
            for are_tables, group in groupby(loader.read(files), lambda found: isinstance(found, PriceTable)):
                if are_tables:
                    loader.load_tables(cast(Iterable[PriceTable], group))
                else:
                    loader.load_pages(cast(Iterable[SavedPage], group), pool)
            if options.replace and loader.failures:
                tell("Nothing was marked as gone, since not everything could be read.")
            elif options.replace:
                runs.delist_others()
        return LoadResult(runs.finish(), loader.failures)


def _check(options: LoadOptions) -> None:
    if options.url:
        shop_name(options.url)  # refuses what is no address
    if options.at and options.at > now() + CLOCK_SKEW:
        raise UsageError(f"{options.at:%d %B %Y} is in the future; give --at the time at which the prices were seen.")
    if unknown := next((name for name in options.columns if name not in FIELDS), None):
        raise UsageError(f"There is no field {unknown!r}; choose from {', '.join(FIELDS)}.")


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
        self._has_pages = False

    def _source(self, named: str | Path) -> Source:
        given, path, at = self._options, Path(named), now()
        if isinstance(named, Path) and path.is_file():
            at = min(at, datetime.fromtimestamp(path.stat().st_mtime, UTC))
        hints = (given.url, given.shop, given.currency, given.date_order, given.decimal_mark, given.columns)
        return Source(path, given.at or at, *hints, address=named if isinstance(named, str) else None)

    def read(self, files: Iterable[str | Path]) -> Iterator[SavedPage | PriceTable]:
        for file in files:
            for found in read_source(self._source(file)):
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
            if self._options.replace and not self._has_pages:
                self.failures.append(f"{saved.name} is a page; --replace takes only tables and catalogues.")
            self._has_pages = True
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
        # The lists are sorted by shop: one order for all writers, or their locks could cross.
        by_shop = [list(lists) for _, lists in groupby(table.lists, lambda prices: prices.shop)]
        runs = [self._runs.run_of(lists[0].shop) for lists in by_shop]
        with self._runs.writing(*runs) as connection:
            stored = [store_price_lists(connection, run, lists) for run, lists in zip(runs, by_shop, strict=True)]
        for run, lists, fetch_ids in zip(runs, by_shop, stored, strict=True):
            self._runs.note_range(run, fetch_ids, lists[-1].capture.at)
        for remark in table.remarks:
            self._tell(remark)
        if table.skipped:
            self.failures.append(table.skipped)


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
