"""One site to crawl, with its settings: a `[[shop]]` of shops.toml."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from difflib import get_close_matches
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from babel.numbers import is_currency
from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from webominer.fetching.hosts import host_of, without_password
from webominer.fetching.messages import FetchError
from webominer.fetching.proxies import checked_proxy
from webominer.fetching.rules import Access, Auth, OneOrMore, Rule
from webominer.model import MAX_AMOUNT, UsageError
from webominer.model.times import parse_span
from webominer.sources.catalogues.download import storefront_api
from webominer.values.amounts import plain_or_typed_amount
from webominer.values.links import shop_name
from webominer.warehouse import Connection
from webominer.warehouse.shops import Shop, shop_called

DEFAULT_MAX_PAGES = 10_000  # so that even a site which invents products for ever comes to an end
_NAMED_SPANS = {"hourly": "1h", "daily": "1d", "weekly": "1w"}
_LONGEST_SPAN = 365 * 86400
_BARE_HOST = re.compile(r"[\w-]+(\.[\w-]+)*\.[^\W\d_]{2,}(:\d+)?([/?]|$)")


def _seconds(span: Any) -> Any:
    if not isinstance(span, str) or span.strip().replace(".", "", 1).isdecimal():
        return span
    try:
        return parse_span(_NAMED_SPANS.get(span.strip().lower(), span)).total_seconds()
    except UsageError as error:
        raise ValueError(str(error).removesuffix(".")) from None


def web_address(typed: str) -> str:
    """An address as people type it, where `shop.example/monitors` stands for https."""
    url = typed.strip()
    url = f"https://{url}" if _BARE_HOST.match(url) else url
    try:
        host_of(url)
    except FetchError:
        raise ValueError(
            f"{without_password(typed)!r} is not a web address; give it whole, as in https://shop.example/"
        ) from None
    if "@" in urlsplit(url).netloc:
        raise ValueError("addresses are stored, so give the user and password as auth in shops.toml")
    return url if urlsplit(url).path else urlsplit(url)._replace(path="/").geturl()


def _catalogue(typed: str) -> str:
    if (word := typed.strip().lower()) in ("auto", "never"):
        return word
    if "/" not in typed and "." not in typed:
        raise ValueError(f"{typed!r} is no choice; write auto, never, or a feed's address")
    return web_address(typed)


def _words(text: str) -> str:
    """Normalise white space: a stray or no-break space would otherwise make a second shop."""
    if not text.split():
        raise ValueError("is empty; fill it in or remove the line")
    return " ".join(text.split())


def _currency(code: str) -> str:
    if not is_currency(code := code.strip().upper()):
        raise ValueError(f"{code!r} is no currency; give its three-letter code, as in USD")
    return code


def _language(tag: str) -> str:
    if not re.fullmatch(r"[a-z]{2,3}([-_]\w{2,4}){0,2}", tag := tag.strip(), re.IGNORECASE):
        raise ValueError(f"{tag!r} is no language; give its code, as in de or pt-BR")
    language, dash, place = tag.replace("_", "-").partition("-")
    return language.lower() + dash + place


def _amount(typed: Any) -> Any:
    try:
        return plain_or_typed_amount(typed) if isinstance(typed, str) else typed
    except UsageError:
        raise ValueError(f"{typed!r} is not an amount; write it as 4.95, without a currency") from None


def _percent(rate: Any) -> Any:
    return rate.strip(" %").replace(",", ".") if isinstance(rate, str) else rate


def _whole_percent(rate: Decimal) -> Decimal:
    if 0 < rate < 1:
        raise ValueError(f"the rate is in percent, so write {float(rate * 100):g} if that is meant")
    return rate


Seconds = Annotated[float, Field(ge=0, le=_LONGEST_SPAN), BeforeValidator(_seconds)]
Span = Annotated[Seconds, Field(gt=0)]
Addresses = Annotated[tuple[Annotated[str, AfterValidator(web_address)], ...], OneOrMore]
Words = Annotated[str, AfterValidator(_words)]
Texts = Annotated[tuple[Annotated[str, Field(min_length=1)], ...], OneOrMore]
Amount = Annotated[Decimal, Field(ge=0, lt=MAX_AMOUNT), BeforeValidator(_amount)]
TaxRate = Annotated[Decimal, Field(ge=0, le=100), BeforeValidator(_percent), AfterValidator(_whole_percent)]


class Site(Access):
    """A site and its settings (see docs/shops-toml.md). `start` addresses are explored; `urls` are only read."""

    name: Words | None = None
    start: Addresses = ()
    urls: Addresses = ()
    skus: dict[str, Texts] = Field(default_factory=dict)
    search: Texts = ()
    rule: tuple[Rule, ...] = ()

    region: Words | None = None
    language: Annotated[str, AfterValidator(_language)] | None = None
    currency: Annotated[str, AfterValidator(_currency)] | None = None
    own: bool | None = None
    is_shop: bool | None = None
    tax_included: bool | None = None
    tax_rate: TaxRate | None = None
    shipping: Amount | None = None
    free_shipping_from: Amount | None = None

    depth: Annotated[int, Field(ge=0)] | None = None
    include: Texts = ()
    exclude: Texts = ()
    max_pages: Annotated[int, Field(gt=0)] = DEFAULT_MAX_PAGES
    max_products: Annotated[int, Field(gt=0)] | None = None
    max_time: Span | None = None

    delay: Seconds = 1
    timeout: Span = 30
    proxy: Annotated[str, AfterValidator(checked_proxy)] | None = Field(default=None, repr=False)
    every: Span | None = None
    render: Annotated[Literal["auto", "always", "never"], BeforeValidator(lambda text: str(text).lower())] = "auto"
    details: bool = False
    audit: Annotated[int, Field(ge=0)] | None = None
    catalogue: Annotated[str, AfterValidator(_catalogue)] = "auto"
    images: bool = False
    table: Words | None = None

    @model_validator(mode="after")
    def _has_work(self) -> Self:
        if not self.addresses:
            raise ValueError('there is nothing to crawl; give an address, as in start = "https://shop.example/"')
        if self.search and not self.start:
            raise ValueError("a search needs a start address, whose page has the search form")
        if len({rule.name for rule in self.rule}) < len(self.rule):
            raise ValueError("two rules have one name; rename one")
        for url in self.addresses:
            web_address(url)
        return self

    @property
    def addresses(self) -> tuple[str, ...]:
        """Every address that the user named on the shop's site. A catalogue may lie elsewhere, and counts if alone."""
        by_rule = (rule.address(values) for rule in self.rule for values in rule.combinations())
        return (*self.start, *self.urls, *by_rule) or tuple(filter(None, [self.catalogue_address]))

    @property
    def catalogue_address(self) -> str | None:
        """The catalogue that the user named, be it as the one start address."""
        if self.catalogue == "auto" and len(self.start) == 1 and storefront_api(self.start[0]):
            return self.start[0]
        return None if self.catalogue in ("auto", "never") else self.catalogue

    @property
    def shop(self) -> str:
        return self.name or shop_name(self.addresses[0])

    def stored_shop(self, connection: Connection) -> Shop | None:
        return shop_called(connection, self.name or self.addresses[0])

    @classmethod
    def checked(cls, settings: Mapping[str, Any], where: str = "") -> Self:
        """Like `Site(**settings)`, but a mistake is a `UsageError` of one sentence, which begins with `where`."""
        try:
            return cls.model_validate(settings)
        except ValidationError as error:
            # A misspelt key explains the missing one that comes with it.
            first = min(error.errors(), key=lambda mistake: mistake["type"] != "extra_forbidden")
            raise UsageError(f"{where}{_complaint(first)}.") from None

    def with_settings(self, settings: Mapping[str, Any]) -> Self:
        return self.checked({**self.model_dump(exclude_unset=True), **settings})


class StoredSite(Site):
    """The site of a shop that the warehouse has. If the shop is removed before its crawl begins, it stays removed."""


def unknown_key(key: str, known: Iterable[str]) -> str:
    names = sorted(known)
    near = get_close_matches(key.lower(), names, n=1)
    return f"unknown key {key!r}; " + (f"write {near[0]!r}, if that is meant" if near else f"use {', '.join(names)}")


def _complaint(mistake: ErrorDetails) -> str:
    path = [step for step in mistake["loc"] if isinstance(step, str)]
    if mistake["type"] == "extra_forbidden":
        model = Auth if "auth" in path[:-1] else Rule if "rule" in path[:-1] else Site
        return unknown_key(path[-1], model.model_fields)
    reason = mistake["msg"].removeprefix("Value error, ").replace("Input should", "should").replace("tuple", "list")
    reason = "is missing; add it" if mistake["type"] == "missing" else reason
    return f"{'.'.join(path)}: {reason}" if path else reason
