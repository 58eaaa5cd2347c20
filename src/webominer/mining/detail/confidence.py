"""The chance that an item's price is right."""

from decimal import Decimal
from math import exp

from webominer.mining.detail.price import ShownPrice
from webominer.mining.detail.weights import CONFIDENCE
from webominer.mining.evidence import Evidence, held, weigh

_CLEAR_KIND = 5.0  # the log odds from which a page is plainly an item's


def price_doubts(price: Decimal | None, shown: ShownPrice, declared: set[Decimal], kind_odds: float) -> Evidence:
    """What speaks for and against the price. `declared` are the prices that the page's data give for the item."""
    seen = shown.pricing.price
    place = next((place for amount, place in shown.places if amount is seen), {})
    nearness = max(place.get("near the title", 0), place.get("beside the buy button", 0))
    return held(
        {
            "base": 1,
            "doubt about the page's kind": max(1 - kind_odds / _CLEAR_KIND, 0.0),
            "no price": not price,
            "declared and seen": seen and price in declared,
            "declared, but not seen": price and not seen,
            "another amount is seen instead": price and not seen and shown.places,
            "the declared price is another": seen and declared and price not in declared,
            "the scripts have it too": "a price in the scripts" in place and price not in declared,
            "far from the title and the buy button": seen and price not in declared and max(1 - 2 * nearness, 0.0),
            "amid unknown words": seen and "amid unknown words" in seen.evidence and price not in declared,
            "sold out": seen and "none, as it is sold out" in (shown.absence or ()),
            "a rival amount came close": seen and min(2 * (1 - shown.chance), 1.0),
            "the price has a doubtful label": shown.pricing.is_doubtful or shown.pricing.is_advised,
        }
    )


def confidence(doubts: Evidence) -> float:
    return round(1 / (1 + exp(-weigh(doubts, CONFIDENCE))), 3)
