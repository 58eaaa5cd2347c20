"""Which of a card's amounts is the price, and which the regular price. Each column is judged over the whole region."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal

from webominer.document import facts
from webominer.document.prices import NUMBER
from webominer.mining.evidence import weigh
from webominer.mining.products import charges, labels
from webominer.mining.products.amounts import ASIDES, NEVER, REGULAR, Amount, card_amounts
from webominer.mining.products.cards import Card
from webominer.mining.products.columns import add_column_evidence, compare_cards, usual_basis
from webominer.mining.products.context import Context
from webominer.mining.products.relations import BLOCK_GAP, DEEPEST_CUT, relate
from webominer.mining.products.weights import FITTED
from webominer.vocabulary.price_labels import REGULAR_MARKUP

# An item's page adds evidence of its own, which is not fitted here.
WEIGHTS = FITTED["price"] | {"placed as an item's price": 1.0, "in another option": -6.0}
# Where the other cards show a plain price, a card with only one of these has none.
_NO_SUBSTITUTES = NEVER | {"instalment", "in a sentence", "struck through"}
_DOUBTS = ASIDES - {"net of tax"} | {"hidden"}
_UNRIVALLED = 6.0  # the margin of a card's only amount
_REGULAR_MARKUP = re.compile(REGULAR_MARKUP)
_BARE_NUMBER = re.compile(NUMBER)
_NEAR_TEXTS = 4  # from a price to its regular price


@dataclass(frozen=True, slots=True)
class Pricing:
    """A card's price and what goes with it. `margin` is the price's lead over the best amount of another value."""

    price: Amount | None = None
    regular: Decimal | None = None
    regular_node: int | None = None
    margin: float = 0.0
    amounts: Sequence[Amount] = ()
    shipping: Decimal | None = None
    tax_included: bool | None = None
    candidates: Sequence[Amount] = ()  # those of `amounts` that could have been the price

    @property
    def is_doubtful(self) -> bool:
        """Whether the best amount is still labelled as something else. A shop may well show only net prices."""
        return bool(self.price and (self.price.is_former or not _DOUBTS.isdisjoint(self.price.evidence)))

    @property
    def is_advised(self) -> bool:
        """Whether the price is labelled "RRP" or the like. A maker's list shows no other, but a shop may ask less."""
        return bool(self.price and "labelled regular" in self.price.evidence and labels.is_advised(self.price.before))

    @property
    def is_range(self) -> bool:
        """Whether the price is the low end of a range, or is labelled "from"."""
        if not (price := self.price):
            return False
        for one in self.amounts:
            is_low_end = "start of a range" in one.evidence or labels.is_lowest(one.before, one.after)
            if is_low_end and one.value == price.value and one.is_plain:
                return True
        return price.mark.is_range

    @property
    def has_rows(self) -> bool:
        """Whether the card prices several options, in rows that are built alike or in a menu."""
        price = self.price
        return price is not None and any(
            (amount.is_like(price) and "in a later block" in amount.evidence) or "in a control" in amount.evidence
            for amount in self.amounts
            if amount.value != price.value and not amount.is_regular
        )


def price_cards(context: Context, cards: Sequence[Card], names: Sequence[Collection[int]] = ()) -> list[Pricing]:
    return choose_prices(context, cards, [card_amounts(context, card) for card in cards], names)


def choose_prices(
    context: Context, cards: Sequence[Card], rows: list[list[Amount]], names: Sequence[Collection[int]] = ()
) -> list[Pricing]:
    """Each card's pricing, from its row of amounts. `names` has the text nodes of each card's name, where known."""
    parts = list(zip(cards, rows, names or [()] * len(cards), strict=True))
    add_column_evidence(context, rows)
    basis = usual_basis(rows)
    for card, row, name in parts:
        relate(context, card, row, name, basis)
    compare_cards(context, rows)
    mostly_plain = 2 * sum(any(amount.is_plain for amount in row) for row in rows) > len(rows)
    never = _NO_SUBSTITUTES if mostly_plain else NEVER
    pricings = []
    for card, row, name in parts:
        ruled_out = never | REGULAR if len(row) == 1 and row[0].is_regular and _shows_zero(context, card) else never
        candidates = [
            amount
            for amount in row
            if ruled_out.isdisjoint(amount.evidence) or (not mostly_plain and _is_mislabelled(amount, len(rows)))
        ]
        pricings.append(_price_card(context, card, row, candidates, name) if candidates else Pricing(amounts=row))
    return pricings


def _shows_zero(context: Context, card: Card) -> bool:
    """Whether the card shows a price of zero. That is no price, and the old one must not stand in for it."""
    return any(not mark.digits.strip("0.,") and not mark.cents for mark in context.marks_in(card.start, card.stop))


def _is_mislabelled(amount: Amount, cards: int) -> bool:
    """Whether an amount that every card shows, in a region with no plain price, is the price despite a word near it."""
    evidence = amount.evidence
    could_be_price = cards > 2 and not {"saving", "end of a range", "same in every card"} & evidence.keys()
    return evidence["in every card"] > 0.8 and (could_be_price or "marked as a price" in evidence)


def _price_card(
    context: Context, card: Card, amounts: list[Amount], candidates: list[Amount], name: Collection[int]
) -> Pricing:
    scores = [weigh(amount.evidence, WEIGHTS) for amount in candidates]
    score = max(scores)
    price = candidates[scores.index(score)]
    rivals = [other for other, amount in zip(scores, candidates, strict=True) if amount.value != price.value]
    margin = score - max(rivals) if rivals else _UNRIVALLED + min(score, 0)
    regular, node = _regular_price(context, card, price, amounts)
    shipping = charges.shipping(context, card, price, amounts, name)
    tax_included = charges.tax_included(context, card, price)
    return Pricing(price, regular, node, margin, amounts, shipping, tax_included, candidates)


def _is_beside(amount: Amount, price: Amount) -> bool:
    is_labelled = "labelled regular" in amount.evidence
    return abs(amount.mark.start - price.mark.start) < BLOCK_GAP * (8 if is_labelled else 2)


def _regular_price(
    context: Context, card: Card, price: Amount, amounts: list[Amount]
) -> tuple[Decimal | None, int | None]:
    """A higher amount that is struck through, else labelled as the regular price, else in the price's block."""
    higher = [one for one in amounts if one.value > price.value and one.currency == price.currency]
    if not higher:
        return _struck_number(context, card, price)
    asides = ASIDES - price.evidence.keys()
    shown = [one for one in higher if "hidden" not in one.evidence and "end of a range" not in one.evidence]
    shown = [
        one
        for one in shown
        if (one.block == price.block if min(one.block, price.block) >= 0 else _is_beside(one, price))
        or ("labelled regular" in one.evidence and _is_beside(one, price))
    ]
    plain = [one for one in shown if asides.isdisjoint(one.evidence)]
    struck = [one for one in shown if "struck through" in one.evidence and "per unit" not in one.evidence]
    is_sale = "fits the discount shown" in price.evidence or "labelled current" in price.evidence
    unlabelled = [
        one
        for one in plain
        if one.value <= price.value * DEEPEST_CUT
        and one.block == price.block >= 0
        and "marked hidden" not in one.evidence
        and ("amid unknown words" not in one.evidence or is_sale)
    ]
    ranked = sorted(struck, key=lambda one: one not in plain) or [one for one in plain if one.is_regular] or unlabelled
    return (ranked[0].value, ranked[0].mark.first) if ranked else (None, None)


def _struck_number(context: Context, card: Card, price: Amount) -> tuple[Decimal | None, int | None]:
    """A regular price beside the price that is written without a currency sign."""
    tree, mark = context.tree, price.mark
    before, after = bisect_left(tree.texts, mark.first), bisect_right(tree.texts, mark.last)
    for node in tree.texts[max(before - _NEAR_TEXTS, 0) : before] + tree.texts[after : after + _NEAR_TEXTS]:
        if not (tree.value[node][0].isdigit() and _BARE_NUMBER.fullmatch(tree.value[node]) and card.holds(node)):
            continue
        if tree.facts[node] & facts.STRUCK or _REGULAR_MARKUP.search(context.markup(tree.parent[node])):
            value = context.money.amount(tree.value[node], price.currency)
            if price.value < value <= price.value * DEEPEST_CUT:
                return value, node
    return None, None
