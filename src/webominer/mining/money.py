"""What a page's amounts mean: its decimal mark and its currency, read once from all the evidence."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache
from urllib.parse import urlsplit

from babel import Locale, UnknownLocaleError
from babel.core import get_global
from babel.numbers import get_decimal_symbol, get_territory_currencies

from webominer.document import Document, PriceMark
from webominer.document.prices import find_price
from webominer.values.amounts import LAST_GROUP, ascii_digits, precision, read_digits
from webominer.vocabulary.currencies import SIGNS

_NOT_DIGITS = re.compile(r"\D")
_PLAIN_AMOUNT = re.compile(r"[0-9]+(?:[.,][0-9][0-9])?")
_KANA, _HAN = re.compile("[\u3041-\u30fa]{2}"), re.compile("[\u4e00-\u9fff]{5}")
_LANGUAGE_TAG = re.compile(r"([a-z]{2,3})(?:[-_][a-z]{4})?(?:[-_]([a-z]{2}))?(?![a-z])")
_LOCALE_PATH = re.compile(r"/(?:[a-z]{2}[-_]([a-z]{2})|([a-z]{2})/[a-z]{2})(?:/|$)")
_DECLARED_CURRENCY = re.compile(
    r"""urrency(?:_?[cC]ode|Iso(?:Code)?|_id)?(?:\\?["']|&quot;)?\s?(?:[:=]|content=)\s?"""
    r"""(?:\{"active":)?(?:\\?["']|&quot;)([A-Z]{3})\b"""
)
_MOST_DECLARATIONS = 400
# Country-code domains that are sold worldwide and say nothing of the shop's country.
_GENERIC_DOMAINS = frozenset(("io", "co", "me", "tv", "ai", "cc", "ly", "fm", "gg", "to", "ws", "eu"))


@dataclass(frozen=True, slots=True)
class MoneyFormat:
    """`currencies` are the likely ones, the likeliest first: they say which dollar or krone a sign means."""

    decimal_mark: str = "."
    currencies: tuple[str, ...] = ()

    def currency(self, sign: str) -> str | None:
        """With no sign, the page's likeliest currency."""
        return _currency_for(sign, self.currencies)

    def amount(self, digits: str, currency: str | None = None) -> Decimal:
        """A lone mark before exactly three digits groups thousands, unless the currency has three decimals."""
        if _PLAIN_AMOUNT.fullmatch(digits):
            return Decimal(digits.replace(",", "."))
        return read_digits(digits, self.decimal_mark if " " in digits or precision(currency) == 3 else None)

    def read_mark(self, mark: PriceMark) -> tuple[Decimal, str | None]:
        currency = self.currency(mark.sign)
        if mark.cents:
            return Decimal(f"{_NOT_DIGITS.sub('', mark.digits)}.{mark.cents}"), currency
        return self.amount(mark.digits, currency), currency

    def read(self, text: str) -> tuple[Decimal, str | None] | None:
        """The first price in a string, with its currency."""
        if not (found := find_price(" ".join(text.split()))):
            return None
        currency = self.currency(found[0])
        return self.amount(found[1], currency), currency


@lru_cache(maxsize=1024)
def _currency_for(sign: str, likely: tuple[str, ...]) -> str | None:
    if not sign:
        return next(iter(likely), None)
    return next((code for code in likely if code in SIGNS[sign]), SIGNS[sign][0])


@cache
def _currencies_of(country: str) -> tuple[str, ...]:
    return tuple(get_territory_currencies(country.upper()))


@cache
def _decimal_mark_of(language: str, country: str) -> str:
    for tag in (f"{language}_{country}", f"und_{country}", language):
        try:
            return "," if get_decimal_symbol(Locale.parse(tag)) == "," else "."
        except (ValueError, UnknownLocaleError):
            continue
    return "."


def _countries_in(url: str) -> list[str]:
    """The country named by the address's domain, else by a path such as `/en-ca/`, else by its subdomain."""
    parts = urlsplit(url)
    labels = (parts.hostname or "").split(".")
    domain = labels[-1] if labels[-1] not in _GENERIC_DOMAINS or labels[-2:-1] == ["com"] else ""
    path = _LOCALE_PATH.match(parts.path.lower())
    found = [domain, (path[1] or path[2]) if path else "", labels[0] if len(labels) > 2 else ""]
    return ["gb" if country == "uk" else country for country in found if len(country) == 2 and country.isalpha()]


def _likely_country(language: str) -> str:
    likely: str = get_global("likely_subtags").get(language, "")
    return likely.rpartition("_")[2]


def _shown_decimal_mark(amounts: Iterable[str]) -> str | None:
    votes = Counter(last[1] for digits in amounts if (last := LAST_GROUP.search(digits)) and len(last[2]) < 3)
    return votes.most_common(1)[0][0] if votes else None


def money_format(
    url: str | None, language: str | None, currencies: Iterable[str] = (), amounts: Iterable[str] = ()
) -> MoneyFormat:
    """Currencies given, else those of the address's country, else those of the language's."""
    tag = _LANGUAGE_TAG.match((language or "").lower())
    tongue, region = (tag[1], tag[2] or "") if tag else ("", "")
    countries = [*_countries_in(url or ""), region, _likely_country(tongue) if tongue != "es" else ""]
    countries = [country.upper() for country in countries if country]
    likely = [*currencies, *(code for country in countries for code in _currencies_of(country))]
    mark = _shown_decimal_mark(amounts) or _decimal_mark_of(tongue or "und", countries[0] if countries else "US")
    return MoneyFormat(mark, tuple(dict.fromkeys(likely)))


def _localised_address(document: Document) -> str:
    """The page's address, or, when that names no country, a link's if most of them name the same one."""
    if not _countries_in(document.base_url):
        anchors = document.tree.find("a")
        links = [document.href(anchor) or "" for anchor in anchors[:: len(anchors) // 12 + 1]]
        named = Counter(country for link in links for country in _countries_in(link)[:1])
        for country, count in named.most_common(1):
            if count > max(len(links) / 2, 3):
                return next(link for link in links if _countries_in(link)[:1] == [country])
    return document.base_url


def _declared_currency(html: str) -> list[str]:
    """The one that scripts and attributes name most. A currency switcher names many equally often, and so none."""
    codes, at = Counter[str](), 0
    for _ in range(_MOST_DECLARATIONS):
        if (at := html.find("urrency", at + 1)) < 0:
            break
        if (found := _DECLARED_CURRENCY.match(html, at)) and found[1] in SIGNS:
            codes[found[1]] += 1
    ranked = [*codes.most_common(2), ("", 0), ("", 0)]
    return [ranked[0][0]] if ranked[0][1] >= max(1.5 * ranked[1][1], 1) else []


def _script_language(document: Document) -> str | None:
    """Enough to tell yen from yuan on a page that declares no language."""
    text = document.flow.string[:5000]
    return None if text.isascii() else "ja" if _KANA.search(text) else "zh" if _HAN.search(text) else None


def page_money_format(document: Document, language: str | None = None, currency: str | None = None) -> MoneyFormat:
    """The user's currency, else codes beside the prices, else the one the markup declares, else the country's."""
    signs = Counter(mark.sign for mark in document.prices)
    shown = [
        SIGNS[sign][0] for sign, count in signs.most_common(2) if len(SIGNS[sign]) == 1 and 4 * count >= signs.total()
    ]
    known = [*([currency] if currency else []), *shown]
    address = document.base_url
    if not known or any(len(SIGNS[sign]) > 1 and known[0] not in SIGNS[sign] for sign in signs):
        known, address = known + _declared_currency(document.html), _localised_address(document)
    digits = (ascii_digits(mark.digits) for mark in document.prices)
    return money_format(address, language or document.language or _script_language(document), known, digits)
