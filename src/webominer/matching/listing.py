"""An offer's name and identifiers, taken apart once so that it can be compared many times."""

import re
from dataclasses import dataclass
from itertools import pairwise, takewhile

from webominer.matching.options import Options, named_options, variant_options
from webominer.matching.quantities import Quantity, pack_count, split_quantities
from webominer.matching.words import chunks, fold, squash, words
from webominer.model import Product
from webominer.vocabulary.variants import AUDIENCES, COLOURS, COMPOUNDS, CONDITIONS, FOR_WORDS, SPELLINGS, WITH_WORDS

# Names and descriptions say what they have to say early; the limits bound the cost of a hostile one.
LONGEST_NAME = 300
LONGEST_DESCRIPTION = 400
# Shorter mixes of letters and digits ("4k", "i5") name a feature and not a model.
SHORTEST_CODE = 4
# Shorter codes ("rtx4070") are often shared by a whole product line.
SHORTEST_PART_NUMBER = 8
# A name says what a thing is in its first words.
OPENING_WORDS = 9

_SYNONYMS = COLOURS | AUDIENCES | CONDITIONS | SPELLINGS
_DIGIT = re.compile(r"\d")
_POSSESSIVE = re.compile(" ?['´]s\\b")
_PLUS = re.compile(r"(?<=\w)\+(?!\w)")
_COMPOUND = re.compile(rf"\b(?:{COMPOUNDS.replace(' ', '[- ]')})\b")
# Where a page title goes on to name the shop or the category.
_TRAILER = re.compile(r" [|▷] | - (?!.* - )| at (?=\S+(?: \S+)?$)")


@dataclass(frozen=True, slots=True)
class Description:
    """`words` are in the name's order, without repeats. `subject` is those before any "for" or "with".

    `title` is the name as it is written, so that "8a" is one word, without its quantities or the shop's additions.
    `options` are the values of a variant, and `name` is the whole name, folded.
    """

    text: str
    squashed: str
    words: tuple[str, ...]
    word_set: frozenset[str]
    subject: tuple[str, ...]
    lead: frozenset[str]
    title: tuple[str, ...]
    plain_words: tuple[str, ...]
    numbers: frozenset[str]
    codes: frozenset[str]
    quantities: tuple[Quantity, ...]
    pack: int | None
    condition: str
    brand: str
    mpn: str
    gtin: str
    price: float | None
    currency: str | None
    description_words: frozenset[str]
    everything: str
    name: str
    options: Options | None

    @classmethod
    def of(cls, product: Product) -> "Description":
        name, variant = fold(product.name[:LONGEST_NAME]), fold((product.variant or "")[:LONGEST_NAME])
        options = variant_options(variant) if variant else None
        name = f"{name} {variant}" if options and options.without(named_options(name)) else name
        text = _COMPOUND.sub(lambda found: squash(found[0]), _PLUS.sub(" plus", name))
        quantities, rest = split_quantities(text)
        brand, mpn = fold(product.brand or ""), fold(product.mpn or "")
        description = fold((product.description or "")[:LONGEST_DESCRIPTION])
        named = _distinct_words(text)
        return cls(
            text=" ".join(named),
            squashed=squash(text),
            words=named,
            word_set=frozenset(named),
            subject=tuple(takewhile(lambda word: word not in FOR_WORDS and word not in WITH_WORDS, named)),
            lead=frozenset(_distinct_words(_TRAILER.split(text)[0])),
            title=_written_words(_TRAILER.split(rest)[0]),
            plain_words=_distinct_words(rest),
            numbers=frozenset(word for word in named if word[0].isdigit()),
            codes=_codes(rest) | _codes(mpn),
            quantities=quantities,
            pack=pack_count(text, quantities),
            condition=_condition(product, named),
            brand=squash(brand),
            mpn=squash(mpn).removeprefix(squash(brand)),
            gtin=_gtin(product.gtin or ""),
            price=float(product.price) if product.price and product.price > 0 else None,
            currency=product.currency,
            description_words=frozenset(_distinct_words(description)),
            everything=" ".join(map(squash, (text, brand, mpn, description))),
            name=name,
            options=options or None,
        )

    def price_ratio(self, other: "Description") -> float | None:
        """The lower price over the higher, if both are known in one currency."""
        if self.price is None or other.price is None or self.currency != other.currency:
            return None
        return min(self.price, other.price) / max(self.price, other.price)

    def options_unnamed_by(self, other: "Description") -> Options | None:
        """The values of this variant that the other's name does not give; None if there are none."""
        return (self.options and self.options.without(named_options(other.name))) or None

    def shares_part_number(self, other: "Description") -> bool:
        if self.mpn and self.mpn == other.mpn:
            return True
        pairs = ((self, other), (other, self))
        return any(len(code) >= SHORTEST_PART_NUMBER and code in b.everything for a, b in pairs for code in a.codes)


def _distinct_words(folded: str) -> tuple[str, ...]:
    found = [word.removesuffix(".0") for word in words(folded.replace("'s", "s"))]
    return tuple(dict.fromkeys(map(_SYNONYMS.get, found, found)))


def _written_words(folded: str) -> tuple[str, ...]:
    found = map(squash, chunks(_POSSESSIVE.sub("s", folded)))
    return tuple(_SYNONYMS.get(word, word) for word in found)


def _codes(folded: str) -> frozenset[str]:
    """What could be a model or part number."""
    found = [squash(chunk) for chunk in chunks(folded)]
    codes = {code for code in found if len(code) >= SHORTEST_CODE and _DIGIT.search(code)}
    # "831508 001" is "831508-001" with a space.
    codes.update(a + b for a, b in pairwise(found) if a in codes and len(a) > 4 and b.isdigit() and len(b) == 3)
    return frozenset(codes)


def _condition(product: Product, named: tuple[str, ...]) -> str:
    if product.condition in ("used", "refurbished"):
        return str(product.condition)
    return next((word for word in named if word in CONDITIONS), "new")


def _gtin(text: str) -> str:
    """UPC, EAN and GTIN-14 in one form. A row of one digit is a shop's placeholder."""
    digits = re.sub(r"[\s-]", "", text)
    return digits.zfill(14) if digits.isdigit() and 8 <= len(digits) <= 14 and len(set(digits)) > 1 else ""
