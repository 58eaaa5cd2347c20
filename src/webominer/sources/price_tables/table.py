"""Reading a whole price table, so that a bad row is found before anything is stored."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

from webominer.model import MAX_AMOUNT, InputError, Product, UsageError
from webominer.model.fields import OFFER_FIELDS
from webominer.sources.price_tables.columns import find_columns, is_header, sign_in_heading
from webominer.sources.price_tables.fields import is_unknown, product_fields
from webominer.sources.sheets import Sheet, cell_text, read_sheets
from webominer.sources.source import Source
from webominer.values.amounts import currency_named, read_amount, shown_decimal_mark, split_amount
from webominer.values.dates import read_date, shown_date_order
from webominer.values.links import shop_name

_FAULTS_NAMED = 5
_AMOUNTS = tuple(name for name, field in OFFER_FIELDS.items() if field.type == "money")


@dataclass(frozen=True, slots=True)
class PriceRow:
    at: datetime
    shop: str
    product: Product
    category: str | None


@dataclass(frozen=True, slots=True)
class PriceTable:
    path: Path
    rows: Sequence[PriceRow]
    unused_columns: Sequence[str]


def read_price_table(source: Source) -> Iterator[PriceTable]:
    """Raises an `InputError` that names the first bad row, and the places of some more."""
    path = source.path
    readers = [_SheetReader(source, sheet) for sheet in read_sheets(path, is_header)]
    if not (readers := [reader for reader in readers if not reader.missing()] or readers):
        raise InputError(f"{path} has no header that names its columns; begin with date,shop,name,price,currency.")
    rows: dict[tuple[Any, ...], tuple[str, PriceRow]] = {}
    faults = []
    for reader in readers:
        for place, cells in reader.checked_rows():
            try:
                row = reader.read(cells)
                first_place, first = rows.setdefault(_item_and_time(row), (place, row))
                if first.product.price != row.product.price:
                    raise ValueError(f"{first_place} gives this item another price at the same time; keep only one")
            except ValueError as error:
                faults.append((place, error))
    if faults:
        raise InputError(_complaint(path, faults))
    if not rows:
        raise InputError(f"{path} has no rows below its header; add some prices.")
    yield PriceTable(path, [row for _, row in rows.values()], [name for reader in readers for name in reader.unused()])


def _item_and_time(row: PriceRow) -> tuple[Any, ...]:
    item = row.product
    codes = (item.sku, item.gtin, item.url, item.currency, item.condition, item.seller)
    return (row.at, row.shop.casefold(), item.name.casefold(), *codes)


def _complaint(path: Path, faults: Sequence[tuple[str, ValueError]]) -> str:
    (place, error), *others = faults
    places = [place for place, _ in others[:_FAULTS_NAMED]]
    if len(others) > len(places):
        places.append(f"{len(others) - len(places):,} more")
    also = f" (see also {', '.join(places)})" if places else ""
    return f"{path} was not loaded: {place}: {error}{also}."


def _shop(text: str) -> str:
    try:
        return shop_name(text) if "://" in text else text.removeprefix("www.")
    except UsageError as error:
        raise ValueError(f"{text!r} is not a shop; write its name or its address") from error


class _SheetReader:
    def __init__(self, source: Source, sheet: Sheet) -> None:
        self._path, self._sheet, self._source = source.path, sheet, source
        self._shop = source.shop or source.url
        self._places = find_columns(sheet.header)
        self._columns = {field: places[0] for field, places in self._places.items()}
        self._width = max(place for place, heading in enumerate(sheet.header) if heading) + 1
        self._heading_sign = sign_in_heading(sheet.header[self._columns["price"]]) if "price" in self._columns else ""
        self._decimal_mark = source.decimal_mark or shown_decimal_mark(self._cells(*_AMOUNTS))
        order = source.date_order or shown_date_order(self._cells("date"))
        self._date = cache(lambda text: read_date(text, order))

    def _cells(self, *fields: str) -> Iterator[Any]:
        places = [self._columns[field] for field in fields if field in self._columns]
        return (row[place] for _, row in self._sheet.rows for place in places if place < len(row))

    def missing(self) -> list[str]:
        return [field for field in ("name", "price") if field not in self._columns]

    def unused(self) -> list[str]:
        used = self._columns.values()
        return [heading for place, heading in enumerate(self._sheet.header) if heading and place not in used]

    def checked_rows(self) -> Sequence[tuple[str, Sequence[Any]]]:
        """The rows, once the header is known to serve."""
        header = self._sheet.header
        if missing := self.missing():
            found = ", ".join(filter(None, header))
            raise InputError(f"{self._path} has no {missing[0]} column, only {found}; head one of them {missing[0]}.")
        if "shop" not in self._columns and not self._shop:
            raise InputError(f"{self._path} has no shop column; add one, or name the shop with --shop.")
        for field, places in self._places.items():
            if len(places) > 1:
                both = " and ".join(repr(header[place]) for place in places)
                raise InputError(f"{self._path} has more than one {field} column, {both}; rename all but one.")
        return self._sheet.rows

    def read(self, cells: Sequence[Any]) -> PriceRow:
        if any(cell != "" for cell in cells[self._width :]):
            raise ValueError("it has more cells than the header; put quotes round a value that holds the separator")
        raw = {field: cells[place] for field, place in self._columns.items() if place < len(cells)}
        row = {field: cell_text(cell) for field, cell in raw.items()}
        shop = _shop(row.get("shop") or self._shop or "")
        for field, value in (("name", row.get("name")), ("shop", shop)):
            if not value:
                raise ValueError(f"it has no {field}; fill it in, or delete the row")
        if "\ufffd" in row["name"] or "\ufffd" in shop:
            raise ValueError("some of its characters cannot be read; save the file as UTF-8")
        product = Product(row["name"], **self._money(raw, row), **product_fields(row))
        if not product.price and product.availability != "OutOfStock":
            raise ValueError("it has no price; fill it in, mark it OutOfStock, or delete the row")
        return PriceRow(self._moment(row), shop, product, row.get("category") or None)

    def _moment(self, row: Mapping[str, str]) -> datetime:
        if "date" not in self._columns and "time" not in self._columns:
            return self._source.at
        if not (text := f"{row.get('date', '')} {row.get('time', '')}".strip()):
            raise ValueError("it has no date; fill it in, or delete the row")
        return self._date(text)

    def _money(self, raw: Mapping[str, Any], row: Mapping[str, str]) -> dict[str, Any]:
        shown = {field: split_amount(row[field]) for field in _AMOUNTS if not is_unknown(row.get(field, ""))}
        currency = self._currency(row.get("currency", ""), [sign for _, sign in shown.values() if sign])
        if shown and not currency:
            raise ValueError("it names no currency; add a currency column, or give --currency")
        money: dict[str, Any] = {"currency": currency}
        for field, (digits, _) in shown.items():
            is_text = isinstance(raw[field], str)
            money[field] = read_amount(digits, self._decimal_mark, currency or "") if is_text else Decimal(digits)
            if money[field] >= MAX_AMOUNT:
                raise ValueError(f"{row[field]!r} is too large for a price; see whether the columns have shifted")
        return money

    def _currency(self, cell: str, signs: Sequence[str]) -> str | None:
        """The currency column, else the sign beside the amount, else the heading's, else the user's."""
        expected = self._source.currency
        if not (named := cell or next(iter(signs), self._heading_sign)):
            return expected
        currency = currency_named(named, expected)
        if clash := next((sign for sign in signs if currency_named(sign, currency) != currency), None):
            raise ValueError(f"its price is in {clash} but its currency is {currency}; correct one of them")
        return currency
