"""A page's products: those of its listing or its subject, checked for minimum support and merged with embedded data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import Literal

from webominer.mining.detail import KIND, Detail, find_subject, kind_evidence, read_detail
from webominer.mining.embedded import Markup, StateList, merge_listing, read_markup, state_lists
from webominer.mining.evidence import Evidence, weigh
from webominer.mining.goods import priced_records
from webominer.mining.products import CardReading, Context, Listing, Span, find_listing
from webominer.mining.products.confidence import revised
from webominer.mining.support import Support, measure_support
from webominer.model import Product

_LEAST_EMBEDDED = 2
_DECLARED_CONFIDENCE = 0.9


@dataclass(frozen=True, slots=True)
class Findings:
    """`source` says where `products` come from; it is None when there are none."""

    source: Literal["listing", "detail", "embedded"] | None
    products: Sequence[Product]
    related: Sequence[Product]
    listing: Listing
    markup: Markup
    kind: Evidence | None = None  # for its being about one item
    support: Support | None = None
    detail: Detail | None = None
    teasers: Sequence[CardReading] = ()  # the readings behind `related` on a page that is no listing
    priced: str = ""  # what the listing is of, such as "fares", when its cards are records and no products

    @property
    def cards(self) -> list[Span]:
        """The cards of the page's listing, unless there is none or each is spread over a table's rows."""
        cards = [reading.card for reading in self.listing.main] if self.source == "listing" or self.priced else []
        return [card.spans[0] for card in cards] if all(len(card.spans) == 1 for card in cards) else []


def find_products(context: Context, listing: Listing | None = None, *, is_shop: bool | None = None) -> Findings:
    """A detail page's one product, else a listing with enough support, else a list that only embedded data has.

    A `listing` that the caller has already read, through a wrapper, is taken as the page's own.
    `is_shop` is the user's word on whether the site's priced records are goods.
    """
    markup = read_markup(context.document, context.money)
    if listing is not None:
        states = _states_of(context, listing)
        return Findings("listing", _merged(listing.main, markup, states), (), listing, markup)
    listing = find_listing(context)
    subject = find_subject(context, listing, markup)
    support = measure_support(context, listing, markup)
    kind = kind_evidence(context, subject, listing, markup)
    if is_shop is False:
        return Findings(None, (), (), listing, markup, kind, support, priced="records" if support.score > 0 else "")
    if (odds := weigh(kind, KIND)) > 0:
        detail = read_detail(context, subject, markup, odds)
        others = [r for r in _teasers(listing) if not r.card.holds(subject.title) and r.product.url]
        related = _merged(others, markup, ())
        return Findings("detail", [detail.product], related, listing, markup, kind, support, detail, others)
    if support.score > 0:
        if not is_shop and (priced := priced_records(context.tree, [one.card.spans[0] for one in listing.main])):
            return Findings(None, (), (), listing, markup, kind, support, priced=priced)
        states = _states_of(context, listing)
        products = _merged(listing.main, markup, states, min(support.score, -odds))
        related = _merged(listing.related, markup, states)
        return Findings("listing", products, related, listing, markup, kind, support)
    states = state_lists(context.document, context.money) if support.is_sparse else []
    teasers = _teasers(listing)
    related = _merged(teasers, markup, states)
    embedded = _embedded_listing(markup, states, related) if support.is_sparse else []
    return Findings(
        "embedded" if embedded else None, embedded, related, listing, markup, kind, support, teasers=teasers
    )


def _states_of(context: Context, listing: Listing) -> list[StateList]:
    return state_lists(context.document, context.money, [reading.product.name for reading in listing.main[:2]])


def _teasers(listing: Listing) -> list[CardReading]:
    main = [reading for reading in listing.main if reading.has_price_tag and reading.product.url and reading.photo]
    return sorted([*main, *listing.related], key=lambda reading: reading.card)


def _merged(
    readings: Sequence[CardReading], markup: Markup, states: Sequence[StateList], kind_margin: float = inf
) -> list[Product]:
    """The cards' products, filled from embedded data and with the confidence that all the evidence gives."""
    declared = merge_listing([reading.product for reading in readings], (one.product for one in markup.products))
    stated = merge_listing([one for one, _ in declared], (one for found in states[:3] for one in found.products))
    return [
        revised(product, reading.doubts, of_markup or of_state, kind_margin)
        for reading, (_, of_markup), (product, of_state) in zip(readings, declared, stated, strict=True)
    ]


def _embedded_listing(markup: Markup, states: Sequence[StateList], teasers: Sequence[Product]) -> list[Product]:
    """The declared products, else the state's longest list, unless they are only the teasers over again."""
    declared = list(dict.fromkeys(one.product for one in markup.products if one.product.name))
    shown = {product.name for product in teasers}
    for products in (declared, *(found.products for found in states if not found.is_aside)):
        priced = [product for product in products if product.price]
        if len(priced) >= _LEAST_EMBEDDED and 2 * sum(product.name in shown for product in priced) < len(priced):
            if products is declared:
                return [replace(product, confidence=_DECLARED_CONFIDENCE) for product in products]
            if 2 * sum(bool(product.image or product.url or product.sku) for product in products) > len(products):
                return list(products)
    return []
