"""Which of the amounts on an item's page is its price, if any is.

An amount is judged as on a card, and by its place on the page. "None of them" is one more candidate.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from math import exp, inf

from webominer.document import NONE, facts
from webominer.document.flow import BREAK
from webominer.document.tree import within
from webominer.mining.detail.options import OptionGroup, is_marked_chosen
from webominer.mining.detail.stock import Stock
from webominer.mining.detail.subject import Subject, is_in_a_teaser, is_streamed
from webominer.mining.detail.weights import PRICE
from webominer.mining.evidence import Evidence, held, weigh
from webominer.mining.phrases import Phrases
from webominer.mining.products import Card, Context, Span, pricing
from webominer.mining.products.amounts import Amount, card_amounts
from webominer.mining.products.pricing import Pricing, choose_prices
from webominer.vocabulary import item_words

PLACE = "placed as an item's price"
# The offer stands within this many characters of text before and after the title.
BEFORE_TITLE, AFTER_TITLE = 4000, 6000
_HALF_NEAR = 300  # characters from the title at which an amount counts as half near
_HALF_BESIDE = 80  # the same, from a buy button
_BUTTON_LABEL = 20  # characters
_MANY = 3  # headings, or amounts that are built alike
_LINE = 50  # characters beside an amount that may label it
_FAR_APART = 6  # times
_FIRST_STEP = re.compile(r"\s1\s?(?:\+|[-–]\s?\d+)\D{0,8}\Z")  # as in "1–9 pcs"
_OF_LATER_STEPS = ("multi-buy", "shipping", "extra")  # how "10+" is read, and wrongly "1+"
_OTHER_GOODS = Phrases(item_words.OTHER_GOODS)
_BID, _BID_COUNT = Phrases(item_words.CURRENT_BID), Phrases(item_words.BID_COUNT)
_CONVERTER = 3  # with more currencies than this, the page converts its price into the others
_IN_SCRIPT = re.compile(r"""rice\w{0,12}(?:\\?["']|&quot;)?\s?[:=]\s?(?:\\?["']|&quot;)?(\d{1,9}(?:\.\d{1,4})?)""")


@dataclass(frozen=True, slots=True)
class ShownPrice:
    """`pricing` has no price when none of the amounts is it. `chance` is the share of that choice among all.

    `places` is the evidence of each candidate's place, and `absence` that for none of them.
    """

    pricing: Pricing
    chance: float = 1.0
    places: Sequence[tuple[Amount, Evidence]] = ()
    absence: Evidence | None = None


def shown_price(
    context: Context, subject: Subject, groups: Sequence[OptionGroup], stock: Stock, declared: set[Decimal]
) -> ShownPrice:
    """`declared` are the prices that the page's data give for the item."""
    if not (spans := _spans_near_title(context, subject)):
        return ShownPrice(Pricing())
    card = Card.over(*spans)
    amounts = _in_one_currency(card_amounts(context, card))
    amounts = [one for one in amounts if context.tree.text_length(subject.start, one.mark.first) < AFTER_TITLE]
    _mend_roles(context, groups, amounts)
    places = dict(zip(amounts, _places(context, subject, groups, stock, declared, amounts), strict=True))
    for amount, place in places.items():
        amount.evidence[PLACE] = weigh(place, PRICE)
    chosen = choose_prices(context, [card], [amounts])[0]
    if not chosen.price:
        return ShownPrice(chosen)
    absence = held(
        {
            "none is the price": 1,
            "none is the declared price": declared and all(one.value not in declared for one in chosen.candidates),
            "none, as it is sold out": stock.availability(None, is_priced=False) == "OutOfStock",
        }
    )
    scores: dict[Decimal | None, float] = {None: weigh(absence, PRICE)}
    for amount in chosen.candidates:
        scores[amount.value] = max(weigh(amount.evidence, pricing.WEIGHTS), scores.get(amount.value, -inf))
    best = max(scores.values())
    # The declared prices of other variants are no rivals to a declared price.
    fellows = declared - {chosen.price.value} if chosen.price.value in declared else set()
    return ShownPrice(
        replace(chosen, price=None, regular=None, regular_node=None) if scores[None] == best else chosen,
        1 / sum(exp(score - best) for value, score in scores.items() if value not in fellows),
        [(amount, places[amount]) for amount in chosen.candidates],
        absence,
    )


def _spans_near_title(context: Context, subject: Subject) -> tuple[Span, ...]:
    """The subject's spans that have amounts within reach, less what stands before the first of those."""
    tree, spans = context.tree, []
    for start, stop in subject.spans:
        marks = [context.marks[at] for at in context.mark_range(start, stop)]
        near = [mark for mark in marks if -BEFORE_TITLE < tree.text_length(subject.start, mark.first) < AFTER_TITLE]
        if near:
            before = marks.index(near[0])
            spans.append((marks[before - 1].last + 1 if before else start, stop))
    return tuple(spans)


def _in_one_currency(amounts: list[Amount]) -> list[Amount]:
    is_converter = len({amount.currency for amount in amounts}) > _CONVERTER
    return [amount for amount in amounts if not is_converter or amount.currency == amounts[0].currency]


def _mend_roles(context: Context, groups: Sequence[OptionGroup], amounts: Sequence[Amount]) -> None:
    """Correct what a card's reading gets wrong on an item's page. Of options, the chosen or cheapest has the price."""
    flow = context.document.flow.string
    for amount in amounts:
        if is_streamed(context, context.tree.veil[amount.mark.first]):
            amount.evidence.pop("hidden", None)
        if _FIRST_STEP.search(flow[max(amount.mark.start - _LINE, 0) : amount.mark.start]):
            amount.evidence = {name: holds for name, holds in amount.evidence.items() if name not in _OF_LATER_STEPS}
    passed_over = []
    for group in groups:
        if not group.is_add_on and (priced := [choice for choice in group.choices if choice.price]):
            kept = group.selected or min(priced, key=lambda choice: choice.price or 0)
            spans = [choice.span for choice in priced if choice is not kept]
            passed_over += [one for one in amounts if any(start <= one.mark.first < stop for start, stop in spans)]
    current = [one for one in amounts if one.is_plain and not one.is_regular]
    if chosen := next(
        (one for one in current if is_marked_chosen(context, (one.mark.first, one.mark.first + 1))), None
    ):
        beside = (one for one in current if abs(one.mark.start - chosen.mark.start) < _HALF_BESIDE)
        passed_over += [one for one in beside if one.value != chosen.value]
    for amount in passed_over:
        amount.evidence |= {"in a control": 1, "in another option": 1}


def _places(
    context: Context,
    subject: Subject,
    groups: Sequence[OptionGroup],
    stock: Stock,
    declared: set[Decimal],
    amounts: Sequence[Amount],
) -> list[Evidence]:
    tree, title = context.tree, subject.start
    passed_over = [one.span for group in groups for one in group.choices if not one.is_selected]
    in_scripts = set(map(Decimal, _IN_SCRIPT.findall(context.document.html)))
    plain = (one for one in amounts if one.is_plain and one.mark.first > title and "hidden" not in one.evidence)
    first = next((one.value for one in plain if not one.is_regular), None)
    headings = [node for tag in ("h1", "h2", "h3") for node in tree.find(tag, title + 1, len(tree))]
    headings = sorted(node for node in headings if not context.mark_range(node, tree.end[node]))
    places = []
    for amount in amounts:
        node = amount.mark.first
        distance = tree.text_length(title, node)
        to_button = min((abs(tree.text_length(node, button)) for button in stock.buttons[:3]), default=None)
        is_in_row = len({one.value for one in amounts if one.is_like(amount)}) > _MANY
        tests = {
            "near the title": 1 / (1 + max(distance, -3 * distance) / _HALF_NEAR),
            "before the title": distance < 0,
            "the first plain amount": amount.value == first and distance < AFTER_TITLE / 3,
            "under other headings": min(len(within(headings, title, node)) / _MANY, 1.0),
            "one of a row of amounts": is_in_row and abs(distance) > _HALF_NEAR,
            "beside the buy button": to_button is not None and 1 / (1 + to_button / _HALF_BESIDE),
            "on the buy button": "in a control" in amount.evidence
            and to_button is not None
            and to_button < _BUTTON_LABEL,
            "hidden with the buy button": any(tree.veil[button] == tree.veil[node] != NONE for button in stock.buttons),
            "declared in the markup": amount.value in declared,
            "a price in the scripts": amount.value in in_scripts or 100 * amount.value in in_scripts,
            "far from the declared price": declared and all(_are_far_apart(amount.value, one) for one in declared),
            "in an option that is not chosen": any(start <= node < stop for start, stop in passed_over),
            "in a link": tree.anchor[node] != NONE,
            "in a teaser": is_in_a_teaser(context, subject, node),
            "in a menu or a dialog": tree.facts[node] & (facts.NAV | facts.DIALOG),
        }
        places.append(held(tests | _wording(context, subject, amount)))
    return places


def _are_far_apart(shown: Decimal, declared: Decimal) -> bool:
    """More than any discount or tax would make them, and not by a slip of the decimal point."""
    ratio = max(shown, declared) / min(shown, declared)
    return ratio > _FAR_APART and ratio not in (100, 1000)


def _wording(context: Context, subject: Subject, amount: Amount) -> dict[str, object]:
    """What the words before an amount say of it that only matters on an item's page."""
    tree, flow, mark = context.tree, context.document.flow, amount.mark
    before = flow.string[max(mark.start - _LINE, 0) : mark.start]
    line_start = mark.start - len(before.rpartition(BREAK)[2])
    label = flow.string[line_start : mark.start]
    if not label.strip() and line_start > 1:
        above = flow.node_at(line_start - 2)
        label = tree.value[above] if tree.facts[above] & facts.HEADING and above >= tree.end[subject.start] else ""
    other = _OTHER_GOODS.search(label.lower())
    links = [tree.anchor[flow.node_at(line_start)], *tree.find("a", flow.node_at(line_start), mark.first)]
    return {
        "the bid of an auction": _BID.search(before.lower())
        or _BID_COUNT.starts(flow.string[mark.stop : mark.stop + _LINE].lower().lstrip()),
        "labelled as other goods": other and other[0] not in subject.name.lower(),
        "after a link to other goods": any(
            link > subject.start
            and tree.end[link] <= mark.first
            and tree.text(link).count(" ") > 1
            and context.document.href(link)
            for link in links
        ),
    }
