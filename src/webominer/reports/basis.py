"""The one basis on which prices are compared: with tax, in one currency, and with delivery where that is asked for.

Whether a price includes tax is what its page said, else its shop's setting; if neither says, it is taken as listed.
`warehouse/products/amounts.py` does the same sums in SQL, for limits and ranking.
"""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from webominer.reports.spans import Span
from webominer.search.rates import rate_on, rounded
from webominer.vocabulary.currencies import QUOTED_BEFORE_TAX
from webominer.warehouse.history.prices import Past, StoredOffer
from webominer.warehouse.history.timeline import Interval
from webominer.warehouse.shops import Shop


def _is_net(offer: StoredOffer, said: bool | None) -> bool:
    return (offer.shop_tax_included if said is None else said) is False


def is_before_tax(offer: StoredOffer) -> bool:
    """Whether a price lacks tax that cannot be added, for want of a rate, where other prices would include it."""
    return _is_net(offer, offer.tax_included) and offer.tax_rate is None and offer.currency not in QUOTED_BEFORE_TAX


def comparable(offers: Sequence[StoredOffer]) -> Sequence[StoredOffer]:
    """A product's offers without those before tax, unless all that are listed are."""
    taxed = [offer for offer in offers if not is_before_tax(offer)]
    return taxed if any(not offer.gone_at for offer in taxed) else offers


def with_tax(amount: Decimal, offer: StoredOffer, interval: Interval | None = None) -> Decimal:
    """An amount that goes with an offer's present price, or with that of an `interval`, in the shop's currency."""
    if offer.tax_rate and _is_net(offer, (interval or offer).tax_included):
        return rounded(amount * (100 + offer.tax_rate) / 100, offer.currency)
    return amount


def past_with_tax(past: Past, offer: StoredOffer) -> Past:
    if not offer.tax_rate:
        return past
    intervals = [
        replace(
            each,
            price=each.price and with_tax(each.price, offer, each),
            regular_price=each.regular_price and with_tax(each.regular_price, offer, each),
        )
        for each in past.intervals
    ]
    return replace(past, intervals=intervals)


def converted_spans(spans: Sequence[Span], offer: StoredOffer, currency: str | None) -> list[Span]:
    """Each span at the rate of the last day on which it was seen, so that the newest agrees with today's price."""
    if offer.currency == currency:
        return list(spans)
    found = []
    for span in spans:
        if rate := rate_on(min(span.end, offer.confirmed_at or span.end).date(), offer.currency, currency):
            regular = span.regular_price and rate.convert(span.regular_price)
            found.append(replace(span, price=rate.convert(span.price), regular_price=regular))
    return found


def order_fee(offer: StoredOffer) -> Decimal | None:
    """What the shop lists for delivering an order too small to go free: the offer's own fee, else the shop's."""
    return offer.shop_shipping if offer.shipping is None else offer.shipping


def shipping(offer: StoredOffer) -> Decimal | None:
    """What the shop lists for delivering this one item. None when that is unknown."""
    if offer.price is not None and offer.free_shipping_from is not None and offer.price >= offer.free_shipping_from:
        return Decimal("0.00")
    return order_fee(offer)


def tax_factor(rival: Shop, own: Shop) -> Decimal | None:
    """What turns a rival's price into one on the own shop's basis: its tax taken off, and the own shop's put on.

    Where only one of them has a rate, it serves for both. None when the settings do not say.
    """
    if rival.tax_included is None or own.tax_included is None:
        return None
    rates = [rate for rate in (rival.tax_rate, own.tax_rate) if rate is not None]
    if not rates:
        return Decimal(1) if rival.tax_included == own.tax_included else None
    return (100 + rates[-1] * own.tax_included) / (100 + rates[0] * rival.tax_included)


def as_stated(shop: Shop, tax_included: bool | None) -> Shop:
    """A shop's settings for one offer, whose page may say for itself whether tax is included."""
    return shop if tax_included in (None, shop.tax_included) else replace(shop, tax_included=tax_included)
