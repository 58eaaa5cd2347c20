"""Editions within one product line, which a single word, letter or digit of the name tells apart."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import filterfalse, pairwise

from webominer.matching.listing import OPENING_WORDS, Description
from webominer.matching.words import squash
from webominer.vocabulary.variants import (
    COLOURS,
    DESCRIBING_EDITIONS,
    EDITION_WORDS,
    EDITIONS,
    GENERATION_WORDS,
    LONE_EDITIONS,
    ORDINAL_ENDINGS,
    PLAIN_EDITIONS,
    SPECIAL_KINDS,
)

_MOST_REWORDED = 1  # words; one shop gives the brand, or says "Console", where another does not
_SPECIAL_KIND = re.compile(rf"\b(?:{SPECIAL_KINDS.replace(' ', ' ?')})\b")
_MODEL_NUMBER = re.compile(r"([a-z]?\d{1,4})([a-z]{0,3})")
# A first model has no number, and soon leaves the shops: a name without the "6" of another merely says less.
_LATER_GENERATIONS = frozenset("234")
_LONE_MARKS = DESCRIBING_EDITIONS | LONE_EDITIONS | _LATER_GENERATIONS


def editions_differ(a: Description, b: Description) -> bool:
    return _marks_an_edition(a, b) or _marks_an_edition(b, a)


def _marks_an_edition(a: Description, b: Description) -> bool:
    if _adds_a_step(a, b) or _adds_letters(a, b):
        return True
    return _runs_on_from(a, b) and (_adds_a_lone_mark(a, b) or _names_an_edition(a, b) or _is_a_special_kind(a, b))


def may_be_editions(a: Description, b: Description) -> bool:
    """Whether all that differs is one word put in, which no list knows: "Animal" marks an edition, "Cordless" none."""
    differing = set(a.title) ^ set(b.title)
    return len(differing) == 1 and any(word.isalpha() for word in (*_lone_words(a, b), *_lone_words(b, a)))


def _runs_on_from(a: Description, b: Description) -> bool:
    """Whether `a` says nearly all that `b` does. Between names that are worded apart, one word proves little."""
    return len(_lacked(a, b.title)) <= _MOST_REWORDED


def _lacked(listing: Description, words: Iterable[str]) -> set[str]:
    return set(words).difference(listing.title) - listing.word_set - listing.description_words


def _adds_a_step(a: Description, b: Description) -> bool:
    """Whether `a` has "Pro", "Max" or the like straight after a word of `b`, which lacks it.

    Where the two share a code, the word must follow a number: "RTX4070 Ti" is an edition, "HD Pro C920" is not.
    "R6 Mark II" is "R6 II".
    """
    if a.lead & EDITIONS <= b.word_set:
        return False
    steps = _lacked(b, a.lead & EDITIONS)
    spelt_out = {word for word, number in pairwise(a.words) if word in GENERATION_WORDS and number in b.word_set}
    return any(
        before in b.word_set and before + word not in b.everything and (before in a.numbers or not a.codes & b.codes)
        for before, word in pairwise(a.plain_words[:OPENING_WORDS])
        if word in steps and word not in spelt_out
    )


def _lone_words(a: Description, b: Description) -> Iterator[str]:
    """The words that `a` puts in where it otherwise runs as `b` does: "Shield" in "T7 Shield SSD"."""
    lacked = _lacked(b, a.title)
    title = [word for word in a.title if word not in GENERATION_WORDS]
    for before, word, after in zip(title[:OPENING_WORDS], title[1:], [*title[2:], None], strict=False):
        is_amid_shared = before in b.title and (after is None or after in b.title)
        if is_amid_shared and word in lacked and before + word not in b.everything:
            yield word


def _adds_a_lone_mark(a: Description, b: Description) -> bool:
    """A word such as "Slim", a letter ("Series S"), or a later generation ("Switch 2")."""
    if _LONE_MARKS.intersection(a.title) <= b.word_set:
        return False
    lone = set(_lone_words(a, b))
    is_marked = bool(lone & DESCRIBING_EDITIONS) and all(map(str.isdigit, a.codes & b.codes))
    return is_marked or bool(lone & LONE_EDITIONS or lone & _LATER_GENERATIONS)


def _names_an_edition(a: Description, b: Description) -> bool:
    """As in "Digital Edition" or "Collector's Edition"."""
    return not EDITION_WORDS.isdisjoint(a.title) and any(
        _lacked(b, [name]) and name not in b.everything
        for name, word in pairwise(a.title)
        if word in EDITION_WORDS and name.isalpha() and name not in PLAIN_EDITIONS and name not in COLOURS
    )


def _is_a_special_kind(a: Description, b: Description) -> bool:
    kinds = _special_kinds(a.title)
    return bool(kinds) and any(squash(kind) not in b.everything for kind in kinds)


@lru_cache(maxsize=256)  # an offer is compared with several others in a row
def _special_kinds(title: tuple[str, ...]) -> list[str]:
    return _SPECIAL_KIND.findall(" ".join(title))


def _adds_letters(a: Description, b: Description) -> bool:
    """Whether a number of `b`, after the same word, has other letters to it in `a`: "Pixel 8" and "Pixel 8a"."""
    if not any(map(_MODEL_NUMBER.fullmatch, filterfalse(b.everything.__contains__, a.title))):
        return False
    theirs = _model_numbers(b.title)
    return any(
        letters and (word, digits) in theirs and digits + letters not in b.everything
        for (word, digits), letters in _model_numbers(a.title).items()
    )


@lru_cache(maxsize=256)
def _model_numbers(title: tuple[str, ...]) -> dict[tuple[str, str], str]:
    """The letters that each short number ends in, by the word before it and its digits."""
    found = ((word, _MODEL_NUMBER.fullmatch(number)) for word, number in pairwise(title[:OPENING_WORDS]))
    return {(word, number[1]): number[2] for word, number in found if number and number[2] not in ORDINAL_ENDINGS}
