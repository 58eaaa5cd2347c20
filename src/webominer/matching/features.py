"""A pair of listings as numbers. Every feature is the same whichever listing comes first."""

from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from itertools import pairwise, repeat
from math import fsum, sqrt

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Indel, Levenshtein, Prefix

from webominer.matching.lexicon import Lexicon, Word
from webominer.matching.listing import Description
from webominer.matching.variants import conflicting_dimensions
from webominer.vocabulary.variants import ACCESSORIES, AUDIENCES, COLOURS, EDITIONS

# Stands for a feature that cannot be worked out; below every real value, so that one split sets it apart.
UNKNOWN = -1.0
# Two words this alike are one word misspelt, inflected or translated.
SAME_WORD = 80
# A word that the same product's other listings repeat this often is part of what it is.
ESSENTIAL_ECHO = 0.75
_NO_SETS = (0, 0, 0, UNKNOWN)
_WORD_KINDS = (frozenset(COLOURS.values()), frozenset(AUDIENCES.values()), EDITIONS, ACCESSORIES)


def pair_features(a: Description, b: Description, lexicon: Lexicon) -> list[float]:
    known = {word: lexicon.word(word) for word in a.word_set | b.word_set}
    weights = {word: own.rarity for word, own in known.items()}
    found = _names(a, b, weights)
    for ours, theirs in zip(_one_way(a, b, weights, known), _one_way(b, a, weights, known), strict=True):
        found += (ours, theirs) if ours <= theirs else (theirs, ours)
    return [
        *found,
        *lexicon.evidence(a, b),
        *_codes(a, b, lexicon),
        *_sets(a.numbers, b.numbers),
        *(value for kind in _WORD_KINDS for value in _sets(kind & a.word_set, kind & b.word_set)),
        *_quantities(a, b),
        *_identifiers(a, b),
        a.price_ratio(b) or UNKNOWN,
        (a.price is not None) + (b.price is not None),
    ]


def _share(part: float, whole: float) -> float:
    return part / whole if whole else UNKNOWN


def _sets(a: Set[object], b: Set[object]) -> Sequence[float]:
    if not (a or b):
        return _NO_SETS
    shared = len(a & b)
    ours, theirs = len(a) - shared, len(b) - shared
    return shared, min(ours, theirs), max(ours, theirs), shared / (shared + ours + theirs)


def _trigrams(text: str) -> set[tuple[str, str, str]]:
    return set(zip(text, text[1:], text[2:], strict=False))


def _names(a: Description, b: Description, weights: Mapping[str, float]) -> list[float]:
    def weight(found: Iterable[str]) -> float:
        return fsum(map(weights.get, found, repeat(0.0)))

    def squared(found: Iterable[str]) -> float:
        return fsum([weights[word] ** 2 for word in found])

    shared = a.word_set & b.word_set
    ours, theirs = _trigrams(a.squashed), _trigrams(b.squashed)
    common = len(ours & theirs)
    return [
        fuzz.ratio(a.text, b.text),
        fuzz.token_sort_ratio(a.text, b.text),
        fuzz.token_set_ratio(a.text, b.text),
        _share(common, len(ours) + len(theirs) - common),
        _share(common, min(len(ours), len(theirs))),
        _share(squared(shared), sqrt(squared(a.words) * squared(b.words))),
        _share(weight(a.lead & b.lead), weight(a.lead | b.lead)),
        weight(shared),
        max(map(weights.__getitem__, shared), default=0.0),
        _share(Indel.similarity(a.words, b.words), 2 * len(shared)),
        Prefix.similarity(a.squashed, b.squashed),
        fuzz.partial_ratio(a.squashed, b.squashed),
        *_sets(set(pairwise(a.words)), set(pairwise(b.words))),
        *_sets(a.word_set, b.word_set),
        *_sets(a.lead, b.lead),
        _share(len(a.description_words & b.description_words), min(len(a.description_words), len(b.description_words))),
        bool(a.description_words) + bool(b.description_words),
    ]


def _one_way(a: Description, b: Description, weights: Mapping[str, float], known: Mapping[str, Word]) -> list[float]:
    """How much of what `a` says is found anywhere in `b`."""
    missing = [word for word in a.words if word not in b.word_set and not mentions(b, word)]
    return [len(a.words), *_coverage(a, b, missing, weights), *_coverage_of_codes(a, b), *_surprise(a, missing, known)]


def _surprise(a: Description, missing: Sequence[str], known: Mapping[str, Word]) -> list[float]:
    """How odd it would be for the same product's other listing to leave out these words, and to repeat the rest."""
    if_kept = fsum([known[word].if_kept for word in a.words if word not in missing])
    if not missing:
        return [0, 0, 0, _share(0, len(a.words)), 0, if_kept]
    _, echoes, surprises, if_lost, _ = zip(*map(known.__getitem__, missing), strict=True)
    return [
        fsum(surprises),
        max(echoes),
        sum([echo > ESSENTIAL_ECHO for echo in echoes]),
        fsum([echo**2 for echo in echoes]) / fsum([known[word].echo ** 2 for word in a.words]),
        fsum(if_lost),
        if_kept,
    ]


def _coverage(a: Description, b: Description, missing: Sequence[str], weights: Mapping[str, float]) -> list[float]:
    letters = [word for word in missing if word not in a.numbers]
    numbers = a.numbers.intersection(missing)
    weight = weights.__getitem__
    lost = fsum(map(weight, missing))
    return [
        lost,
        _share(lost, fsum(map(weight, a.words))),
        fsum(map(weight, a.lead.intersection(missing))),
        fsum([weights[word] / (1 + a.words.index(word)) for word in missing]),
        a.words.index(missing[0]) if missing else 50,
        len(letters),
        max(map(weight, letters), default=0.0),
        len(numbers),
        max(map(len, numbers), default=0),
        len(numbers & a.lead),
        sum([len(word) <= 2 for word in letters]),
        _replacements(a, b, missing) if missing else 0,
        max(map(weight, set(a.words[:3]).intersection(letters)), default=0.0),
        *(_around_shared_words(a, b, set(missing), weights) if missing else (0, 0, 0)),
    ]


def _coverage_of_codes(a: Description, b: Description) -> list[float]:
    lost = [code for code in a.codes if code not in b.everything]
    return [
        len(a.codes),
        len(lost),
        max(map(len, lost), default=0),
        max(map(len, a.codes.difference(lost)), default=0),
        max(map(fuzz.partial_ratio, lost, repeat(b.everything)), default=UNKNOWN),
        fuzz.partial_ratio(a.mpn, b.everything) if a.mpn else UNKNOWN,
        fuzz.partial_ratio(a.brand, b.everything) if a.brand else UNKNOWN,
    ]


def _around_shared_words(
    a: Description, b: Description, missing: set[str], weights: Mapping[str, float]
) -> list[float]:
    """The weight of missing words before, among and after the shared ones; a shop's additions mostly come after."""
    shared = [place for place, word in enumerate(a.words) if word in b.word_set] or [len(a.words)]
    parts = (a.words[: shared[0]], a.words[shared[0] : shared[-1]], a.words[shared[-1] :])
    return [fsum(map(weights.__getitem__, missing.intersection(part))) for part in parts]


def mentions(listing: Description, word: str) -> bool:
    if word in listing.word_set or word in listing.description_words:
        return True
    if len(word) > 2 and word in listing.everything:
        return True
    return (
        len(word) > 3
        and word.isalpha()
        and bool(process.extractOne(word, listing.words, scorer=fuzz.ratio, score_cutoff=SAME_WORD))
    )


def _replacements(a: Description, b: Description, missing: Collection[str]) -> int:
    """Places where the two names go on differently after the same word."""
    following = dict(pairwise(b.words))
    return sum(
        word in missing
        and before in following
        and following[before] not in a.word_set
        and (word in a.numbers) == (following[before] in b.numbers)
        for before, word in pairwise(a.words)
    )


def _codes(a: Description, b: Description, lexicon: Lexicon) -> list[float]:
    shared = a.codes & b.codes
    return [
        *_sets(a.codes, b.codes),
        max(map(len, shared), default=0),
        max(map(lexicon.rarity, shared), default=0.0),
        *_closest(a.codes, b.codes),
        *_closest(a.codes - shared, b.codes - shared),
    ]


def _closest(ours: Collection[str], theirs: Collection[str]) -> list[float]:
    """How the two most alike codes differ: a longer suffix is often a region, another digit another model."""
    if not (ours and theirs):
        return [UNKNOWN] * 7
    pairs = [sorted((one, other)) for one in ours for other in theirs]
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


def _quantities(a: Description, b: Description) -> list[float]:
    agreeing = {one.dimension for one in a.quantities if any(map(one.agrees_with, b.quantities))}
    return [len(agreeing), len(conflicting_dimensions(a, b)), *sorted((len(a.quantities), len(b.quantities)))]


def _identifiers(a: Description, b: Description) -> list[float]:
    return [
        fuzz.ratio(a.brand, b.brand) if a.brand and b.brand else UNKNOWN,
        fuzz.ratio(a.mpn, b.mpn) if a.mpn and b.mpn else UNKNOWN,
        fuzz.ratio(a.words[0], b.words[0]) if a.words and b.words else UNKNOWN,
    ]
