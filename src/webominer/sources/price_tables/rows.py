"""One row of a price table or a catalogue as an offer."""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urljoin

from webominer.model import MAX_AMOUNT, UsageError
from webominer.model.fields import PRICING_FIELDS
from webominer.model.times import now
from webominer.sources.price_tables.columns import AMOUNTS, PRICES, Column
from webominer.sources.price_tables.fields import READERS, is_unknown, shipping_prices, variant_name
from webominer.sources.sheets import FormattedAmount, cell_text, yes_or_no
from webominer.sources.source import CLOCK_SKEW, Source
from webominer.values.amounts import currency_named, precision, read_amount, shown_decimal_mark, split_amount
from webominer.values.dates import DateOrder, read_date, shown_date_order
from webominer.values.links import shop_name
from webominer.vocabulary.catalogue_fields import FORMER_CURRENCIES, OPTION_FIELDS
from webominer.vocabulary.currencies import SIGNS

T = TypeVar("T")
Cells = Mapping[str, Any]  # by heading, and without the empty ones

OVERFLOW = ""  # the heading of cells beyond a sheet's header
# A table is not refused for these, since their headings often stand over something else: `Shipping: 2 days`.
LENIENT_FIELDS = frozenset(("variant", "shipping", "tax_included", *PRICING_FIELDS))
_TAG = re.compile(r"</?[a-zA-Z!][^<>]*>")
_ENTITY = re.compile(r"&#?\w+;")
_PERIOD = re.compile(r"(\d{4}-\d\d-\d\d[^/]*?)?\s*/\s*(\d{4}-\d\d-\d\d.*)?")
_NO_DATE = re.compile(r"(?:0000|2[1-9]\d\d|[3-9]\d{3})-|\d\d.\d\d.9999")  # how databases write "always"


@dataclass(frozen=True, slots=True)
class Records:
    """Rows as their file's reader found them, each with its place for messages.

    A catalogue is read more leniently than a user's own table. It may have fields that are not in `header`, and may
    name its `currency` once for all rows.
    """

    rows: Iterable[tuple[str, Cells]]
    header: Sequence[str] = ()
    is_catalogue: bool = False
    currency: str | None = None


class Offer(NamedTuple):
    """`fields` are the arguments of `Product`, and `id` is the catalogue's own number for it."""

    at: datetime
    shop: str
    fields: dict[str, Any]
    category: str | None
    pricing: Mapping[str, Decimal | str | None]
    id: str | None


@lru_cache(maxsize=1024)
def _shop(text: str) -> str:
    try:
        return shop_name(text) if "://" in text else text.removeprefix("www.")
    except UsageError as error:
        raise ValueError(f"{text!r} is not a shop; write its name or its address") from error


def _plain(text: str) -> str:
    """Catalogues hold HTML in their texts."""
    if "<" not in text and "&" not in text:
        return text
    return " ".join(_ENTITY.sub(lambda entity: html.unescape(entity[0]), _TAG.sub(" ", text)).split())


class RowReader:
    """Reads the rows of `records` by their `columns`. `unread` counts the cells that were left unknown, by heading."""

    def __init__(self, source: Source, records: Records, columns: Mapping[str, Sequence[Column]]) -> None:
        self._source, self._records, self._columns = source, records, columns
        self._is_catalogue = records.is_catalogue
        # Of a field's columns the first that is filled counts, so it is read last.
        self._texts = [
            (each.heading, field) for field in columns if field not in AMOUNTS for each in columns[field][::-1]
        ]
        self._priced = [field for field in PRICES if field in columns]
        self._typed = [(field, READERS[field]) for field in columns if field in READERS]
        self._pricing = [field for field in PRICING_FIELDS if field in columns]
        self._shop = source.shop or source.url
        self._latest = now() + CLOCK_SKEW
        self._date = lru_cache(maxsize=4096)(self._read_date)
        self._currency = lru_cache(maxsize=256)(self._read_currency)
        self.unread: Counter[str] = Counter()

    def read(self, cells: Cells) -> Offer:
        """Raises `ValueError` with the cause and the cure."""
        if OVERFLOW in cells:
            raise ValueError("it has more cells than the header; put quotes round a value that holds the separator")
        row = {field: cell_text(cells[heading]) for heading, field in self._texts if heading in cells}
        if self._is_catalogue:
            self._tidy(row)
        if not row.get("name"):
            raise ValueError("it has no name; fill it in, or delete the row")
        fields: dict[str, Any] = {"name": row["name"]}
        for field, read in self._typed:
            if field in row and not is_unknown(text := row[field]):
                fields[field] = self._leniently(field, read, text)
        shop, at = self._shop_of(row, fields.get("url")), self._moment(row)
        if "\ufffd" in row["name"] or "\ufffd" in shop:
            raise ValueError("some of its characters cannot be read; save the file as UTF-8")
        fields |= self._prices(cells, row, at)
        if self._is_catalogue:
            self._complete(fields, row)
        elif not fields["price"] and fields.get("availability") != "OutOfStock":
            raise ValueError("it has no price; fill it in, mark it OutOfStock, or delete the row")
        if variant := fields.get("variant"):
            fields["name"] = variant_name(fields["name"], variant)
        currency = fields["currency"]
        if found := self._cell(cells, "shipping"):
            fields["shipping"] = self._leniently("shipping", self._shipping, *found, currency)
        pricing = {field: self._leniently(field, self._limit, cells, field, currency) for field in self._pricing}
        options = {"option_names": row.get("option_names")} if "option_names" in self._columns else {}
        return Offer(at, shop, fields, row.get("category") or None, {**pricing, **options}, row.get("id"))

    def _cell(self, cells: Cells, field: str) -> tuple[Column, Any] | None:
        for column in self._columns.get(field, ()):
            if column.heading in cells:
                return column, cells[column.heading]
        return None

    def _all_cells(self, *fields: str) -> Iterator[Any]:
        return (found[1] for _, cells in self._records.rows for field in fields if (found := self._cell(cells, field)))

    def _leniently(self, field: str, read: Callable[..., T], *arguments: Any) -> T | None:
        try:
            return read(*arguments)
        except ValueError:
            if not self._is_catalogue and field not in LENIENT_FIELDS:
                raise
            self.unread[self._columns[field][0].heading] += 1
            return None

    # What is particular to catalogues

    def _tidy(self, row: dict[str, str]) -> None:
        for field in row.keys() & {"name", "description", "brand", "category", "variant"}:
            row[field] = _plain(row[field])
        for field in row.keys() & {"url", "image"}:
            row[field] = row[field].partition(", ")[0]  # of several, the first
            if not row[field].lower().startswith(("http", "www.")):
                link, base = row.pop(field), self._source.url or self._source.address
                with suppress(ValueError):
                    row |= {field: urljoin(base or "https:", link)} if link.startswith("/" if base else "//") else {}

    def _complete(self, fields: dict[str, Any], row: Mapping[str, str]) -> None:
        """Adds what a catalogue says in its own ways."""
        if not fields.get("sku") and not row.get("id", "://").count("://"):
            fields["sku"] = row["id"]
        if not fields.get("variant") and "group" in row:
            fields["variant"] = " / ".join(row[field] for field in OPTION_FIELDS if field in row) or None
        if not fields.get("availability"):
            answers = {yes_or_no(row.get(field, "")) for field in ("available", "quantity")}
            if answers != {None} or row.get("dispatch") in ("0", "1"):  # more days than these tell nothing of stock
                fields["availability"] = "OutOfStock" if False in answers else "InStock"
        if not fields["price"] or (fields["regular_price"] or 0) <= fields["price"]:
            fields["regular_price"] = None
        if not fields.get("review_count") and not fields.get("rating"):
            fields["rating"] = None

    # Shop and time

    def _shop_of(self, row: Mapping[str, str], link: str | None) -> str:
        if self._is_catalogue and not self._shop and "shop" not in row:
            self._shop = link or self._source.address
        if not (shop := _shop(row.get("shop") or self._shop or "")):
            cure = "give the shop's address with --url" if self._is_catalogue else "fill it in, or delete the row"
            raise ValueError(f"it has no shop; {cure}")
        return shop

    def _moment(self, row: Mapping[str, str]) -> datetime:
        if "date" not in self._columns and "time" not in self._columns:
            return self._source.at
        if not (text := f"{row.get('date', '')} {row.get('time', '')}".strip()):
            raise ValueError("it has no date; fill it in, or delete the row")
        if (at := self._date(text)) > self._latest:
            raise ValueError(f"its date, {at:%d %B %Y}, is in the future; give the day on which the price was seen")
        return at

    @cached_property
    def _date_order(self) -> DateOrder | None:
        return shown_date_order(self._all_cells("date", "sale_start", "sale_end"))

    def _read_date(self, text: str) -> datetime:
        with suppress(ValueError):
            return read_date(text, self._source.date_order)
        return read_date(text, self._source.date_order or self._date_order)

    def _is_sale_on(self, row: Mapping[str, str], at: datetime) -> bool:
        start, end = row.get("sale_start"), row.get("sale_end")
        if period := row.get("sale_period"):
            if not (found := _PERIOD.fullmatch(period)):
                raise ValueError(f"{period!r} is not a sale's period; write it as 2025-03-01/2025-03-31")
            start, end = found.groups()
        if start and not is_unknown(start) and not _NO_DATE.match(start) and at < self._date(start):
            return False
        if not end or is_unknown(end) or _NO_DATE.match(end):
            return True
        last = self._date(end)
        return at < last + timedelta(days=1) if ":" not in end or end.endswith(" 00:00:00") else at <= last

    # Money

    def _prices(self, cells: Cells, row: Mapping[str, str], at: datetime) -> dict[str, Any]:
        """The price, the regular price, their currency, and whether the heading says that they include tax."""
        shown = {
            field: (*found, *_split(found[1]))
            for field in self._priced
            if (found := self._cell(cells, field)) and self._is_stated(field, cell_text(found[1]))
        }
        signs = tuple([sign for column, _, _, sign in shown.values() if sign])
        currency = self._currency(row.get("currency", ""), signs)
        if shown and not currency:
            cure = "give --currency" if self._is_catalogue else "add a currency column, or give --currency"
            raise ValueError(f"it names no currency; {cure}")
        amounts = {
            field: self._amount(column, cell, digits, currency, row.get("minor_unit", ""))
            for field, (column, cell, digits, _) in shown.items()
            if field == "price" or self._is_in(column.sign, currency)
        }
        price, sale, regular = map(amounts.get, PRICES)
        if "price" not in self._columns:
            price, regular = regular, None
        if sale and (not price or sale < price) and self._is_sale_on(row, at):
            price, regular = sale, regular or price
        found_prices: dict[str, Any] = {"price": price, "regular_price": regular, "currency": currency}
        if "price" in shown and "tax_included" not in row and (basis := shown["price"][0].notes & {"gross", "net"}):
            found_prices["tax_included"] = "gross" in basis
        return found_prices

    def _is_stated(self, field: str, text: str) -> bool:
        """A feed's template may leave the bare currency where an item has no sale."""
        return not is_unknown(text) and not (self._is_catalogue and field != "price" and text in SIGNS)

    def _read_currency(self, cell: str, signs: tuple[str, ...]) -> str | None:
        """The currency column, else the sign beside the amount, else the heading's, else the file's or the user's."""
        expected = self._source.currency
        in_heading = self._columns[self._priced[0]][0].sign
        if not (named := cell or next(iter(signs), in_heading) or self._records.currency):
            return expected
        currency = currency_named(FORMER_CURRENCIES.get(named, named), expected)
        if clash := next((sign for sign in signs if not self._is_in(sign, currency)), None):
            raise ValueError(f"its price is in {clash} but its currency is {currency}; correct one of them")
        return currency

    @staticmethod
    def _is_in(sign: str, currency: str | None) -> bool:
        return not sign or currency_named(sign, currency) == currency

    @cached_property
    def _decimal_mark(self) -> str | None:
        return self._source.decimal_mark or shown_decimal_mark(self._all_cells(*PRICES))

    def _amount(self, column: Column, cell: Any, digits: str, currency: str | None, minor: str = "") -> Decimal:
        in_cents = bool(column.notes & {"cents", "pence", "micros"}) or bool(minor)
        if not isinstance(cell, str):
            amount = Decimal(digits)
        else:
            # Only an amount with three digits after its last mark may need the other rows, which are slow to read.
            mark = self._decimal_mark if digits[-4:-3] in (".", ",") else self._source.decimal_mark
            if not mark and self._is_catalogue and precision(currency) == 3:
                mark = "."  # as feeds' specifications ask
            amount = read_amount(digits, mark, currency or "")
        if in_cents:
            places = 6 if "micros" in column.notes else int(minor) if minor.isdecimal() else None
            amount = amount.scaleb(-(precision(currency) if places is None else min(places, 8)))
        if amount >= MAX_AMOUNT:
            raise ValueError(f"{cell_text(cell)!r} is too large for a price; see whether the columns have shifted")
        return amount

    def _amount_in(self, column: Column, cell: Any, currency: str | None) -> Decimal:
        digits, sign = _split(cell)
        if not self._is_in(sign or column.sign, currency):
            raise ValueError("it is in another currency than the price")
        return self._amount(column, cell, digits, currency)

    def _limit(self, cells: Cells, field: str, currency: str | None) -> Decimal | None:
        found = self._cell(cells, field)
        return (self._amount_in(*found, currency) or None) if found and not is_unknown(cell_text(found[1])) else None

    def _shipping(self, column: Column, cell: Any, currency: str | None) -> Decimal | None:
        """The cheapest delivery, to the first country that has one in the price's currency."""
        by_country: dict[str, list[Decimal]] = {}
        for country, price in (options := shipping_prices(cell)):
            with suppress(ValueError):
                amount = self._amount_in(column, price, currency)
                by_country.setdefault(country, []).append(amount)
        if options and not by_country:
            raise ValueError("it is no amount")
        return min(next(iter(by_country.values()), ()), default=None)


def _split(cell: Any) -> tuple[str, str]:
    """An amount's digits and currency sign. A workbook may keep the sign in the cell's format."""
    digits, sign = split_amount(cell_text(cell))
    return digits, cell.sign if isinstance(cell, FormattedAmount) else sign
