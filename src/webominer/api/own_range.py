"""Taking in the own range from a file that was uploaded, with a preview of how it is understood."""

import shutil
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import islice
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import BinaryIO

from webominer.api.runs import match_and_alert
from webominer.loading import loader
from webominer.model import InputError, UsageError
from webominer.model.fields import PRICING_FIELDS
from webominer.model.times import now
from webominer.search.rates import currency_code
from webominer.sources import sheets
from webominer.sources.price_tables import PriceTable
from webominer.sources.price_tables.columns import FIELDS, Headings
from webominer.sources.readers import read_catalogue
from webominer.sources.source import Source
from webominer.warehouse import Warehouse
from webominer.warehouse.runs.lifecycle import RunSummary
from webominer.warehouse.shops import ensure_shop

_SUFFIXES = (*sheets.SUFFIXES, ".xml", ".json", ".jsonl", ".xml.gz", ".json.gz")
_PRODUCT_FIELDS = ("name", "sku", "gtin", "brand", "price", "currency", "availability")
_ROWS_SHOWN = 5


@dataclass(frozen=True, slots=True)
class Upload:
    """A price list or feed of the own `shop`. `columns` names the heading of a field, or "" to leave it out."""

    content: BinaryIO
    name: str
    shop: str
    currency: str | None = None
    decimal_mark: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class RangePreview:
    """The file's `headings`, the one that each field is read from, and its first `rows` as they would be stored.

    With a `problem`, it cannot be loaded as it is.
    """

    headings: Sequence[str]
    columns: Mapping[str, str]
    products: int = 0
    rows: Sequence[Mapping[str, str | Decimal | None]] = ()
    remarks: Sequence[str] = ()
    problem: str | None = None


@dataclass(frozen=True, slots=True)
class LoadedRange:
    run: RunSummary
    remarks: Sequence[str]


@contextmanager
def _saved(upload: Upload) -> Iterator[Source]:
    """The upload as a file. Of its name, only a suffix that we know becomes part of a path."""
    if not (shop := " ".join(upload.shop.split())):
        raise UsageError("Your shop has no name; give it one.")
    if unknown := next((name for name in upload.columns if name not in FIELDS), None):
        raise UsageError(f"There is no field {unknown!r}; choose from {', '.join(FIELDS)}.")
    currency = currency_code(upload.currency, []) if upload.currency else None
    suffix = next((suffix for suffix in _SUFFIXES if upload.name.lower().endswith(suffix)), "")
    with TemporaryDirectory(prefix="webominer-") as folder:
        with (path := Path(folder, f"range{suffix}")).open("wb") as file:
            shutil.copyfileobj(upload.content, file)
        # Every row is the own shop's, whatever a column of the file may say.
        columns = {**upload.columns, "shop": ""}
        yield Source(path, now(), shop=shop, currency=currency, decimal_mark=upload.decimal_mark, columns=columns)


def _named(message: object, source: Source, upload: Upload) -> str:
    return str(message).replace(source.name, PurePath(upload.name).name or "The file")


def _not_a_table(source: Source) -> InputError:
    return InputError(f"{source.name} is a web page; choose a price list in CSV or xlsx, or a feed.")


def _tables(source: Source) -> Generator[PriceTable, None, None]:
    if not (tables := read_catalogue(source)):
        raise _not_a_table(source)
    yield from tables


def preview_range(upload: Upload) -> RangePreview:
    with _saved(upload) as source, closing(_tables(source)) as tables:
        try:
            table = next(tables)
        except InputError as error:
            return replace(_header_of(source), problem=_named(error, source, upload))
        entries = table.lists[-1].entries
        rows = [
            {name: getattr(entry.product, name) for name in _PRODUCT_FIELDS}
            | {"category": entry.category, **{name: entry.pricing.get(name) for name in PRICING_FIELDS}}
            for entry in islice(entries, _ROWS_SHOWN)
        ]
        headings = list(dict.fromkeys((*table.columns.values(), *table.unused_columns)))
        remarks = [_named(remark, source, upload) for remark in (*table.remarks, table.skipped) if remark]
        return RangePreview(headings, table.columns, sum(1 for _ in entries), rows, remarks)


def _header_of(source: Source) -> RangePreview:
    """What can be told of a table that cannot be loaded, so that the user can choose its columns."""
    headings: list[str] = []
    meaning = Headings(source.columns, in_catalogue=False)

    def is_header(row: Sequence[str]) -> bool:
        return sum(map(bool, row)) > 1 and bool(meaning.fields(row) or not any(map(str.isdigit, "".join(row))))

    if source.path.name.endswith(sheets.SUFFIXES):
        with suppress(InputError):
            found = sheets.read_sheets(source.path, is_header)
            headings = [heading for sheet in found[:1] for heading in sheet.header if heading]
    columns = meaning.columns(headings)
    return RangePreview(headings, {name: found[0].heading for name, found in columns.items()})


def load_range(warehouse: Warehouse, upload: Upload, *, is_whole: bool) -> LoadedRange:
    """Store the file, and mark its shop as the own. If it `is_whole`, the products that it lacks are gone."""
    remarks: list[str] = []
    with _saved(upload) as source:
        options = loader.LoadOptions(
            at=source.at,
            shop=source.shop,
            currency=source.currency,
            decimal_mark=source.decimal_mark,
            columns=source.columns,
            replace=is_whole,
        )
        if not read_catalogue(source):
            raise InputError(_named(_not_a_table(source), source, upload))
        result = loader.load(warehouse.location, [source.path], options, remarks.append)
        remarks = [_named(remark, source, upload) for remark in (*result.failures, *remarks)]
    if not result.runs:
        raise InputError(remarks[0])
    with warehouse.write() as connection:
        ensure_shop(connection, result.runs[0].shop, own=True)
    return LoadedRange(result.runs[0], [*remarks, *match_and_alert(warehouse, result.runs)])
