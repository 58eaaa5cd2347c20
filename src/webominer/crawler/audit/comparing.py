"""Comparing a card with its item's own page: name, price, regular price, currency and stock."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from webominer.crawler.cards import Card
from webominer.crawler.fetcher import FetchedPage
from webominer.mining.products.traits import IN_STOCK
from webominer.model import Product
from webominer.values.links import link_identity
from webominer.warehouse.runs.audits import AuditedField

SAME_NAME = 0.8  # the likeness at which two texts are one name
_WHOLE_NAME = 0.95  # and at which neither lacks a part of it
_BETTER_NAME = 0.1  # by this much must another text of the card be more like the item's name
_RELATED_NAME = 0.5  # the share of the shorter name's words that a rewording keeps
# An item's page can be misread too. Below the first it proves nothing; below the second, nothing against an amount
# that it shows as well.
_LEAST_CONFIDENCE, _CONFIDENCE_AGAINST_SHOWN = 0.3, 0.75
_WORD = re.compile(r"\d+|[^\W\d_]+")
_CUT_OFF = re.compile(r"\w*\s*(?:…|\.\.\.)$")
_STOCK = {"InStock": "in stock", "OutOfStock": "out of stock"}


@dataclass(frozen=True, slots=True)
class ItemPage:
    """What an item's own page states. `amounts` are all that it shows, whatever they are.

    A price or a buy button alone makes a product in stock; `says_in_stock` is whether words or declared data do too.
    """

    url: str
    redirected: bool
    title: str
    product: Product
    variants: tuple[Product, ...]
    amounts: frozenset[Decimal]
    says_in_stock: bool

    @classmethod
    def of(cls, asked_url: str, fetched: FetchedPage) -> "ItemPage | None":
        """None for a page that is about no single item."""
        page, url, context = fetched.page, fetched.response.url, fetched.context()
        if page.kind != "product" or not page.products:
            return None
        amounts = frozenset(context.money.read_mark(mark)[0] for mark in context.marks)
        redirected = link_identity(url) != link_identity(asked_url)
        says_in_stock = "InStock" in fetched.document.html or IN_STOCK.search(fetched.document.flow.string.lower())
        return cls(url, redirected, page.title or "", page.products[0], page.variants, amounts, bool(says_in_stock))

    @property
    def offers(self) -> list[Product]:
        return [offer for offer in (*self.variants, self.product) if offer.price]

    @property
    def price(self) -> Decimal | None:
        """What a card would show: the price of the cheapest variant."""
        return min((offer.price for offer in self.offers if offer.price), default=None)


@dataclass(frozen=True, slots=True)
class Difference:
    """A field on which a card and its page differ. A `minor` one is worth mending, but no disagreement."""

    field: AuditedField
    listed: str
    stated: str
    minor: bool = False


def compare(card: Card, page: ItemPage, card_texts: Callable[[], Iterable[str]]) -> list[Difference] | None:
    """The differences; None when the page is no evidence, being about another item or too unsure of its price.

    `card_texts` gives the other texts of the card that could be its name, and is called only when they matter.
    """
    names = _compare_names(card, page, card_texts)
    if names is None or not page.offers:
        return None
    if not (alike := [offer for offer in page.offers if offer.price == card.price]):
        if not _contradicts_price(page, card):
            return names or None
        return [*names, Difference("price", str(card.price or "missing"), str(page.price))]
    return [*names, *min((list(_compare_terms(card, offer, page)) for offer in alike), key=len)]


def likeness(text: str, name: str) -> float:
    """From 0 to 1, by shared words. A text that ends in an ellipsis is compared with the name's beginning."""
    whole = _CUT_OFF.sub("", text)
    ours, theirs = _words(whole), _words(name)
    own, other = set(ours), set(theirs[: len(ours)] if whole != text else theirs)
    return 0.0 if _numbers_conflict(own, other) else 2 * len(own & other) / (len(own) + len(other) or 1)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _numbers_conflict(one: set[str], other: set[str]) -> bool:
    return any(map(str.isdecimal, one - other)) and any(map(str.isdecimal, other - one))


def _compare_names(card: Card, page: ItemPage, card_texts: Callable[[], Iterable[str]]) -> list[Difference] | None:
    name = page.product.name
    own = max(likeness(card.name, offer.name) for offer in (page.product, *page.variants))
    if own >= _WHOLE_NAME:
        return []
    ours, theirs = set(_words(card.name)), set(_words(name))
    is_related = own > 0 and len(ours & theirs) >= _RELATED_NAME * min(len(ours), len(theirs))
    # One part of a name is not to be exchanged for another part.
    needed = max(_WHOLE_NAME, own + _BETTER_NAME) if is_related else SAME_NAME
    if any(likeness(text, name) >= needed for text in card_texts()):
        return [Difference("name", card.name, name, minor=is_related)]
    if own >= SAME_NAME:
        return []
    if page.redirected or _numbers_conflict(ours, theirs):
        return None
    if is_related or ours <= set(_words(page.title)):
        return []
    return [Difference("name", card.name, name)] if card.price == page.price else None


def _contradicts_price(page: ItemPage, card: Card) -> bool:
    """Whether a page that does not ask the card's price is evidence against it."""
    item = page.product
    if {card.tax_included, item.tax_included} == {True, False}:
        return False
    # The variant whose price the card shows may be one that only its own page prices.
    if any(not variant.price for variant in page.variants):
        return False
    if card.is_range and not page.variants and card.price and item.price and card.price < item.price:
        return False
    needed = _CONFIDENCE_AGAINST_SHOWN if card.price in page.amounts else _LEAST_CONFIDENCE
    return item.confidence is None or item.confidence >= needed


def _compare_terms(card: Card, offer: Product, page: ItemPage) -> Iterator[Difference]:
    """The differences from an offer of the card's price. What only one of them states is none."""
    if card.currency and offer.currency and card.currency != offer.currency:
        yield Difference("currency", card.currency, offer.currency)
    if card.regular_price and offer.regular_price and card.regular_price not in {offer.regular_price, *page.amounts}:
        yield Difference("regular_price", str(card.regular_price), str(offer.regular_price))
    stock = {each.availability for each in page.variants or (offer,)}
    is_stated = offer.availability == "OutOfStock" or page.says_in_stock
    if card.availability and offer.availability and is_stated and stock.isdisjoint((card.availability, None)):
        yield Difference("availability", _STOCK[card.availability], _STOCK[offer.availability])
