"""Evidence on an amount from the amounts that play its part in the region's other cards."""

from collections import Counter, defaultdict
from collections.abc import Hashable

from webominer.mining.products.amounts import BASES, CONDITIONAL, Amount
from webominer.mining.products.cards import column_keys
from webominer.mining.products.context import Context
from webominer.mining.products.relations import ROUND_DISCOUNT, tax_rate

Rows = list[list[Amount]]  # each card's amounts

_STYLE_LEVELS = 3  # the elements around an amount whose classes say how it looks
_LEAST_TAX_PAIRS = 3


def add_column_evidence(context: Context, rows: Rows) -> None:
    """Add what is known before the amounts of each card are compared: how usual each column and currency is."""
    tree = context.tree
    keys = column_keys(tree, [[tree.parent[amount.mark.first] for amount in row] for row in rows])
    columns: defaultdict[Hashable, list[Amount]] = defaultdict(list)
    for row, row_keys in zip(rows, keys, strict=True):
        for amount, key in zip(row, row_keys, strict=True):
            columns[key].append(amount)
    prices_vary = len({amount.value for row in rows for amount in row}) > len(rows) / 2 > 2
    for column in columns.values():
        constant = prices_vary and len(column) > max(len(rows) / 2, 3) and len({a.value for a in column}) == 1
        for amount in column:
            amount.evidence["in every card"] = len(column) / len(rows)
            if constant and not {"stands alone", "labelled current"} & amount.evidence.keys():
                amount.evidence["same in every card"] = 1
    currencies = Counter(amount.currency for row in rows for amount in row)
    for row in rows if len(currencies) > 1 else ():
        main = max((amount.currency for amount in row), key=currencies.__getitem__, default=None)
        for amount in row:
            if amount.currency != main:
                amount.evidence["in another currency"] = 1
    _mark_unlabelled_tax(rows)


def _mark_unlabelled_tax(rows: Rows) -> None:
    """Where every card shows two current amounts that differ by one rate of tax, the lower is net."""
    pairs = []
    for row in rows if len(rows) >= _LEAST_TAX_PAIRS else ():
        current = sorted((one for one in row if one.is_plain and not one.is_regular), key=lambda one: one.value)
        if len(current) == 2 and (rate := tax_rate(current[0].value, current[1].value)):
            pairs.append((rate, current[0]))
        elif current:
            return
    rates, values = {rate for rate, _ in pairs}, {net.value for _, net in pairs}
    if len(rates) == 1 and len(values) >= _LEAST_TAX_PAIRS and ROUND_DISCOUNT not in rates:
        for _, net in pairs:
            net.evidence["lower by a rate of tax in every card"] = 1


def usual_basis(rows: Rows) -> set[str]:
    """The bases, such as per square metre, on which at least half of the cards state their only amount."""
    lone = Counter(basis for row in rows if len(row) == 1 for basis in BASES if basis in row[0].evidence)
    return {basis for basis, cards in lone.items() if 2 * cards >= len(rows)}


def compare_cards(context: Context, rows: Rows) -> None:
    """Add what the clear cards teach of the others: how the price, and how a conditional price, is marked up."""
    contested = [row for row in rows if len(row) > 1 and len({amount.value for amount in _contenders(row)}) > 1]
    if not contested:
        return
    unconditional = (row for row in rows if all(CONDITIONAL.isdisjoint(amount.evidence) for amount in row))
    lone = [row for row in map(_contenders, unconditional) if len({amount.value for amount in row}) == 1]
    usual = {style for row in lone for amount in row for style in _styles(context, amount)}
    for row in contested:
        likeness = [(len(usual.intersection(_styles(context, one))), one) for one in _contenders(row)]
        best = max(level for level, _ in likeness)
        closest = {amount.value for level, amount in likeness if level == best}
        for _, amount in likeness:
            if amount.value not in closest:
                amount.evidence["less like the other cards' price"] = min(len(lone) / 2, 1)
    _spread_conditions(rows, contested)


def _contenders(row: list[Amount]) -> list[Amount]:
    return [amount for amount in row if amount.is_plain and not amount.is_regular and "hidden" not in amount.evidence]


def _styles(context: Context, amount: Amount) -> list[Hashable]:
    """The amount's tag path with the class of the element around it, then of the two around it, and so on."""
    tree, node = context.tree, amount.mark.first
    styles: list[Hashable] = [tree.path[node]]
    for _ in range(_STYLE_LEVELS):
        node = max(tree.parent[node], 0)
        styles.append((styles[-1], tree.classes[node]))
    return styles


def _spread_conditions(rows: Rows, contested: Rows) -> None:
    """Mark the lower amount of a card that is marked up as only conditional prices are in the cards that have one."""
    telling = [row for row in rows if any(not CONDITIONAL.isdisjoint(amount.evidence) for amount in row)]
    conditional = {one.markup for row in telling for one in row if not CONDITIONAL.isdisjoint(one.evidence)}
    conditional -= {amount.markup for row in telling for amount in row if amount.is_plain}
    prices = {
        amount.markup
        for row in telling
        for amount in _contenders(row)
        if "not the lower of a pair" not in amount.evidence
    }
    for row in contested if conditional else ():
        lowest = min(contenders := _contenders(row), key=lambda amount: amount.value)
        unusual = [amount for amount in contenders if "less like the other cards' price" in amount.evidence]
        if lowest.markup in conditional and (
            lowest in unusual if unusual else any(one.markup in prices for one in contenders)
        ):
            lowest.evidence["built like a conditional price"] = 1
            for amount in contenders:
                if amount.markup in prices or (unusual and amount not in unusual):
                    amount.evidence.pop("not the lower of a pair", None)
