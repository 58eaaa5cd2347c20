"""What a column's values are like, so that it can be recognised on another page or another site."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from math import log1p
from statistics import fmean

from webominer.model import Cell

NOT_ALWAYS = 0.99  # the most that `filled` can be for a column that some record may lack
_SAMPLES = 12
_SAMPLE_LENGTH = 60
_LOOKED_AT = 20  # values of a column; more would change its profile little
_DIGITS = re.compile(r"\d+")
_WORDS = re.compile(r"[^\W_]{2,}")


@dataclass(frozen=True, slots=True)
class Profile:
    """A summary of a column's values.

    `filled`, `distinct`, `digits`, `capitals` and `struck` are shares; `length` is a mean, in characters.
    `rank` is how often a value is the greater when compared with the row's others of its type, as a regular price
    or an arrival time is.
    """

    filled: float = 0.0
    distinct: float = 0.0
    length: float = 0.0
    digits: float = 0.0
    capitals: float = 0.0
    struck: float = 0.0
    rank: float | None = None
    samples: tuple[str, ...] = ()


def texts_in(cell: Cell) -> list[str]:
    """Every text of a cell, however nested."""
    if cell is None or isinstance(cell, str):
        return [cell] if cell else []
    parts = (part for item in cell for part in (item.values() if isinstance(item, Mapping) else [item]))
    return [text for part in parts for text in texts_in(part)]


def profile_of(cells: Collection[Cell], count: int, struck: float = 0.0, rank: float | None = None) -> Profile:
    """The profile of a column of `count` records, whose filled cells these are."""
    texts = [text for cell in islice(cells, _LOOKED_AT) for text in texts_in(cell)][:_LOOKED_AT]
    if not texts:
        return Profile()
    joined = " ".join([text[:_SAMPLE_LENGTH] for text in texts])
    words = joined.split() or [""]
    return Profile(
        filled=1.0 if len(cells) >= count else min(round(len(cells) / count, 2), NOT_ALWAYS),
        distinct=round(len(set(texts)) / len(texts), 2),
        length=round(fmean(map(len, texts)), 1),
        digits=round(len("".join(_DIGITS.findall(joined))) / len(joined), 2),
        capitals=round(fmean([word[:1].isupper() for word in words]), 2),
        struck=round(struck, 2),
        rank=None if rank is None else round(rank, 2),
        samples=tuple(text[:_SAMPLE_LENGTH] for text in list(dict.fromkeys(texts))[:_SAMPLES]),
    )


def shared_content(one: Profile, other: Profile) -> float:
    """From 0 to 1: how far two columns hold the same values, or at least the same words."""
    (values, words), (other_values, other_words) = _sets(one.samples), _sets(other.samples)
    return max(_overlap(values, other_values), 0.8 * _overlap(words, other_words))


@lru_cache(maxsize=1024)
def _sets(samples: tuple[str, ...]) -> tuple[frozenset[str], frozenset[str]]:
    return frozenset(samples), frozenset(_WORDS.findall(" ".join(samples).lower()))


def _overlap(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / max(min(len(one), len(other)), 1)


def same_look(one: Profile, other: Profile) -> float:
    """From 0 to 1: how alike two columns' values look, whatever they say."""
    distance = (
        abs(log1p(one.length) - log1p(other.length))
        + 2 * abs(one.digits - other.digits)
        + 0.7 * abs(one.capitals - other.capitals)
        + 0.5 * abs(one.distinct - other.distinct)
        + 0.3 * abs(one.filled - other.filled)
        + 2 * abs(one.struck - other.struck)
    )
    if one.rank is not None and other.rank is not None:
        distance += 1.5 * abs(one.rank - other.rank)
    return max(0.0, 1 - distance / 1.5)
