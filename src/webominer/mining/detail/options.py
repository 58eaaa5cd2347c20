"""The choices that an item's page offers: list boxes and groups of radio buttons."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from webominer.document import NONE, PriceMark, facts
from webominer.document.flow import SEAM, as_shown
from webominer.document.tree import within
from webominer.mining.detail.subject import Subject
from webominer.mining.embedded.values import amount_of, code_of, flag_of
from webominer.mining.embedded.variant import bare_label
from webominer.mining.phrases import Phrases
from webominer.mining.products import Context, Span
from webominer.mining.products.labels import is_lowest, normal
from webominer.mining.products.traits import BUY, IN_STOCK, SOLD_OUT
from webominer.vocabulary import item_words

_ADD_ONS, _PLACEHOLDERS = Phrases(item_words.ADD_ONS), Phrases(item_words.PLACEHOLDERS)
_BUTTONS = "input[type=radio i], [role=radio], [role=option], button[aria-pressed]"
_STATES = ("aria-checked", "aria-selected", "aria-pressed", "aria-current")
_CHOSEN_CLASS = re.compile(r"(?:^| |is-|--)(?:selected|active|checked|chosen)(?: |$)")
_MARK_DEPTH, _SHORT_CHOICE = 4, 60  # levels and characters
# A dash is a minus only where it touches the amount and opens a bracket: "Large - $9" is a price.
_ADDS, _SUBTRACTS = re.compile(r"(?i)(?:\+|\badd:?)\s?\Z"), re.compile(r"(?i)(?:[(\[]\s?[-−]|\bsubtract:?)\s?\Z")
_EMPTY_BRACKETS = re.compile(r"[(\[][^\w()\[\]]*[)\]]")
_TAG = re.compile(r"<[^<>]*>")  # a price may be kept ready as HTML
_EDGES = " -–—:/|+,=*"
_MOST_CHOICES = 200
_LONGEST_CHOICE, _LONGEST_LABEL = 300, 80  # characters


@dataclass(frozen=True, slots=True)
class Choice:
    """One option. It has a `price` of its own, or a `surcharge` on the item's, or neither."""

    value: str
    label: str
    span: Span
    is_selected: bool
    is_sold_out: bool
    price: Decimal | None = None
    regular_price: Decimal | None = None
    surcharge: Decimal | None = None
    sku: str | None = None
    is_from: bool = False  # its price is only the lowest of several


@dataclass(frozen=True, slots=True)
class OptionGroup:
    """`field` is the form field's name. An add-on, such as a warranty or the quantity, leaves the item the same."""

    field: str
    choices: tuple[Choice, ...]
    is_add_on: bool
    needs_choice: bool  # a list box without a placeholder has chosen its first option

    @property
    def selected(self) -> Choice | None:
        return next((choice for choice in self.choices if choice.is_selected), None)


def option_groups(context: Context, subject: Subject) -> list[OptionGroup]:
    """In page order."""
    tree = context.tree
    labels = {tree.attr(label, "for"): label for label in subject.nodes(tree.find("label"))}
    labels.pop("", None)
    found = []
    for select in subject.nodes(tree.find("select")):
        options = [(node, (node, tree.end[node])) for node in tree.find("option", select)]
        found.append((select, tree.attr(select, "name"), options))
    buttons = defaultdict[str | int, list[int]](list)
    priced = (node for node in tree.find("button") if context.mark_range(node, tree.end[node]))
    choosing = {node for node in priced if not BUY.search(tree.text(node).lower())}.union(tree.select(_BUTTONS))
    for node in subject.nodes(sorted(choosing)):
        buttons[tree.attr(node, "name") or tree.path[node]].append(node)
    for nodes in buttons.values():
        spans = [_button_span(context, nodes, at, labels) for at in range(min(len(nodes), _MOST_CHOICES))]
        found.append((spans[0][0], tree.attr(nodes[0], "name"), list(zip(nodes, spans, strict=False))))
    groups = []
    for start, field, options in sorted(found):
        choices = tuple(filter(None, (_choice(context, *option) for option in options[:_MOST_CHOICES])))
        if choices:
            is_add_on = _is_add_on(_caption(context, start, labels), field, choices)
            is_open = tree.tag[start] != "select" or len(choices) < len(options)
            groups.append(
                OptionGroup(field, choices, is_add_on, is_open and not any(one.is_selected for one in choices))
            )
    return groups


def _button_span(context: Context, buttons: Sequence[int], at: int, labels: dict[str, int]) -> Span:
    """The nodes that describe a button: the row or box that it has to itself, else its label or the text after it."""
    tree, node = context.tree, buttons[at]
    before, after = buttons[at - 1] if at else NONE, buttons[at + 1] if at + 1 < len(buttons) else len(tree)
    own = node
    while (above := tree.parent[own]) > before and tree.end[above] <= after:
        if tree.text_length(above) > _LONGEST_CHOICE or (len(buttons) == 1 and tree.text_length(own)):
            break
        own = above
    if tree.text_length(own):
        return own, tree.end[own]
    if (label := labels.get(tree.attr(node, "id"), NONE)) != NONE:
        return label, tree.end[label]
    return node, min(after, tree.end[tree.parent[node]])


def _caption(context: Context, node: int, labels: dict[str, int]) -> str:
    """The label of a group, or the short text right before it."""
    tree = context.tree
    if (label := labels.get(tree.attr(node, "id"), NONE)) != NONE:
        return tree.text(label)
    before = [tree.value[text] for text in within(tree.texts, max(node - 8, 0), node) if len(tree.value[text]) > 1]
    return before[-1] if before and len(before[-1]) < 30 else ""


def _is_add_on(caption: str, field: str, choices: Sequence[Choice]) -> bool:
    if _ADD_ONS.search(f"{caption} {field}".lower().replace("_", " ")):
        return True
    return 2 * sum(bool(_ADD_ONS.search(choice.label.lower())) for choice in choices) >= len(choices)


def _choice(context: Context, node: int, span: Span) -> Choice | None:
    tree, flow = context.tree, context.document.flow
    if tree.text_length(*span) > _LONGEST_CHOICE:
        return None
    marks = [context.marks[at] for at in context.mark_range(*span)]
    start, stop = flow.offset(span[0]), marks[0].start if marks else flow.offset(span[1])
    lead = (
        as_shown(flow.string[start:stop].replace(SEAM, " "))
        if marks
        else " ".join(map(tree.value.__getitem__, tree.visible_texts(*span)))
    )
    adds, subtracts = (pattern.search(lead) if marks else None for pattern in (_ADDS, _SUBTRACTS))
    label = lead[: sign.start()] if (sign := adds or subtracts) else lead
    if marks and not label.strip(_EDGES + "(["):
        label = as_shown(flow.string[marks[-1].stop : flow.offset(span[1])])
    label = _without_stock(label) or next(iter(tree.attr_values(node, ("aria-label", "title", "data-value"))), "")
    value = tree.attr(node, "value")
    is_placeholder = _PLACEHOLDERS.starts(label.lower().lstrip("-– ")) or (not value and tree.has_attr(node, "value"))
    if len(label) > _LONGEST_LABEL or not label or (is_placeholder and not marks and value in ("", "0", "-1")):
        return None
    price, regular = _prices(context, marks)
    stated = amount_of(_TAG.sub("", tree.attr(node, "data-price")), context.money, context.money.currency(""))
    surcharge = price * (1 if adds else -1) if price is not None and sign else None
    if surcharge is not None and stated == abs(surcharge):
        stated = None
    is_checked = tree.has_attr(node, "selected") or tree.has_attr(node, "checked")
    is_disabled = tree.has_attr(node, "disabled") or tree.attr(node, "aria-disabled") == "true"
    is_gone = flag_of(tree.attr(node, "data-in-stock")) is False or SOLD_OUT.search(tree.text(*span).lower())
    return Choice(
        value,
        label,
        span,
        is_selected=is_checked or (tree.tag[node] != "option" and is_marked_chosen(context, (node, tree.end[node]))),
        is_sold_out=is_disabled or bool(is_gone),
        price=(stated if sign else price or stated) or None,
        regular_price=None if sign else regular,
        surcharge=surcharge,
        sku=code_of(tree.attr(node, "data-sku")),
        is_from=bool(marks) and is_lowest(normal(label), ""),
    )


def is_marked_chosen(context: Context, span: Span) -> bool:
    """Whether an option, or the small element around it, is marked as the chosen one or links to this very page."""
    tree, prices = context.tree, len(context.mark_range(*span))
    for node in islice((span[0], *tree.ancestors(span[0])), _MARK_DEPTH):
        if len(context.mark_range(node, tree.end[node])) > max(prices, 1) + 1 or len(tree.find("input", node)) > 1:
            break
        if tree.text_length(node) > max(tree.text_length(*span), _SHORT_CHOICE) or len(tree.find("button", node)) > 1:
            break
        if states := tree.attr_values(node, _STATES):
            return states[0] != "false"
        is_here = tree.tag[node] == "a" and context.document.href(node) == (context.document.url or "")
        if is_here or _CHOSEN_CLASS.search(tree.classes[node]):
            return True
    return False


def _without_stock(label: str) -> str:
    for phrases in (SOLD_OUT, IN_STOCK):
        if found := phrases.search(label.lower()):
            label = label[: found.start()] + label[found.end() :]
    return bare_label(" ".join(_EMPTY_BRACKETS.sub("", label).split()).rstrip(_EDGES + "([").lstrip(_EDGES + ")]"))


def _prices(context: Context, marks: Sequence[PriceMark]) -> tuple[Decimal | None, Decimal | None]:
    """The first amount that is not struck through, and a higher one that is."""
    amounts = [(context.money.read_mark(mark)[0], context.tree.facts[mark.first] & facts.STRUCK) for mark in marks]
    price = next((value for value, is_struck in amounts if not is_struck), None)
    return price, next((value for value, is_struck in amounts if is_struck and price and value > price), None)
