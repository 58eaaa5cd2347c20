"""A pair of listings as numbers. Every feature is the same whichever listing comes first."""

import math
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel, Levenshtein, Prefix

from webominer.matching.lexicon import Lexicon
from webominer.matching.listing import Description
from webominer.matching.variants import conflicting_dimensions
from webominer.vocabulary.variants import ACCESSORIES, AUDIENCES, COLOURS, EDITIONS

# Stands for a feature that cannot be worked out; below every real value, so that one split sets it apart.
UNKNOWN = -1.0
# Two words this alike are one word misspelt, inflected or translated.
SAME_WORD = 80
# A word that the same product's other listings repeat this often is part of what it is.
ESSENTIAL_ECHO = 0.75
_WORD_KINDS = (frozenset(COLOURS.values()), frozenset(AUDIENCES.values()), EDITIONS, ACCESSORIES)


def pair_features(a: Description, b: Description, lexicon: Lexicon) -> list[float]:
    weights = {word: lexicon.rarity(word) for word in a.word_set | b.word_set}
    both_ways = zip(_one_way(a, b, weights, lexicon), _one_way(b, a, weights, lexicon), strict=True)
    return [
        *_names(a, b, weights),
        *(value for pair in both_ways for value in sorted(pair)),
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


def _sets(a: frozenset[str], b: frozenset[str]) -> list[float]:
    return [len(a & b), *sorted((len(a - b), len(b - a))), _share(len(a & b), len(a | b))]


def _trigrams(text: str) -> set[str]:
    return {text[start : start + 3] for start in range(len(text) - 2)}


def _names(a: Description, b: Description, weights: dict[str, float]) -> list[float]:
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
        fuzz.partial_ratio(a.squashed, b.squashed),
        *_sets(frozenset(map(" ".join, pairwise(a.words))), frozenset(map(" ".join, pairwise(b.words)))),
        *_sets(a.word_set, b.word_set),
        *_sets(a.lead, b.lead),
        _share(len(a.description_words & b.description_words), min(len(a.description_words), len(b.description_words))),
        bool(a.description_words) + bool(b.description_words),
    ]


def _one_way(a: Description, b: Description, weights: dict[str, float], lexicon: Lexicon) -> list[float]:
    missing = [word for word in a.words if not mentions(b, word)]
    return [*_coverage(a, b, missing, weights), *_surprise(a, missing, lexicon)]


def _surprise(a: Description, missing: Sequence[str], lexicon: Lexicon) -> list[float]:
    """How odd it would be for the same product's other listing to leave out these words, and to repeat the rest."""
    echoes = {word: lexicon.echo(word) for word in a.words}
    lost = [echoes[word] for word in missing]
    kept = [echo for word, echo in echoes.items() if word not in missing]
    return [
        -math.fsum(math.log(1 - same) for same, _ in lost),
        max((same for same, _ in lost), default=0.0),
        sum(same > ESSENTIAL_ECHO for same, _ in lost),
        _share(math.fsum(same**2 for same, _ in lost), math.fsum(same**2 for same, _ in echoes.values())),
        math.fsum(math.log((1 - same) / (1 - other)) for same, other in lost),
        math.fsum(math.log(same / other) for same, other in kept),
    ]


def _coverage(a: Description, b: Description, missing: Sequence[str], weights: dict[str, float]) -> list[float]:
    """How much of what `a` says is found anywhere in `b`."""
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
        max((weights[word] for word in missing if word in a.words[:3] and word not in a.numbers), default=0.0),
        *_around_shared_words(a, b, missing, weights),
        len(a.codes),
        len(lost_codes),
        max(map(len, lost_codes), default=0),
        max((len(code) for code in a.codes if code in b.everything), default=0),
        max((fuzz.partial_ratio(code, b.everything) for code in lost_codes), default=UNKNOWN),
        fuzz.partial_ratio(a.mpn, b.everything) if a.mpn else UNKNOWN,
        fuzz.partial_ratio(a.brand, b.everything) if a.brand else UNKNOWN,
    ]


def _around_shared_words(
    a: Description, b: Description, missing: Sequence[str], weights: dict[str, float]
) -> list[float]:
    """The weight of missing words before, among and after the shared ones; a shop's additions mostly come after."""
    shared = [place for place, word in enumerate(a.words) if word in b.word_set] or [len(a.words)]
    parts = (a.words[: shared[0]], a.words[shared[0] : shared[-1]], a.words[shared[-1] :])
    return [math.fsum(weights[word] for word in part if word in missing) for part in parts]


def mentions(listing: Description, word: str) -> bool:
    if word in listing.word_set or word in listing.description_words:
        return True
    if len(word) > 2 and word in listing.everything:
        return True
    return (
        len(word) > 3
        and word.isalpha()
        and any(fuzz.ratio(word, other, score_cutoff=SAME_WORD) for other in listing.words)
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


def _quantities(a: Description, b: Description) -> list[float]:
    agreeing = {one.dimension for one in a.quantities if any(map(one.agrees_with, b.quantities))}
    return [len(agreeing), len(conflicting_dimensions(a, b)), *sorted((len(a.quantities), len(b.quantities)))]


def _identifiers(a: Description, b: Description) -> list[float]:
    return [
        fuzz.ratio(a.brand, b.brand) if a.brand and b.brand else UNKNOWN,
        fuzz.ratio(a.mpn, b.mpn) if a.mpn and b.mpn else UNKNOWN,
        fuzz.ratio(a.words[0], b.words[0]) if a.words and b.words else UNKNOWN,
    ]
