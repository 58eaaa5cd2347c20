"""Converting amounts at the European Central Bank's reference rate of the day."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from functools import cache, lru_cache

from babel.numbers import get_currency_precision, get_currency_symbol, is_currency
from currency_converter import CurrencyConverter, RateNotFoundError

from webominer.model import UsageError
from webominer.vocabulary.currencies import SIGNS

# Weekends and holidays have no rate and take the last one before; a longer pause means that the bank stopped quoting.
LONGEST_HOLIDAY = 7
# Units to the euro, fixed by law when a country adopted it. The bank then stops quoting, but shops' prices remain.
_FIXED_TO_EURO = {
    "BGN": Decimal("1.95583"),
    "CYP": Decimal("0.585274"),
    "EEK": Decimal("15.6466"),
    "HRK": Decimal("7.53450"),
    "LTL": Decimal("3.45280"),
    "LVL": Decimal("0.702804"),
    "MTL": Decimal("0.429300"),
    "SIT": Decimal("239.640"),
    "SKK": Decimal("30.1260"),
}


@dataclass(frozen=True, slots=True)
class Rate:
    """An exchange rate into `currency`, published for `day`: the day asked for, or the last known before it."""

    factor: Decimal
    day: date
    currency: str

    def convert(self, amount: Decimal) -> Decimal:
        return rounded(amount * self.factor, self.currency)


@cache
def _bank() -> CurrencyConverter:
    """The bundled rates. Loading them takes half a second, which a warehouse of one currency never pays."""
    return CurrencyConverter(decimal=True)


@lru_cache(maxsize=16384)
def rate_on(day: date, source: str | None, target: str | None) -> Rate | None:
    """The exchange rate of a day. None when either currency is unknown, or the bank did not quote it then."""
    if not (source and target and {source, target} <= _bank().currencies):
        return None
    latest = min(day, _bank().bounds["EUR"].last_date)
    for quoted in (latest - timedelta(days=back) for back in range(LONGEST_HOLIDAY)):
        try:
            return Rate(1 / _to_the_euro(source, quoted) * _to_the_euro(target, quoted), quoted, target)
        except RateNotFoundError:
            continue
    return None


def _to_the_euro(currency: str, day: date) -> Decimal:
    """The units of a currency that one euro bought on a day."""
    if currency in _FIXED_TO_EURO and day > _bank().bounds[currency].last_date:
        return _FIXED_TO_EURO[currency]
    units: Decimal = _bank().convert(Decimal(1), "EUR", currency, day)
    return units


def convert(amount: Decimal, source: str | None, target: str | None, day: date) -> Decimal | None:
    """An amount in the `target` currency, at the rate of the day. None when there is no rate."""
    if source == target:
        return amount
    rate = rate_on(day, source, target)
    return rate.convert(amount) if rate else None


def rounded(amount: Decimal, currency: str | None) -> Decimal:
    return amount.quantize(Decimal(10) ** -get_currency_precision(currency or ""), ROUND_HALF_UP)


def money(amount: Decimal, currency: str | None) -> str:
    """An amount formatted for people: $1,299.00, €9.99, CHF 25.00."""
    if not currency:
        return f"{amount:,}"
    sign, usual_places = _notation(currency)
    places = max(usual_places, len(f"{amount.normalize():f}".partition(".")[2]))
    return f"{'-' * (amount < 0)}{sign}{abs(amount):,.{places}f}"


@cache
def _notation(currency: str) -> tuple[str, int]:
    """A currency's sign and decimal places. Cached, as Babel took a fifth of a search page's time."""
    sign = get_currency_symbol(currency, locale="en")
    return f"{sign} " if sign == currency else sign, get_currency_precision(currency)


def currency_code(typed: str, in_use: list[str]) -> str:
    """The ISO code for a typed code or sign; "$" is the first of the currencies `in_use` that is written so."""
    typed = typed.strip()
    if meanings := SIGNS.get(typed) or SIGNS.get(typed.upper()):
        return next((currency for currency in in_use if currency in meanings), meanings[0])
    if typed.upper() in in_use or is_currency(typed.upper()):
        return typed.upper()
    raise UsageError(f"{typed!r} is not a currency; give its three-letter code, as in USD or EUR.")
