"""A product's prices over time, shop by shop, with the advice that follows from them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from webominer.model.times import now
from webominer.reports.advice import Advice, advise, is_doubtful_sale
from webominer.reports.basis import comparable, converted_spans, past_with_tax
from webominer.reports.offers import ShopOffer, cheapest_first, shop_offer
from webominer.reports.spans import Gap, Span, Statistics, gaps_between, lowest, observed_spans, statistics, within
from webominer.search.corrections import existing_product
from webominer.search.query import display_currency
from webominer.warehouse import Connection
from webominer.warehouse.history.prices import Past, StoredOffer, offers_by_product, pasts

SPAN_COLUMNS = ("offer_id", "shop", "start", "end", "price", "regular_price", "currency", "converted", "in_stock")


@dataclass(frozen=True, slots=True)
class OfferHistory:
    """One offer's prices over time, in the product history's currency unless they could not be converted to it."""

    offer_id: int
    shop: str
    name: str
    url: str | None
    currency: str | None
    converted: bool
    gone: bool
    statistics: Statistics | None
    spans: tuple[Span, ...]
    gaps: tuple[Gap, ...]


@dataclass(frozen=True, slots=True)
class ProductHistory:
    """A product's prices over time, and its `offers` today. `statistics` are of the `lowest` price in stock."""

    product_id: int
    name: str
    image: str | None
    currency: str | None
    statistics: Statistics | None
    advice: Advice
    offers: tuple[ShopOffer, ...]
    shops: tuple[OfferHistory, ...]
    lowest: tuple[Span, ...]
    gaps: tuple[Gap, ...]


def product_history(
    connection: Connection, product_id: int, *, currency: str | None = None, since: datetime | None = None
) -> ProductHistory:
    """A product's history. `since` narrows what is shown; the advice always rests on all that is known."""
    product_id = existing_product(connection, product_id)
    stored = offers_by_product(connection, [product_id])[product_id]
    past = pasts(connection, (offer.id for offer in stored))
    prices = Prices.of(stored, past, display_currency(connection, currency))
    if not currency and not prices.lowest:  # nothing converts to the usual currency, and none was asked for
        prices = Prices.of(stored, past, stored[0].currency)
    return _history(stored, prices, since)


@dataclass(frozen=True, slots=True)
class Prices:
    """Some offers' prices, with tax: each offer's `own` spans, and those `converted` to `currency`."""

    currency: str | None
    own: Mapping[int, list[Span]]
    converted: Mapping[int, list[Span]]
    offers: list[ShopOffer]
    lowest: list[Span]
    advice: Advice

    @classmethod
    def of(
        cls,
        stored: Sequence[StoredOffer],
        past: Mapping[int, Past],
        currency: str | None,
        *,
        with_shipping: bool = False,
    ) -> "Prices":
        at = now()
        own = {offer.id: observed_spans(past_with_tax(past[offer.id], offer), at) for offer in stored}
        converted = {offer.id: converted_spans(own[offer.id], offer, currency) for offer in stored}
        shown = (shop_offer(offer, currency, at, doubtful_sale=is_doubtful_sale(own[offer.id])) for offer in stored)
        offers = cheapest_first([offer for offer in shown if offer], currency, with_shipping=with_shipping)
        best = lowest(span for offer in comparable(stored) for span in converted[offer.id])
        return cls(currency, own, converted, offers, best, advise(offers, best, currency, with_shipping=with_shipping))


def _history(stored: Sequence[StoredOffer], prices: Prices, since: datetime | None) -> ProductHistory:
    def recent(spans: Sequence[Span]) -> list[Span]:
        return within(spans, since) if since else list(spans)

    shops = [
        _offer_history(offer, recent(prices.converted[offer.id]), prices.currency)
        if prices.converted[offer.id]
        else _offer_history(offer, recent(prices.own[offer.id]), offer.currency)
        for offer in stored
    ]
    return ProductHistory(
        product_id=stored[0].product_id,
        name=product_name(stored, prices.currency),
        image=product_image(stored),
        currency=prices.currency,
        statistics=statistics(recent(prices.lowest)),
        advice=prices.advice,
        offers=tuple(prices.offers),
        shops=tuple(shops),
        lowest=tuple(recent(prices.lowest)),
        gaps=tuple(gaps_between(recent([span for spans in prices.converted.values() for span in spans]))),
    )


def span_rows(history: ProductHistory) -> Iterator[dict[str, Any]]:
    """A flat table with `SPAN_COLUMNS`, one row for each price that a shop held."""
    for shop in history.shops:
        shared = {"offer_id": shop.offer_id, "shop": shop.shop, "currency": shop.currency, "converted": shop.converted}
        yield from (shared | asdict(span) for span in shop.spans)


def product_name(stored: Sequence[StoredOffer], currency: str | None = None) -> str:
    """A product's name: that of its oldest offer, preferring the reader's currency and so the reader's language."""
    return min(stored, key=lambda offer: (offer.currency != currency, offer.gone_at is not None, offer.id)).name


def product_image(stored: Sequence[StoredOffer]) -> str | None:
    return next((offer.image for offer in stored if offer.image), None)


def _offer_history(offer: StoredOffer, spans: Sequence[Span], currency: str | None) -> OfferHistory:
    return OfferHistory(
        offer_id=offer.id,
        shop=offer.shop,
        name=offer.name,
        url=offer.url,
        currency=currency,
        converted=currency != offer.currency,
        gone=offer.gone_at is not None,
        statistics=statistics(spans),
        spans=tuple(spans),
        gaps=tuple(gaps_between(spans)),
    )
