"""The amounts in a card, each with what its label, its formatting and its markup say it is."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import chain

from webominer.document import PriceMark, facts
from webominer.document.flow import BREAK
from webominer.document.tags import BLOCKS, FORMATTING
from webominer.mining.evidence import Evidence, is_marked_hidden
from webominer.mining.products import labels
from webominer.mining.products.cards import Card
from webominer.mining.products.context import TAG_LABEL, Context
from webominer.vocabulary import price_labels

_REACH = 48  # characters: a label is never longer
_MOST_AMOUNTS = 40
_PROSE = 70  # characters in one text node, beside the amount, that make it a sentence
_BOUNDARY = re.compile(r"[\x1f\x1e\n]")
_ICONS = frozenset(("i", "img", "svg"))
_QUANTITY_TIER = re.compile(r"\D{0,8}(\d{1,6}) ?(?:\+|[-–] ?\d)")
_MARKUP = {
    "marked regular": re.compile(price_labels.REGULAR_MARKUP),
    "marked current": re.compile(price_labels.CURRENT_MARKUP),
    "marked as an aside": re.compile(price_labels.ASIDE_MARKUP),
    "marked as a price": re.compile(price_labels.PRICE_MARKUP),
    "marked net": re.compile(price_labels.NET_MARKUP),
    "marked gross": re.compile(price_labels.GROSS_MARKUP),
    "marked as the highest": re.compile(price_labels.RANGE_END_MARKUP),
}

# The evidence that an amount is a regular price; that it is never the price; and that it is not the usual price.
REGULAR = frozenset(("struck through", "labelled regular", "marked regular"))
NEVER = frozenset(("saving", "shipping", "extra", "end of a range"))
CONDITIONAL = frozenset(
    ("for some buyers", "multi-buy", "beside a condition", "lowest of three tiers", "built like a conditional price")
)
ASIDES = frozenset(
    (
        *NEVER,
        *CONDITIONAL,
        *("net of tax", "per unit", "other sellers", "instalment", "marked as an aside", "difference of two others"),
        *("in a sentence", "in a control", "in another currency", "same in every card"),
    )
)
BASES = frozenset(("net of tax", "per unit", "instalment"))  # asides, but some goods are priced in no other way


@dataclass(slots=True, eq=False)
class Amount:
    mark: PriceMark
    value: Decimal
    currency: str | None
    evidence: Evidence
    markup: tuple[object, ...]  # equal for amounts that are marked up alike
    beside: int  # how many other characters its text node has
    before: str = ""  # its labels, as `labels.normal` gives them
    after: str = ""
    block: int = -1  # which of the card's groups of plain amounts it is in, if any

    @property
    def is_plain(self) -> bool:
        """Whether nothing says that it is other than the price or the regular price."""
        return ASIDES.isdisjoint(self.evidence)

    def is_like(self, other: "Amount") -> bool:
        """Whether both have one tag path, in elements of one class."""
        return self.markup[:2] == other.markup[:2]

    @property
    def is_regular(self) -> bool:
        return not REGULAR.isdisjoint(self.evidence)

    @property
    def is_former(self) -> bool:
        """Whether it is struck through or labelled "was", and so is more surely not paid than a regular price."""
        evidence = self.evidence
        return "struck through" in evidence or ("labelled regular" in evidence and labels.is_former(self.before))

    @property
    def is_tag(self) -> bool:
        """Whether it stands as a price tag does, and not among words as in a headline or a post."""
        is_worded = self.beside > TAG_LABEL * (1 if "amid unknown words" in self.evidence else 2)
        return "in a sentence" not in self.evidence and (not is_worded or "marked as a price" in self.evidence)


@lru_cache(maxsize=4096)
def _markup_evidence(scope: tuple[str, ...]) -> Evidence:
    """What the names of the elements around an amount say of it."""
    return dict.fromkeys(chain.from_iterable(map(_markup_roles, scope)), 1)


@lru_cache(maxsize=4096)
def _markup_roles(names: str) -> tuple[str, ...]:
    roles = [role for role, pattern in _MARKUP.items() if pattern.search(names)]
    if is_marked_hidden(names):
        roles.append("marked hidden")
    return tuple(roles)


class _CardAmounts:
    def __init__(self, context: Context, start: int, stop: int) -> None:
        self.context, self.tree, self.flow = context, context.tree, context.document.flow
        self.start, self.stop = start, stop
        self.marks = context.marks_in(start, stop)[:_MOST_AMOUNTS]
        self.values = [context.money.read_mark(mark) for mark in self.marks]

    def read(self) -> list[Amount]:
        amounts: list[Amount] = []
        for at, (mark, (value, currency)) in enumerate(zip(self.marks, self.values, strict=True)):
            if value:
                scope = self._scope(at)
                top = scope[-1] if scope else mark.first
                icons = [tag for tag in self.tree.tag[top : self.tree.end[top]] if tag in _ICONS]
                holder, names = self.context.markup(self.tree.parent[mark.first]), (*map(self.context.markup, scope),)
                markup = (self.tree.path[mark.first], holder, *icons, *names)
                amount = Amount(mark, value, currency, {}, markup, self.context.beside(mark))
                self._read_labels(amount, at, scope)
                if amounts and amount.before and amount.before == amounts[-1].after:
                    _part_label(amounts[-1], amount)
                self._read_setting(amount, names)
                amounts.append(amount)
        for amount in amounts:
            _weigh_labels(amount)
        return amounts

    def _read_labels(self, amount: Amount, at: int, scope: list[int]) -> None:
        before, after = self._label(at, scope)
        header = "" if before.strip() else self.context.headers.above(amount.mark.first)
        amount.before, amount.after = labels.normal(header or before), labels.normal(after)
        if header and (tier := _QUANTITY_TIER.match(header)):
            amount.before = ""
            if int(tier[1]) > 1:
                amount.evidence["multi-buy"] = 1

    def _read_setting(self, amount: Amount, names: tuple[str, ...]) -> None:
        """Add the evidence of the amount's markup, formatting and surroundings."""
        tree, mark, evidence = self.tree, amount.mark, amount.evidence
        evidence |= _markup_evidence(names)
        if (tree.facts[mark.first] | tree.facts[mark.last]) & facts.STRUCK or self._is_struck_by_style(mark):
            evidence["struck through"] = 1
        if tree.veil[mark.first] > self.start:
            evidence["hidden"] = 1
        if tree.facts[mark.first] & facts.CONTROL:
            evidence["in a control"] = 1
        if amount.beside > _PROSE or self._is_amid_prose(mark):
            evidence["in a sentence"] = 1

    def _is_struck_by_style(self, mark: PriceMark) -> bool:
        """A lone amount is the price whatever a style says, for the style may hold only on some screens."""
        return len(self.marks) > 1 and self.context.document.styles.strikes(mark.first)

    def _is_amid_prose(self, mark: PriceMark) -> bool:
        """Whether the amount is set off, as in bold, within a long text."""
        tree, holder = self.tree, self.tree.parent[mark.first]
        if tree.tag[holder] not in FORMATTING or tree.end[holder] >= len(tree):
            return False
        sides = (
            len(tree.value[node]) for node in (holder - 1, tree.end[holder]) if tree.parent[node] == tree.parent[holder]
        )
        return sum(sides) > 2 * _PROSE

    def _scope(self, at: int) -> list[int]:
        """The ancestors, lowest first, that hold this amount, its copies and a short label, but no other amount."""
        tree, mark, value = self.tree, self.marks[at], self.values[at][0]
        floor, ceiling = self.start - 1, self.stop
        for other in range(len(self.marks)):
            if self.values[other][0] == value:
                continue
            if other > at:
                ceiling = self.marks[other].first
                break
            floor = self.marks[other].last
        node = tree.common_ancestor(mark.first, mark.last)
        node = tree.parent[node] if tree.value[node] else node
        if node <= floor or tree.end[node] > ceiling:
            return []
        scope, floor = [node], max(floor, self.start)
        while (node := tree.parent[node]) > floor and tree.end[node] <= ceiling:
            if tree.text_length(node) > 2 * _REACH or (tree.has("img", node) and tree.has("a", node)):
                break
            scope.append(node)
        return scope

    def _label(self, at: int, scope: list[int]) -> tuple[str, str]:
        """The words before and after the amount that belong to it."""
        flow, mark = self.flow, self.marks[at]
        previous = self.marks[at - 1] if at else None
        following = self.marks[at + 1] if at + 1 < len(self.marks) else None
        low = max(previous.stop if previous else flow.offset(self.start), mark.start - _REACH)
        high = min(following.start if following else flow.offset(self.stop), mark.stop + _REACH)
        start, stop = self._label_range(mark, scope)
        inner_low, inner_high = max(low, flow.offset(start)), min(high, flow.offset(stop))
        before = flow.string[inner_low : mark.start].rpartition(BREAK)[2]
        after = flow.string[mark.stop : inner_high].partition(BREAK)[0]
        if following and high == following.start and after.rstrip().endswith(("(", "+")):
            after = ""
        if not before.strip():
            before = self._label_outside(low, mark.start, inner_low)
        if not after.strip() and high > mark.stop + 1:
            outside = flow.string[mark.stop : high].lstrip() if inner_high < high else ""
            inside = flow.string[mark.stop : inner_high].lstrip().partition(BREAK)[0]
            same_line = flow.string[mark.stop : mark.stop + 1] != BREAK
            if labels.names_a_rate(labels.normal(outside.partition(BREAK)[0] or inside)):
                after = outside.partition(BREAK)[0] or inside
            elif labels.is_qualifier(labels.normal(inside)) or (
                same_line and not following and labels.is_qualifier(labels.normal(outside))
            ):
                after = inside or outside
        return before, after

    def _label_range(self, mark: PriceMark, scope: list[int]) -> tuple[int, int]:
        """The scope, and the running text that it is set in; but not a name that shares its element."""
        tree = self.tree
        if not scope:
            return mark.first, mark.last + 1
        start, stop = scope[-1], tree.end[scope[-1]]
        if tree.tag[start] not in BLOCKS:
            parent = tree.parent[start]
            stop += stop < tree.end[parent] and bool(tree.value[stop]) and tree.parent[stop] == parent
            start -= bool(tree.value[start - 1]) and tree.parent[start - 1] == parent
        opens_with_name = tree.text_length(scope[-1], mark.first) > _REACH * 2 // 3
        return mark.first if opens_with_name else start, stop

    def _label_outside(self, low: int, at: int, in_scope: int) -> str:
        """The text just before, in an element of its own, when it reads as a label and not as a badge or a name."""
        flow = self.flow
        gap = flow.string[low:at].rstrip()
        pieces = _BOUNDARY.split(gap)
        if len(pieces) < 2 or len(text := pieces[-1]) > _REACH * 2 // 3:
            return ""
        node = flow.node_at(low + len(gap) - 1)
        if self.tree.facts[node] & facts.HEADING or self.tree.anchor[node] != self.tree.anchor[flow.node_at(at)]:
            return ""
        if text.endswith(":") or labels.is_label(labels.normal(text)):
            return text
        return (
            text if low + len(gap) > in_scope and "%" not in text and not labels.SHIPPING.search(text.lower()) else ""
        )


def _part_label(first: Amount, second: Amount) -> None:
    """Give the words between two amounts to one of them, where they would say the same of both."""
    shared = set(labels.roles_after(first.after)).intersection(labels.roles_before(second.before))
    if not shared:
        return
    if shared & {"labelled regular", "with tax"}:
        is_of_first = first.value > second.value
    else:
        is_of_first = first.value < second.value or "per unit" in shared
    if is_of_first:
        second.before = ""
    else:
        first.after = ""


def _weigh_labels(amount: Amount) -> None:
    evidence = amount.evidence
    roles = labels.roles_before(amount.before) + labels.roles_after(amount.after)
    for role in roles:
        evidence[role] = 1
    if "in a sentence" in evidence:
        return
    if not (amount.before or amount.after):
        evidence["stands alone"] = 1
    elif not roles and labels.has_unknown_words(amount.before, amount.after):
        evidence["amid unknown words"] = 1


def card_amounts(context: Context, card: Card) -> list[Amount]:
    return [amount for start, stop in card.spans for amount in _CardAmounts(context, start, stop).read()]
