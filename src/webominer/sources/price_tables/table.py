"""Reading a whole price table or catalogue, so that a bad row is found before anything is stored."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from tempfile import TemporaryFile
from typing import IO, Any

from webominer.model import Capture, InputError, Product
from webominer.model.collector import collector_paused
from webominer.model.price_list import PriceEntry, PriceList
from webominer.sources.price_tables.columns import AMOUNTS, PRICES, Column, Headings
from webominer.sources.price_tables.rows import LENIENT_FIELDS, OVERFLOW, Cells, Offer, Records, RowReader
from webominer.sources.price_tables.spool import Spool
from webominer.sources.source import Source
from webominer.sources.streams import Repeatable
from webominer.values.links import digest

_FAULTS_NAMED = 5
_FIELDS_SHOWN = 40
_MOST_HEADINGS = 5000  # a catalogue keyed by its items' ids would have as many fields as items
_IDENTITY = ("sku", "gtin", "url", "currency", "condition", "seller", "brand", "mpn")


@dataclass(frozen=True, slots=True)
class PriceTable:
    """A file's prices by shop and, within each, in order of time.

    `columns` gives the heading that each field was read from. `skipped` is a sentence on a catalogue's bad items.
    """

    lists: Sequence[PriceList]
    columns: Mapping[str, str]
    unused_columns: Sequence[str]
    remarks: Sequence[str]
    skipped: str | None


@contextmanager
def price_table(source: Source, parts: Iterable[Records]) -> Iterator[PriceTable]:
    """The table of a workbook's sheets, or of a catalogue. Its rows can be read until the `with` block ends.

    Raises an `InputError` that names the first bad row, and the places of some more.
    """
    try:
        with TemporaryFile() as file:
            sheets = [_Sheet(source, records, file) for records in parts]
            table = _checked(source, [sheet for sheet in sheets if not sheet.missing()] or sheets, file)
            yield table
    except OSError as error:
        raise InputError(f"{source.name} was not loaded ({error.strerror}); free some room in TMPDIR.") from error


class _Sheet:
    """Records that have been read through once, which tells a catalogue's fields."""

    def __init__(self, source: Source, records: Records, file: IO[bytes]) -> None:
        self._source = source
        headings = Headings(source.columns, records.is_catalogue)
        spool = Spool[tuple[str, Cells]](file)
        is_used = {heading: bool(headings(heading)) for heading in records.header} | {OVERFLOW: True}
        for place, cells in records.rows:
            for new in () if cells.keys() <= is_used.keys() else [key for key in cells if key not in is_used]:
                if (used := bool(headings(new))) or len(is_used) < _MOST_HEADINGS:
                    is_used[new] = used
            kept = {key: cell for key, cell in cells.items() if is_used.get(key) and cell not in ("", None)}
            spool.add((place, kept))
        self.header = [*filter(None, records.header), *(key for key in is_used if key and key not in records.header)]
        self.records = replace(records, rows=Repeatable(spool.rows))
        self.columns = {field: self._best(found) for field, found in headings.columns(self.header).items()}
        if records.is_catalogue and not records.header:
            self._drop_strays()

    def _best(self, columns: list[Column]) -> list[Column]:
        """A catalogue's row falls back on the next field that it has, but an amount only on one of the same name."""
        best = columns[0]
        if self.records.is_catalogue and best.field not in AMOUNTS:
            return columns
        alike = [column for column in columns if column.rank == best.rank]
        return [column for column in alike if column.sign and column.sign == self._source.currency] or alike

    def _drop_strays(self) -> None:
        """A record's `date` or `shop` alone is rather that of its making, or a branch, than of its price."""
        if not self.columns.keys() >= {"date", "shop"}:
            for field in {"date", "shop"} - self._source.columns.keys():
                self.columns.pop(field, None)

    def missing(self) -> str | None:
        regular = self.columns.get("regular_price")
        is_priced = self.columns.keys() & {"price", "sale_price"} or (
            self.records.is_catalogue and regular and not regular[0].rank
        )
        return "name" if "name" not in self.columns else None if is_priced else "price"

    def reader(self) -> RowReader:
        """Raises `InputError` if the header does not serve."""
        name, is_catalogue = self._source.name, self.records.is_catalogue
        what = "field" if is_catalogue else "column"
        found = ", ".join(self.header[:_FIELDS_SHOWN]) + (", …" if len(self.header) > _FIELDS_SHOWN else "")
        for field, heading in self._source.columns.items():
            if heading and field not in self.columns:
                raise InputError(f"{name} has no {what} {heading!r}, only {found}; give one of them to --column.")
        if lacked := self.missing():
            raise InputError(f"{name} has no {lacked} {what}, only {found}; name one with --column {lacked}=NAME.")
        if "shop" not in self.columns and not (self._source.shop or self._source.url or is_catalogue):
            raise InputError(f"{name} has no shop column; add one, or name the shop with --shop.")
        for field, (best, *others) in list(self.columns.items()):
            rivals = [other for other in others if other.depth == best.depth]
            is_strict = field in PRICES if is_catalogue else field not in LENIENT_FIELDS
            cure = f"choose with --column {field}=NAME"
            if rivals and is_strict:
                both = " and ".join(repr(column.heading) for column in (best, *rivals))
                raise InputError(f"{name} has more than one {field} {what}, {both}; {cure}.")
            if best.is_other_measure and field == "price":
                raise InputError(f"{name}: {best.heading!r} is not the price of one item; {cure}, even that one.")
            if field in AMOUNTS and (rivals or best.is_other_measure):
                del self.columns[field]
        if self.missing():
            return self.reader()
        return RowReader(self._source, self.records, self.columns)

    def unused(self) -> list[str]:
        used = {column.heading for columns in self.columns.values() for column in columns}
        return [heading for heading in self.header if heading not in used]


class _Offers:
    """Distinct offers, sorted into one list for each shop and moment."""

    def __init__(self, file: IO[bytes]) -> None:
        self._spool = Spool[tuple[Any, ...]](file)
        self._shops: dict[str, str] = {}
        self._digests: dict[tuple[str, datetime], int] = defaultdict(int)  # sums, so that the rows' order is nothing
        self._seen: dict[int, str] = {}  # as small as can be, for this alone grows with the file
        self.count = self.priced = 0

    def add(self, place: str, offer: Offer) -> None:
        """Raises `ValueError` if an earlier row gives the item another price."""
        fields, key = offer.fields, (offer.shop.casefold(), offer.at)
        item = hash((key, fields["name"].casefold(), *map(fields.get, _IDENTITY)))
        price = str(fields["price"] and fields["price"].normalize())
        if earlier := self._seen.get(item):
            first_price, first_id, first_place = earlier.split("\n", 2)
            if offer.id and offer.id not in (first_id, fields.get("sku")):  # items that only their ids tell apart
                return self.add(place, offer._replace(fields=fields | {"sku": offer.id}))
            if first_price != price:
                raise ValueError(f"{first_place} gives this item another price at the same time; keep only one")
            return None
        self._seen[item] = f"{price}\n{offer.id or ''}\n{place}"
        self._shops.setdefault(key[0], offer.shop)
        entry = (fields, offer.category, offer.pricing)
        self._digests[key] += int(digest(repr(entry)), 16)
        self._spool.add(entry, key)
        self.count += 1
        self.priced += bool(fields["price"])
        return None

    def lists(self, name: str) -> list[PriceList]:
        self._seen.clear()
        return [
            PriceList(
                self._shops[shop],
                Capture(name, at, digest(str(total))),
                Repeatable(partial(self._entries, (shop, at))),
            )
            for (shop, at), total in sorted(self._digests.items())
        ]

    def _entries(self, key: tuple[str, datetime]) -> Iterator[PriceEntry]:
        return (PriceEntry(Product(**fields), *rest) for fields, *rest in self._spool.rows(key))


@collector_paused()
def _checked(source: Source, sheets: Sequence[_Sheet], file: IO[bytes]) -> PriceTable:
    offers, unread = _Offers(file), Counter[str]()
    faults: list[tuple[str, ValueError]] = []
    bad = 0
    for sheet in sheets:
        reader = sheet.reader()
        for place, cells in sheet.records.rows:
            try:
                offers.add(place, reader.read(cells))
            except ValueError as error:
                bad += 1
                faults += [(place, error)][: 1 + _FAULTS_NAMED - len(faults)]
        unread += reader.unread
    is_catalogue = all(sheet.records.is_catalogue for sheet in sheets)
    # When most of a catalogue's items are bad, the others have probably been misread too.
    if bad and (not is_catalogue or bad >= offers.count):
        raise InputError(f"{source.name} was not loaded: {_complaint(faults, bad)}.")
    if not offers.count:
        raise InputError(f"{source.name} has no rows below its header; add some prices.")
    columns = {field: found[0] for sheet in sheets for field, found in sheet.columns.items()}
    if is_catalogue and not offers.priced:
        raise InputError(f"{source.name} has a price for none of its items; name the field with --column price=NAME.")
    unused = [heading for sheet in sheets for heading in sheet.unused()]
    remarks = [f"these columns were not used: {', '.join(unused)}"] if unused and not is_catalogue else []
    if "price" in columns and (price := columns["price"]).unknown_note:
        remarks.append(f"the note in {price.heading!r} was not understood; its amounts were taken as they stand")
    if unread:
        counts = ", ".join(f"{count:,} of {heading}" for heading, count in unread.items())
        remarks.append(f"some values could not be read and are stored as unknown: {counts}")
    return PriceTable(
        offers.lists(source.address or source.path.name),
        {field: column.heading for field, column in columns.items()},
        unused,
        [f"{source.name}: {remark}." for remark in remarks],
        f"{source.name}: {bad:,} of its items could not be read: {_complaint(faults, bad)}." if bad else None,
    )


def _complaint(faults: Sequence[tuple[str, ValueError]], count: int) -> str:
    (place, error), *others = faults
    places = [place for place, _ in others]
    if count > len(faults):
        places.append(f"{count - len(faults):,} more")
    return f"{place}: {error}" + (f" (see also {', '.join(places)})" if places else "")
