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
    return held(
        {
            "base": 1,
            "doubt about the page's kind": max(1 - kind_odds / _CLEAR_KIND, 0.0),
            "no price": not price,
            "declared and seen": seen and price in declared,
            "declared, but not seen": price and not seen,
            "another amount is seen instead": price and not seen and shown.places,
            "the declared price is another": seen and declared and price not in declared,
            "a rival amount came close": seen and min(2 * (1 - shown.chance), 1.0),
            "the price has a doubtful label": shown.pricing.is_doubtful,
        }
    )


def confidence(doubts: Evidence) -> float:
    return round(1 / (1 + exp(-weigh(doubts, CONFIDENCE))), 3)
