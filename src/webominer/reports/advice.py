"""Buy now or wait: a price against its own past."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from itertools import pairwise
from statistics import median_low
from typing import Literal

from webominer.reports.offers import ShopOffer, current_offers, pooled_rating
from webominer.reports.spans import DAY, Span, duration, quantile, within
from webominer.search.rates import money

Verdict = Literal["buy", "wait", "unknown"]

# Less than four weeks cannot show even a monthly rhythm.
LEAST_HISTORY = 28 * DAY
# The usual price is near the top of the last quarter's, but not the very top, which one odd day could set.
USUAL_WINDOW, USUAL_QUANTILE = 90 * DAY, 0.9
# A price this far below the usual one is a sale: waiting then risks its end, for little more to gain.
SALE_DEPTH = Decimal("0.10")
# Within this margin of the half-year's low there is nothing to wait for.
LOW_WINDOW, LOW_MARGIN = 180 * DAY, Decimal("0.03")
YEAR = 365 * DAY
# A struck-out price must have been charged in this time; it is judged only when most of the time was observed.
REGULAR_WINDOW, REGULAR_OBSERVED = 30 * DAY, 25 * DAY
POOR_RATING = 3.5


@dataclass(frozen=True, slots=True)
class Advice:
    """Whether to buy now, and why. `shop`, `price` and `url` are those of the cheapest offer in stock."""

    verdict: Verdict
    summary: str
    shop: str | None = None
    price: Decimal | None = None
    url: str | None = None
    reasons: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Assessment:
    """A price against its past: the verdict, the usual and the lowest price, and whether it is a sale."""

    verdict: Verdict
    usual: Decimal
    low: Decimal
    on_sale: bool


def assess_price(price: Decimal, spans: Sequence[Span]) -> Assessment:
    """Judge a price by `spans`, which end now: buy in a sale or when it is hardly ever lower, else wait."""
    end = spans[-1].end
    usual = quantile(within(spans, end - USUAL_WINDOW), USUAL_QUANTILE)
    low = min(price, *(span.price for span in within(spans, end - LOW_WINDOW)))
    on_sale = price <= usual * (1 - SALE_DEPTH)
    if duration(within(spans, end - YEAR)) < LEAST_HISTORY:
        return Assessment("unknown", usual, low, on_sale)
    return Assessment("buy" if on_sale or price <= low * (1 + LOW_MARGIN) else "wait", usual, low, on_sale)


def is_doubtful_sale(spans: Sequence[Span]) -> bool:
    """Whether an offer's latest span shows a regular price that the shop has not charged in the previous 30 days."""
    latest = spans[-1] if spans else None
    if not latest or not latest.regular_price or latest.regular_price <= latest.price:
        return False
    recent = within(spans, latest.end - REGULAR_WINDOW)
    return duration(recent) >= REGULAR_OBSERVED and all(span.price < latest.regular_price for span in recent)


def advise(
    offers: Sequence[ShopOffer], spans: Sequence[Span], currency: str | None, *, with_shipping: bool = False
) -> Advice:
    """The advice on a product, from its `offers`, cheapest first, and the `spans` of their lowest price."""
    warnings = tuple(_false_sale(offer) for offer in offers if offer.doubtful_sale)
    buyable = [offer for offer in current_offers(offers, currency) if offer.in_stock]
    if not buyable or not spans:
        if any(offer.in_stock and offer.currency != currency for offer in offers):
            return Advice("unknown", f"Its prices cannot be converted to {currency}.", warnings=warnings)
        return Advice("wait", "Wait: no shop has it in stock.", warnings=warnings)
    best = buyable[0]
    found = assess_price(best.price, spans)
    year = within(spans, spans[-1].end - YEAR)
    place = f"{best.shop} for {money(best.price, currency)}" + " before tax" * best.before_tax
    if with_shipping and best.shipping is not None:
        place += f" plus {money(best.shipping, currency)} for delivery" if best.shipping else " with free delivery"
    summary = {
        "buy": f"Buy now at {place}.",
        "wait": f"Wait if you can; if not, buy at {place}.",
        "unknown": f"Too little history to say when to buy; it is cheapest at {place}.",
    }[found.verdict]
    if found.verdict == "unknown":
        reasons = [f"Its price has been observed for {_days(duration(year))}; advice needs {_days(LEAST_HISTORY)}."]
    else:
        reasons = [_why(best.price, found, year, currency), *_rarity(best.price, year), *_cycle(year, found.on_sale)]
    reasons += [*_next_cheapest(buyable, currency, with_shipping), *_ratings(offers)]
    unknown = (offer for offer in buyable if with_shipping and offer.total is None)
    if rival := next((offer for offer in unknown if best.total and offer.price < best.total), None):
        warnings += (f"{rival.shop} may be cheaper: it asks {money(rival.price, currency)}, with delivery unknown.",)
    if best.stale:
        warnings += (f"This price was last seen on {best.last_seen:%Y-%m-%d}; it may have changed since.",)
    return Advice(found.verdict, summary, best.shop, best.price, best.url, tuple(reasons), warnings)


def _days(time: timedelta) -> str:
    days = round(time / DAY)
    return "less than a day" if days < 1 else "1 day" if days == 1 else f"{days} days"


def _why(price: Decimal, found: Assessment, year: Sequence[Span], currency: str | None) -> str:
    period = f"the last {_days(min(LOW_WINDOW, year[-1].end - year[0].start))}"
    if found.on_sale:
        return f"It is {1 - price / found.usual:.0%} below its usual {money(found.usual, currency)}."
    if found.verdict == "buy":
        return f"It has not been {'' if price == found.low else 'much '}cheaper in {period}."
    return f"In {period} it has sold for {money(found.low, currency)}, which is {1 - found.low / price:.0%} less."


def _rarity(price: Decimal, year: Sequence[Span]) -> list[str]:
    observed = duration(year)
    if cheaper := duration(span for span in year if span.price < price):
        return [f"It was cheaper on {_days(cheaper)} of the last {round(observed / DAY)} observed."]
    if any(span.price > price for span in year):
        return [f"This is its lowest price in {_days(observed)} observed."]
    return []


def _sales(year: Sequence[Span]) -> list[tuple[Span, Decimal]]:
    """Each run of prices well below the one just before it, with how far below it went."""
    sales: list[tuple[Span, Decimal]] = []
    before, running = year[0].price, False
    for span in year:
        if span.price > before * (1 - SALE_DEPTH):
            before, running = span.price, False
        elif running:
            sale, depth = sales.pop()
            sales.append((Span(sale.start, span.end, span.price), max(depth, 1 - span.price / before)))
        else:
            sales.append((span, 1 - span.price / before))
            running = True
        if running and span.end - sales[-1][0].start > USUAL_WINDOW:
            # A cut that lasts so long is the new usual price, not a sale.
            sales.pop()
            before, running = span.price, False
    return sales


def _cycle(year: Sequence[Span], on_sale: bool) -> list[str]:
    if len(sales := _sales(year)) < 2:
        return []
    every = median_low(later.start - earlier.start for (earlier, _), (later, _) in pairwise(sales))
    length = median_low(sale.end - sale.start for sale, _ in sales)
    depth = median_low(depth for _, depth in sales)
    cycle = f"It went on sale {len(sales)} times, about every {_days(every)}, for {_days(length)} at {depth:.0%} off"
    return [f"{cycle}." if on_sale else f"{cycle}; the last sale began {_days(year[-1].end - sales[-1][0].start)} ago."]


def _next_cheapest(buyable: Sequence[ShopOffer], currency: str | None, with_shipping: bool) -> list[str]:
    best = buyable[0]
    if not (rival := next((offer for offer in buyable if offer.shop != best.shop), None)):
        return []
    ours, theirs = (best.total, rival.total) if with_shipping else (best.price, rival.price)
    if ours is None or theirs is None or theirs < ours:
        return []
    if theirs == ours:
        return [f"{rival.shop} asks the same."]
    return [f"The next cheapest shop, {rival.shop}, asks {money(theirs - ours, currency)} more."]


def _ratings(offers: Sequence[ShopOffer]) -> list[str]:
    rating, reviews = pooled_rating(offers)
    if rating is None:
        return []
    counted = f" in {reviews:,} review{'' if reviews == 1 else 's'}" if reviews else ""
    return [f"Buyers rate it {'only ' if rating < POOR_RATING else ''}{rating:.1f} of 5{counted}."]


def _false_sale(offer: ShopOffer) -> str:
    regular = money(offer.regular_price or offer.price, offer.currency)
    return f"{offer.shop} calls it a sale, but has not charged the regular price of {regular} in the previous 30 days."
