"""An offer's name and identifiers, taken apart once so that it can be compared many times."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import filterfalse, pairwise

from webominer.matching.options import Options, named_options, variant_options
from webominer.matching.quantities import Quantity, pack_count, split_quantities
from webominer.matching.words import by_token, chunks, fold, squash, words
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
SUBJECT_ENDS = FOR_WORDS | WITH_WORDS

_SYNONYMS = COLOURS | AUDIENCES | CONDITIONS | SPELLINGS
_NO_WORDS = frozenset[str]()
_DIGIT = re.compile(r"\d")
_POSSESSIVE = re.compile(" ?['´]s\\b")
_PLUS = re.compile(r"\+(?<=\w\+)(?!\w)")
_COMPOUND = re.compile(rf"\b(?:{COMPOUNDS.replace(' ', '[- ]')})\b")
# Where a page title goes on to name the shop or the category.
_TRAILER = re.compile(r" (?:[|▷] |- (?!.* - )|at (?=\S+(?: \S+)?$))")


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
        name = fold(product.name[:LONGEST_NAME])
        variant = fold(product.variant[:LONGEST_NAME]) if product.variant else ""
        options = variant_options(variant) if variant else None
        name = f"{name} {variant}" if options and options.without(named_options(name)) else name
        text = _COMPOUND.sub(lambda found: squash(found[0]), _PLUS.sub(" plus", name))
        quantities, rest = split_quantities(text)
        brand = squash(fold(product.brand)) if product.brand else ""
        mpn = fold(product.mpn) if product.mpn else ""
        description = fold(product.description[:LONGEST_DESCRIPTION]) if product.description else ""
        named = tuple(dict.fromkeys(_words(text)))
        word_set, squashed, trailer = frozenset(named), squash(text), _TRAILER.search(text)
        return cls(
            text=" ".join(named),
            squashed=squashed,
            words=named,
            word_set=word_set,
            subject=named[: min(map(named.index, word_set & SUBJECT_ENDS), default=None)],
            lead=frozenset(_words(text[: trailer.start()])) if trailer else word_set,
            title=_title(_TRAILER.split(rest)[0]),
            plain_words=named if rest == text else tuple(dict.fromkeys(_words(rest))),
            numbers=frozenset([word for word in filterfalse(str.isalpha, named) if word[0].isdigit()]),
            codes=frozenset(_codes(rest) + _codes(mpn) if mpn else _codes(rest)),
            quantities=quantities,
            pack=pack_count(text, quantities),
            condition=_condition(product, named),
            brand=brand,
            mpn=squash(mpn).removeprefix(brand),
            gtin=_gtin(product.gtin) if product.gtin else "",
            price=float(product.price) if product.price and product.price > 0 else None,
            currency=product.currency,
            description_words=frozenset(_words(description)) if description else _NO_WORDS,
            everything=f"{squashed} {brand} {squash(mpn)} {squash(description)}",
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
        for a, b in ((self, other), (other, self)):
            for code in a.codes:
                if len(code) >= SHORTEST_PART_NUMBER and code in b.everything:
                    return True
        return False


@by_token
def _words(token: str) -> list[str]:
    found = [word.removesuffix(".0") for word in words(token.replace("'s", "s"))]
    return [_SYNONYMS.get(word, word) for word in found]


@by_token
def _written_words(token: str) -> Iterator[str]:
    return map(squash, chunks(token))


def _title(folded: str) -> tuple[str, ...]:
    found = list(_written_words(_POSSESSIVE.sub("s", folded) if "'" in folded or "´" in folded else folded))
    return tuple(map(_SYNONYMS.get, found, found))


def _codes(folded: str) -> list[str]:
    """What could be a model or part number."""
    found = list(_written_words(folded))
    codes = [code for code in filterfalse(str.isalpha, found) if len(code) >= SHORTEST_CODE and _DIGIT.search(code)]
    # "831508 001" is "831508-001" with a space.
    return codes and codes + [
        a + b for a, b in pairwise(found) if len(b) == 3 and b.isdigit() and len(a) > 4 and a in codes
    ]


def _condition(product: Product, named: Sequence[str]) -> str:
    if product.condition in ("used", "refurbished"):
        return str(product.condition)
    return next(filter(CONDITIONS.__contains__, named), "new")


def _gtin(text: str) -> str:
    """UPC, EAN and GTIN-14 in one form. A row of one digit is a shop's placeholder."""
    digits = "".join(text.replace("-", "").split())
    return digits.zfill(14) if digits.isdigit() and 8 <= len(digits) <= 14 and len(set(digits)) > 1 else ""
