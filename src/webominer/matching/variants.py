"""Differences that make two offers different products, however alike their names are."""

import math
from collections.abc import Collection
from itertools import pairwise, product

from webominer.matching.editions import editions_differ
from webominer.matching.listing import OPENING_WORDS, SHORTEST_CODE, Description
from webominer.matching.quantities import Quantity
from webominer.vocabulary.variants import ACCESSORIES, AUDIENCES, COLOURS, FOR_WORDS, SIZE_WORDS

# Goods that come by the dozens (sheets, pills) come no other way, so a name may leave the count out.
LARGEST_MULTIPACK = 12
# Two of a thing cost far more than one: at nearly one price, a pack count was merely left out.
SAME_PACK_PRICE_RATIO = 0.8
# An accessory costs less than this share of what it goes with.
ACCESSORY_PRICE_RATIO = 0.6
# Values so many times apart measure different things: a drive's width and its height, or its capacity and its cache.
INCOMPARABLE_FROM = {"length": 4, "storage": 500}

# An accessory adds a few words to the name of what it goes with: "tempered glass screen protector".
_ACCESSORY_WORDS = 4
# Digits by which a number and its replacement may differ: a "2.1" is not replaced by an article number.
_LIKE_LENGTH = 2
_COLOURS = frozenset(COLOURS.values())
_AUDIENCES = frozenset(AUDIENCES.values())


def variant_difference(a: Description, b: Description) -> str | None:
    """What tells the two apart, if their names say so."""
    if a.condition != b.condition:
        return "condition"
    if packs_differ(a, b):
        return "pack"
    if _name_different(_COLOURS, a, b):
        return "colour"
    if _sizes_differ(a, b):
        return "size"
    if _is_made_for(a, b) or _is_made_for(b, a) or _adds_accessory(a, b) or _adds_accessory(b, a):
        return "accessory"
    if _brands_differ(a, b):
        return "brand"
    if a.codes and b.codes and (_adds_a_suffix(a, b) or _adds_a_suffix(b, a)) and not (a.mpn and a.mpn == b.mpn):
        return "edition"
    dimensions = conflicting_dimensions(a, b)
    if a.shares_part_number(b):
        # One processor is listed at its base or its boost clock, and the weaker signs below are then wording.
        return min(dimensions - {"frequency"}, default=None)
    if dimensions:
        return min(dimensions)
    if _name_different(_AUDIENCES, a, b):
        return "audience"
    if editions_differ(a, b):
        return "edition"
    return "number" if _differ_in_a_number(a, b) else None


def packs_differ(a: Description, b: Description) -> bool:
    if a.pack and b.pack:
        return a.pack != b.pack
    if not 1 < (a.pack or b.pack or 1) <= LARGEST_MULTIPACK:
        return False
    same_item = bool(a.codes & b.codes) or (bool(a.gtin) and a.gtin == b.gtin)
    return not (same_item and (a.price_ratio(b) or 0) >= SAME_PACK_PRICE_RATIO)


def conflicting_dimensions(a: Description, b: Description) -> set[str]:
    """The dimensions in which each gives a value that the other lacks. One merely saying more is no conflict."""
    if a.quantities == b.quantities:
        return set()
    return {
        ours.dimension
        for ours in _unmatched(a.quantities, b.quantities)
        for theirs in _unmatched(b.quantities, a.quantities)
        if _are_comparable(ours, theirs)
    }


def quantities_agree(a: Description, b: Description) -> bool:
    """Whether each gives all the values that the other does."""
    ours, theirs = a.quantities, b.quantities
    return ours == theirs or not (_unmatched(ours, theirs) or _unmatched(theirs, ours))


def _are_comparable(one: Quantity, other: Quantity) -> bool:
    smaller, larger = sorted((one.size, other.size))
    return one.dimension == other.dimension and larger / smaller < INCOMPARABLE_FROM.get(one.dimension, math.inf)


def _unmatched(quantities: Collection[Quantity], others: Collection[Quantity]) -> list[Quantity]:
    return [quantity for quantity in quantities if not any(map(quantity.agrees_with, others))]


def _name_different(kind: frozenset[str], a: Description, b: Description) -> bool:
    ours = kind & a.word_set
    return bool(ours) and ours.isdisjoint(b.word_set) and not kind.isdisjoint(b.word_set)


def _brands_differ(a: Description, b: Description) -> bool:
    """Whether the brands differ. A long shared part number outweighs that: shops may give a parent company."""
    if not (a.brand and b.brand) or a.brand[:4] in b.everything or b.brand[:4] in a.everything:
        return False
    return not any(len(code) > SHORTEST_CODE for code in a.codes & b.codes)


def _sizes_differ(a: Description, b: Description) -> bool:
    if SIZE_WORDS.isdisjoint(a.word_set):
        return False
    ours, theirs = (
        {size for word, size in pairwise(one.words) if word in SIZE_WORDS and len(size) < 5} for one in (a, b)
    )
    return bool(ours and theirs and not ours & theirs)


def _is_made_for(a: Description, b: Description) -> bool:
    """Whether `a` is something "for" a product, and `b` is more like that product than like `a`."""
    rest = a.words[len(a.subject) :]
    if not rest or rest[0] not in FOR_WORDS or _AUDIENCES.intersection(rest[:2]) or FOR_WORDS & b.word_set:
        return False
    like_subject, like_rest = (len(b.word_set.intersection(part)) for part in (a.subject, rest))
    if not like_subject:
        return like_rest >= 2 and b.words[0] in rest
    return like_rest > like_subject and not ACCESSORIES.isdisjoint(a.subject) and ACCESSORIES.isdisjoint(b.subject)


def _adds_accessory(a: Description, b: Description) -> bool:
    """Whether `a` ends in "case", "mount" or the like, while `b` speaks of no such thing.

    A battery may be listed by its code alone, so the prices decide; without them, only names that are otherwise alike.
    """
    if ACCESSORIES.isdisjoint(a.lead):
        return False
    subject = [word for word in a.subject if word in a.lead and word not in _COLOURS]
    if not subject or subject[-1] not in ACCESSORIES or ACCESSORIES & (b.word_set | b.description_words):
        return False
    if (ratio := a.price_ratio(b)) is not None:
        return ratio < ACCESSORY_PRICE_RATIO
    own = set(subject) - b.word_set
    return len(subject) <= OPENING_WORDS and len(own) <= _ACCESSORY_WORDS and not a.shares_part_number(b)


def _differ_in_a_number(a: Description, b: Description) -> bool:
    """Whether a number is replaced: a generation after the same word ("Phone 14"), or any in otherwise equal names."""
    if a.numbers <= b.numbers or b.numbers <= a.numbers:
        return False
    ours = set(a.plain_words) - b.word_set
    theirs = set(b.plain_words) - a.word_set
    replaced = product(ours & a.numbers & a.lead, theirs & b.numbers & b.lead)
    if not any(abs(len(one) - len(other)) <= _LIKE_LENGTH for one, other in replaced):
        return False
    return ours <= a.numbers or theirs <= b.numbers or bool(_numbered(a, ours) & _numbered(b, theirs))


def _numbered(listing: Description, own: set[str]) -> set[str]:
    """The words near the start of a name that a short number of its own follows."""
    opening = pairwise(listing.plain_words[:OPENING_WORDS])
    return {word for word, number in opening if number in own and number.isdigit() and len(number) <= 2 < len(word)}


def _adds_a_suffix(a: Description, b: Description) -> bool:
    """Whether all that differs is a letter or two on a code: "P2422H" and "P2422HE". Longer ones name a region."""
    return any(
        0 < len(longer) - len(code) <= 2 and longer.startswith(code) and a.squashed.replace(longer, code) == b.squashed
        for longer in a.codes
        for code in b.codes
    )
