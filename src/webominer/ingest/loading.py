"""Loading saved pages and price tables into the warehouse."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from webominer.document import Document
from webominer.ingest import sheets
from webominer.ingest.after_run import after_run
from webominer.ingest.price_tables import DateOrder, PriceRow, TableDefaults, read_price_table
from webominer.ingest.site_miner import SiteMiner
from webominer.ingest.sources import read_document
from webominer.model import InputError, Page, Product
from webominer.model.times import now
from webominer.warehouse import Warehouse
from webominer.warehouse.links import digest
from webominer.warehouse.pages import Capture
from webominer.warehouse.price_tables import store_prices
from webominer.warehouse.runs import Outcome, Run, RunSummary, begin_run, finish_run
from webominer.warehouse.shops import shop_for, shop_name
from webominer.wrappers.errors import WrapperError

_PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".html.gz", ".htm.gz")
_SAVED_FROM = re.compile(r"<!--\s*saved from url=\(\d+\)(https?://\S+)")


@dataclass(frozen=True, slots=True)
class LoadOptions:
    """`at` is by default each file's time of saving. A table's own columns outrank `at`, `shop` and `currency`."""

    url: str | None = None
    at: datetime | None = None
    shop: str | None = None
    currency: str | None = None
    date_order: DateOrder | None = None
    decimal_mark: str | None = None
    table: str | None = None


@dataclass(frozen=True, slots=True)
class LoadResult:
    """One run for each shop, and one sentence for each file that failed."""

    runs: Sequence[RunSummary]
    failures: Sequence[str]


def load(db: str | Path, paths: Iterable[Path], options: LoadOptions, tell: Callable[[str], None]) -> LoadResult:
    """A file is stored whole or not at all, and a bad one does not stop the others. `tell` gets remarks on the way."""
    if options.url:
        shop_name(options.url)  # refuses what is no address, before anything is stored
    loader = Loader(db, options, tell)
    failures = []
    try:
        for path in (file for named in paths for file in _files(named)):
            try:
                loader.load_file(path)
            except InputError as error:
                failures.append(str(error))
        if runs := loader.finish("finished"):
            for message in after_run(loader.warehouse, runs):
                tell(message)
        return LoadResult(runs, failures)
    except KeyboardInterrupt:
        loader.finish("limited")
        raise
    finally:
        loader.close()


def _files(path: Path) -> Iterator[Path]:
    """A folder's pages and tables in order of name, without the `_files` folders that browsers save beside a page."""
    found = []
    for file in sorted(path.rglob("*")) if path.is_dir() else ():
        *folders, name = file.relative_to(path).parts
        is_aside = any(folder.endswith("_files") or folder[0] == "." for folder in folders) or name[0] in ".~"
        if not is_aside and name.lower().endswith((*_PAGE_SUFFIXES, *sheets.SUFFIXES)) and file.is_file():
            found.append(file)
    return iter(found or [path])


class Loader:
    """Opens the warehouse only when there is something to store, so that a bad file leaves no trace."""

    def __init__(self, db: str | Path, options: LoadOptions, tell: Callable[[str], None]) -> None:
        self._db, self._options, self._tell = db, options, tell
        self._runs: dict[int, Run] = {}
        self._miners: dict[int, SiteMiner] = {}

    @cached_property
    def warehouse(self) -> Warehouse:
        return Warehouse.open(self._db, create=True)

    def load_file(self, path: Path) -> None:
        if path.is_dir():
            raise InputError(f"{path} holds no pages or price tables; name a folder with .html, .csv or .xlsx files.")
        if str(path).startswith(("http:/", "https:/")):
            raise InputError("A web address cannot be loaded; crawl it, or save the page and load the file.")
        if path.name.lower().endswith(sheets.SUFFIXES):
            self._load_table(path)
        else:
            self._load_page(path)

    def _time_of(self, path: Path) -> datetime:
        saved = datetime.fromtimestamp(path.stat().st_mtime, UTC) if path.is_file() else now()
        return self._options.at or saved

    def _runs_of(self, shops: Iterable[str]) -> list[Run]:
        """Each shop's run, begun if need be. A shop is given by its name, or by an address of it."""
        runs = dict(self._runs)
        with self.warehouse.write() as connection:
            found = [shop_for(connection, shop) for shop in shops]
            for shop in found:
                as_told = replace(shop, currency=self._options.currency or shop.currency)
                runs[shop.id] = runs.get(shop.id) or begin_run(connection, as_told, "load")
        self._runs = runs
        return [runs[shop.id] for shop in found]

    def miner(self, shop: str) -> SiteMiner:
        """The miner of a shop's run. `shop` is a name, or an address of the shop."""
        [run] = self._runs_of([shop])
        if run.id not in self._miners:
            with self.warehouse.write() as connection:
                self._miners[run.id] = SiteMiner(connection, run, self._options.table)
        return self._miners[run.id]

    def _load_page(self, path: Path) -> None:
        document = read_document(str(path), url=self._options.url)
        url = self._options.url or _own_address(document)
        if not (shop := self._options.shop or url):
            raise InputError(f"{path} does not say which shop it is from; give its address with --url.")
        miner = self.miner(shop)
        try:
            page = miner.mine(document)
        except WrapperError as error:
            raise InputError(f"{path}: {error}") from error
        with self.warehouse.write() as connection:
            miner.store(connection, Capture(url or path.name, self._time_of(path), digest(document.html)), page)
        for remark in _remarks(page):
            self._tell(f"{path}: {remark}")

    def _load_table(self, path: Path) -> None:
        given = self._options
        shop = given.shop or given.url
        defaults = TableDefaults(self._time_of(path), shop, given.currency, given.date_order, given.decimal_mark)
        table = read_price_table(path, defaults)
        by_shop: dict[str, list[PriceRow]] = defaultdict(list)
        for row in table.rows:
            by_shop[row.shop.casefold()].append(row)
        groups = [rows for _, rows in sorted(by_shop.items())]  # one order for all writers, or their locks could cross
        runs = self._runs_of(rows[0].shop for rows in groups)
        with self.warehouse.write() as connection:
            for run, rows in zip(runs, groups, strict=True):
                prices: dict[datetime, list[Product]] = defaultdict(list)
                for row in rows:
                    prices[row.at].append(row.product)
                categories = {row.product.name: row.category for row in rows if row.category}
                store_prices(connection, run, path.name, prices, categories)
        if table.unused_columns:
            self._tell(f"{path}: these columns were not used: {', '.join(table.unused_columns)}.")

    def finish(self, outcome: Outcome) -> list[RunSummary]:
        summaries = []
        for run in self._runs.values():
            with self.warehouse.write() as connection:
                summaries.append(finish_run(connection, run, outcome))
        return summaries

    def close(self) -> None:
        if "warehouse" in vars(self):
            self.warehouse.close()


def _own_address(document: Document) -> str | None:
    """The address that a browser noted when it saved the page, else the one that the page declares."""
    noted = _SAVED_FROM.search(document.html, 0, 2000)
    return noted[1] if noted else document.base_url or None


def _remarks(page: Page) -> list[str]:
    if page.products and page.kind in ("product_list", "product"):
        return list(page.warnings)
    if page.kind == "record_list":
        return ["it lists records, not products; `webominer sql` shows their tables.", *page.warnings]
    stray = len(page.products) + len(page.related_products)
    why = f" Its {stray} teasers are too small a part of it to count as a listing." if stray else ""
    return [" ".join((f"no products were found.{why}", *page.warnings))]
