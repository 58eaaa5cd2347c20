"""The type of a value, and of a column of values."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import filterfalse

from webominer.document.prices import find_price
from webominer.model import ColumnType
from webominer.values import dates
from webominer.vocabulary.columns import OUT_OF, STARS

_LONGEST_TYPED = 48  # characters; anything longer is text
_AROUND_A_PRICE = 16  # characters such as "from" or "per night" that may share a price's text
_TYPED_SHARE = 0.75  # of a column's values, for it to have their type
_FAMILIES: tuple[set[ColumnType], ...] = ({"integer", "number"}, {"time", "duration"})
_DIGIT = re.compile(r"\d")
_NO_VALUE = re.compile(r"[-–—?.]*|n/?a|tb[ad]", re.IGNORECASE)
_MEDIA_FILE = re.compile(r"\.(?:mp3|m4a|aac|ogg|oga|opus|wav|flac|mp4|m4v|webm|ogv|mov|m3u8)(?:$|[?#])", re.IGNORECASE)
QUANTITY = re.compile(
    r"[(\[#]?(?P<sign>[-+−]?)(?P<digits>\d{1,3}(?:[.,'’ ]\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)?)(?P<scale>[kKM]\b)?\+?\.?"
    r"(?: ?(?P<unit>%|°[CF]?|[^\W\d_][^\W\d_]{0,13}[²³]?))?[)\],]?"
)
RATING = re.compile(
    rf"(?:[^\W\d]+:? )?(?P<score>\d\d?(?:[.,]\d\d?)?) ?(?:(?:/|{'|'.join(OUT_OF)}) ?(?P<scale>5|10|100)(?:[.,]0)?"
    rf"(?: (?:{'|'.join(STARS)}))?|(?:{'|'.join(STARS)}|[★⭐]))\.?|(?P<stars>[★⭐]+½?)[☆✩]*",
    re.IGNORECASE,
)
_LABEL = re.compile(r"[^\W\d][^:：]{0,30}(?:: |：)(?=.)")
_WHOLE = re.compile(r"\d+|[1-9]\d{0,2}([.,'’ ])\d{3}(?:\1\d{3})*")
_CODE = re.compile(r"0\d|\d{10}|\d{4,5} [A-ZÀ-Þ]")  # a postcode, telephone number or ISBN is not a quantity


def without_label(text: str) -> str:
    """`Duration: 2h` as `2h`."""
    return text[label.end() :] if (":" in text or "：" in text) and (label := _LABEL.match(text)) else text


def shared_label(texts: Sequence[str]) -> str:
    """The label, with its colon, that differing texts all begin with; or ""."""
    label = _LABEL.match(texts[0]) if len(set(texts)) > 1 else None
    return label[0] if label and all(text.startswith(label[0]) for text in texts) else ""


@lru_cache(maxsize=4096)
def value_type(text: str) -> ColumnType:
    text = without_label(text)
    if len(text) > _LONGEST_TYPED:
        return "text"
    if not _DIGIT.search(text):
        return "rating" if text[:1] in "★⭐" and RATING.fullmatch(text) else "text"
    if (price := find_price(text)) and len(price[2]) <= _AROUND_A_PRICE:
        return "money"
    if RATING.fullmatch(text):
        return "rating"
    if dates.is_time(text):
        return "time"
    if dates.seconds_in(text) is not None:
        return "duration"
    if dates.find_date(text):
        return "date"
    if (quantity := QUANTITY.fullmatch(text)) and not _CODE.match(text):
        return "integer" if quantity["scale"] or _WHOLE.fullmatch(quantity["digits"]) else "number"
    return "text"


def column_type(texts: Sequence[str], meaning: str = "") -> ColumnType:
    """The type of a column. `meaning` is what it is called, which settles what the values alone cannot."""
    texts = [*map(without_label, filterfalse(_NO_VALUE.fullmatch, texts))]
    types = Counter(map(value_type, texts))
    needed = max(_TYPED_SHARE * len(texts), 1)
    if types["time"] + types["duration"] >= needed:
        return _time_or_duration(texts, types, meaning)
    if types["integer"] + types["number"] + types["rating"] >= needed:
        if (meaning == "rating" and not unit_of(texts) and all(len(text) < 5 for text in texts)) or types[
            "rating"
        ] >= needed:
            return "rating"
        if meaning == "price" and not unit_of(texts):
            return "money"
        if len(_units(texts)) <= 1 and meaning not in ("sku", "isbn", "phone"):
            return "number" if types["number"] else "integer"
    if types["money"] >= (needed if meaning != "price" else max(len(texts) / 2, 1)):
        return "money"
    return "date" if types["date"] >= needed else "text"


def has_type(texts: Sequence[str], kind: ColumnType, earlier: Sequence[str], share: float) -> bool:
    """Whether this share of a column's texts are still of the type that its `earlier` ones gave it."""
    if kind in ("link", "image", "media"):
        return True
    allowed = {kind, *map(value_type, earlier)}
    if kind != "text":
        allowed.discard("text")
    for family in _FAMILIES:
        allowed |= family if allowed & family else set()
    texts = [text for text in texts if not _NO_VALUE.fullmatch(text)]
    return sum(value_type(text) in allowed for text in texts) >= share * len(texts)


def _time_or_duration(texts: Sequence[str], types: Counter[ColumnType], meaning: str) -> ColumnType:
    if meaning == "duration" or types["duration"]:
        return "duration"
    if meaning in ("departure", "arrival") or not all(map(dates.is_stopwatch, texts)):
        return "time"
    # Clocks pad the hour or pass noon; tracks and clips seldom last a quarter of an hour.
    firsts = [text.lstrip("(").partition(":")[0] for text in texts]
    return "time" if any(len(first) == 2 for first in firsts) and max(map(int, firsts)) > 12 else "duration"


def _units(texts: Sequence[str]) -> dict[str, str]:
    """The units after a column's numbers, by their stem, so that "1 vote" and "2 votes" have one."""
    found = (quantity["unit"] for text in texts if (quantity := QUANTITY.fullmatch(text)))
    return {unit[:3].lower(): unit for unit in sorted(filter(None, found), key=len)}


def unit_of(texts: Sequence[str]) -> str:
    return next(iter(_units(texts).values()), "")


def is_quantity(text: str) -> bool:
    return text[-1].isdigit() and value_type(text) in ("integer", "number")


def is_media_file(url: str) -> bool:
    return bool(_MEDIA_FILE.search(url))
