"""What training taught about single words."""

import math
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product, repeat
from typing import NamedTuple

from webominer.matching.listing import Description

# The count of a word that training never saw, or saw too seldom to keep.
UNSEEN = 1.0
_LONG_WORD = 6
_SWAPPED_WORDS = 5


@lru_cache(maxsize=65536)
def word_key(word: str) -> str:
    """A word's hash, under which it is stored: the model holds weights, and no text of its training data."""
    return format(zlib.crc32(word.encode(errors="replace")), "x")


def word_shape(word: str) -> str:
    """What stands in for a word that training did not see: whether it is a number, and its length."""
    return f"{'number' if word[0].isdigit() else 'word'} {min(len(word), _LONG_WORD)}"


def clues(a: Description, b: Description) -> list[str]:
    """The words that the two names share, and those that they do not."""
    found = ["=" + word for word in a.word_set & b.word_set]
    for ours, theirs in ((a, b), (b, a)):
        for word in ours.word_set - theirs.word_set:
            found.append(f"~{word}" if len(word) > 2 and word in theirs.everything else f"!{word}")
    return found


def swaps(a: Description, b: Description) -> list[str]:
    """Word pairs of which each name has one: "east" for "west" is another product, "tv" for "television" is not."""
    ours = [word for word in a.words if word not in b.word_set][:_SWAPPED_WORDS]
    theirs = [word for word in b.words if word not in a.word_set][:_SWAPPED_WORDS]
    return [f"{one} {other}" if one < other else f"{other} {one}" for one, other in product(ours, theirs)]


class Word(NamedTuple):
    """What a word weighs. `echo` is how often the same product's other listing repeats it.

    `surprise` is at its being left out by that listing. `if_lost` and `if_kept` are the log-odds for one product.
    """

    rarity: float
    echo: float
    surprise: float
    if_lost: float
    if_kept: float


@dataclass(frozen=True)
class Lexicon:
    """The learned weights of words. `counts` is how many of `names` training names had each.

    `echoes` is how often the other listing of a pair repeated the word: when it was the same product, and when not.
    A shop's slogan is seldom repeated either way; a model's name nearly always, but only by the same product.
    """

    names: int
    counts: Mapping[str, int]
    echoes: Mapping[str, Sequence[float]]
    clue_weights: Mapping[str, float]
    swap_weights: Mapping[str, float]

    def rarity(self, word: str) -> float:
        return math.log(self.names / self.counts.get(word_key(word), UNSEEN))

    @cached_property
    def word(self) -> Callable[[str], Word]:
        """Looks a word up, and remembers it."""
        return lru_cache(maxsize=2**14)(self._word)

    def _word(self, word: str) -> Word:
        same, other = self.echoes.get(word_key(word)) or self.echoes[word_shape(word)]
        if_lost, if_kept = math.log((1 - same) / (1 - other)), math.log(same / other)
        return Word(self.rarity(word), same, -math.log(1 - same), if_lost, if_kept)

    def evidence(self, a: Description, b: Description) -> list[float]:
        """For clues and for swaps, their sum, and the strongest against and for."""
        found = []
        for signs, known in ((clues(a, b), self.clue_weights), (swaps(a, b), self.swap_weights)):
            weights = list(map(known.get, map(word_key, signs), repeat(0.0))) or [0.0]
            found += [math.fsum(weights), min(weights), max(weights)]
        return found
