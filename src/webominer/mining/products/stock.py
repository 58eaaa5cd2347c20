"""Whether each card's item is in stock, and whether the card offers a choice of options."""

import re
from collections.abc import Sequence
from functools import lru_cache

from webominer.document import facts
from webominer.mining.evidence import is_marked_hidden
from webominer.mining.phrases import Phrases
from webominer.mining.products.cards import Card
from webominer.mining.products.context import Context
from webominer.mining.products.names import Naming
from webominer.mining.products.traits import BUY, IN_STOCK, SOLD_OUT, says_sold_out
from webominer.model import Availability
from webominer.vocabulary import card_words, shop_words

Signs = set[str]

_LABELS, _AVAILABLE = Phrases(card_words.STOCK_LABELS), Phrases(card_words.AVAILABLE)
_ELSEWHERE, _NOTIFY = Phrases(card_words.STOCK_ELSEWHERE), Phrases(card_words.NOTIFY_ME)
_OPTIONS = Phrases(card_words.CHOOSE_OPTIONS)
_MARKUP = {
    "marked sold out": re.compile(shop_words.SOLD_OUT_MARKUP),
    "marked in stock": re.compile(card_words.IN_STOCK_MARKUP),
    "options": re.compile(card_words.OPTIONS_MARKUP),
}
_DISABLED_MARKUP = re.compile(card_words.DISABLED_MARKUP)
_SHORT = 60  # characters: longer texts are descriptions, where "sold out" may mean anything
_MOST_TEXTS = 60
_LONG_LIST = 4


def stock_signs(context: Context, cards: Sequence[Card], namings: Sequence[Naming]) -> list[Signs]:
    """For each card, the signs of its stock and options that can be believed."""
    rows = [_signs(context, card, naming) for card, naming in zip(cards, namings, strict=True)]
    # What every card of a long list says is template text, which a stylesheet shows on only some.
    if len(rows) >= _LONG_LIST and all("says sold out" in signs for signs in rows):
        for signs in rows:
            signs.remove("says sold out")
    # Buttons that are all disabled are waiting for a script, or for a size to be chosen.
    if not any("buy button" in signs for signs in rows):
        for signs in rows:
            signs.discard("disabled buy button")
    else:
        # An item that is in stock, and yet cannot be bought from its card as the others can, needs a choice first.
        for signs in rows:
            if "buy button" not in signs and availability(signs) == "InStock":
                signs.add("options")
    return rows


def availability(signs: Signs) -> Availability | None:
    """A labelled fact, else the card's words, else the state of its buy button, else its class."""
    if "stated sold out" in signs or ("says sold out" in signs and "stated in stock" not in signs):
        return "OutOfStock"
    if "buy button" in signs or "stated in stock" in signs:
        return "InStock"
    if signs & {"sold out in the offer's place", "marked sold out"}:
        return "OutOfStock"
    if "says in stock" in signs:
        return "InStock"
    if "notify button" in signs or ("disabled buy button" in signs and "options" not in signs):
        return "OutOfStock"
    return "InStock" if "marked in stock" in signs else None


def _signs(context: Context, card: Card, naming: Naming) -> Signs:
    tree, name = context.tree, naming.name.text if naming.name else ""
    signs, previous = set(_marked(tree.classes[card.start])), ""
    for text in naming.texts[:_MOST_TEXTS]:
        words = text.text
        sign = _said(words, previous[:24]) if len(words) <= _SHORT and words != name and not text.is_amount else None
        previous = words
        if not sign or any(map(is_marked_hidden, map(context.markup, _holders(context, text.holder)))):
            continue
        if sign == "buy button" and _is_disabled(context, text.holder):
            sign = "disabled buy button"
        elif sign == "says sold out" and says_sold_out(words.lower()):
            is_button = tree.facts[text.holder] & facts.CONTROL and _is_disabled(context, text.holder)
            if is_button or not context.mark_range(card.start, card.stop):
                signs.add("sold out in the offer's place")
        signs.add(sign)
    for node in card.find(tree, "input")[:12]:
        if tree.attr(node, "type") in ("submit", "button") and _said(tree.attr(node, "value"), "") == "buy button":
            signs.add("disabled buy button" if _is_disabled(context, node) else "buy button")
    for node in card.find(tree, "select")[:3]:
        if _lists_options(context, node):
            signs.add("options")
    return signs


@lru_cache(maxsize=4096)
def _marked(classes: str) -> tuple[str, ...]:
    names = classes.lower().replace("_", "-")
    return tuple(sign for sign, pattern in _MARKUP.items() if pattern.search(names))


def _said(text: str, previous: str) -> str | None:
    """The sign that a text gives, by itself or as the value of the label before it."""
    return _sign_in(f"{previous.rstrip(': ')}: {text}" if previous and _is_label(previous) else text) or (
        _sign_in(text) if previous else None
    )


@lru_cache(maxsize=8192)
def _is_label(text: str) -> bool:
    return _LABELS.is_all(text.lower()) and (text.endswith(":") or not IN_STOCK.is_all(text.lower()))


@lru_cache(maxsize=8192)
def _sign_in(text: str) -> str | None:
    lower = text.lower()
    label, colon, value = lower.partition(":")
    is_fact = bool(colon) and _LABELS.is_all(label)
    if _NOTIFY.is_all(lower):
        return "notify button"
    if SOLD_OUT.search(lower) or (is_fact and value.strip() in ("0", "no") and label != "qty"):
        return None if _ELSEWHERE.search(lower) else "stated sold out" if is_fact else "says sold out"
    if (IN_STOCK.search(value if is_fact else lower) and len(text) < 40) or _AVAILABLE.is_all(value or lower):
        return "stated in stock" if is_fact else "says in stock"
    if BUY.is_all(lower):
        return "buy button"
    return "options" if _OPTIONS.starts(lower.lstrip("+( ")) else None


def _holders(context: Context, node: int) -> tuple[int, int]:
    return node, max(context.tree.parent[node], 0)


def _is_disabled(context: Context, button: int) -> bool:
    tree = context.tree
    return any(
        tree.has_attr(node, "disabled")
        or tree.attr(node, "aria-disabled") == "true"
        or _DISABLED_MARKUP.search(tree.classes[node])
        for node in _holders(context, button)
    )


def _lists_options(context: Context, menu: int) -> bool:
    """Whether a menu has several choices that are not quantities."""
    tree = context.tree
    choices = [tree.text(option) for option in tree.find("option", menu)[:3]]
    return len(choices) > 1 and "1" not in choices and not re.search("qty|quantity", tree.attr(menu, "name").lower())
