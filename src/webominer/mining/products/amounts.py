"""The amounts in a card, each with what its label, its formatting and its markup say it is."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from webominer.document import PriceMark, facts
from webominer.document.flow import BREAK, as_shown
from webominer.document.tags import BLOCKS, FORMATTING
from webominer.mining.evidence import Evidence, is_marked_hidden
from webominer.mining.phrases import Phrases
from webominer.mining.products.cards import Card
from webominer.mining.products.context import TAG_LABEL, Context
from webominer.vocabulary import price_labels as labels

_REACH = 48  # characters: a label is never longer
_MOST_AMOUNTS = 40
_PROSE = 70  # characters in one text node, beside the amount, that make it a sentence
_DIGITS = re.compile(r"\d+")
_BOUNDARY = re.compile(r"[\x1f\x1e\n]")
_ICONS = frozenset(("i", "img", "svg"))
_QUANTITY_TIER = re.compile(r"\D{0,8}(\d{1,6}) ?(?:\+|[-–] ?\d)")
_PUNCTUATION = " :*()[]|,.-–"

_CURRENT, _NEUTRAL = (
    Phrases(labels.CURRENT),
    Phrases(labels.NEUTRAL, labels.CURRENT, labels.NOT_A_CHARGE, labels.SHIPPING),
)
_TAX = Phrases(labels.TAX)
_SHIPPING, _NOT_A_CHARGE = Phrases(labels.SHIPPING), Phrases(labels.NOT_A_CHARGE)
# For each role: the phrases, and how many characters may stand between one and the amount.
_BEFORE = {
    "labelled regular": (Phrases(labels.REGULAR_BEFORE), 14),
    "saving": (Phrases(labels.SAVING_BEFORE), 9),
    "instalment": (Phrases(labels.INSTALMENT_BEFORE), 22),
    "per unit": (Phrases(labels.UNIT_BEFORE), 10),
    "multi-buy": (Phrases(labels.MULTI_BUY_BEFORE), 6),
    "for members": (Phrases(labels.MEMBER), 16),
    "other sellers": (Phrases(labels.OTHER_SELLERS), 20),
    "extra": (Phrases(labels.EXTRA), 20),
    "net of tax": (Phrases(labels.NET_OF_TAX), 1),
}
_AFTER = {
    "labelled regular": (Phrases(labels.REGULAR_AFTER), 0),
    "saving": (Phrases(labels.SAVING_AFTER), 0),
    "instalment": (Phrases(labels.INSTALMENT_AFTER), 1),
    "per unit": (Phrases(labels.UNIT_AFTER), 1),
    "multi-buy": (Phrases(labels.MULTI_BUY_AFTER), 5),
    "for members": (_BEFORE["for members"][0], 10),
    "other sellers": (_BEFORE["other sellers"][0], 8),
    "extra": (_BEFORE["extra"][0], 8),
    "net of tax": (_BEFORE["net of tax"][0], 1),
}
_MARKUP = {
    "marked regular": re.compile(labels.REGULAR_MARKUP),
    "marked current": re.compile(labels.CURRENT_MARKUP),
    "marked as an aside": re.compile(labels.ASIDE_MARKUP),
    "marked as a price": re.compile(labels.PRICE_MARKUP),
}


@dataclass(slots=True)
class Amount:
    mark: PriceMark
    value: Decimal
    currency: str | None
    evidence: Evidence
    markup: tuple[object, ...]  # equal for amounts that are marked up alike
    beside: int  # how many other characters its text node has

    @property
    def is_tag(self) -> bool:
        """It stands as a price tag does, and not among words as in a headline or a post."""
        is_worded = self.beside > TAG_LABEL * (1 if "amid unknown words" in self.evidence else 2)
        return "in a sentence" not in self.evidence and (not is_worded or "marked as a price" in self.evidence)


@lru_cache(maxsize=4096)
def _label_roles(before: str, after: str) -> tuple[str, ...]:
    # In "Save 20% $48" the percentage has used up the label.
    bare_before, bare_after = before.rpartition("%")[2].rstrip(_PUNCTUATION), after.lstrip(_PUNCTUATION)
    roles = [role for role, (phrases, slack) in _BEFORE.items() if phrases.ends(bare_before, slack)]
    # A label that ends in a colon introduces what follows it.
    if not after.endswith(":"):
        for role, (phrases, slack) in _AFTER.items():
            if (found := phrases.search(bare_after)) and found.start() <= slack:
                roles.append(role)
    if _CURRENT.ends(bare_before, 7) and not {"labelled regular", "for members", "instalment"} & set(roles):
        roles = [role for role in roles if role != "saving" or not _CURRENT.ends(bare_before)] + ["labelled current"]
    charge_after = (found := _SHIPPING.search(bare_after)) and found.start() <= 10 and bare_after[0] not in "+&"
    charge_before = _SHIPPING.ends(bare_before, 18)
    if (charge_after and not _NOT_A_CHARGE.search(after)) or charge_before or before.endswith("+"):
        roles.append("shipping")
    if _TAX.is_all(before):
        roles.append("extra")
    if before.endswith(("-", "−")) and not before[:-1].strip(_PUNCTUATION):
        roles.append("saving")
    return tuple(roles)


@lru_cache(maxsize=4096)
def _has_unknown_words(before: str, after: str) -> bool:
    leading, trailing = (sum(map(str.isalpha, _NEUTRAL.sub("", text))) for text in (before, after))
    return leading > 3 or trailing > 8


@lru_cache(maxsize=4096)
def _markup_roles(names: str) -> tuple[str, ...]:
    roles = [role for role, pattern in _MARKUP.items() if pattern.search(names)]
    if is_marked_hidden(names):
        roles.append("marked hidden")
    return tuple(roles)


def _normal(text: str) -> str:
    """Every number becomes 1, so that the labels of all cards are one entry in the cache."""
    return _DIGITS.sub("1", " ".join(_BOUNDARY.sub(" ", text).lower().replace("×", "x").split()))


class _CardAmounts:
    def __init__(self, context: Context, start: int, stop: int) -> None:
        self.context, self.tree, self.flow = context, context.tree, context.document.flow
        self.start, self.stop = start, stop
        self.marks = [context.marks[index] for index in context.mark_range(start, stop)[:_MOST_AMOUNTS]]
        self.values = [context.money.read_mark(mark) for mark in self.marks]

    def read(self) -> list[Amount]:
        amounts = []
        for at, (mark, (value, currency)) in enumerate(zip(self.marks, self.values, strict=True)):
            if value:
                scope = self._scope(at)
                top = scope[-1] if scope else mark.first
                icons = [tag for tag in self.tree.tag[top : self.tree.end[top]] if tag in _ICONS]
                markup = (self.tree.path[mark.first], *icons, *map(self.context.markup, scope))
                amounts.append(
                    Amount(mark, value, currency, self._evidence(at, scope), markup, self.context.beside(mark))
                )
        return amounts

    def _evidence(self, at: int, scope: list[int]) -> Evidence:
        tree, mark = self.tree, self.marks[at]
        before, after = self._label(at, scope)
        header = "" if before.strip() else self.context.headers.above(mark.first)
        before, after = _normal(header or before), _normal(after)
        if tier := _QUANTITY_TIER.match(header):
            before = ""
        roles = _label_roles(before, after) + ("multi-buy",) * bool(tier and int(tier[1]) > 1)
        evidence = dict.fromkeys(roles, 1.0)
        for node in scope:
            evidence.update(dict.fromkeys(_markup_roles(self.context.markup(node)), 1.0))
        if at and self._joins_range(at):
            evidence.pop("saving", None)
            evidence["end of a range"] = 1
        if (tree.facts[mark.first] | tree.facts[mark.last]) & facts.STRUCK:
            evidence["struck through"] = 1
        if tree.veil[mark.first] > self.start:
            evidence["hidden"] = 1
        if tree.facts[mark.first] & facts.CONTROL:
            evidence["in a control"] = 1
        if self.context.beside(mark) > _PROSE or self._is_amid_prose(mark):
            evidence["in a sentence"] = 1
        elif not (before or after):
            evidence["stands alone"] = 1
        elif not roles and _has_unknown_words(before, after):
            evidence["amid unknown words"] = 1
        return evidence

    def _is_amid_prose(self, mark: PriceMark) -> bool:
        """A price set in bold is still part of the long text on both sides of it."""
        tree, holder = self.tree, self.tree.parent[mark.first]
        if tree.tag[holder] not in FORMATTING or tree.end[holder] >= len(tree):
            return False
        sides = (
            len(tree.value[node]) for node in (holder - 1, tree.end[holder]) if tree.parent[node] == tree.parent[holder]
        )
        return sum(sides) > 2 * _PROSE

    def _joins_range(self, at: int) -> bool:
        between = as_shown(self.flow.string[self.marks[at - 1].stop : self.marks[at].start])
        return between.lower() in labels.RANGE_JOINS and self.values[at][0] > self.values[at - 1][0]

    def _scope(self, at: int) -> list[int]:
        """The ancestors, lowest first, that hold this amount, its copies and a short label, but no other amount."""
        tree, mark, value = self.tree, self.marks[at], self.values[at][0]
        floor = next((self.marks[i].last for i in range(at - 1, -1, -1) if self.values[i][0] != value), self.start - 1)
        later = (self.marks[i].first for i in range(at + 1, len(self.marks)) if self.values[i][0] != value)
        ceiling = next(later, self.stop)
        node = tree.common_ancestor(mark.first, mark.last)
        node = tree.parent[node] if tree.value[node] else node
        scope = [node] if node > floor and tree.end[node] <= ceiling else []
        while scope and (node := tree.parent[node]) > max(floor, self.start) and tree.end[node] <= ceiling:
            if tree.text_length(node) > 2 * _REACH or (tree.find("img", node) and tree.find("a", node)):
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
        if not after.strip():
            outside = flow.string[mark.stop : high].lstrip() if inner_high < high else ""
            inside = flow.string[mark.stop : inner_high].lstrip().partition(BREAK)[0]
            same_line = flow.string[mark.stop : mark.stop + 1] != BREAK
            if _names_a_rate(_normal(outside.partition(BREAK)[0] or inside)):
                after = outside.partition(BREAK)[0] or inside
            elif _is_condition(_normal(inside)) or (same_line and not following and _is_condition(_normal(outside))):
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
        if text.endswith(":") or _is_label(_normal(text)):
            return text
        return text if low + len(gap) > in_scope and "%" not in text and not _SHIPPING.search(text.lower()) else ""


@lru_cache(maxsize=1024)
def _is_label(text: str) -> bool:
    """A known label makes up most of the text."""
    roles = ("labelled regular", "saving", "instalment", "other sellers", "for members", "multi-buy")
    found = (phrases.starts(text) for phrases in (_CURRENT, *(_BEFORE[role][0] for role in roles)))
    return "%" not in text and any(label and 2 * len(label[0]) >= len(text.replace("price", "")) for label in found)


@lru_cache(maxsize=1024)
def _names_a_rate(text: str) -> bool:
    return text.startswith(("/", "per ")) and any(_AFTER[role][0].starts(text) for role in ("per unit", "instalment"))


@lru_cache(maxsize=1024)
def _is_condition(text: str) -> bool:
    return any(_AFTER[role][0].starts(text.lstrip("( ")) for role in ("for members", "net of tax", "instalment"))


def card_amounts(context: Context, card: Card) -> list[Amount]:
    return [amount for start, stop in card.spans for amount in _CardAmounts(context, start, stop).read()]
