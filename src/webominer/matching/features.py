"""A pair of listings as numbers. Every feature is the same whichever listing comes first."""

import math
from collections.abc import Callable, Collection, Iterable

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel, Levenshtein, Prefix

from webominer.matching.listing import Listing
from webominer.matching.variants import conflicting_dimensions
from webominer.vocabulary.variants import ACCESSORIES, AUDIENCES, COLOURS, EDITIONS

# Stands for a feature that cannot be worked out; below every real value, so that one split sets it apart.
UNKNOWN = -1.0
# Two words this alike are one word misspelt, inflected or translated.
SAME_WORD = 80
_WORD_KINDS = (frozenset(COLOURS.values()), frozenset(AUDIENCES.values()), EDITIONS, ACCESSORIES)

Rarity = Callable[[str], float]


def pair_features(a: Listing, b: Listing, rarity: Rarity) -> list[float]:
    weights = {word: rarity(word) for word in a.word_set | b.word_set}
    both_ways = zip(_coverage(a, b, weights), _coverage(b, a, weights), strict=True)
    return [
        *_names(a, b, weights),
        *(value for pair in both_ways for value in sorted(pair)),
        *_codes(a, b, rarity),
        *_sets(a.numbers, b.numbers),
        *(value for kind in _WORD_KINDS for value in _sets(kind & a.word_set, kind & b.word_set)),
        *_quantities(a, b),
        *_identifiers(a, b),
        a.price_ratio(b) or UNKNOWN,
    ]


def _share(part: float, whole: float) -> float:
    return part / whole if whole else UNKNOWN


def _sets(a: frozenset[str], b: frozenset[str]) -> list[float]:
    return [len(a & b), *sorted((len(a - b), len(b - a))), _share(len(a & b), len(a | b))]


def _trigrams(text: str) -> set[str]:
    return {text[start : start + 3] for start in range(len(text) - 2)}


def _names(a: Listing, b: Listing, weights: dict[str, float]) -> list[float]:
    def weight(found: Iterable[str], power: int = 1) -> float:
        return math.fsum(weights.get(word, 0.0) ** power for word in found)

    shared = a.word_set & b.word_set
    ours, theirs = _trigrams(a.squashed), _trigrams(b.squashed)
    return [
        fuzz.ratio(a.text, b.text),
        fuzz.token_sort_ratio(a.text, b.text),
        fuzz.token_set_ratio(a.text, b.text),
        _share(len(ours & theirs), len(ours | theirs)),
        _share(len(ours & theirs), min(len(ours), len(theirs))),
        _share(weight(shared, 2), math.sqrt(weight(a.words, 2) * weight(b.words, 2))),
        _share(weight(a.lead & b.lead), weight(a.lead | b.lead)),
        weight(shared),
        max((weights[word] for word in shared), default=0.0),
        _share(Indel.similarity(a.words, b.words), 2 * len(shared)),
        Prefix.similarity(a.squashed, b.squashed),
        *_sets(a.word_set, b.word_set),
        *_sets(a.lead, b.lead),
        _share(len(a.description_words & b.description_words), min(len(a.description_words), len(b.description_words))),
        bool(a.description_words) + bool(b.description_words),
    ]


def _coverage(a: Listing, b: Listing, weights: dict[str, float]) -> list[float]:
    """How much of what `a` says is found anywhere in `b`."""
    missing = [word for word in a.words if not _mentions(b, word)]
    letters = [weights[word] for word in missing if word not in a.numbers]
    numbers = [word for word in missing if word in a.numbers]
    lost = math.fsum(weights[word] for word in missing)
    lost_codes = [code for code in a.codes if code not in b.everything]
    return [
        len(a.words),
        lost,
        _share(lost, math.fsum(weights[word] for word in a.words)),
        math.fsum(weights[word] for word in missing if word in a.lead),
        math.fsum(weights[word] / (1 + a.words.index(word)) for word in missing),
        a.words.index(missing[0]) if missing else 50,
        len(letters),
        max(letters, default=0.0),
        len(numbers),
        max(map(len, numbers), default=0),
        sum(word in a.lead for word in numbers),
        sum(len(word) <= 2 for word in missing if word not in a.numbers),
        _replacements(a, b, missing),
        len(a.codes),
        len(lost_codes),
        max(map(len, lost_codes), default=0),
        max((len(code) for code in a.codes if code in b.everything), default=0),
        max((fuzz.partial_ratio(code, b.everything) for code in lost_codes), default=UNKNOWN),
        fuzz.partial_ratio(a.mpn, b.everything) if a.mpn else UNKNOWN,
        fuzz.partial_ratio(a.brand, b.everything) if a.brand else UNKNOWN,
    ]


def _mentions(listing: Listing, word: str) -> bool:
    if word in listing.word_set or word in listing.description_words:
        return True
    if len(word) > 2 and word in listing.everything:
        return True
    return (
        len(word) > 3
        and word.isalpha()
        and any(fuzz.ratio(word, other, score_cutoff=SAME_WORD) for other in listing.words)
    )


def _replacements(a: Listing, b: Listing, missing: Collection[str]) -> int:
    """Places where the two names go on differently after the same word."""
    following = dict(zip(b.words, b.words[1:], strict=False))
    return sum(
        word in missing
        and before in following
        and following[before] not in a.word_set
        and (word in a.numbers) == (following[before] in b.numbers)
        for before, word in zip(a.words, a.words[1:], strict=False)
    )


def _codes(a: Listing, b: Listing, rarity: Rarity) -> list[float]:
    shared = a.codes & b.codes
    return [
        *_sets(a.codes, b.codes),
        max(map(len, shared), default=0),
        max(map(rarity, shared), default=0.0),
        *_closest(a.codes, b.codes),
        *_closest(a.codes - shared, b.codes - shared),
    ]


def _closest(ours: Collection[str], theirs: Collection[str]) -> list[float]:
    """How the two most alike codes differ: a longer suffix is often a region, another digit another model."""
    pairs = [sorted((one, other)) for one in ours for other in theirs]
    if not pairs:
        return [UNKNOWN] * 7
    one, other = max(pairs, key=lambda pair: (fuzz.ratio(*pair), len(pair[0]), pair))
    shorter = min(len(one), len(other))
    return [
        fuzz.ratio(one, other),
        Levenshtein.distance(one, other),
        shorter,
        abs(len(one) - len(other)),
        shorter - Prefix.similarity(one, other),
        one in other or other in one,
        Levenshtein.distance(*("".join(filter(str.isdigit, code)) for code in (one, other))),
    ]


def _quantities(a: Listing, b: Listing) -> list[float]:
    agreeing = {one.dimension for one in a.quantities if any(map(one.agrees_with, b.quantities))}
    return [len(agreeing), len(conflicting_dimensions(a, b)), *sorted((len(a.quantities), len(b.quantities)))]


def _identifiers(a: Listing, b: Listing) -> list[float]:
    return [
        fuzz.ratio(a.brand, b.brand) if a.brand and b.brand else UNKNOWN,
        fuzz.ratio(a.mpn, b.mpn) if a.mpn and b.mpn else UNKNOWN,
        fuzz.ratio(a.words[0], b.words[0]) if a.words and b.words else UNKNOWN,
    ]
