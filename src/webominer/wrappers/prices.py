"""Finding in every card the amount that was pointed out as the price in one, on sale or not.

An amount is known by its traits: the tags and classes above it, the words beside it and its order. A card's amounts are
paired with the example's, so a rival is ruled out by being itself, and a sale price need only stand in the right place.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from webominer.document.flow import BREAK, as_shown
from webominer.mining.products import Card, Context, Span
from webominer.mining.products.amounts import NEVER, REGULAR, Amount
from webominer.mining.products.pricing import Pricing, price_cards
from webominer.mining.records.fields import Field
from webominer.mining.records.runs import step_of
from webominer.wrappers.wrapper import PriceExample

Traits = frozenset[str]

_STRUCK = "struck through"
# An amount with one of these is the price only if the example had it too.
_ROLES = (
    REGULAR | NEVER | {"per unit", "instalment", "other sellers", "for some buyers", "multi-buy", "beside a condition"}
)
_LABEL = 24  # characters on either side of an amount
_WORD = re.compile(r"[^\W\d_]+")
_ORDER_WEIGHT = 0.3  # against 1 for any other trait: an extra amount shifts the order, and changes no class
_SAME_PLACE = 0.6  # the share of the example's traits that an amount must have, unless something else speaks for it
_RIVAL = 0.3  # the likeness from which an amount is taken for one of the example's wrong ones


@dataclass(frozen=True, slots=True)
class Placement:
    """A card's price by the examples. Where that is not `placed`, it is the mined price if that may stand."""

    mined: Pricing
    price: Amount | None
    placed: bool = True
    regular: Amount | None = None


def card_pricings(context: Context, spans: Sequence[Span]) -> list[Pricing]:
    return price_cards(context, [Card.over(span) for span in spans]) if spans else []


def example_of(context: Context, spans: Sequence[Span], row: int, node: int, value: str = "") -> PriceExample | None:
    """The example that the amount at `node`, or else nearest to it, gives. `value` tells those of one text apart."""
    pricings = card_pricings(context, spans)
    amounts, mined = pricings[row].amounts, pricings[row].price
    digits = _digits(value)
    shown = [one for one in amounts if not value or digits in (_digits(str(one.value)), _digits(one.mark.digits))]
    if not shown:
        return None
    right = min(shown, key=lambda one: (not _touches(context, one, node), abs(one.mark.first - node)))
    traits = _traits(context, spans[row], amounts)
    wrong = (
        own
        for one, own in zip(amounts, traits, strict=True)
        if one.value != right.value and (one is mined or not one.is_regular)
    )
    example = PriceExample(traits[amounts.index(right)], tuple(wrong))
    if mined and mined.value == right.value:
        return example
    found = sum(_place(context, *card, [example]).placed for card in zip(spans, pricings, strict=True))
    return replace(example, strict=2 * found > len(spans))


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text).strip("0")


def _touches(context: Context, amount: Amount, node: int) -> bool:
    return node <= amount.mark.last and amount.mark.first < context.tree.end[node]


def place_prices(context: Context, spans: Sequence[Span], examples: Sequence[PriceExample]) -> list[Placement]:
    return [_place(context, *card, examples) for card in zip(spans, card_pricings(context, spans), strict=True)]


def price_fields(context: Context, spans: Sequence[Span], examples: Sequence[PriceExample]) -> dict[int, Field]:
    """Each card's price as a cell of the wrapper's table."""
    fields = {}
    for row, placement in enumerate(place_prices(context, spans, examples)):
        if price := placement.price:
            mark, flow = price.mark, context.document.flow.string
            text = f"{mark.sign}{price.value}" if mark.cents else as_shown(flow[mark.start : mark.stop])
            holder = context.tree.common_ancestor(context.tree.parent[mark.first], mark.last)
            fields[row] = Field("text", holder, "", text, None, "money")
    return fields


def _place(context: Context, span: Span, mined: Pricing, examples: Sequence[PriceExample]) -> Placement:
    """A card's placement, by the example that it is most like."""
    amounts = mined.amounts
    if not amounts:
        return Placement(mined, None)
    traits = _traits(context, span, amounts)
    example, (_, pairs) = max(((one, _paired(traits, one)) for one in examples), key=lambda found: found[1][0])
    rivals = [amounts[at] for target, at in pairs.items() if target]
    others = [one for one in amounts if one not in rivals]
    is_rival = mined.price in rivals
    if 0 not in pairs:
        return Placement(mined, None if example.strict and is_rival else mined.price, placed=not mined.price)
    price = amounts[pairs[0]]
    regular = _former(context, price, others)
    if mined.price and mined.price.value == price.value:
        return Placement(mined, price, regular=regular)
    if not regular and _weight(traits[pairs[0]] & example.right) < _SAME_PLACE * _weight(example.right):
        return Placement(mined, None if example.strict and is_rival else mined.price, placed=False)
    # A lower amount that the example lacks may be a sale price, with the old one struck through by a stylesheet.
    for lower in others:
        if lower.value < price.value and lower.is_plain and not lower.is_regular and not regular:
            if {"marked current", "labelled current"} & lower.evidence.keys():
                return Placement(mined, lower, regular=price)
            if lower is mined.price:
                return Placement(mined, None if example.strict else lower, placed=False)
    return Placement(mined, price, regular=regular)


def _paired(traits: Sequence[Traits], example: PriceExample) -> tuple[float, dict[int, int]]:
    """How like the example a card is; and the card's amount for each of the example's, of which 0 is the right one."""
    targets, scored = (example.right, *example.wrong), []
    for at, own in enumerate(traits):
        for target, known in enumerate(targets):
            likeness = _weight(own & known) / _weight(own | known)
            is_rival = likeness >= _RIVAL and (_STRUCK in own) == (_STRUCK in known)
            if is_rival if target else own & _ROLES <= known:
                scored.append((-likeness, target, at))
    pairs, total = dict[int, int](), 0.0
    for unlikeness, target, at in sorted(scored):
        if target not in pairs and at not in pairs.values():
            pairs[target] = at
            total -= unlikeness
    return total / max(len(targets), len(traits)), pairs


def _former(context: Context, price: Amount, amounts: Sequence[Amount]) -> Amount | None:
    """The higher amount, struck through or marked as regular, that stands nearest to the price."""

    def nearness(one: Amount) -> tuple[int, int]:
        return context.tree.common_ancestor(one.mark.first, price.mark.first), -abs(one.mark.start - price.mark.start)

    higher = (one for one in amounts if one.value > price.value and one.currency == price.currency)
    return max((one for one in higher if one.is_regular), key=nearness, default=None)


def _weight(traits: Traits) -> float:
    return sum(_ORDER_WEIGHT if trait[:1] == "#" else 1 for trait in traits)


def _traits(context: Context, span: Span, amounts: Sequence[Amount]) -> list[Traits]:
    """Traits are written `.class`, `/tag/tag`, `<word before`, `>word after` and `#order`; or are a role or a sign."""
    tree, flow, found = context.tree, context.document.flow, []
    current = [one for one in amounts if _STRUCK not in one.evidence]
    for at, amount in enumerate(amounts):
        mark, path = amount.mark, ""
        own = {mark.sign or "no sign", *(_ROLES & amount.evidence.keys())}
        for node in reversed([node for node in tree.ancestors(mark.first) if node > span[0]]):
            tag, *classes = step_of(tree.tag[node], tree.classes[node]).split(".")
            path += f"/{tag}{tree.children(tree.parent[node]).index(node) if tag == 'td' else ''}"
            own |= {path, *(f".{name}" for name in classes)}
        low = max(amounts[at - 1].mark.stop if at else flow.offset(span[0]), mark.start - _LABEL)
        high = min(amounts[at + 1].mark.start if amounts[at + 1 :] else flow.offset(span[1]), mark.stop + _LABEL)
        before, after = (
            flow.string[low : mark.start].rpartition(BREAK)[2],
            flow.string[mark.stop : high].partition(BREAK)[0],
        )
        own |= {f"<{word}" for word in _WORD.findall(before.lower())[-2:]}
        own |= {f">{word}" for word in _WORD.findall(after.lower())[:2]}
        if amount in current:
            own |= {f"#{current.index(amount)}", f"#{current.index(amount) - len(current)}"}
        found.append(frozenset(own))
    return found
