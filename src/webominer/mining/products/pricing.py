"""Which of a card's amounts is the price, and which the regular price. Each column is judged over the whole region."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations

from webominer.document import facts
from webominer.document.prices import NUMBER
from webominer.document.tree import within
from webominer.mining.evidence import weigh
from webominer.mining.products.amounts import Amount, card_amounts
from webominer.mining.products.cards import Card, column_keys
from webominer.mining.products.context import Context

WEIGHTS = {
    "labelled current": 1.0,
    "marked current": 0.6,
    "marked as a price": 0.4,
    "stands alone": 0.3,
    "in every card": 1.2,
    "first": 0.3,
    "the region has no other price": 0.1,
    "in the price block": 1.5,
    "declared in the markup": 3.0,
    "near the title": 3.0,
    "before the title": -0.5,
    "lower of a pair": 1.6,
    "fits the discount shown": 1.0,
    "amid unknown words": -0.7,
    "struck through": -4.0,
    "labelled regular": -2.0,
    "marked regular": -1.2,
    "end of a range": -3.0,
    "net of tax": -2.5,
    "lowest of three tiers": -3.0,
    "for members": -4.5,
    "multi-buy": -4.5,
    "per unit": -4.5,
    "other sellers": -5.0,
    "instalment": -6.0,
    "marked as an aside": -2.0,
    "saving": -7.0,
    "difference of two others": -3.0,
    "shipping": -7.0,
    "extra": -6.0,
    "same in every card": -2.5,
    "in a sentence": -4.0,
    "in a control": -1.5,
    "hidden": -3.0,
    "marked hidden": -1.5,
    "in another currency": -3.0,
}
_REGULAR = frozenset(("struck through", "labelled regular", "marked regular"))
# Amounts that are something else even when the card has no other.
_NEVER = frozenset(("saving", "shipping", "extra", "end of a range"))
_ASIDES = _NEVER | {
    *("net of tax", "for members", "multi-buy", "per unit", "other sellers", "instalment"),
    *("marked as an aside", "difference of two others", "in a sentence", "in a control", "in another currency"),
    *("same in every card", "lowest of three tiers"),
}
_UNSURE = frozenset(("amid unknown words", "marked hidden"))
_SHARED_ROLES = ("saving", "instalment", "for members", "shipping", "end of a range")
# Unlabelled amounts further apart than this are not a sale price and a regular price.
_DEEPEST_CUT = 8
_FIRST_BLOCK_LEAD = 0.8
_BLOCK_GAP = 28  # letters between two amounts of one block: room for a label, not for a sentence
_LETTERS = re.compile(r"[^\W\d]")
_PERCENT = re.compile(r"(\d{1,2})(?:[.,]\d+)?\s?%|%(\d{1,2})")
_BARE_NUMBER = re.compile(NUMBER)


@dataclass(frozen=True, slots=True)
class Pricing:
    """`margin` is the price's lead over the best amount of another value."""

    price: Amount | None = None
    regular: Decimal | None = None
    regular_node: int | None = None
    margin: float = 0.0
    amounts: Sequence[Amount] = ()

    @property
    def is_doubtful(self) -> bool:
        """The best amount is still labelled as something else."""
        return bool(self.price and (_ASIDES | {"struck through", "hidden"}) & self.price.evidence.keys())


def price_cards(context: Context, cards: Sequence[Card]) -> list[Pricing]:
    return choose_prices(context, cards, [card_amounts(context, card) for card in cards])


def choose_prices(context: Context, cards: Sequence[Card], rows: list[list[Amount]]) -> list[Pricing]:
    _add_column_evidence(context, rows)
    for card, row in zip(cards, rows, strict=True):
        _share_labels(row)
        _add_arithmetic(context, card, row)
    _spread_tiers(rows)
    plainly_priced = sum(any(not _ASIDES & amount.evidence.keys() for amount in row) for row in rows)
    mostly_plain = 2 * plainly_priced > len(rows)
    if not mostly_plain:
        for amount in (amount for row in rows for amount in row):
            _rescue_only_price(amount, is_region=len(rows) > 2)
    return [_price_card(context, card, row, mostly_plain) for card, row in zip(cards, rows, strict=True)]


def _add_column_evidence(context: Context, rows: list[list[Amount]]) -> None:
    tree = context.tree
    keys = column_keys(tree, [[tree.parent[amount.mark.first] for amount in row] for row in rows])
    columns: defaultdict[Hashable, list[Amount]] = defaultdict(list)
    for row, row_keys in zip(rows, keys, strict=True):
        for amount, key in zip(row, row_keys, strict=True):
            columns[key].append(amount)
    currencies = Counter(amount.currency for row in rows for amount in row)
    prices_vary = len({amount.value for row in rows for amount in row}) > len(rows) / 2 > 2
    for column in columns.values():
        constant = prices_vary and len(column) > max(len(rows) / 2, 3) and len({a.value for a in column}) == 1
        for amount in column:
            amount.evidence["in every card"] = len(column) / len(rows)
            if constant and not {"stands alone", "labelled current"} & amount.evidence.keys():
                amount.evidence["same in every card"] = 1
    for row in rows:
        if len(own := dict.fromkeys(amount.currency for amount in row)) > 1:
            main = max(own, key=currencies.__getitem__)
            for amount in row:
                if amount.currency != main:
                    amount.evidence["in another currency"] = 1


def _share_labels(amounts: list[Amount]) -> None:
    """A copy for screen readers or for small screens is what its twin is labelled as."""
    for first, second in combinations(amounts, 2):
        if first.value == second.value and (gap := second.mark.start - first.mark.stop) < 24:
            for role in _SHARED_ROLES + ("per unit",) * (gap < 2):
                if role in first.evidence or role in second.evidence:
                    first.evidence[role] = second.evidence[role] = 1


def _main_block(context: Context, amounts: list[Amount]) -> list[Amount]:
    """Of the groups of plain amounts that stand together, the most like a price block; the others are other offers."""
    flow, blocks = context.document.flow.string, [list[Amount]()]
    for previous, amount in zip(amounts[:1] + amounts, amounts, strict=False):
        has_current = any(not _REGULAR & one.evidence.keys() for one in blocks[-1])
        is_apart = has_current and len(_LETTERS.findall(flow, previous.mark.stop, amount.mark.start)) > _BLOCK_GAP
        if is_apart or _restates_price(blocks[-1], amount):
            blocks.append([])
        if not _ASIDES & amount.evidence.keys() and not {"hidden", "before the title"} & amount.evidence.keys():
            blocks[-1].append(amount)
    if len(blocks) == 1:
        return blocks[0]
    scores = [max((weigh(a.evidence, WEIGHTS) for a in block), default=-99) for block in blocks]
    scores[0] += _FIRST_BLOCK_LEAD
    return blocks[scores.index(max(scores))]


def _restates_price(block: list[Amount], amount: Amount) -> bool:
    """A promotion repeats the price just given, struck through, beside what some buyers would pay."""
    return "struck through" in amount.evidence and any(
        one.value == amount.value and "marked as a price" in one.evidence and not _REGULAR & one.evidence.keys()
        for one in block[-1:]
    )


def _paired(plain: list[Amount]) -> list[Amount]:
    """Words that we cannot read may say "for members" or "per kilo", and a class may hide: a bare amount beats both."""
    bare = [a for a in plain if _UNSURE.isdisjoint(a.evidence) and not _REGULAR & a.evidence.keys()]
    return [a for a in plain if _UNSURE.isdisjoint(a.evidence)] if bare else plain


def _add_arithmetic(context: Context, card: Card, amounts: list[Amount]) -> None:
    """Evidence that needs no language: differences, percentages and order."""
    plain = _main_block(context, amounts)
    values = sorted({amount.value for amount in plain})
    paired = {amount.value for amount in _paired(plain)}
    text = context.document.flow.span(card.start, card.stop) if len(values) > 1 else ""
    cuts = [int(before or after) for before, after in _PERCENT.findall(text)]
    roles: dict[Decimal, list[str]] = defaultdict(lambda: ["in the price block"])
    fitting = [low for low in values[:-1] if any(abs(100 * (1 - low / values[-1]) - cut) <= 1 for cut in cuts)]
    if len(values) == 3 and values[0] + values[1] == values[2]:
        coverage = {a.value: a.evidence["in every card"] for a in plain}
        saving = min(values[:2], key=lambda value: (value in fitting, coverage[value], value))
        roles[saving].append("difference of two others")
        values.remove(saving)
    elif len(values) == len(paired) == 3 and _are_tiers(plain, values):
        roles[values.pop(0)].append("lowest of three tiers")
    for value in fitting:
        roles[value].append("fits the discount shown")
    paired.update(fitting)
    if lower := [value for value in values[:-1] if value * _DEEPEST_CUT >= values[-1] and value in paired]:
        roles[lower[0]].append("lower of a pair")
    for amount in plain:
        amount.evidence.update(dict.fromkeys(roles[amount.value], 1.0))
    if plain:
        plain[0].evidence["first"] = 1


def _are_tiers(plain: list[Amount], values: list[Decimal]) -> bool:
    """A store card's price, everyone's price and the regular price, shown in that order or its reverse."""
    shown = list(dict.fromkeys(amount.value for amount in plain))
    middle_is_old = any(_REGULAR & amount.evidence.keys() for amount in plain if amount.value == values[1])
    alike = len({amount.markup[0] for amount in plain if amount.value != values[2]}) == 1
    return shown in (values, values[::-1]) and alike and not middle_is_old and 4 * values[0] > 3 * values[1]


def _spread_tiers(rows: list[list[Amount]]) -> None:
    """A card with two of the three tiers marks up its store-card price as the cards with all three do."""
    tiered = [row for row in rows if any("lowest of three tiers" in amount.evidence for amount in row)]
    lowest = {a.markup for row in tiered for a in row if "lowest of three tiers" in a.evidence}
    middle = {a.markup for row in tiered for a in row if "lower of a pair" in a.evidence}
    lowest -= middle
    middle -= {
        a.markup for row in tiered for a in row if not {"lower of a pair", "lowest of three tiers"} & {*a.evidence}
    }
    for row in rows if lowest else ():
        if any(amount.markup in middle for amount in row):
            for amount in (amount for amount in row if amount.markup in lowest):
                amount.evidence["lowest of three tiers"] = 1
                amount.evidence.pop("lower of a pair", None)


def _price_card(context: Context, card: Card, amounts: list[Amount], mostly_plain: bool) -> Pricing:
    never = _NEVER | {"instalment", "in a sentence", "struck through"} if mostly_plain else _NEVER
    marks = (context.marks[at] for at in context.mark_range(card.start, card.stop))
    if any(not mark.digits.strip("0.,") and not mark.cents for mark in marks) and len(amounts) == 1:
        never |= _REGULAR  # the price is zero, which is no price, and the old one must not stand in for it
    usable = [a for a in amounts if not never & a.evidence.keys() or "the region has no other price" in a.evidence]
    if not usable:
        return Pricing(amounts=amounts)
    ranked = sorted(((weigh(a.evidence, WEIGHTS), a) for a in usable), key=lambda pair: -pair[0])
    score, price = ranked[0]
    margin = next((score - other for other, amount in ranked if amount.value != price.value), 6 + min(score, 0))
    regular, node = _regular_price(context, card, price, amounts)
    return Pricing(price, regular, node, margin, amounts)


def _rescue_only_price(amount: Amount, *, is_region: bool) -> None:
    """A misleading word near the amount that every card shows must not leave the whole region without prices."""
    evidence = amount.evidence
    could_be_price = is_region and not {"saving", "end of a range", "same in every card"} & evidence.keys()
    if evidence["in every card"] > 0.8 and (could_be_price or "marked as a price" in evidence):
        evidence["the region has no other price"] = 1


def _is_beside(amount: Amount, price: Amount) -> bool:
    is_labelled = "labelled regular" in amount.evidence
    return abs(amount.mark.start - price.mark.start) < _BLOCK_GAP * (8 if is_labelled else 2)


def _regular_price(
    context: Context, card: Card, price: Amount, amounts: list[Amount]
) -> tuple[Decimal | None, int | None]:
    asides = _ASIDES - price.evidence.keys()
    higher = [a for a in amounts if a.value > price.value and a.currency == price.currency]
    shown = [a for a in higher if "hidden" not in a.evidence and "end of a range" not in a.evidence]
    shown = [a for a in shown if "in the price block" in a.evidence or _is_beside(a, price)]
    struck = [a for a in shown if "struck through" in a.evidence and "per unit" not in a.evidence]
    plain = [a for a in shown if not asides & a.evidence.keys()]
    labelled = [a for a in plain if _REGULAR & a.evidence.keys()]
    unlabelled = [
        a
        for a in plain
        if a.value <= price.value * _DEEPEST_CUT
        and "in the price block" in a.evidence
        and "marked hidden" not in a.evidence
    ]
    if best := next(iter(struck or labelled or unlabelled), None):
        return best.value, best.mark.first
    tree = context.tree
    for node in within(tree.texts, card.start, card.stop):
        if tree.facts[node] & facts.STRUCK and _BARE_NUMBER.fullmatch(tree.value[node]) and card.holds(node):
            value = context.money.amount(tree.value[node], price.currency)
            if price.value < value <= price.value * _DEEPEST_CUT and not higher:
                return value, node
    return None, None
