"""Loading saved pages, archives and price tables into the warehouse."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path

from webominer.fetching import warc_reader
from webominer.loading.cluster import Cluster
from webominer.loading.parallel import Job, mine_in_order
from webominer.loading.pools import LocalPool, Pool
from webominer.loading.runs import LoadRuns
from webominer.model import InputError, MissingExtraError, Page, Product
from webominer.model.times import now
from webominer.sources import sheets
from webominer.sources.price_tables import PriceRow, TableDefaults, read_price_table
from webominer.sources.saved_pages import SavedPage, page_of_file, pages_of_archive
from webominer.values.dates import DateOrder
from webominer.values.links import shop_name
from webominer.warehouse.offers.price_tables import store_prices
from webominer.warehouse.runs.lifecycle import RunSummary

_PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".html.gz", ".htm.gz")
_SUFFIXES = (*_PAGE_SUFFIXES, *warc_reader.SUFFIXES, *sheets.SUFFIXES)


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
    files = [file for named in paths for file in _files(named)]
    with closing(LoadRuns(db, options.currency, options.table)) as runs:
        loader = _Loader(runs, options, tell, _Gauge(files, on_progress))
        with _pool(options, tell) as pool, runs.ending_on_error():
            for are_tables, group in groupby(files, lambda path: path.name.lower().endswith(sheets.SUFFIXES)):
                if are_tables:
                    loader.load_tables(group)
                else:
                    loader.load_pages(group, pool)
        return LoadResult(runs.finish(), loader.failures)


def _pool(options: LoadOptions, tell: Callable[[str], None]) -> AbstractContextManager[Pool | None]:
    if options.scheduler:
        return closing(Cluster(options.scheduler, tell))
    return closing(LocalPool(options.workers)) if options.workers > 1 else nullcontext()


def _files(path: Path) -> Iterator[Path]:
    """What can be loaded in a folder, by name, without the `_files` folders that browsers save beside a page."""
    found = []
    for file in sorted(path.rglob("*")) if path.is_dir() else ():
        *folders, name = file.relative_to(path).parts
        is_aside = any(folder.endswith("_files") or folder[0] == "." for folder in folders) or name[0] in ".~"
        if not is_aside and name.lower().endswith(_SUFFIXES) and file.is_file():
            found.append(file)
    return iter(found or [path])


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

    def load_pages(self, paths: Iterable[Path], pool: Pool | None) -> None:
        archived = with_products = 0
        for (miner, saved), mined in mine_in_order(self._jobs(paths), pool):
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

    def _jobs(self, paths: Iterable[Path]) -> Iterator[Job]:
        passed_over = 0
        for saved in (saved for path in paths for saved in self._pages_in(path)):
            if miner := self._runs.miner_for(saved.shop, saved.capture):
                yield miner, saved
            else:
                passed_over += 1
                self._gauge.count(saved)
        if passed_over:
            self._tell(f"Resumed; pages stored before the interruption: {passed_over:,}.")

    def _pages_in(self, path: Path) -> Iterator[SavedPage]:
        given = self._options
        try:
            _check_path(path)
            if not path.name.lower().endswith(warc_reader.SUFFIXES):
                yield page_of_file(path, given.url, given.shop, self._time_of(path))
                return
            for found in pages_of_archive(path, given.shop):
                if isinstance(found, str):
                    self.failures.append(found)
                else:
                    yield found
        except (InputError, MissingExtraError) as error:
            self.failures.append(str(error))

    def _time_of(self, path: Path) -> datetime:
        saved = datetime.fromtimestamp(path.stat().st_mtime, UTC) if path.is_file() else now()
        return self._options.at or saved

    def load_tables(self, paths: Iterable[Path]) -> None:
        for path in paths:
            try:
                _check_path(path)
                self._load_table(path)
            except InputError as error:
                self.failures.append(str(error))

    def _load_table(self, path: Path) -> None:
        given = self._options
        shop = given.shop or given.url
        defaults = TableDefaults(self._time_of(path), shop, given.currency, given.date_order, given.decimal_mark)
        table = read_price_table(path, defaults)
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
                store_prices(connection, run, path.name, prices, categories)
        if table.unused_columns:
            self._tell(f"{path}: these columns were not used: {', '.join(table.unused_columns)}.")


def _check_path(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} holds nothing to load; name a folder with .html, .warc, .csv or .xlsx files.")
    if str(path).startswith(("http:/", "https:/")):
        raise InputError("A web address cannot be loaded; crawl it, or save the page and load the file.")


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
