"""The chance that a card's price is right: a logistic function of the doubts met on the way."""

from collections.abc import Sequence
from dataclasses import replace
from math import exp, log
from statistics import median

from webominer.document.flow import Flow
from webominer.mining.evidence import Evidence, weigh
from webominer.mining.products import labels
from webominer.mining.products.amounts import CONDITIONAL, NEVER, Amount
from webominer.mining.products.cards import Card
from webominer.mining.products.names import Naming
from webominer.mining.products.pricing import Pricing
from webominer.mining.products.weights import FITTED
from webominer.model import Product

WEIGHTS = FITTED["confidence"]
NO_PRICE = 0.5  # with no price read, it is open whether the card has one
_CLEAR_LEAD = 5.0
_CLEAR_KIND = 2.5
_NEAR = 40  # characters from the price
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
    flow: Flow,
    card: Card,
    naming: Naming,
    pricing: Pricing,
    *,
    has_link: bool,
    has_photo: bool,
    cards: int,
    usual: float,
) -> Evidence:
    """The evidence for and against the card's price; none without one. `usual` is the region's median price."""
    if not (price := pricing.price):
        return {}
    distance = abs(log(float(price.value) / usual))
    is_doubtful = pricing.is_doubtful or pricing.is_advised or "struck only for members" in price.evidence
    doubts: Evidence = {
        "base": 1,
        "the price has a doubtful label": is_doubtful,
        "the price stands amid unknown words": "amid unknown words" in price.evidence,
        "few cards have the price there": 1 - price.evidence["in every card"],
        "far from the other cards' prices": 1 - _shortfall(distance - _USUAL_SPREAD, _HUNDREDFOLD - _USUAL_SPREAD),
        "no currency sign": not price.mark.sign,
        "a weak name": _shortfall(naming.name.score - _SOUND_NAME if naming.name else 0, _SOUND_NAME),
        "no link": not has_link,
        "no photo": not has_photo,
        "few cards like it": 1 / cards,
    }
    if pricing.regular and all(CONDITIONAL.isdisjoint(amount.evidence) for amount in pricing.amounts):
        doubts["a condition is named beside a reduced price"] = _is_near_a_condition(flow, card, naming, price)
    if rivals := [one for one in pricing.amounts if one.value != price.value and _NO_RIVALS.isdisjoint(one.evidence)]:
        doubts |= _rival_doubts(pricing, price, rivals)
    return doubts


def _is_near_a_condition(flow: Flow, card: Card, naming: Naming, price: Amount) -> bool:
    start = max(price.mark.start - _NEAR, flow.offset(card.start))
    stop = min(price.mark.stop + _NEAR, flow.offset(card.stop))
    if naming.name and naming.name.nodes:  # a golf club is no condition
        first, last = flow.offset(naming.name.nodes[0]), flow.offset(naming.name.nodes[-1] + 1)
        start, stop = (max(start, last), stop) if first < price.mark.start else (start, min(stop, first))
    return bool(labels.condition_in(labels.normal(flow.string[start:stop])))


def _rival_doubts(pricing: Pricing, price: Amount, rivals: list[Amount]) -> Evidence:
    """The doubts that the card's other amounts raise. A conditional price that is not labelled looks like a sale."""
    struck = {one.value for one in pricing.amounts if "struck through" in one.evidence}
    labelled = {one.value for one in pricing.amounts if "labelled regular" in one.evidence} - struck
    plain = [one for one in rivals if one.is_plain and one.value not in struck and one.value not in labelled]
    close = [one for one in plain if one.block == price.block or abs(one.mark.start - price.mark.start) < 2 * _NEAR]
    higher = [one for one in close if one.value > price.value]
    is_less_usual = price.evidence.get("less like the other cards' price", 0)
    return {
        "another amount came close": _shortfall(pricing.margin, _CLEAR_LEAD),
        "a higher amount that nothing marks as former": any(not one.is_regular for one in higher),
        "a higher amount that only a class marks as former": any(one.is_regular for one in higher),
        "a higher amount that only a label marks as former": any(value > price.value for value in labelled),
        "a lower amount was passed over": any(one.value < price.value for one in plain),
        "an amount was set aside by its place alone": any(not _BY_PLACE.isdisjoint(one.evidence) for one in rivals),
        "undercuts an amount that is more like the other cards' price": is_less_usual,
        "two current amounts under a struck one": bool(struck) and any(not one.is_regular for one in close),
        "several options are priced": pricing.has_rows,
    }


def confidence(doubts: Evidence) -> float:
    return min(round(1 / (1 + exp(-weigh(doubts, WEIGHTS))), 3), _SUREST) if doubts else NO_PRICE


def revised(product: Product, doubts: Evidence, declared: Evidence, kind_margin: float) -> Product:
    """The product with its confidence in the light of the whole page, whose evidence is added to the card's `doubts`.

    `declared` is what embedded data says of the price, and `kind_margin` the log odds that the page is a list.
    """
    news = declared | (
        {"the page may be no list": _shortfall(kind_margin, _CLEAR_KIND)} if kind_margin < _CLEAR_KIND else {}
    )
    if not news or not product.price:
        return product
    doubts.update(news)
    return replace(product, confidence=confidence(doubts))


def _shortfall(value: float, enough: float) -> float:
    return 1 if value <= 0 else 0 if value >= enough else 1 - value / enough
