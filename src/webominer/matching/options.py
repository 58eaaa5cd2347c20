"""The option values that mark a variant of an item, such as "Blue / XL" or "350 ml"."""

import re
from dataclasses import dataclass
from functools import lru_cache

from webominer.matching.quantities import Quantity, split_quantities
from webominer.matching.words import squash, words
from webominer.vocabulary.variants import CLOTHING_SIZES, COLOURS, OPTION_LABELS, SPELLINGS

_SPELT_SIZE = re.compile(r"\b(?:(?:x+|extra)[- ]?(?:small|large)|[2-6] ?x[sl])\b")
# In "6 cups" and "6 Tassen" only the number is the value.
_COUNTED = re.compile(r"(?<=\d)[- ]?[^\W\d_]{3,}\b")
_SYNONYMS = COLOURS | SPELLINGS | CLOTHING_SIZES
_COLOURS, _SIZES = frozenset(COLOURS.values()), frozenset(CLOTHING_SIZES.values())


@dataclass(frozen=True, slots=True)
class Options:
    """Words and quantities, each in one spelling."""

    words: frozenset[str]
    quantities: tuple[Quantity, ...]

    def __bool__(self) -> bool:
        return bool(self.words or self.quantities)

    def without(self, other: "Options") -> "Options":
        """The values that the other lacks."""
        lacking = (ours for ours in self.quantities if not any(map(ours.agrees_with, other.quantities)))
        return Options(self.words - other.words, tuple(lacking))

    def kinds(self) -> set[str]:
        """What the values measure, as far as that is known."""
        found = {quantity.dimension for quantity in self.quantities}
        found |= {"number" for word in self.words if word[0].isdigit()}
        return found | {kind for kind, known in (("colour", _COLOURS), ("size", _SIZES)) if self.words & known}

    def key(self) -> str:
        """The same text for equal values, in whatever order and unit."""
        return " ".join(sorted([*self.words, *(f"{each.size:.2g}{each.dimension}" for each in self.quantities)]))


def variant_options(folded: str) -> Options:
    """The values in a variant's label."""
    quantities, rest = _split(folded)
    return Options(_values(_COUNTED.sub(lambda noun: noun[0] if _is_value(noun[0]) else "", rest)), quantities)


@lru_cache(maxsize=4096)
def named_options(folded: str) -> Options:
    """All that could be an option's value in a whole name."""
    quantities, rest = _split(folded)
    return Options(_values(rest), quantities)


def _split(folded: str) -> tuple[tuple[Quantity, ...], str]:
    quantities, rest = split_quantities(folded.replace("'s", "s"))
    return quantities, _SPELT_SIZE.sub(lambda size: CLOTHING_SIZES.get(squash(size[0]), size[0]), rest)


def _is_value(word: str) -> bool:
    return squash(word) in _SYNONYMS


def _values(text: str) -> frozenset[str]:
    found = (word.removesuffix(".0") for word in words(re.sub(r"(?<=\d),(?=\d)", ".", text)))
    return frozenset(_SYNONYMS.get(word, word) for word in found if word not in OPTION_LABELS)
