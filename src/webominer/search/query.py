"""Parsing a search query, and the selection of offers that it means."""

import math
import re
from collections.abc import Set
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from functools import lru_cache

from babel.numbers import is_currency

from webominer.matching.quantities import split_quantities
from webominer.matching.words import chunks, fold
from webominer.model import MAX_AMOUNT, UsageError
from webominer.model.times import now
from webominer.search.rates import convert, currency_code, rate_on
from webominer.search.terms import chunk_spellings, names_accessory, quantity_spellings, stems
from webominer.values.amounts import TYPED_NUMBER, parse_amount
from webominer.vocabulary import questions
from webominer.vocabulary.currencies import DOUBTFUL_SIGNS, SIGNS
from webominer.vocabulary.variants import FOR_WORDS
from webominer.warehouse import Connection
from webominer.warehouse.history.prices import price_days
from webominer.warehouse.products.amounts import Basis, DailyRates
from webominer.warehouse.products.search import Selection, currencies_by_use
from webominer.warehouse.shops import Shop, all_shops, find_shop

LONGEST_QUERY = 300

_SIGN = "|".join(map(re.escape, sorted(SIGNS.keys() - DOUBTFUL_SIGNS.keys(), key=len, reverse=True))) + "|dollars?"
_AMOUNT = rf"({_SIGN})? ?({TYPED_NUMBER})(?: ?({_SIGN}))?(?![\w\"]|[.,]\d)"
_LIMIT = re.compile(rf"(?<!\w)(?:({questions.AT_MOST})|{questions.AT_LEAST}) ?{_AMOUNT}", re.IGNORECASE)
_RANGE = re.compile(rf"\bbetween {_AMOUNT} and {_AMOUNT}", re.IGNORECASE)
# Without a currency, "10-20" is likelier a size or a model.
_DASHED = re.compile(rf"(?<![\w.,-])(?:from )?{_AMOUNT} ?(?:[-–—]|to) ?{_AMOUNT}", re.IGNORECASE)
_NEAR = re.compile(rf"\b(?:{questions.NEAR}) ([^\W\d][^,;?]*)", re.IGNORECASE)
_IN_STOCK = re.compile(rf"\b(?:{questions.IN_STOCK})\b", re.IGNORECASE)
_ON_SALE = re.compile(rf"\b(?:{questions.ON_SALE})\b", re.IGNORECASE)
_FURTHER = re.compile(rf"[,;] (?:and )?(?:{questions.FURTHER_QUESTION})\b.*", re.IGNORECASE)
# These also begin model names ("Air Max 90", "up to 32"), so they are a limit only before an amount with its currency.
_NEEDS_SIGN = re.compile("max|min|from|up to", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Query:
    """Words to search for, and filters. Amounts are in `currency`, by default the warehouse's commonest.

    The text may hold filters too ("under $200 near Windsor"); a filter given by its field wins. `with_shipping` makes
    the order and the price limits go by the total with delivery.
    """

    text: str = ""
    category: str | None = None
    brand: str | None = None
    min_price: Decimal | None = None
    max_price: Decimal | None = None
    currency: str | None = None
    shops: tuple[str, ...] = ()
    region: str | None = None
    min_rating: float | None = None
    in_stock: bool = False
    on_sale: bool = False
    with_shipping: bool = False

    def __post_init__(self) -> None:
        for limit in (self.min_price, self.max_price):
            if limit is not None and not (math.isfinite(limit) and 0 <= limit < MAX_AMOUNT):
                raise UsageError(f"{limit} cannot be a price limit; give an amount such as 199.99.")
        if self.min_price is not None and self.max_price is not None and self.min_price > self.max_price:
            raise UsageError(f"No price is over {self.min_price} and under {self.max_price}; swap the two limits.")
        if self.min_rating is not None and not 0 <= self.min_rating <= 5:
            raise UsageError(f"Ratings run from 0 to 5, so {self.min_rating:g} cannot be one; try 4 or 4.5.")


def display_currency(connection: Connection, typed: str | None = None) -> str | None:
    """The currency that was asked for, else the warehouse's commonest; None when no offer names one."""
    if typed and is_currency(typed) and len(SIGNS.get(typed, ())) < 2:  # only a sign's meaning depends on their use
        return currency_code(typed, [])
    in_use = currencies_by_use(connection)
    return currency_code(typed, in_use) if typed else next(iter(in_use), None)


def product_currency(connection: Connection, offered_in: Set[str | None], typed: str | None = None) -> str | None:
    """The currency that was asked for, else the one that all of some offers share, else the warehouse's commonest."""
    return next(iter(offered_in)) if len(offered_in) == 1 and not typed else display_currency(connection, typed)


def select_offers(connection: Connection, query: Query, *, include_gone: bool = False) -> Selection:
    in_use = currencies_by_use(connection)
    shops = all_shops(connection)
    query, usual = _parse_filters(query, in_use, shops), next(iter(in_use), None)
    quantities, rest = split_quantities(fold(query.text))
    asked = [chunk for chunk in chunks(rest) if chunk not in questions.PADDING]
    asked = asked if asked or quantities else chunks(rest)
    words = tuple(dict.fromkeys(stems(" ".join(chunk for chunk in asked if chunk.isalpha()))))
    required = (*map(quantity_spellings, quantities), *map(chunk_spellings, asked))
    return Selection(
        required=required,
        words=words,
        wants_accessory=names_accessory(words) or not FOR_WORDS.isdisjoint(chunks(rest)),
        brand=tuple(stems(query.brand or "")),
        category=tuple(stems(query.category or "")),
        # Signs alone are no word of any offer, and must not select everything as an empty query does.
        shop_ids=() if query.text and not required else _shop_ids(connection, query, shops),
        basis=price_basis(connection, query.currency, in_use, shops, with_shipping=query.with_shipping),
        min_price=query.min_price,
        max_price=query.max_price,
        min_rating=query.min_rating,
        in_stock=query.in_stock,
        on_sale=query.on_sale,
        include_gone=include_gone,
        usual_basis=None if query.currency == usual else price_basis(connection, usual, in_use, shops),
    )


def _parse_filters(query: Query, in_use: list[str], shops: list[Shop]) -> Query:
    """The query with the filters of its text moved to their fields, and its currency settled."""
    text = _FURTHER.sub("", " ".join(query.text[:LONGEST_QUERY].split()))
    text, in_stock = _IN_STOCK.subn(",", text)
    text, on_sale = _ON_SALE.subn(",", text)
    text, low, high, sign = _take_limits(text)
    text, region = _take_region(text, shops)
    written_in = currency_code(sign, in_use) if sign else None
    currency = currency_code(query.currency, in_use) if query.currency else written_in or next(iter(in_use), None)

    def limit(given: Decimal | None, written: Decimal | None) -> Decimal | None:
        if given is not None or written is None:
            return given
        if (amount := convert(written, written_in or currency, currency, now().date())) is None:
            raise UsageError(f"There is no rate from {written_in} to {currency}; give the limit in {currency}.")
        return amount

    return replace(
        query,
        text=text.strip(" ,."),
        min_price=limit(query.min_price, low),
        max_price=limit(query.max_price, high),
        currency=currency,
        region=query.region or region,
        in_stock=query.in_stock or bool(in_stock),
        on_sale=query.on_sale or bool(on_sale),
    )


def _take_limits(text: str) -> tuple[str, Decimal | None, Decimal | None, str | None]:
    """The text without its price limits; the lower and the upper limit; and their currency as it was written."""
    low = high = sign = None
    dashed = (found for found in _DASHED.finditer(text) if _is_price_range(found))
    if found := _RANGE.search(text) or next(dashed, None):
        low, high, sign = parse_amount(found[2]), parse_amount(found[5]), found[1] or found[3] or found[4] or found[6]
        text = text.replace(found[0], ",")
    for found in _LIMIT.finditer(searched := text):
        written = found[2] or found[4]
        is_size = not split_quantities(fold(searched[found.start(3) :]))[1][:1].isdigit()
        if written or not (is_size or _NEEDS_SIGN.match(found[0])):
            low, high = (low, parse_amount(found[3])) if found[1] else (parse_amount(found[3]), high)
            text, sign = text.replace(found[0], ","), written or sign
    return text, low, high, "$" if sign and sign.lower().startswith("dollar") else sign


def _is_price_range(found: re.Match[str]) -> bool:
    """As in "$100-200" and "100-200 €", but not "Pixel 8 - $500"."""
    is_marked = found[1] or found[3] or found[6]
    return bool(is_marked) and parse_amount(found[2]) <= parse_amount(found[5])


def _take_region(text: str, shops: list[Shop]) -> tuple[str, str | None]:
    """The text without "near PLACE", and the place: one that has a shop or a capital, unlike "near field"."""
    if not (found := _NEAR.search(text)):
        return text, None
    place = found[1].strip(" .")
    if place[0].isupper() or any(_is_in(shop, place) for shop in shops):
        return text.replace(found[0], ","), place
    return text, None


def _is_in(shop: Shop, region: str) -> bool:
    return bool(shop.region) and set(stems(region)) <= set(stems(shop.region or ""))


def _shop_ids(connection: Connection, query: Query, shops: list[Shop]) -> tuple[int, ...] | None:
    chosen = [find_shop(connection, name) for name in query.shops] or shops
    if query.region:
        if not any(_is_in(shop, query.region) for shop in shops):
            regions = ", ".join(sorted({shop.region for shop in shops if shop.region}))
            cure = f"choose from {regions}" if regions else "give each shop its `region` in shops.toml and crawl again"
            raise UsageError(f"No shop is in the region {query.region!r}; {cure}.")
        chosen = [shop for shop in chosen if _is_in(shop, query.region)]
    return tuple(shop.id for shop in chosen) if query.shops or query.region else None


def price_basis(
    connection: Connection, currency: str | None, in_use: list[str], shops: list[Shop], *, with_shipping: bool = False
) -> Basis:
    days = {other: price_days(connection, other) for other in in_use if other != currency}
    rates = {other: _daily_rates(other, currency, *ends) for other, ends in days.items() if ends}
    return Basis(currency, rates, tuple(shops), with_shipping)


@lru_cache(maxsize=256)
def _daily_rates(source: str, target: str | None, first: date, last: date) -> DailyRates:
    rates = (rate_on(last - timedelta(days=back), source, target) for back in range((last - first).days + 1))
    return DailyRates(last, tuple(float(rate.factor) if rate else None for rate in rates))
