"""Whether the item of a page is in stock."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from webominer.document import NONE, facts
from webominer.mining.detail.options import OptionGroup
from webominer.mining.detail.subject import Subject, is_in_a_teaser
from webominer.mining.phrases import Phrases
from webominer.mining.products import Context
from webominer.mining.products.texts import Text
from webominer.mining.products.traits import BUY, IN_STOCK, SOLD_OUT, says_sold_out
from webominer.model import Availability
from webominer.vocabulary import item_words

_LABELS, _NOTIFY, _GONE = Phrases(item_words.STOCK_LABELS), Phrases(item_words.NOTIFY), Phrases(item_words.GONE)
_AVAILABLE, _UNAVAILABLE = Phrases(item_words.AVAILABLE), Phrases(item_words.UNAVAILABLE)
_THIS_ITEM, _IF = Phrases(item_words.THIS_ITEM), Phrases(item_words.CONDITIONS)
_COUNT = re.compile(r"(\d{1,6})(?: \w+\.?)?")
_DISABLED_CLASS = re.compile(r"(?:^| )(?:is-|btn-+|button-+)?disabled(?: |$)")
_LONGEST_NOTE = 100  # characters


@dataclass(slots=True)
class Stock:
    """What a page shows of its item's stock. `said` is its first word on it before any working buy button."""

    fact: Availability | None = None
    said: Availability | None = None
    says_in_stock: bool = False
    has_button: bool = False
    has_disabled_button: bool = False
    offers_notice: bool = False
    awaits_choice: bool = False
    buttons: list[int] = field(default_factory=list)  # the buy buttons, also the hidden ones

    def availability(self, declared: Availability | None, *, is_priced: bool) -> Availability | None:
        """A labelled fact, else a word on stock, else the markup, else the buy button, else having a price."""
        if self.fact:
            return self.fact
        # Against the markup and an offer to sell, "sold out" is about some other size or store.
        if self.said == "OutOfStock" and not (declared == "InStock" and (self.has_button or self.says_in_stock)):
            return "OutOfStock"
        if declared:
            return declared
        if self.says_in_stock or self.has_button:
            return "InStock"
        if (self.has_disabled_button or self.offers_notice) and not self.awaits_choice:
            return "OutOfStock"
        return "InStock" if is_priced else None


def read_stock(context: Context, subject: Subject, texts: Sequence[Text], groups: Sequence[OptionGroup]) -> Stock:
    """`texts` are those near the title. What an option or a teaser says is of that alone."""
    tree, options = context.tree, [choice.span for group in groups for choice in group.choices]
    stock = Stock(awaits_choice=any(group.needs_choice and not group.is_add_on for group in groups))
    own = [text for text in texts if len(text.text) <= _LONGEST_NOTE + len(subject.name)]
    name = subject.name.lower() if " " in subject.name else "this item"
    lines = [(text.holder, text.text.lower().replace(name, "this item")) for text in own]
    fields = (node for node in subject.nodes(tree.find("input")) if texts and texts[0].holder < node)
    lines += [
        (node, " ".join(tree.attr_values(node, ("alt", "value"))[:1]).lower())
        for node in fields
        if _is_button(context, node)
    ]
    lines.sort(key=lambda line: line[0])
    for at, (node, line) in enumerate(lines):
        fact = _fact(line, lines[at + 1][1] if at + 1 < len(lines) else "")
        is_gone, is_buy = says_gone(line), BUY.is_all(line)
        if not (fact or is_gone or is_buy or IN_STOCK.starts(line) or _NOTIFY.starts(line)):
            continue
        if is_in_a_teaser(context, subject, node):
            continue
        stock.buttons += [node] * is_buy
        if node < subject.start or _is_hidden(context, node) or any(start <= node < stop for start, stop in options):
            continue
        if fact:
            stock.fact = stock.fact or fact
        elif is_buy:
            is_disabled = _is_disabled(context, node)
            stock.has_button |= not is_disabled
            stock.has_disabled_button |= is_disabled
        elif is_gone:
            stock.said = stock.said or (None if stock.has_button else "OutOfStock")
        elif IN_STOCK.starts(line):
            stock.said, stock.says_in_stock = stock.said or "InStock", True
        else:
            stock.offers_notice = True
    return stock


def says_gone(line: str) -> bool:
    """Whether a text, in lower case, says that the item is sold out, and not that a size, a store or a service is."""
    if says_sold_out(line) or ((found := _GONE.search(line)) and 2 * len(found[0]) > len(line)):
        return True
    return bool(_THIS_ITEM.search(line[:40]) and (SOLD_OUT.search(line) or _GONE.search(line)) and not _IF.search(line))


def _is_button(context: Context, node: int) -> bool:
    return context.tree.attr(node, "type").lower() in ("submit", "button", "image")


def _fact(line: str, following: str) -> Availability | None:
    """What "Availability: Out of stock" says, in one text or two."""
    if not (label := _LABELS.starts(line)):
        return None
    rest = line[label.end() :].lstrip()
    if rest[:1] not in (":", "：") and (rest or IN_STOCK.starts(line)):
        return None
    value = rest.strip(":： ") or following.strip(":： ")
    if count := _COUNT.fullmatch(value):
        return "InStock" if int(count[1]) else "OutOfStock"
    if SOLD_OUT.search(value) or _UNAVAILABLE.is_all(value):
        return "OutOfStock"
    return "InStock" if IN_STOCK.search(value) or _AVAILABLE.is_all(value) else None


def _holders(context: Context, node: int) -> list[int]:
    return [node, *(above for above, _ in zip(context.tree.ancestors(node), range(2), strict=False))]


def _is_disabled(context: Context, node: int) -> bool:
    tree = context.tree
    return any(
        tree.has_attr(one, "disabled")
        or tree.attr(one, "aria-disabled") == "true"
        or _DISABLED_CLASS.search(tree.classes[one])
        for one in _holders(context, node)
    )


def _is_hidden(context: Context, node: int) -> bool:
    """Themes write out every message on stock, and hide those that do not apply, also by the page's own styles."""
    tree = context.tree
    if tree.facts[node] & facts.DIALOG or any("modal" in context.markup(one) for one in _holders(context, node)):
        return True
    if tree.veil[node] != NONE or any(context.is_hidden(one) for one in _holders(context, node)[:2]):
        return True
    names = "|".join(re.escape(name) for one in _holders(context, node)[:2] for name in tree.classes[one].split()[:8])
    return bool(names and re.search(rf"\.(?<=[>}},\n]\.)(?:{names})\s*\{{\s*display:\s*none", context.document.html))
