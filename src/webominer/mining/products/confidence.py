"""How likely a card was read right, as a logistic function of the doubts met on the way."""

from math import exp

from webominer.mining.evidence import Evidence, weigh
from webominer.mining.products.names import DISAGREES, Naming
from webominer.mining.products.pricing import Pricing

WEIGHTS = {
    "base": 4.5,
    "another amount came close": -3.5,
    "the price has a doubtful label": -2.0,
    "amounts but no price": -4.0,
    "no amount": -1.5,
    "no currency sign": -1.0,
    "another text came close": -1.5,
    "a weak name": -3.0,
    "the photo is described as something else": -2.0,
    "an amount was set aside by its place alone": -1.5,
    "no link": -1.5,
    "no photo": -1.0,
    "few cards like it": -2.0,
}
_CLEAR_PRICE_LEAD = 4.0
_CLEAR_NAME_LEAD = 2.0
_SOUND_NAME = 8.0


def confidence(naming: Naming, pricing: Pricing, *, has_link: bool, has_photo: bool, cards: int) -> float:
    evidence: Evidence = {
        "base": 1,
        "another text came close": _shortfall(naming.margin, _CLEAR_NAME_LEAD),
        "a weak name": _shortfall(naming.name.score - _SOUND_NAME / 2 if naming.name else 0, _SOUND_NAME / 2),
        "the photo is described as something else": bool(naming.name and DISAGREES in naming.name.evidence),
        "an amount was set aside by its place alone": any(
            "lowest of three tiers" in a.evidence for a in pricing.amounts
        ),
        "no link": not has_link,
        "no photo": not has_photo,
        "few cards like it": 1 / cards,
    }
    if pricing.price:
        evidence["another amount came close"] = _shortfall(pricing.margin, _CLEAR_PRICE_LEAD)
        evidence["the price has a doubtful label"] = pricing.is_doubtful
        evidence["no currency sign"] = not pricing.price.mark.sign
    else:
        evidence["amounts but no price" if pricing.amounts else "no amount"] = 1
    return round(1 / (1 + exp(-weigh(evidence, WEIGHTS))), 3)


def _shortfall(value: float, enough: float) -> float:
    return min(max(1 - value / enough, 0), 1)
