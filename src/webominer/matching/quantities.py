"""Sizes, capacities and pack counts in a name."""

import re
from dataclasses import dataclass
from functools import lru_cache

from webominer.vocabulary.units import PACK_AFTER, PACK_BEFORE, PACK_WORDS, UNITS

# Shops round when they convert: 17 inches is "43 cm", and a terabyte is 1,000 or 1,024 GB.
CONVERSION_TOLERANCE = 0.025

_UNIT = "|".join(re.escape(spelling) for spelling in sorted(UNITS, key=len, reverse=True))
_QUANTITY = re.compile(
    r"(?=\d)(?<![\w.])(?<!f/)(?:(?P<times>\d{1,3}) ?x ?)?(?P<number>\d{1,6}(?:[.,]\d{1,3})?) ?-? ?"
    rf"(?P<unit>fl\.? ?oz|{_UNIT})(?:(?<=[\"'])|(?![\w]))"
)
# "2 in 1", "5G", "4 w/ case", "6 Gb/s" and the end of "DCS-2210L" look like quantities.
_LOOKALIKE = re.compile(r"\d+[ -]?in[ -]?1\b|[2-6]g\b|[\d.]+ w/|\d+ ?[gm]b/s|(?<=[a-z]-)\d+[a-z]\b")
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}|[1-9]\d{0,2}\.000")
_PACK_AFTER = "|".join(PACK_AFTER.replace("-", "[- ]").split())
_PACK = re.compile(
    rf"(?<![\w.])(?<!\d-)(\d{{1,4}}) ?-? ?(?:{_PACK_AFTER})\b"
    rf"|\b(?:{PACK_BEFORE}) (\d{{1,4}})\b"
    r"|^(\d{1,2}) ?x (?=[^\W\d])"
)
# Most names have none of these, which is found out several times faster.
_PACK_HINT = re.compile("|".join((_PACK_AFTER, PACK_BEFORE, "x ", *(each.replace(" ", "[- ]") for each in PACK_WORDS))))


@dataclass(frozen=True, slots=True)
class Quantity:
    """`amount` is in `unit`; `size` is the same in the dimension's base unit (cm, GB, g, ml and so on)."""

    amount: float
    unit: str
    dimension: str
    size: float
    times: int = 1

    def agrees_with(self, other: "Quantity") -> bool:
        if self.dimension != other.dimension:
            return False
        if self.unit != other.unit:
            return abs(self.size - other.size) <= CONVERSION_TOLERANCE * max(self.size, other.size)
        if self.unit in ("inch", "cm", "gb", "mp") and self.amount.is_integer() != other.amount.is_integer():
            # A 23.8-inch screen is sold as 24 inches, and a 13.6-inch one as 13; a 2.5-inch drive is never 3.
            return abs(self.amount - other.amount) < min(0.9, 0.05 * self.amount)
        return self.amount == other.amount


@lru_cache(maxsize=2**13)  # matching and search terms both read each name
def split_quantities(folded: str) -> tuple[tuple[Quantity, ...], str]:
    """The quantities in a folded text, and the text that is left without them."""
    found: list[Quantity] = []

    def take(match: re.Match[str]) -> str:
        if _LOOKALIKE.match(folded, match.start()):
            return match[0]
        if quantity := _quantity(*match.groups()):
            found.append(quantity)
        return " "

    rest = _QUANTITY.sub(take, folded)
    return tuple(found), rest


@lru_cache(maxsize=2**12)
def _quantity(times: str | None, number: str, spelling: str) -> Quantity | None:
    amount = float(re.sub("[.,]", "", number) if _THOUSANDS.fullmatch(number) else number.replace(",", "."))
    unit, dimension, size = UNITS[re.sub("[. ]", "", spelling)]
    return Quantity(amount, unit, dimension, amount * size, int(times or 1)) if amount else None


def pack_count(folded: str, quantities: tuple[Quantity, ...]) -> int | None:
    """How many items the name says are in the pack."""
    is_hinted = _PACK_HINT.search(folded)
    if is_hinted and (match := _PACK.search(folded)):
        return int(next(filter(None, match.groups()))) or None
    for quantity in quantities:
        # "6 x 330 ml" is six cans, but "2 x 8 GB" is one kit and "10 x 15 cm" one sheet.
        if quantity.times > 1 and quantity.dimension in ("mass", "volume"):
            return quantity.times
    if not is_hinted:
        return None
    spaced = folded.replace("-", " ")
    return next((count for phrase, count in PACK_WORDS.items() if phrase in spaced), None)
