"""One shop's offer as a comparison shows it: in the comparison's currency, with its unit price."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import lru_cache

from webominer.matching.quantities import pack_count, split_quantities
from webominer.matching.words import fold
from webominer.reports import basis
from webominer.search.rates import rate_on, rounded
from webominer.warehouse.history.prices import StoredOffer
from webominer.warehouse.shops import stale_after

_SOLD_BY = {"mass": "kg", "volume": "l"}
_BASE_UNITS = 1000  # grams in a kilogram, and millilitres in a litre


@dataclass(frozen=True, slots=True)
class ShopOffer:
    """An offer with its amounts on the comparison's basis, or in its own currency where there is no exchange rate.

    `original_price` is what the shop lists; it may have been `converted`, or had `tax_added`. A price `before_tax`
    lacks a tax whose rate is unknown. `held` says that a newer price waits in quarantine, and `stale` that this one
    has not been seen for too long. `shipping` is the delivery of one item, and `total` the price with it; `order_fee`
    is the delivery of an order under `free_shipping_from`. Each is None when unknown.
    """

    offer_id: int
    shop: str
    name: str
    price: Decimal
    currency: str | None
    url: str | None
    regular_price: Decimal | None
    availability: str | None
    condition: str | None
    unit_price: Decimal | None
    unit: str | None
    rating: float | None
    review_count: int | None
    region: str | None
    last_seen: datetime
    converted: bool
    original_price: Decimal
    original_currency: str | None
    rate_date: date | None
    doubtful_sale: bool
    held: bool
    stale: bool
    tax_added: bool
    before_tax: bool
    shipping: Decimal | None
    total: Decimal | None
    order_fee: Decimal | None
    free_shipping_from: Decimal | None
    variant: str | None

    @property
    def in_stock(self) -> bool:
        """Whether it can be bought; a shop that does not say is taken to have it."""
        return self.availability != "OutOfStock"

    @property
    def is_current(self) -> bool:
        """Whether its price can be set against others."""
        return not (self.stale or self.before_tax)


def fresh_until(offer: StoredOffer) -> datetime:
    """When an offer's price goes stale."""
    if offer.confirmed_at is None:
        return datetime.min.replace(tzinfo=UTC)
    return offer.confirmed_at + stale_after(offer.recrawl_seconds)


def shop_offer(
    offer: StoredOffer, currency: str | None, at: datetime, *, doubtful_sale: bool = False
) -> ShopOffer | None:
    """A stored offer as a comparison shows it. None for one that is gone or has no price."""
    if offer.gone_at or offer.price is None or offer.confirmed_at is None:
        return None
    rate = rate_on(offer.confirmed_at.date(), offer.currency, currency) if offer.currency != currency else None

    def on_basis(amount: Decimal) -> Decimal:
        return rate.convert(basis.with_tax(amount, offer)) if rate else basis.with_tax(amount, offer)

    price = on_basis(offer.price)
    regular, shipping, order_fee, free_from = (
        amount and on_basis(amount)
        for amount in (offer.regular_price, basis.shipping(offer), basis.order_fee(offer), offer.free_shipping_from)
    )
    shown_in = currency if rate else offer.currency
    amount, unit = _contents(offer.name)
    return ShopOffer(
        offer_id=offer.id,
        shop=offer.shop,
        name=offer.name,
        price=price,
        currency=shown_in,
        url=offer.url,
        regular_price=regular,
        availability=offer.availability,
        condition=offer.condition,
        unit_price=rounded(price / amount, shown_in) if unit else None,
        unit=unit,
        rating=offer.rating,
        review_count=offer.review_count,
        region=offer.region,
        last_seen=offer.confirmed_at,
        converted=rate is not None,
        original_price=offer.price,
        original_currency=offer.currency,
        rate_date=rate.day if rate else None,
        doubtful_sale=doubtful_sale,
        held=offer.held,
        stale=at > fresh_until(offer),
        tax_added=basis.with_tax(offer.price, offer) != offer.price,
        before_tax=basis.is_before_tax(offer),
        shipping=shipping,
        total=None if shipping is None else price + shipping,
        order_fee=order_fee,
        free_shipping_from=free_from,
        variant=offer.variant,
    )


@lru_cache(maxsize=4096)
def _contents(name: str) -> tuple[Decimal, str | None]:
    """How much the price buys, in kilograms, litres or items."""
    folded = fold(name)
    quantities, _ = split_quantities(folded)
    count = pack_count(folded, quantities) or 1
    measured = [quantity for quantity in quantities if quantity.dimension in _SOLD_BY]
    # Beside a screen size or a wattage, kilograms and litres say what a thing weighs or holds, not how much is sold.
    if measured and len(measured) == len(quantities):
        each = min(measured, key=lambda quantity: quantity.size) if count > 1 else measured[0]
        return Decimal(str(each.size)) * count / _BASE_UNITS, _SOLD_BY[each.dimension]
    return Decimal(count), "item" if count > 1 else None


def cheapest_first(
    offers: Sequence[ShopOffer], currency: str | None, *, with_shipping: bool = False
) -> list[ShopOffer]:
    """The offers by price, or `with_shipping` by total and then those whose delivery is unknown.

    After them come those before tax, the stale ones, and those that could not be converted, each currency by itself.
    """

    def place(offer: ShopOffer) -> tuple[object, ...]:
        cost = (offer.total is None, offer.total or offer.price) if with_shipping else (False, offer.price)
        doubts = (offer.currency != currency, offer.currency or "", offer.stale, offer.before_tax)
        return (*doubts, *cost, not offer.in_stock, offer.shop)

    return sorted(offers, key=place)


def best_offer(offers: Sequence[ShopOffer], currency: str | None) -> ShopOffer | None:
    """The offer to buy, of some that are `cheapest_first`: the first current one in stock, and never a stale one."""
    return next((offer for offer in current_offers(offers, currency) if offer.in_stock and not offer.stale), None)


def current_offers(offers: Sequence[ShopOffer], currency: str | None) -> list[ShopOffer]:
    """The offers in the currency whose prices are current; if none is, all of those, as the best that is known."""
    converted = [offer for offer in offers if offer.currency == currency]
    return [offer for offer in converted if offer.is_current] or converted


def pooled_rating(offers: Sequence[ShopOffer]) -> tuple[float | None, int]:
    """The mean rating over all shops' reviews, and their number."""
    rated = [(offer.rating, offer.review_count or 0) for offer in offers if offer.rating is not None]
    if not rated:
        return None, 0
    mean = sum(rating * (count or 1) for rating, count in rated) / sum(count or 1 for _, count in rated)
    return round(mean, 2), sum(count for _, count in rated)
