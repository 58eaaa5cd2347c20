"""Which of the amounts on an item's page is its price."""

from collections.abc import Sequence
from decimal import Decimal

from webominer.mining.detail.options import OptionGroup
from webominer.mining.detail.subject import Subject
from webominer.mining.products import Card, Context
from webominer.mining.products.amounts import Amount, card_amounts
from webominer.mining.products.pricing import Pricing, choose_prices

# The offer stands within this many characters of text before and after the title.
BEFORE_TITLE, AFTER_TITLE = 400, 4000
_HALF_NEAR = 300  # characters from the title at which an amount counts as half near


def shown_price(context: Context, subject: Subject, groups: Sequence[OptionGroup], declared: set[Decimal]) -> Pricing:
    """`declared` are the prices that the page's data give for the item."""
    tree, title, spans = context.tree, subject.start, []
    for start, stop in subject.spans:
        marks = [context.marks[at] for at in context.mark_range(start, stop)]
        near = [mark for mark in marks if -BEFORE_TITLE < tree.text_length(title, mark.first) < AFTER_TITLE]
        if near:
            before = marks.index(near[0])
            spans.append((marks[before - 1].last + 1 if before else start, stop))
    if not spans:
        return Pricing()
    card = Card(tuple(spans))
    options = [choice.span for group in groups for choice in group.choices if not choice.is_selected]
    amounts = []
    for amount in card_amounts(context, card):
        distance = tree.text_length(title, amount.mark.first)
        if distance < AFTER_TITLE:
            amount.evidence["near the title"] = 1 / (1 + max(distance, -3 * distance) / _HALF_NEAR)
            if distance < 0:
                amount.evidence["before the title"] = 1
            if amount.value in declared:
                amount.evidence["declared in the markup"] = 1
            if any(start <= amount.mark.first < stop for start, stop in options):
                amount.evidence["in a control"] = 1
            amounts.append(amount)
    return choose_prices(context, [card], [amounts])[0]


def is_plainly_the_price(pricing: Pricing) -> bool:
    """Whether the chosen amount is sure enough to overrule a declared price that is nowhere in sight."""
    amount: Amount | None = pricing.price
    if not amount or pricing.is_doubtful or "before the title" in amount.evidence:
        return False
    return amount.evidence["near the title"] > (0.45 if "marked as a price" in amount.evidence else 0.9)
