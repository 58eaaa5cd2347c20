"""Spotting what is written like a price. What the digits and the sign mean is for `mining` to say."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from webominer.document import facts
from webominer.document.flow import BREAK, SEAM, Flow
from webominer.document.tree import Tree
from webominer.vocabulary.currencies import DOUBTFUL_SIGNS, MAGNITUDES, MINOR_UNITS, SIGNS

# Letters of the scripts that part words by spaces; a sign made of them must stand clear of its neighbours.
_LETTER = "A-Za-z\u00c0-\u024f\u0370-\u06ff\u1e00-\u1eff"
_LETTER_RE = re.compile(f"[{_LETTER}]")


def _sign_pattern() -> re.Pattern[str]:
    """Grouped by first character, so that the regex engine tries few of them."""
    groups: dict[str, list[str]] = {}
    for sign in sorted(SIGNS, key=len, reverse=True):
        groups.setdefault(sign[0], []).append(re.escape(sign[1:]))
    signs = "|".join(f"{re.escape(first)}(?:{'|'.join(rests)})" for first, rests in groups.items())
    return re.compile(f"(?:{signs})(?!(?<=[{_LETTER}])[{_LETTER}])")


_SIGN = _sign_pattern()
# The first character of a sign that does not end a word. A pattern that opens with a set skips other text quickly.
_SIGN_START = re.compile(
    f"[{re.escape(''.join(sorted({sign[0] for sign in SIGNS})))}](?<![{_LETTER}]{{2}})(?<=(?={_SIGN.pattern}).)"
)


def _signs(text: str) -> Iterator[re.Match[str]]:
    """Signs, less the ends of words that look like one."""
    at = 0
    while (start := _SIGN_START.search(text, at)) and (sign := _SIGN.match(text, start.start())):
        at = sign.end()
        yield sign


# Thousands, lakh groups or plain digits, then decimals. A space groups digits only inside one text node.
NUMBER = (
    r"(?:\d{1,3}(?:[.,'’ ٬，]\d{3}){1,4}|\d{1,2}(?:,\d\d){1,3},\d{3}|\d{1,12})(?:[.,٫．]\d{1,4})?(?!\d)|\.\d\d(?!\d)"
)
_SPLIT_CENTS = r"(?:[.,]\s|\s[.,]\s?|[\x1f\x1e\n](?=\d\d))(?P<cents>\d{1,3})"
_NO_CENTS = r"\s?[.,]\s?(?:--?|[–—])"
_GAP = r"[\u200e\u200f]*(?P<gap>\s?)[\u200e\u200f]*"  # pages in Arabic and Hebrew put marks of direction here
_AFTER = re.compile(rf"{_GAP}(?P<digits>{NUMBER})(?:{_SPLIT_CENTS}(?=[\x1f\x1e\n*]|\s?[^\w\s%.,]))?")
_BEFORE = re.compile(rf"(?<![\d{_LETTER}])(?<!\d[.,])(?P<digits>{NUMBER})(?:{_SPLIT_CENTS}|{_NO_CENTS})?{_GAP}\Z")
_RANGE_START = re.compile(rf"(?<=[\x1f\x1e\n])(?P<digits>{NUMBER})\s?[-–~]\s?\Z")
_CENTS_AFTER_SIGN = re.compile(r"(?P<gap>\s?)[.,]?(?P<cents>\d\d)(?!\d|[.,]\d|\s?%)(?: коп\.?)?")
_MINOR = re.compile(rf"\d\s?({'|'.join(MINOR_UNITS)})(?![\w-])")
_MINOR_DIGITS = re.compile(r"(?<![\w.,#-])(\d\d?)(?:\.(\d\d?))?\s?\Z")
_CODE_AFTER = re.compile(r"\s?([A-Z]{3})\b(?!\s?\d)")
_CODE_BEFORE = re.compile(r"\b([A-Z]{2,3})\s\Z")
_MAGNITUDE = re.compile(rf"(?:{MAGNITUDES})(?![{_LETTER}])")
_HAS_DECIMALS = re.compile(r"[.,]\d{1,2}\Z")
_DIGIT = re.compile(r"\d")
_LONGEST_NUMBER = 32
_LONGEST_GAP = 10  # characters from a number's last digit to its sign, as in `5 ,-- €`
# Beside a doubtful sign, more letters than this make the text a sentence or a name, not a price tag.
_TAG_LETTERS = 14


@dataclass(frozen=True, slots=True)
class PriceMark:
    """A price as written: from text node `first` to `last`, and from `start` to `stop` in the flow.

    `cents` is set when they stand apart from `digits`, as in `$12<sup>99</sup>` or `12€99`.
    For a price drawn as an image, both nodes are the image.
    """

    first: int
    last: int
    start: int
    stop: int
    sign: str
    digits: str
    cents: str | None = None
    is_range: bool = False  # `digits` are the low end of a range with one sign, such as `48–60 €`


class _Spotter:
    def __init__(self, tree: Tree, flow: Flow) -> None:
        self.tree, self.flow, self.text = tree, flow, flow.string
        self.leading: Counter[str] = Counter()  # per sign: how much more often it led its number than followed it

    def spot(self) -> list[PriceMark]:
        marks: list[PriceMark] = []
        floor = 0
        for sign in _signs(self.text):
            if sign.start() >= floor and (mark := self._mark(sign, floor)):
                if (sign[0] in DOUBTFUL_SIGNS and not self._is_tag(mark)) or _MAGNITUDE.match(self.text, mark.stop):
                    continue
                if _is_code(mark.sign, mark.digits):
                    continue
                marks.append(mark)
                floor = mark.stop
        return marks

    def _mark(self, sign: re.Match[str], floor: int) -> PriceMark | None:
        text, (start, stop) = self.text, sign.span()
        after = None if sign[0] in (",-", ":-", "/-") else _AFTER.match(text, stop)
        window = max(floor, start - _LONGEST_NUMBER)
        near = text[max(start - 2, 0) : start]
        # Looking back is slow, and most signs that lead their number follow no digit.
        may_follow = not near.isalpha() and _DIGIT.search(text, max(window, start - _LONGEST_GAP), start)
        before = _BEFORE.search(text, window, start) if may_follow else None
        if before and before["cents"] and not self._are_cents(before):  # the digits before them end a name
            before = _BEFORE.search(text, before.start("cents"), start)
        if before and not _HAS_DECIMALS.search(before["digits"]) and not before["cents"]:
            cents = _CENTS_AFTER_SIGN.match(text, stop)
            if cents and self._are_cents_after_sign(before, cents, sign[0]):
                return self._make(before.start(), cents.end(), sign[0], before["digits"], cents["cents"])
        left = self._distance(before, start, before.end("digits") - 1) if before else None
        right = self._distance(after, start, after.start("digits")) if after else None
        if after and right is not None and (left is None or (right, -self.leading[sign[0]]) <= (left, 0)):
            self.leading[sign[0]] += left is None
            return self._leading_sign(sign, after)
        if before and left is not None:
            self.leading[sign[0]] -= right is None
            if sign[0] == ",-" and (real := _SIGN.match(text, stop + 1) or _SIGN.match(text, stop)):
                return self._make(before.start(), real.end(), real[0], before["digits"], None)
            low = None if before["cents"] else self._range_start(before, floor)
            mark = self._coded((low or before).start(), stop, sign[0], (low or before)["digits"], before["cents"])
            return replace(mark, is_range=True) if low else mark
        return None

    def _range_start(self, high: re.Match[str], floor: int) -> re.Match[str] | None:
        """In `48–60 €` one sign serves both ends. In `Size 42 - 59 €` the first number is no amount."""
        low = _RANGE_START.search(self.text, max(floor, high.start() - _LONGEST_NUMBER), high.start())
        if not low or bool(_HAS_DECIMALS.search(low["digits"])) != bool(_HAS_DECIMALS.search(high["digits"])):
            return None
        ends = [int(re.sub(r"\D", "", end["digits"])) for end in (low, high)]
        return low if ends[0] < ends[1] < 20 * ends[0] else None

    def _leading_sign(self, sign: re.Match[str], number: re.Match[str]) -> PriceMark:
        start, name = sign.start(), sign[0]
        if name == "$" and (code := _CODE_BEFORE.search(self.text, max(start - 5, 0), start)):
            name = next((known for known in (code[1], code[1] + "$") if known in SIGNS.keys() - DOUBTFUL_SIGNS), name)
        if number["cents"] and self._are_cents(number):
            return self._coded(start, number.end(), name, number["digits"], number["cents"])
        return self._coded(start, number.end("digits"), name, number["digits"], None)

    def _coded(self, start: int, stop: int, sign: str, digits: str, cents: str | None) -> PriceMark:
        """In `$20 CAD` the code says which dollar."""
        code = _CODE_AFTER.match(self.text, stop)
        if code and code[1] in SIGNS[sign]:
            sign, stop = code[1], code.end()
        return self._make(start, stop, sign, digits, cents)

    def _make(self, start: int, stop: int, sign: str, digits: str, cents: str | None) -> PriceMark:
        return PriceMark(self.flow.node_at(start), self.flow.node_at(stop - 1), start, stop, sign, digits, cents)

    def _distance(self, number: re.Match[str], sign_at: int, digit_at: int) -> int | None:
        """How far a number is from a sign; None when too far to belong to it."""
        sign, digits = self.flow.node_at(sign_at), self.flow.node_at(digit_at)
        if sign == digits:
            return len(number["gap"])
        tree = self.tree
        holder = tree.common_ancestor(sign, digits)
        if number["gap"] == BREAK and (tree.value[sign] not in SIGNS or tree.text_length(holder) > _LONGEST_NUMBER):
            return None
        return 2 + tree.end[holder] - holder

    def _are_cents(self, number: re.Match[str]) -> bool:
        """Digits in their own element are cents when little else shares the element that holds both parts."""
        if _HAS_DECIMALS.search(number["digits"]):
            return False
        tree = self.tree
        whole, cents = self.flow.node_at(number.start("digits")), self.flow.node_at(number.start("cents"))
        between = self.text[number.end("digits") : number.start("cents")]
        if whole == cents or (tree.facts[whole] ^ tree.facts[cents]) & facts.STRUCK:
            return False
        if number.re is _BEFORE and between == BREAK and tree.value[whole] != number["digits"]:
            return False  # a name that ends in a number, above the price
        if between.strip() or tree.facts[cents] & ~tree.facts[whole] & (facts.RAISED | facts.SMALL):
            return True
        holder = tree.common_ancestor(whole, cents)
        if len(number["cents"]) != 2 or tree.tag[holder] == "tr":
            return False
        return tree.text_length(holder) <= len(number[0]) + _TAG_LETTERS and self._sign_is_not_with(cents, number)

    def _sign_is_not_with(self, cents: int, number: re.Match[str]) -> bool:
        """In `<i>3</i><b>49 €</b>` the second element is a whole price, and the first something else."""
        return number.re is _AFTER or self.tree.value[cents] == number["cents"]

    def _are_cents_after_sign(self, number: re.Match[str], cents: re.Match[str], sign: str) -> bool:
        """Whether the sign is the decimal mark, as in `19€95`, and does not lead or end another amount."""
        tree, node_at = self.tree, self.flow.node_at
        whole, part = node_at(number.start()), node_at(cents.start("cents"))
        is_joined = {number["gap"], cents["gap"]} <= {"", SEAM}
        is_raised = bool(tree.facts[part] & ~tree.facts[whole] & (facts.RAISED | facts.SMALL))
        is_sign_of_next = _SIGN.match(self.text, cents.end() + 1) or _SIGN.match(self.text, cents.end())
        if is_sign_of_next or (tree.facts[whole] ^ tree.facts[part]) & facts.STRUCK:
            return False
        if whole == part and is_joined:
            return True
        holder = tree.common_ancestor(whole, part)
        if tree.text_length(holder) <= cents.end() - number.start():  # the three parts have an element to themselves
            if is_raised or (is_joined and tree.parent[whole] == holder):
                return True
            # Else the first number may be a quantity or a rating, on a page whose signs lead.
            return self.leading[sign] <= 0 and not tree.value[part].startswith(sign)
        is_close = BREAK not in (number["gap"], cents["gap"]) and whole != part and len(tree.value[part]) <= 4
        beside_number = node_at(cents.start() - 1) == whole
        return sign == "€" and is_close and self.leading[sign] <= 0 and (beside_number or is_raised)

    def minor_amounts(self, marks: list[PriceMark]) -> Iterator[PriceMark]:
        """Amounts such as `79¢` and `85p`, in the page's currency. `1080p` and `4K 60p` are none."""
        shown = Counter(mark.sign[-1] for mark in marks if mark.sign[-1] in "$€£R")
        for unit in _MINOR.finditer(self.text):
            number = _MINOR_DIGITS.search(self.text, max(unit.start() - 4, 0), unit.start(1))
            signs = [sign for sign, _ in shown.most_common() if sign in MINOR_UNITS[unit[1]]]
            if not number or not (signs or not unit[1].isalpha() or (unit[1] == "p" and not marks)):
                continue
            digits = f"0.{int(number[1]):02}{number[2] or ''}"
            mark = self._make(number.start(), unit.end(), (signs or MINOR_UNITS[unit[1]])[0], digits, None)
            before = self.text[self.flow.offset(mark.first) : mark.start]
            follows_sign = _SIGN.search(self.text, max(mark.start - 2, 0), mark.start)
            is_plain = not unit[1].isalpha() or (self._is_tag(mark) and not _DIGIT.search(before))
            if is_plain and not follows_sign and not self.tree.facts[mark.first] & facts.HEADING:
                yield mark

    def _is_tag(self, mark: PriceMark) -> bool:
        around = self.flow.span(mark.first, mark.last + 1)
        return len(_LETTER_RE.findall(around)) <= _TAG_LETTERS + len(mark.sign)


def _is_code(sign: str, digits: str) -> bool:
    """An article number such as `USD000369` may begin like a currency, but no amount is padded with zeros."""
    return sign.isalpha() and len(digits) > 2 and digits[0] == "0" and digits.isdigit()


def _drawn_prices(tree: Tree, flow: Flow) -> list[PriceMark]:
    marks = []
    for image in tree.find("img"):
        alt = " ".join(tree.attr(image, "alt").split())
        if 0 < len(alt) <= _LONGEST_NUMBER and _DIGIT.search(alt) and (found := find_price(alt)):
            sign, digits, rest = found
            if sign not in DOUBTFUL_SIGNS and len(rest) <= _TAG_LETTERS and not _is_code(sign, digits):
                marks.append(PriceMark(image, image, flow.offset(image), flow.offset(image), sign, digits))
    return marks


def find_price(text: str) -> tuple[str, str, str] | None:
    """The first price in a plain string: its sign, its digits, and the rest of the string."""
    for sign in _signs(text):
        start, stop = sign.span()
        if after := _AFTER.match(text, stop):
            return sign[0], after["digits"], (text[:start] + text[after.end("digits") :]).strip()
        if before := _BEFORE.search(text, max(0, start - _LONGEST_NUMBER), start):
            return sign[0], before["digits"], (text[: before.start()] + text[stop:]).strip()
    return None


def spot_prices(tree: Tree, flow: Flow) -> list[PriceMark]:
    """Every price on the page, in page order."""
    spotter = _Spotter(tree, flow)
    marks = spotter.spot() + _drawn_prices(tree, flow)
    counts = Counter(mark.sign for mark in marks)
    commonest = max(counts.values(), default=0)
    marks = [mark for mark in marks if mark.sign not in DOUBTFUL_SIGNS or counts[mark.sign] == commonest]
    return sorted([*marks, *spotter.minor_amounts(marks)], key=lambda mark: (mark.first, mark.start))
