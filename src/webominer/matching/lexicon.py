"""What training taught about single words: how rare each is, and what it means when only one name has it."""

import math
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from webominer.matching.listing import Listing

# The count of a word that training never saw, or saw too seldom to keep.
UNSEEN = 1.0


def word_key(word: str) -> str:
    """Words are stored hashed: the model then holds weights, and no text of its training data."""
    return format(zlib.crc32(word.encode(errors="replace")), "x")


def clues(a: Listing, b: Listing) -> Iterator[str]:
    """The words that the two names share, and those that they do not."""
    for word in a.word_set & b.word_set:
        yield f"={word}"
    for ours, theirs in ((a, b), (b, a)):
        for word in ours.word_set - theirs.word_set:
            yield f"~{word}" if len(word) > 2 and word in theirs.everything else f"!{word}"


@dataclass(frozen=True, slots=True)
class Lexicon:
    """`counts` is how many of `names` training names had each word."""

    names: int
    counts: Mapping[str, int]
    clue_weights: Mapping[str, float]

    def rarity(self, word: str) -> float:
        return math.log(self.names / self.counts.get(word_key(word), UNSEEN))

    def evidence(self, a: Listing, b: Listing) -> list[float]:
        """The clues' sum, and the strongest against and for."""
        weights = [self.clue_weights.get(word_key(clue), 0.0) for clue in clues(a, b)] or [0.0]
        return [math.fsum(weights), min(weights), max(weights)]
