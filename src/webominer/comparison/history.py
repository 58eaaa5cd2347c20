"""A product's prices over time, shop by shop, with the advice that follows from them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any

from webominer.comparison.advice import Advice, advise, is_doubtful_sale
from webominer.comparison.corrections import existing_product
from webominer.comparison.offers import ShopOffer, cheapest_first, shop_offer
from webominer.comparison.query import display_currency
from webominer.comparison.rates import rate_on
from webominer.comparison.spans import Gap, Span, Statistics, gaps_between, lowest, observed_spans, statistics, within
from webominer.model.times import now
from webominer.warehouse import Connection
from webominer.warehouse.prices import Past, StoredOffer, offers_by_product, pasts

SPAN_COLUMNS = ("offer_id", "shop", "start", "end", "price", "regular_price", "currency", "converted", "in_stock")


@dataclass(frozen=True, slots=True)
class OfferHistory:
    """`currency` is the product history's, unless the offer's prices could not be converted to it."""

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
    """`lowest` is the lowest price in stock at each time, and `statistics` are of it. `offers` are those of today."""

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
    """`since` narrows what is shown; the advice always rests on all that is known."""
    product_id = existing_product(connection, product_id)
    stored = offers_by_product(connection, [product_id])[product_id]
    past = pasts(connection, (offer.id for offer in stored))
    return history_of(stored, past, display_currency(connection, currency), since, may_change_currency=not currency)


def history_of(
    stored: Sequence[StoredOffer],
    past: Mapping[int, Past],
    currency: str | None,
    since: datetime | None = None,
    *,
    may_change_currency: bool = False,
) -> ProductHistory:
    """Of some offers of one product. If none converts to `currency`, `may_change_currency` takes the first one's."""
    at = now()
    own_spans = {offer.id: observed_spans(past[offer.id], at) for offer in stored}
    converted = {offer.id: _converted(own_spans[offer.id], offer, currency) for offer in stored}
    if may_change_currency and not any(converted.values()) and currency != stored[0].currency:
        return history_of(stored, past, stored[0].currency, since)
    shown = (shop_offer(offer, currency, doubtful_sale=is_doubtful_sale(own_spans[offer.id])) for offer in stored)
    offers = cheapest_first([offer for offer in shown if offer], currency)
    comparable = [span for spans in converted.values() for span in spans]
    best = lowest(comparable)

    def recent(spans: Sequence[Span]) -> list[Span]:
        return within(spans, since) if since else list(spans)

    shops = [
        _offer_history(offer, recent(converted[offer.id]), currency)
        if converted[offer.id]
        else _offer_history(offer, recent(own_spans[offer.id]), offer.currency)
        for offer in stored
    ]
    return ProductHistory(
        product_id=stored[0].product_id,
        name=product_name(stored, currency),
        image=next((offer.image for offer in stored if offer.image), None),
        currency=currency,
        statistics=statistics(recent(best)),
        advice=advise(offers, best, currency, at),
        offers=tuple(offers),
        shops=tuple(shops),
        lowest=tuple(recent(best)),
        gaps=tuple(gaps_between(recent(comparable))),
    )


def span_rows(history: ProductHistory) -> Iterator[dict[str, Any]]:
    """A flat table with `SPAN_COLUMNS`, one row for each price that a shop held."""
    for shop in history.shops:
        shared = {"offer_id": shop.offer_id, "shop": shop.shop, "currency": shop.currency, "converted": shop.converted}
        yield from (shared | asdict(span) for span in shop.spans)


def product_name(stored: Sequence[StoredOffer], currency: str | None = None) -> str:
    """The oldest offer's name; a shop that prices in the reader's currency likely writes the reader's language."""
    return min(stored, key=lambda offer: (offer.currency != currency, offer.gone_at is not None, offer.id)).name


def _converted(spans: Sequence[Span], offer: StoredOffer, currency: str | None) -> list[Span]:
    """Each span at the rate of the last day on which it was seen, so that the newest agrees with today's price."""
    if offer.currency == currency:
        return list(spans)
    found = []
    for span in spans:
        if rate := rate_on(min(span.end, offer.confirmed_at or span.end).date(), offer.currency, currency):
            regular = span.regular_price and rate.convert(span.regular_price)
            found.append(replace(span, price=rate.convert(span.price), regular_price=regular))
    return found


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
