"""The chance that a card's price is right: a logistic function of the doubts met on the way."""

from collections.abc import Sequence
from math import exp, log
from statistics import median

from webominer.mining.evidence import Evidence, weigh
from webominer.mining.products.amounts import NEVER, Amount
from webominer.mining.products.names import Naming
from webominer.mining.products.pricing import Pricing
from webominer.mining.products.weights import FITTED

WEIGHTS = FITTED["confidence"]
NO_PRICE = 0.5  # with no price read, it is open whether the card has one
_CLEAR_LEAD = 5.0
_SOUND_NAME = 4.0
_USUAL_SPREAD, _HUNDREDFOLD = log(20), log(100)  # a lost decimal mark makes a price a hundred times too high
_BY_PLACE = frozenset(
    ("lowest of three tiers", "built like a conditional price", "lower by a rate of tax in every card")
)
_NO_RIVALS = NEVER | {"instalment", "struck through", "in another currency"}
_SUREST = 0.999


def usual_price(pricings: Sequence[Pricing]) -> float:
    return median([float(pricing.price.value) for pricing in pricings if pricing.price] or [1.0])


def card_doubts(
    naming: Naming, pricing: Pricing, *, has_link: bool, has_photo: bool, cards: int, usual: float
) -> Evidence:
    """The evidence for and against the card's price; none without one. `usual` is the region's median price."""
    if not (price := pricing.price):
        return {}
    distance = abs(log(float(price.value) / usual))
    doubts: Evidence = {
        "base": 1,
        "the price has a doubtful label": pricing.is_doubtful,
        "the price stands amid unknown words": "amid unknown words" in price.evidence,
        "few cards have the price there": 1 - price.evidence["in every card"],
        "far from the other cards' prices": 1 - _shortfall(distance - _USUAL_SPREAD, _HUNDREDFOLD - _USUAL_SPREAD),
        "no currency sign": not price.mark.sign,
        "a weak name": _shortfall(naming.name.score - _SOUND_NAME if naming.name else 0, _SOUND_NAME),
        "no link": not has_link,
        "no photo": not has_photo,
        "few cards like it": 1 / cards,
    }
    if rivals := [one for one in pricing.amounts if one.value != price.value and _NO_RIVALS.isdisjoint(one.evidence)]:
        doubts |= _rival_doubts(pricing, price, rivals)
    return doubts


def _rival_doubts(pricing: Pricing, price: Amount, rivals: list[Amount]) -> Evidence:
    explained = {one.value for one in pricing.amounts if {"struck through", "labelled regular"} & one.evidence.keys()}
    higher = [one for one in rivals if one.value > price.value and one.is_plain and one.value not in explained]
    lower = [one for one in rivals if one.value < price.value < 2 * one.value]
    return {
        "another amount came close": _shortfall(pricing.margin, _CLEAR_LEAD),
        "a higher amount that nothing marks as former": any(not one.is_regular for one in higher),
        "a higher amount that only a class marks as former": any(one.is_regular for one in higher),
        "a lower amount was passed over": any(one.is_plain for one in lower),
        "an amount was set aside by its place alone": any(not _BY_PLACE.isdisjoint(one.evidence) for one in lower),
        "three or more rival amounts": len({one.value for one in rivals if one.is_plain}) > 1,
        "several options are priced": pricing.has_rows,
    }


def confidence(doubts: Evidence) -> float:
    return _chance(weigh(doubts, WEIGHTS)) if doubts else NO_PRICE


def revised(chance: float, evidence: Evidence) -> float:
    """A confidence in the light of evidence from outside the card."""
    odds = min(max(chance, 1 - _SUREST), _SUREST)
    return _chance(log(odds / (1 - odds)) + weigh(evidence, WEIGHTS))


def _chance(log_odds: float) -> float:
    return min(round(1 / (1 + exp(-log_odds)), 3), _SUREST)


def _shortfall(value: float, enough: float) -> float:
    return min(max(1 - value / enough, 0), 1)
