"""Texts as shown, read as the values that their column's type stands for."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any, TypeAlias

from webominer.document.prices import find_price
from webominer.mining.money import MoneyFormat, money_format
from webominer.mining.records.values import QUANTITY, RATING, shared_label, without_label
from webominer.model import Cell, ColumnType, RecordSet
from webominer.values import dates

Value: TypeAlias = str | int | float | Decimal | date | time | None

_SCALES = {None: 1, "k": 1000, "K": 1000, "M": 1_000_000}
_LARGEST = 2**63  # what an integer column of a database holds


class ColumnReader:
    """Reads one column. All its texts are evidence of how it writes dates and decimals.

    Money is a Decimal, a duration whole seconds, and a rating out of 5 when its text names another scale.
    A text that is not of the column's type is None.
    """

    def __init__(
        self, kind: ColumnType, texts: Sequence[str], money: MoneyFormat, language: str = "", in_hours: bool = False
    ) -> None:
        self._money, self._language, self._in_hours = money, language, in_hours
        self._label = shared_label(texts)
        self._kind = kind
        self._day_first = kind == "date" and dates.puts_day_first(texts, language)
        readers: dict[str, Callable[[str], Value]] = {
            "money": self._amount,
            "integer": self._integer,
            "number": self._number,
            "rating": self._rating,
            "date": self._date,
            "time": dates.find_time,
            "duration": self._duration,
        }
        self._read = readers.get(kind)

    def value(self, text: str) -> Value:
        return self._read(without_label(text)) if self._read else text.removeprefix(self._label)

    def currency(self, text: str) -> str | None:
        price = self._money.read(text)
        return price[1] if price else self._money.currency("") if self._quantity(text) is not None else None

    def _amount(self, text: str) -> Decimal | None:
        price = self._money.read(text)
        return price[0] if price else self._quantity(text)

    def _quantity(self, text: str) -> Decimal | None:
        if not (found := QUANTITY.fullmatch(text)):
            return None
        digits, mark = found["digits"], self._money.decimal_mark
        if self._kind == "number" and digits.count(mark) == 1 and digits.replace(mark, "").isdecimal():
            amount = Decimal(digits.replace(mark, "."))  # among decimals, 1.250 is not a thousand
        else:
            amount = self._money.amount(digits)
        return amount * _SCALES[found["scale"]] * (-1 if found["sign"] in ("-", "−") else 1)

    def _integer(self, text: str) -> int | None:
        amount = self._quantity(text)
        return int(amount) if amount is not None and amount == int(amount) and abs(amount) < _LARGEST else None

    def _number(self, text: str) -> float | None:
        amount = self._quantity(text)
        return None if amount is None else float(amount)

    def _rating(self, text: str) -> float | None:
        if not (found := RATING.fullmatch(text)):
            return self._number(text)
        if stars := found["stars"]:
            return len(stars) - 0.5 * stars.count("½")
        return round(float(found["score"].replace(",", ".")) * 5 / int(found["scale"] or 5), 2)

    def _date(self, text: str) -> date | None:
        day = dates.find_date(text, self._language, self._day_first)
        clock = dates.find_time(text)
        return datetime.combine(day, clock) if day and clock else day

    def _duration(self, text: str) -> int | None:
        return dates.seconds_in(text, self._in_hours)


def page_format(
    url: str | None, language: str | None, texts: Sequence[str], currency: str | None = None
) -> MoneyFormat:
    """The money format of rows that have left their page: from its address and language, and their own amounts."""
    amounts = [price[1] for text in texts if (price := find_price(text))]
    return money_format(url, language, [currency] if currency else [], amounts)


def counts_hours(types: Sequence[ColumnType]) -> bool:
    """Beside a departure and an arrival, `2:10` is hours and minutes."""
    return list(types).count("time") > 1


def typed_rows(records: RecordSet, url: str | None = None, language: str | None = None) -> list[dict[str, Any]]:
    """The rows with typed values, for a spreadsheet or a data frame. Lists stay as they are shown."""
    texts = {column.name: _texts(records.rows, column.name) for column in records.columns}
    prices = [text for column in records.columns if column.type == "money" for text in texts[column.name]]
    money, in_hours = page_format(url, language, prices), counts_hours([column.type for column in records.columns])
    readers = {
        column.name: ColumnReader(column.type, texts[column.name], money, language or "", in_hours)
        for column in records.columns
    }
    return [
        {name: readers[name].value(cell) if isinstance(cell, str) else cell for name, cell in row.items()}
        for row in records.rows
    ]


def _texts(rows: Sequence[Mapping[str, Cell]], name: str) -> list[str]:
    return [cell for row in rows if isinstance(cell := row.get(name), str)]
