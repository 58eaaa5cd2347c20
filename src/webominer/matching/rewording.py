"""Names that say the same in another order, which need no model."""

from webominer.matching.listing import SUBJECT_ENDS, Description
from webominer.matching.variants import quantities_agree
from webominer.vocabulary.variants import BY_WORDS, COLOURS

_FEWEST_WORDS = 3
# Beside a shared code of this length, one name may say so many words more.
_TELLING_CODE, _MOST_ADDED = 6, 2
_LEAST_PRICE_RATIO = 0.6
_COLOURS = frozenset(COLOURS.values())


def is_reworded(a: Description, b: Description) -> bool:
    """Whether two offers that no rule tells apart have the same codes, quantities and words, at a like price."""
    if a.codes != b.codes or not _has_free_order(a) or not _has_free_order(b):
        return False
    ours, theirs = set(a.plain_words) - BY_WORDS, set(b.plain_words) - BY_WORDS
    if ours != theirs and not _adds_little_to_a_code(a.codes, ours, theirs):
        return False
    is_priced_alike = (a.price_ratio(b) or 1) >= _LEAST_PRICE_RATIO
    return is_priced_alike and quantities_agree(a, b) and (a.mpn in b.mpn or b.mpn in a.mpn)


def _has_free_order(listing: Description) -> bool:
    """Order matters in "case with stand" and in "black / white"."""
    is_one_phrase = SUBJECT_ENDS.isdisjoint(listing.title)
    return is_one_phrase and len(listing.plain_words) >= _FEWEST_WORDS and len(listing.word_set & _COLOURS) <= 1


def _adds_little_to_a_code(codes: frozenset[str], ours: set[str], theirs: set[str]) -> bool:
    if not (telling := " ".join(code for code in codes if len(code) >= _TELLING_CODE and not code.isdigit())):
        return False
    # One of them may give the code as its model number, and not in its name.
    fewer, more = sorted(sum(word not in telling for word in own) for own in (ours - theirs, theirs - ours))
    return not fewer and more <= _MOST_ADDED
