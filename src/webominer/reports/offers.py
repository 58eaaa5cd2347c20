"""One shop's offer as a comparison shows it: in the comparison's currency, with its unit price."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

from webominer.matching.quantities import pack_count, split_quantities
from webominer.matching.words import fold
from webominer.search.rates import rate_on, rounded
from webominer.warehouse.history.prices import StoredOffer

_SOLD_BY = {"mass": "kg", "volume": "l"}
_BASE_UNITS = 1000  # grams in a kilogram, and millilitres in a litre
# A price is stale after this long unseen, or after two of its shop's re-crawl intervals if that is longer.
STALE_AFTER = timedelta(days=7)
MISSED_VISITS = 2  # one late or slow crawl is not yet staleness


@dataclass(frozen=True, slots=True)
class ShopOffer:
    """An offer with its price in the comparison's currency, or in its own where there is no exchange rate.

    A `converted` one keeps the shop's amount in `original_price`. `held` says that a newer price waits in quarantine,
    and `stale` that the price has not been seen for too long to be relied on.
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

    @property
    def in_stock(self) -> bool:
        """Whether it can be bought; a shop that does not say is taken to have it."""
        return self.availability != "OutOfStock"


def fresh_until(offer: StoredOffer) -> datetime:
    """When an offer's price goes stale."""
    if offer.confirmed_at is None:
        return datetime.min.replace(tzinfo=UTC)
    return offer.confirmed_at + max(STALE_AFTER, timedelta(seconds=MISSED_VISITS * (offer.recrawl_seconds or 0)))


def shop_offer(
    offer: StoredOffer, currency: str | None, at: datetime, *, doubtful_sale: bool = False
) -> ShopOffer | None:
    """A stored offer as a comparison shows it. None for one that is gone or has no price."""
    if offer.gone_at or offer.price is None or offer.confirmed_at is None:
        return None
    rate = rate_on(offer.confirmed_at.date(), offer.currency, currency) if offer.currency != currency else None
    price = rate.convert(offer.price) if rate else offer.price
    shown_in = currency if rate else offer.currency
    amount, unit = _contents(offer.name)
    return ShopOffer(
        offer_id=offer.id,
        shop=offer.shop,
        name=offer.name,
        price=price,
        currency=shown_in,
        url=offer.url,
        regular_price=rate.convert(offer.regular_price) if rate and offer.regular_price else offer.regular_price,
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
    )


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


def cheapest_first(offers: Sequence[ShopOffer], currency: str | None) -> list[ShopOffer]:
    """The offers by price; then the stale ones; then those that could not be converted, each currency by itself."""
    return sorted(
        offers, key=lambda o: (o.currency != currency, o.currency or "", o.stale, o.price, not o.in_stock, o.shop)
    )


def best_offer(offers: Sequence[ShopOffer], currency: str | None) -> ShopOffer | None:
    """The offer to buy, of some that are `cheapest_first`: in stock, comparable, and not stale."""
    return next((offer for offer in offers if offer.in_stock and offer.currency == currency and not offer.stale), None)


def current_offers(offers: Sequence[ShopOffer], currency: str | None) -> list[ShopOffer]:
    """The comparable offers that are not stale; if all are, those, as the last that is known."""
    comparable = [offer for offer in offers if offer.currency == currency]
    return [offer for offer in comparable if not offer.stale] or comparable


def pooled_rating(offers: Sequence[ShopOffer]) -> tuple[float | None, int]:
    """The mean rating over all shops' reviews, and their number."""
    rated = [(offer.rating, offer.review_count or 0) for offer in offers if offer.rating is not None]
    if not rated:
        return None, 0
    mean = sum(rating * (count or 1) for rating, count in rated) / sum(count or 1 for _, count in rated)
    return round(mean, 2), sum(count for _, count in rated)
