"""What the words beside an amount say that it is. All functions take text that `normal` has prepared."""

import re
from functools import lru_cache

from webominer.mining.phrases import Phrases
from webominer.vocabulary import price_labels as words

Roles = tuple[str, ...]

_DIGITS = re.compile(r"\d+")
_RATE = re.compile(r"1(?:[.,]1)? ?% ?")
_PUNCTUATION = " :*()[]|,.-–"
_PRICE_WORD = re.compile(words.PRICE_MARKUP + "|preço|pris|hinta|цена|ціна")

_CURRENT, _TAX = Phrases(words.CURRENT), Phrases(words.TAX)
_FORMER, _ADVISED = Phrases(words.FORMER_BEFORE), Phrases(words.ADVISED_BEFORE)
_NEUTRAL = Phrases(
    *(words.NEUTRAL, words.CURRENT, words.NOT_A_CHARGE, words.SHIPPING),
    *(words.FROM_BEFORE, words.FROM_AFTER, words.RANGE_JOINS, words.WITH_TAX),
)
SHIPPING, NET, GROSS = Phrases(words.SHIPPING), Phrases(words.NET_OF_TAX), Phrases(words.WITH_TAX)
_PRICES, _WEIGHT = Phrases(words.PRICES), Phrases(words.WEIGHT)
_NOT_A_CHARGE, _PIECE = Phrases(words.NOT_A_CHARGE), Phrases(words.PIECE_AFTER)
_SOME_BUYERS, _ALL_BUYERS = Phrases(words.SOME_BUYERS), Phrases(words.ALL_BUYERS)
_CONDITION_OPENERS, _CODES = Phrases(words.CONDITION_OPENERS), Phrases(words.CODES)
_OTHER_SELLERS, _EXTRA = Phrases(words.OTHER_SELLERS), Phrases(words.EXTRA)
_MULTI_BUY = Phrases(words.MULTI_BUY_BEFORE, words.MULTI_BUY_AFTER.replace("for #,", ""))
_FROM_BEFORE, _FROM_AFTER = Phrases(words.FROM_BEFORE), Phrases(words.FROM_AFTER)
# For each role: the phrases, and how many characters may stand between one and the amount.
_BEFORE = {
    "labelled regular": (Phrases(words.FORMER_BEFORE, words.ADVISED_BEFORE, words.REGULAR_BEFORE), 14),
    "saving": (Phrases(words.SAVING_BEFORE), 9),
    "instalment": (Phrases(words.INSTALMENT_BEFORE), 22),
    "per unit": (Phrases(words.UNIT_BEFORE), 10),
    "multi-buy": (Phrases(words.MULTI_BUY_BEFORE), 6),
    "for some buyers": (_SOME_BUYERS, 16),
    "other sellers": (_OTHER_SELLERS, 20),
    "extra": (_EXTRA, 20),
    "net of tax": (NET, 1),
    "with tax": (GROSS, 1),
    "shipping": (SHIPPING, 18),
}
_AFTER = {
    "labelled regular": (Phrases(words.REGULAR_AFTER), 0),
    "saving": (Phrases(words.SAVING_AFTER), 0),
    "instalment": (Phrases(words.INSTALMENT_AFTER), 1),
    "per unit": (Phrases(words.UNIT_AFTER), 1),
    "multi-buy": (Phrases(words.MULTI_BUY_AFTER), 5),
    "for some buyers": (_SOME_BUYERS, 10),
    "other sellers": (_OTHER_SELLERS, 8),
    "extra": (_EXTRA, 8),
    "net of tax": (NET, 8),
    "with tax": (GROSS, 8),
    "shipping": (SHIPPING, 10),
}


@lru_cache(maxsize=4096)
def normal(text: str) -> str:
    """The text in lower case, with every number as 1, so that the labels of all cards are one entry in a cache."""
    return _DIGITS.sub("1", " ".join(text.lower().replace("×", "x").replace("’", "'").split())) if text else ""


@lru_cache(maxsize=4096)
def roles_before(label: str) -> Roles:
    """The roles that a label gives to the amount after it."""
    if not label:  # many shops show no label, and so need not compile these phrases
        return ()
    # In "Save 20% $48" the percentage has used up the label.
    bare = label.rpartition("%")[2].rstrip(_PUNCTUATION)
    roles = [role for role, (phrases, slack) in _BEFORE.items() if phrases.ends(bare, slack)]
    if _AFTER["per unit"][0].ends(bare) and (label.endswith(":") or _PRICE_WORD.search(bare)):
        roles = [role for role in roles if role != "labelled regular"] + ["per unit"]
    if _CURRENT.ends(bare, 7) and not {"labelled regular", "for some buyers", "instalment"} & set(roles):
        roles = [role for role in roles if role != "saving" or not _CURRENT.ends(bare)] + ["labelled current"]
    if _TAX.is_all(label) or (label.endswith("+") and "shipping" not in roles):
        roles.append("extra")
    if label.endswith(("-", "−")) and not label[:-1].strip(_PUNCTUATION):
        roles.append("saving")
    return _settled(roles, label)


@lru_cache(maxsize=4096)
def roles_after(label: str) -> Roles:
    """The roles that a label gives to the amount before it. One that ends in a colon introduces what follows."""
    if not label or label.endswith(":"):
        return ()
    bare = label.lstrip(_PUNCTUATION)
    unrated = _RATE.sub("", bare)  # "incl. 21% VAT"
    found = (
        (role, phrases.search(unrated if role.endswith("tax") else bare), slack)
        for role, (phrases, slack) in _AFTER.items()
    )
    roles = [role for role, match, slack in found if match and match.start() <= slack]
    if "shipping" in roles and (bare[0] in "+&" or _NOT_A_CHARGE.search(label)):
        roles.remove("shipping")
    return _settled(roles, label)


def _settled(roles: list[str], label: str) -> Roles:
    """Without the roles whose words are part of a longer phrase that says the opposite."""
    if "for some buyers" in roles and _ALL_BUYERS.search(label):
        roles.remove("for some buyers")
    return tuple(role for role in roles if role not in ("net of tax", "with tax") or not _WEIGHT.search(label))


@lru_cache(maxsize=4096)
def condition_in(text: str) -> str | None:
    """The role of a price that holds only on the condition which the text names anywhere."""
    if _SOME_BUYERS.search(text) and not _ALL_BUYERS.search(text):
        return "for some buyers"
    return "multi-buy" if _MULTI_BUY.search(text) else None


def names_a_membership(text: str) -> bool:
    """Whether the text names some buyers by more than a code or coupon, which anyone may use."""
    return condition_in(text) == "for some buyers" and not _CODES.search(text)


@lru_cache(maxsize=4096)
def opens_a_condition(after: str) -> bool:
    """Whether the words after an amount begin as "with …" or "when …" do, and are not about tax, delivery or a sale."""
    if not _CONDITION_OPENERS.starts(after.lstrip(_PUNCTUATION)) or " " not in after or tax_bases(after):
        return False
    return not any(phrases.search(after) for phrases in (SHIPPING, _BEFORE["saving"][0], _CURRENT, _TAX))


@lru_cache(maxsize=4096)
def has_unknown_words(before: str, after: str) -> bool:
    leading, trailing = (
        sum(map(str.isalpha, _NEUTRAL.sub("", _ALL_BUYERS.sub("", _PIECE.sub("", text))))) for text in (before, after)
    )
    return leading > 3 or trailing > 8


@lru_cache(maxsize=1024)
def is_label(text: str) -> bool:
    """Whether a known label of the amount after it makes up most of the text."""
    roles = ("labelled regular", "saving", "instalment", "other sellers", "for some buyers", "multi-buy")
    found = (phrases.starts(text) for phrases in (_CURRENT, _FROM_BEFORE, *(_BEFORE[role][0] for role in roles)))
    return "%" not in text and any(label and 2 * len(label[0]) >= len(text.replace("price", "")) for label in found)


@lru_cache(maxsize=1024)
def names_a_rate(text: str) -> bool:
    """Whether the text begins as "/kg" or "per month" does."""
    rates = (_AFTER["per unit"][0], _AFTER["instalment"][0], _PIECE)
    return text.startswith(("/", "per ")) and any(phrases.starts(text) for phrases in rates)


@lru_cache(maxsize=1024)
def is_qualifier(text: str) -> bool:
    """Whether the text begins as "for members" or "ex VAT" does, which can only be said of the amount before it."""
    roles = ("for some buyers", "net of tax", "with tax", "instalment")
    return any(_AFTER[role][0].starts(text.lstrip("( ")) for role in roles)


@lru_cache(maxsize=1024)
def is_per_piece(after: str) -> bool:
    return bool(_PIECE.starts(after.lstrip(_PUNCTUATION)))


@lru_cache(maxsize=1024)
def is_former(before: str) -> bool:
    """Whether the label ends as "was" or "previous price:" does, which is never said of what is paid now."""
    return _names_price_as(_FORMER, before)


@lru_cache(maxsize=1024)
def is_advised(before: str) -> bool:
    """Whether the label ends as "RRP" or "compare at" does, and so names a price that is not the shop's own."""
    return _names_price_as(_ADVISED, before)


def _names_price_as(phrases: Phrases, before: str) -> bool:
    bare = before.rstrip(_PUNCTUATION)
    return phrases.ends(bare) or phrases.ends(bare.removesuffix(" price"))


@lru_cache(maxsize=1024)
def is_lowest(before: str, after: str) -> bool:
    """Whether the labels say "from"."""
    return _FROM_BEFORE.ends(before.rstrip(_PUNCTUATION)) or after == "+" or bool(_FROM_AFTER.starts(after))


@lru_cache(maxsize=4096)
def tax_bases(text: str) -> tuple[bool, ...]:
    """True if the text speaks of a price with tax, and False if of one without: none, one or both."""
    if _WEIGHT.search(text):
        return ()
    text = _RATE.sub("", text)
    return (True,) * bool(GROSS.search(NET.sub("", text))) + (False,) * bool(NET.search(text))


@lru_cache(maxsize=1024)
def names_prices(text: str) -> bool:
    """Whether the text speaks of prices in the plural, as a note on the whole page does."""
    return bool(_PRICES.search(text))
