"""Evidence on an amount from the other amounts of its card: ranges, copies, tax, units, conditions and order."""

import re
from collections.abc import Collection, Iterator, Set
from decimal import Decimal
from itertools import combinations, pairwise, permutations

from webominer.document import facts
from webominer.document.flow import BREAK, as_shown
from webominer.document.tree import within
from webominer.mining.phrases import Phrases
from webominer.mining.products import labels
from webominer.mining.products.amounts import ASIDES, BASES, NEVER, REGULAR, Amount
from webominer.mining.products.cards import Card
from webominer.mining.products.context import Context
from webominer.vocabulary.currencies import QUARTER_TAX_CURRENCIES
from webominer.vocabulary.price_labels import RANGE_JOINS
from webominer.vocabulary.units import UNITS

# Unlabelled amounts further apart than this are not a sale price and a regular price.
DEEPEST_CUT = 8
BLOCK_GAP = 28  # letters between two amounts of one block: room for a label, not for a sentence
_COPY_GAP = 24  # characters between an amount and its copy
_LONGEST_NOTE = 70
_LOGO_REACH = 5  # nodes between an amount and a logo that marks it
# The rates of value-added tax in use, in per cent.
_TAX_RATES = (2.1, 2.6, 3.8, 5.5, 7.7, 8.1, 13.5, 25.5, 27, *range(4, 26))
ROUND_DISCOUNT = 25  # a fifth off looks like this rate of tax
_RANGE_JOINS = Phrases(RANGE_JOINS)
_LETTERS = re.compile(r"[^\W\d]")
_PERCENT = re.compile(r"(\d{1,2})(?:[.,]\d+)?\s?%|%(\d{1,2})")
_SIZE = re.compile(r"(?:(\d{1,3}) ?[x×] ?)?(\d{1,5}(?:[.,]\d{1,3})?) ?([^\W\d]{1,6})\b")
_UNSURE = frozenset(("amid unknown words", "marked hidden"))
_MOST_TAXED = 1.28  # times the net price
_FEWEST_INSTALMENTS = 3
_SHARED_BY_COPIES = ("saving", "instalment", "for some buyers", "shipping", "multi-buy")


def relate(context: Context, card: Card, amounts: list[Amount], name: Collection[int], usual_basis: Set[str]) -> None:
    """Add the evidence to the amounts.

    `name` holds the text nodes of the product's name, which labels nothing. `usual_basis` is that of the other cards.
    """
    _drop_contradicted_hints(amounts)
    if len(amounts) > 1:
        _mark_ranges(context, amounts)
        _share_labels(amounts)
    if len({amount.value for amount in amounts}) > 1:
        _mark_net_and_gross(context, card, amounts)
        _mark_unit_prices(context, card, amounts)
        _share_basis(amounts, usual_basis)
        _mark_conditions(context, card, amounts, name)
        _restore_open_price(context, amounts)
    for place, block in enumerate(_blocks(context, amounts, name)):
        if len(block) > 1:
            _compare(context, card, block)
        for amount in block:
            amount.block = place
            amount.evidence["in a later block" if place else "in the first block"] = 1
        block[0].evidence["first of its block"] = 1


def _drop_contradicted_hints(amounts: list[Amount]) -> None:
    """Disbelieve a class that leaves the card with no current price, or calls its lowest amount the former one."""
    hinted = [one for one in amounts if "marked as an aside" in one.evidence or "marked regular" in one.evidence]
    if not hinted:
        return
    if not any(one.is_plain and not one.is_regular for one in amounts):
        unlabelled = [one for one in hinted if ASIDES & one.evidence.keys() == {"marked as an aside"}]
        if unlabelled:
            del max(unlabelled, key=lambda one: (not one.is_regular, one.value)).evidence["marked as an aside"]
    current = [one.value for one in amounts if one.is_plain and not one.is_regular and "stands alone" in one.evidence]
    for amount in hinted:
        if current and amount.value < min(current):
            amount.evidence.pop("marked regular", None)


def _mark_ranges(context: Context, amounts: list[Amount]) -> None:
    """Mark the high end of "$20 – $40", and its copies."""
    flow, ends = context.document.flow.string, set[tuple[Decimal, bool]]()
    for low, high in pairwise(amounts):
        if high.value <= low.value or ("struck through" in low.evidence) != ("struck through" in high.evidence):
            continue
        between = labels.normal(as_shown(flow[low.mark.stop : high.mark.start][: _COPY_GAP + 1]))
        # Both ends may carry one label, as in "€20 / m – €40 / m".
        join = between.removeprefix(high.after).strip()
        is_joined = _RANGE_JOINS.is_only(between.rstrip(":")) or _RANGE_JOINS.is_only(join)
        if is_joined or ("marked as the highest" in high.evidence and not high.is_regular):
            high.evidence.pop("saving", None)
            high.evidence["end of a range"] = low.evidence["start of a range"] = 1
            ends.add((high.value, "struck through" in high.evidence))
            for role in labels.roles_after(high.after):  # "$20 – $40 for members"
                low.evidence[role] = 1
    for amount in amounts if ends else ():
        if (amount.value, False) in ends and not amount.is_regular and "start of a range" not in amount.evidence:
            amount.evidence["end of a range"] = 1


def _share_labels(amounts: list[Amount]) -> None:
    """Label a copy for screen readers as its twin is, unless it is the price and a fee or saving just equals it."""
    for first, second in combinations(amounts, 2):
        if first.value == second.value and (gap := second.mark.start - first.mark.stop) < _COPY_GAP:
            others = [one for one in amounts if one.value != first.value and one.is_plain and not one.is_regular]
            for role in _SHARED_BY_COPIES + ("per unit",) * (gap < 2) if others else ():
                if role in first.evidence or role in second.evidence:
                    first.evidence[role] = second.evidence[role] = 1


def tax_rate(net: Decimal, gross: Decimal) -> float | None:
    """The rate of tax in use that turns one amount into the other, but for rounding."""
    low, high = float(net), float(gross)
    if not low < high < _MOST_TAXED * low:
        return None
    rounding = 0.011 if net % 1 or gross % 1 or net < 100 else 1
    rate = min(_TAX_RATES, key=lambda rate: abs(low * (1 + rate / 100) - high))
    return rate if abs(low * (1 + rate / 100) - high) <= rounding else None


def _mark_net_and_gross(context: Context, card: Card, amounts: list[Amount]) -> None:
    """Of two amounts that differ by a tax which the card names, the lower is net, wherever the labels stand."""
    flow, said = context.document.flow, [_tax_said(amount) for amount in amounts]
    notes = context.tax_notes.between(flow.offset(card.start), flow.offset(card.stop))
    names_both = len({note.is_included for note in notes}.union(*said)) == 2
    if not (names_both or any(said)):
        return
    pairs = []
    for (net, of_net), (gross, of_gross) in permutations(zip(amounts, said, strict=True), 2):
        if net.value >= gross.value or (gross.is_regular and not net.is_regular) or "end of a range" in gross.evidence:
            continue
        is_named = names_both or (of_net != of_gross and (False in of_net or True in of_gross))
        are_the_two = names_both and len(amounts) == 2 and gross.value < 2 * net.value
        if are_the_two or (is_named and tax_rate(net.value, gross.value)):
            pairs.append((net, gross))
    grosses = {gross.value for _, gross in pairs}
    for net, gross in pairs:
        if net.value not in grosses:  # else it is the sale price, whose cut only happens to be a rate of tax
            net.evidence.pop("with tax", None)
            gross.evidence.pop("net of tax", None)
            net.evidence["net of tax"] = gross.evidence["with tax"] = 1


def _share_basis(amounts: list[Amount], usual: Set[str]) -> None:
    """In "Was £60, £48 ex VAT" the label holds for both, so the former price must not win for lack of it."""
    priced = [one for one in amounts if NEVER.isdisjoint(one.evidence)]
    if len({one.value for one in priced}) != 2:
        return
    current = min(priced, key=lambda one: one.value)
    basis, formers = ASIDES & current.evidence.keys(), [one for one in priced if one.value > current.value]
    if not basis or not basis <= BASES or current.is_regular or not all(one.is_regular for one in formers):
        return
    for former in formers:
        if _has_basis(former, current, basis, is_usual=basis <= usual):
            former.evidence |= dict.fromkeys(basis, 1)


def _has_basis(former: Amount, current: Amount, basis: Set[str], *, is_usual: bool) -> bool:
    """Whether the higher amount is on the current one's basis, and is not its gross price, its total or a pack's."""
    if "net of tax" in basis and True in _tax_said(former):
        return False
    if "instalment" in basis and former.value >= _FEWEST_INSTALMENTS * current.value:
        return False
    if former.is_former:
        return True
    # Some shops call what is paid their "regular" price, beside its net price, unit price or instalment.
    return not _may_be_gross(former, current) if basis == {"net of tax"} else is_usual


def _may_be_gross(former: Amount, net: Amount) -> bool:
    """A class is a weak sign of a former price, so against it any step as small as a tax may be one."""
    rate = tax_rate(net.value, former.value)
    if rate == ROUND_DISCOUNT:
        return net.currency in QUARTER_TAX_CURRENCIES
    return bool(rate) or ("labelled regular" not in former.evidence and former.value / net.value < _MOST_TAXED)


def _tax_said(amount: Amount) -> set[bool]:
    """True where its labels or markup speak of a price with tax, and False of one without."""
    text, evidence = f"{amount.before} | {amount.after}", amount.evidence
    said = set(labels.tax_bases(text))
    if "marked gross" in evidence or "marked net" in evidence:
        said.add("marked gross" in evidence)
    return said


def _mark_unit_prices(context: Context, card: Card, amounts: list[Amount]) -> None:
    """Mark an amount with words beside it that is another divided by the pack's pieces, weight or volume."""
    current = [amount for amount in amounts if amount.is_plain and not amount.is_regular]
    for amount in current if len(current) > 1 else ():
        others = [one.value for one in current if one.value != amount.value and "per unit" not in one.evidence]
        if labels.is_per_piece(amount.after):
            is_rate = any(_is_multiple(whole, amount.value) for whole in others)
        elif "amid unknown words" in amount.evidence or amount.after.startswith("/"):
            shares = list(_shares_of_pack(context.document.flow.span(card.start, card.stop)))
            is_rate = any(
                abs(float(whole) * share - float(amount.value)) <= 0.011 for whole in others for share in shares
            )
        else:
            continue
        if is_rate:
            amount.evidence["per unit"] = 1


def _is_multiple(whole: Decimal, piece: Decimal) -> bool:
    count = round(whole / piece)
    return count > 1 and abs(whole / count - piece) <= Decimal("0.01")


def _shares_of_pack(text: str) -> Iterator[float]:
    """What a kilogram or litre, and a tenth of one, are of each size that the text names."""
    for count, number, unit in _SIZE.findall(text[:600].lower()):
        _, dimension, size = UNITS.get(unit, ("", "", 0.0))
        if dimension in ("mass", "volume") and (total := int(count or 1) * float(number.replace(",", ".")) * size):
            yield from (1000 / total, 100 / total)


def _mark_conditions(context: Context, card: Card, amounts: list[Amount], name: Collection[int]) -> None:
    """Mark an amount that undercuts another on a condition named anywhere in its label, or by a note or logo."""
    for lower, amount in pairwise(amounts):
        # A card's price is never the dearer, so a label that stands between the two is of the one before it.
        is_between = amount.mark.start - lower.mark.stop <= len(amount.before) + 3 and not amount.before.endswith(":")
        is_of_lower = is_between and lower.is_plain and not lower.is_regular and lower.value < amount.value
        if is_of_lower and "for some buyers" in labels.roles_before(amount.before):
            lower.evidence["for some buyers"] = amount.evidence.pop("for some buyers", 1)
    standing = [amount for amount in amounts if amount.is_plain and "struck through" not in amount.evidence]
    for amount in standing:
        higher = [other for other in standing if amount.value < other.value <= DEEPEST_CUT * amount.value]
        if not higher or amount.is_regular:
            continue
        if role := labels.condition_in(amount.before) or labels.condition_in(amount.after.partition(":")[0]):
            amount.evidence[role] = 1
        elif labels.opens_a_condition(amount.after):
            amount.evidence["beside a condition"] = 1
        elif not all(other.is_regular for other in higher):
            notes = _notes_beside(context, card, amount, name)
            if any(labels.condition_in(labels.normal(note)) and _fits(note, amount, higher) for note in notes):
                amount.evidence["beside a condition"] = 1


def _restore_open_price(context: Context, amounts: list[Amount]) -> None:
    """Where the only current amount is labelled for members on its own line, all others pay the struck one."""
    if any(one.is_plain and not one.is_regular for one in amounts):
        return
    flow = context.document.flow.string
    for amount in (one for one in amounts if "for some buyers" in one.evidence and NEVER.isdisjoint(one.evidence)):
        start, stop = amount.mark.start, amount.mark.stop
        line = (
            flow[max(start - _COPY_GAP, 0) : start].rpartition(BREAK)[2]
            + flow[stop : stop + _COPY_GAP].partition(BREAK)[0]
        )
        struck = [
            one for one in amounts if one.is_plain and "struck through" in one.evidence and one.value > amount.value
        ]
        if struck and labels.names_a_membership(labels.normal(line)):
            evidence = min(struck, key=lambda one: one.value).evidence
            for name in REGULAR:
                evidence.pop(name, None)
            evidence["struck only for members"] = 1
            return


def _notes_beside(context: Context, card: Card, amount: Amount, name: Collection[int]) -> Iterator[str]:
    """The nearest text on either side that has no amount of its own, and the descriptions of logos close by."""
    tree, mark = context.tree, amount.mark
    before, after = within(tree.texts, card.start, mark.first)[-3:], within(tree.texts, mark.last + 1, card.stop)[:3]
    for side in (reversed(before), after):
        for node in side:
            text = tree.value[node]
            if node in name or tree.facts[node] & (facts.HEADING | facts.CONTROL) or _is_priced(context, node):
                break
            if len(text) <= _LONGEST_NOTE and tree.veil[node] <= card.start:
                yield text
            if len(text) > 9:  # a short one, such as "each" or "-10%", may stand between
                break
    for node in range(max(mark.first - _LOGO_REACH, card.start + 1), min(mark.last + _LOGO_REACH, card.stop)):
        if tree.tag[node] in ("img", "svg", "i") and not within(tree.texts, *sorted((node, mark.first)))[2:]:
            described = " ".join(tree.attr_values(node, ("alt", "title", "aria-label")))
            if len(described) <= _LONGEST_NOTE / 2 and not (name and described.startswith(tree.value[min(name)][:8])):
                yield described or re.sub(r"[\W_]+", " ", tree.attr(node, "src").rpartition("/")[2][:40])


def _is_priced(context: Context, node: int) -> bool:
    """Whether the text, or the short line that it is part of, holds an amount."""
    tree = context.tree
    holder = tree.parent[node]
    marks = context.mark_range(holder, tree.end[holder])
    if len(marks) == 1:
        return True
    return any(context.marks[at].first <= node <= context.marks[at].last for at in marks)


def _fits(note: str, amount: Amount, higher: list[Amount]) -> bool:
    """Whether the note's percentage, if it has one, is this amount's discount: else it is another promotion."""
    cuts = _percentages(note)
    return not cuts or any(_is_cut(amount.value, other.value, cuts) for other in higher)


def _percentages(text: str) -> list[int]:
    return [int(before or after) for before, after in _PERCENT.findall(text)] if "%" in text else []


def _is_cut(low: Decimal, high: Decimal, cuts: list[int]) -> bool:
    return any(abs(100 * (1 - low / high) - cut) <= 1 for cut in cuts)


def _blocks(context: Context, amounts: list[Amount], name: Collection[int]) -> list[list[Amount]]:
    """The groups of plain amounts that stand together. Each states one offer."""
    blocks, previous = [list[Amount]()], None
    for amount in amounts:
        if previous and blocks[-1] and _starts_block(context, blocks[-1], previous, amount, name):
            blocks.append([])
        evidence, previous = amount.evidence, amount
        is_misplaced = evidence.get("placed as an item's price", 0) < 0
        if amount.is_plain and "hidden" not in evidence and not is_misplaced:
            blocks[-1].append(amount)
    return [block for block in blocks if block]


def _starts_block(
    context: Context, block: list[Amount], previous: Amount, amount: Amount, name: Collection[int]
) -> bool:
    current = [one for one in block if not one.is_regular]
    if not current:
        return False
    between = context.document.flow.string[previous.mark.stop : amount.mark.start]
    letters = len(_LETTERS.findall(between[:400]))
    # A promotion repeats the price just given, struck through, beside what some buyers would pay.
    restates = "struck through" in amount.evidence and block[-1] is current[-1] and block[-1].value == amount.value
    is_next_row = letters > 3 and len(block) > len(current) and amount.is_like(block[0])
    return (
        letters > BLOCK_GAP
        or any(previous.mark.last < node < amount.mark.first for node in name)
        or (restates and "marked as a price" in block[-1].evidence)
        or (is_next_row and amount.value != block[0].value)
    )


def _compare(context: Context, card: Card, block: list[Amount]) -> None:
    """Add the evidence that needs no language: differences, percentages and order."""
    values = sorted({amount.value for amount in block})
    if len(values) < 2:
        return
    # Words that we cannot read may say "for members" or "per kilo", and a class may hide: a bare amount beats both.
    sure = [amount for amount in block if _UNSURE.isdisjoint(amount.evidence)]
    paired = {amount.value for amount in (block if all(one.is_regular for one in sure) else sure)}
    cuts = _percentages(context.document.flow.span(card.start, card.stop))
    fitting = [low for low in values[:-1] if _is_cut(low, values[-1], cuts)]
    roles = [(value, "fits the discount shown") for value in fitting]
    if len(values) == 3 and values[0] + values[1] == values[2]:
        coverage = {amount.value: amount.evidence["in every card"] for amount in block}
        saving = min(values[:2], key=lambda value: (value in fitting, coverage[value], value))
        roles.append((saving, "difference of two others"))
        values.remove(saving)
    elif len(values) == len(paired) == 3 and _are_tiers(block, values):
        roles.append((values.pop(0), "lowest of three tiers"))
    paired.update(fitting)
    roles += [(value, "lower, but amid unknown words or hidden") for value in values[:-1] if value not in paired]
    if lower := [value for value in values[:-1] if value * DEEPEST_CUT >= values[-1] and value in paired]:
        roles += [(value, "not the lower of a pair") for value in values if value != lower[0]]
    for value, role in roles:
        for amount in block:
            if amount.value == value:
                amount.evidence[role] = 1


def _are_tiers(block: list[Amount], values: list[Decimal]) -> bool:
    """Whether these are a store card's price, everyone's price and the regular price, in that order or its reverse."""
    shown = list(dict.fromkeys(amount.value for amount in block))
    middle_is_old = any(amount.is_regular for amount in block if amount.value == values[1])
    alike = len({amount.markup[0] for amount in block if amount.value != values[2]}) == 1
    return shown in (values, values[::-1]) and alike and not middle_is_old and 4 * values[0] > 3 * values[1]
