"""What a card says of the charges on top of its price: tax and delivery."""

import re
from collections.abc import Collection, Sequence
from decimal import Decimal
from functools import lru_cache

from webominer.document.flow import BREAK, as_shown
from webominer.mining.phrases import Phrases
from webominer.mining.products import labels
from webominer.mining.products.amounts import Amount
from webominer.mining.products.cards import Card
from webominer.mining.products.context import Context
from webominer.vocabulary import price_labels as words

_FREE, _FREE_SHIPPING, _SOME_ORDERS = Phrases(words.FREE), Phrases(words.FREE_SHIPPING), Phrases(words.SOME_ORDERS)
_LONGEST_LINE = 120
_ADJECTIVES = 16  # characters between two words of one phrase, as in "free next-day delivery"
_ZERO = re.compile(r"(?<![\d.,])0(?:[.,]00?)?(?![\d.,%])")
_REACH = 400  # characters from the price; an item's page goes on to other things


def tax_included(context: Context, card: Card, price: Amount) -> bool | None:
    """What the price's own label or its twin says, else a note in its card, else the page's note on all prices."""
    gross, net = "with tax" in price.evidence, "net of tax" in price.evidence
    if gross != net:
        return gross
    if not context.tax_notes:
        return None
    start, stop = _around(context, card, price)
    said = {note.is_included for note in context.tax_notes.between(start, stop) if not note.is_of_an_amount}
    return said.pop() if len(said) == 1 else context.tax_notes.of_all_prices


def shipping(
    context: Context, card: Card, price: Amount, amounts: Sequence[Amount], name: Collection[int] = ()
) -> Decimal | None:
    """The lowest cost shown for delivering one item. A cost that holds only for some orders is none."""
    flow = context.document.flow
    start, stop = _around(context, card, price)
    costs = [
        amount.value
        for amount in amounts
        if "shipping" in amount.evidence
        and start <= amount.mark.start < stop
        and amount is not price
        and amount.currency == price.currency
        and not {"struck through", "hidden", "saving"} & amount.evidence.keys()
        and _is_fee(amount.before, amount.after)
    ]
    named = flow.offset(min(name)) if name else -1
    for line in flow.string[start:stop].split(BREAK):
        if 3 < len(line) <= _LONGEST_LINE and not start - 1 <= named < start + len(line) and _says_free(line):
            node = flow.node_at(start)
            others = [
                one for one in amounts if start <= one.mark.start < start + len(line) and one.value != price.value
            ]
            if context.tree.veil[node] <= card.start and all(one.is_regular for one in others):
                return Decimal(0)
        start += len(line) + 1
    return min(costs, default=None)


def _around(context: Context, card: Card, price: Amount) -> tuple[int, int]:
    """The part of the card that is near the price, as offsets in the flow."""
    flow = context.document.flow
    first, last = flow.offset(card.start), flow.offset(card.stop)
    if last - first <= _REACH:
        return first, last
    start = max(first, flow.offset(flow.node_at(max(price.mark.start - _REACH, 0))))
    end_of_line = flow.string.find(BREAK, price.mark.stop + _REACH)
    return start, min(last, end_of_line if end_of_line > 0 else len(flow.string))


@lru_cache(maxsize=1024)
def _is_fee(before: str, after: str) -> bool:
    """Whether a delivery's amount is its cost, and not the sum from which it is free."""
    return not (_FREE.search(before) or _SOME_ORDERS.search(before[-24:]) or _SOME_ORDERS.search(after))


@lru_cache(maxsize=4096)
def _says_free(line: str) -> bool:
    text = as_shown(line.replace("\x1f", " ")).lower()
    if not (subject := labels.SHIPPING.search(text) or _FREE_SHIPPING.search(text)) or _SOME_ORDERS.search(text):
        return False
    around = text[max(subject.start() - _ADJECTIVES - 4, 0) : subject.end() + _ADJECTIVES]
    return bool(_FREE_SHIPPING.search(text) or _FREE.search(around) or _ZERO.search(around))
