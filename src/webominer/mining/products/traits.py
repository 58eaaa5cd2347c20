"""What a card or a detail page says of a product besides its name, price and stock."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import Any

from webominer.mining.embedded.values import code_of, gtin_of
from webominer.mining.phrases import Phrases
from webominer.mining.products.cards import Card
from webominer.mining.products.context import Context
from webominer.mining.products.names import Naming
from webominer.mining.products.texts import Text
from webominer.vocabulary import shop_words

Traits = dict[str, Any]

BUY, SOLD_OUT, IN_STOCK = Phrases(shop_words.BUY), Phrases(shop_words.SOLD_OUT), Phrases(shop_words.IN_STOCK)
_SPONSORED, _REVIEWS = Phrases(shop_words.SPONSORED), Phrases(shop_words.REVIEWS)
_CONDITIONS = {
    "refurbished": Phrases(shop_words.REFURBISHED),
    "used": Phrases(shop_words.USED),
    "new": Phrases(shop_words.BRAND_NEW),
}
_LABELS = {
    "gtin": Phrases(shop_words.GTIN_LABELS),
    "mpn": Phrases(shop_words.MPN_LABELS),
    "seller": Phrases(shop_words.SELLER_LABELS),
    "sku": Phrases(shop_words.SKU_LABELS),
    "brand": Phrases(shop_words.BRAND_LABELS),
}
_ANY_LABEL = Phrases(
    *(shop_words.GTIN_LABELS, shop_words.MPN_LABELS, shop_words.SELLER_LABELS),
    *(shop_words.SKU_LABELS, shop_words.BRAND_LABELS),
)
_MARKED = {
    "brand": re.compile(shop_words.BRAND_MARKUP),
    "seller": re.compile(shop_words.SELLER_MARKUP),
    "description": re.compile(shop_words.DESCRIPTION_MARKUP),
    "sku": re.compile(r"(?<![a-z])sku(?![a-z])"),
    "rating": re.compile(shop_words.RATING_MARKUP),
}
_DATA_ATTRIBUTES = {"sku": ("data-sku", "data-product-sku", "data-product_sku"), "brand": ("data-brand", "data-vendor")}
_ANY_DATA_ATTRIBUTE = tuple(chain.from_iterable(_DATA_ATTRIBUTES.values()))
_CODE = re.compile(r"(?=\S*\d)[A-Za-z0-9][\w./-]{1,39}(?<![./-])")
_SCORE = re.compile(r"\(?([0-5][.,]\d\d?|[1-5])\)?")
_COUNT = re.compile(r"\d{1,3}(?:[.,]\d{3})+|\d{1,7}")
_BRACKETED_COUNT = re.compile(rf"\( ?({_COUNT.pattern}) ?\)")
_STAR_WIDTH = re.compile(r"width:\s*(\d{1,3}(?:\.\d+)?)%")
_LABEL_END = " :#.-–\u200e\u200f"
_SHORT = 60  # characters: longer texts are descriptions, where "used" may mean anything


@cache
def _rating_pattern() -> re.Pattern[str]:
    out_of, stars = Phrases(shop_words.OUT_OF).pattern, Phrases(shop_words.STARS).pattern
    score = r"(?<![\d.,])(\d(?:[.,]\d\d?)?)"
    return re.compile(rf"{score} ?(?:(?:{stars} )?{out_of} ?(5|10)(?:[.,]0)?(?![\d/.,%-])|{stars})|5つ星のうち{score}")


@cache
def _reviews_pattern() -> re.Pattern[str]:
    return re.compile(rf"(?<![\d.,])({_COUNT.pattern}) ?(?:\w+ )??{_REVIEWS.pattern}")


def rating_in(text: str) -> float | None:
    """A rating out of 5 from words such as "4.5 out of 5" or "4 stars"."""
    if found := _rating_pattern().search(text.lower()):
        value, best = float((found[1] or found[3]).replace(",", ".")), int(found[2] or 5)
        # "1 of 5" counts photos, and "3/10" is a date.
        is_count = found[2] and (found[1] or "").isdigit() and not re.search("star|out of|rat", text.lower())
        if 0 < value <= best and not is_count:
            return round(5 * value / best, 2)
    return None


@lru_cache(maxsize=8192)
def _stated(text: str) -> Traits:
    """What a short text says by itself. The caller must not change the result."""
    lower, found = text.lower(), Traits()
    if _SPONSORED.is_all(lower):
        found["sponsored"] = True
    for condition, phrases in _CONDITIONS.items():
        if phrases.starts(lower) and len(text) < 28 and not any(map(str.isdigit, text)) and "from" not in lower:
            found.setdefault("condition", condition)
    if rating := rating_in(text):
        found["rating"] = rating
    if count := _reviews_pattern().search(lower) or _BRACKETED_COUNT.fullmatch(text):
        found["review_count"] = int(re.sub(r"\D", "", count[1]))
    return found


def says_sold_out(text: str) -> bool:
    """Whether a text in lower case says "sold out" and little else, unlike "Hide the sold out items"."""
    return bool((found := SOLD_OUT.search(text)) and 1.7 * len(found[0]) > len(text))


@lru_cache(maxsize=8192)
def _opening_label(text: str) -> re.Match[str] | None:
    return _ANY_LABEL.starts(text.lower())


def labelled(text: str, following: str) -> tuple[str, str] | None:
    """The field and value of "SKU: 123", or of "SKU" and the text after it."""
    if not (label := _opening_label(text[:_SHORT])):
        return None
    field = next((field for field, phrases in _LABELS.items() if phrases.is_all(label[0])), None)
    rest = text[label.end() :]
    if field == "sku" and rest[:1] == " " and (narrower := labelled(rest[1:], following)):
        return narrower  # "Code EAN: …"
    if field is None or field in ("brand", "seller"):
        value = rest.strip(_LABEL_END) or following.strip(_LABEL_END)
        is_clear = ":" in rest[:2] or field == "seller" or (not rest and label[0] != "by")
        return (field, value) if field and is_clear and 1 < len(value) <= 40 and not value.endswith(":") else None
    # A label may go on for a word, as in "Product code online:".
    if ":" in rest[:12] and not any(map(str.isdigit, rest.partition(":")[0])):
        rest = rest.partition(":")[2]
    code = _CODE.match(rest.strip(_LABEL_END) or following.strip(_LABEL_END))
    number = code and (gtin_of(code[0]) if field == "gtin" else code[0])
    return (field, number) if number and (len(number) > 3 or ":" in text) else None


def text_traits(context: Context, texts: Sequence[Text]) -> Traits:
    """The first value of each field that these texts give."""
    found = Traits()
    for at, text in enumerate(texts):
        if text.is_amount:
            continue
        words = text.text
        if len(words) <= _SHORT:
            following = texts[at + 1].text if at + 1 < len(texts) else ""
            if words == "(" and _COUNT.fullmatch(following):
                words = f"({following})"
            if stated := _stated(words):
                found = stated | found
            if pair := labelled(words, following):
                found.setdefault(*pair)
                continue
        for field in _marked_fields(context.markup(text.holder)):
            if field not in found and (value := _marked_value(field, words)):
                found[field] = value
    return found


def is_disabled(context: Context, text: Text) -> bool:
    tree = context.tree
    return tree.has_attr(text.holder, "disabled") or tree.has_attr(max(tree.parent[text.holder], 0), "disabled")


@lru_cache(maxsize=2048)
def _marked_fields(names: str) -> list[str]:
    return [field for field, pattern in _MARKED.items() if pattern.search(names)]


def _marked_value(field: str, text: str) -> str | float | None:
    if field == "description":
        return text if len(text) >= 20 else None
    if field == "rating":
        score = _SCORE.fullmatch(text)
        return float(score[1].replace(",", ".")) if score and len(score[1]) > 1 and score[1] <= "5.0" else None
    if field == "sku":
        return text if _CODE.fullmatch(text) else None
    text = re.sub(r"(?i)^(?:by|por|von|par) ", "", text)
    return text if 1 < len(text) <= 40 and text[-1] != ":" and any(map(str.isalpha, text)) else None


def drawn_rating(context: Context, nodes: Iterable[int]) -> float | None:
    """Stars that are drawn, with the rating in an attribute or in the width of the filled part."""
    tree = context.tree
    for node in nodes:
        for value in tree.attr_values(node, ("aria-label", "title", "alt")):
            if rating := rating_in(value[:100]):
                return rating
        for value in tree.attr_values(node, ("data-rating", "data-score", "data-average-rating")):
            if (score := _SCORE.fullmatch(value)) and 0 < (rating := float(score[1].replace(",", "."))) <= 5:
                return rating
        for inner in range(node, min(node + 3, tree.end[node])):
            if (width := _STAR_WIDTH.search(tree.attr(inner, "style"))) and 20 <= float(width[1]) <= 100:
                return round(float(width[1]) / 20, 2)
    return None


def card_traits(context: Context, cards: Sequence[Card], namings: Sequence[Naming]) -> list[Traits]:
    rows = [_card_traits(context, card, naming) for card, naming in zip(cards, namings, strict=True)]
    # What every card of a long list says is template text, which a stylesheet shows on only some.
    if len(rows) > 3 and all(row.get("sponsored") for row in rows):
        for row in rows:
            del row["sponsored"]
    for field in ("sku", "mpn", "gtin"):
        if len(rows) > 2 and 2 * len({row[field] for row in rows if field in row}) < sum(field in row for row in rows):
            for row in rows:
                row.pop(field, None)
    return rows


def _card_traits(context: Context, card: Card, naming: Naming) -> Traits:
    tree, name = context.tree, naming.name
    texts = [text for text in naming.texts[:60] if not name or text.text != name.text]
    found = text_traits(context, texts)
    for node in range(card.start, min(card.start + 4, card.stop)):
        for field, attributes in _DATA_ATTRIBUTES.items() if tree.attr_values(node, _ANY_DATA_ATTRIBUTE) else ():
            if field not in found and (value := code_of(tree.attr_values(node, attributes))):
                found[field] = value
    if "rating" not in found and (rating := drawn_rating(context, context.rating_nodes(card.start, card.stop))):
        found["rating"] = rating
    if name and "condition" not in found and _CONDITIONS["refurbished"].search(name.text.lower()):
        found["condition"] = "refurbished"
    if (anchors := card.find(tree, "a")) and "sponsored" in tree.attr(anchors[0], "rel"):
        found["sponsored"] = True
    return found
