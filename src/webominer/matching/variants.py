"""Differences that make two offers different products, however alike their names are."""

from collections.abc import Collection
from itertools import pairwise

from webominer.matching.listing import SHORTEST_CODE, Listing
from webominer.matching.quantities import Quantity
from webominer.vocabulary.variants import ACCESSORIES, AUDIENCES, COLOURS, EDITIONS, FOR_WORDS

# Goods that come by the dozens (sheets, pills) come no other way, so a name may leave the count out.
LARGEST_MULTIPACK = 12
# Two of a thing cost far more than one: at nearly one price, a pack count was merely left out.
SAME_PACK_PRICE_RATIO = 0.8
# Lengths further apart than this measure different things, such as a drive's width and its height.
COMPARABLE_LENGTHS = 4

_COLOURS = frozenset(COLOURS.values())
_AUDIENCES = frozenset(AUDIENCES.values())


def variant_difference(a: Listing, b: Listing) -> str | None:
    """What tells the two apart, if their names say so."""
    if a.condition != b.condition:
        return "condition"
    if packs_differ(a, b):
        return "pack"
    if _name_different(_COLOURS, a, b):
        return "colour"
    if _is_made_for(a, b) or _is_made_for(b, a):
        return "accessory"
    if _brands_differ(a, b):
        return "brand"
    dimensions = conflicting_dimensions(a, b)
    if a.shares_part_number(b):
        # One processor is listed at its base or its boost clock, and the weaker signs below are then wording.
        return min(dimensions - {"frequency"}, default=None)
    if dimensions:
        return min(dimensions)
    if _name_different(_AUDIENCES, a, b):
        return "audience"
    if _adds_accessory(a, b) or _adds_accessory(b, a):
        return "accessory"
    if _adds_edition(a, b) or _adds_edition(b, a):
        return "edition"
    return "number" if _differ_in_a_number_alone(a, b) else None


def packs_differ(a: Listing, b: Listing) -> bool:
    if a.pack and b.pack:
        return a.pack != b.pack
    if not 1 < (a.pack or b.pack or 1) <= LARGEST_MULTIPACK:
        return False
    same_item = bool(a.codes & b.codes) or (bool(a.gtin) and a.gtin == b.gtin)
    return not (same_item and (a.price_ratio(b) or 0) >= SAME_PACK_PRICE_RATIO)


def conflicting_dimensions(a: Listing, b: Listing) -> set[str]:
    """Where each gives a value that the other lacks. One name merely saying more is no conflict."""
    return {
        ours.dimension
        for ours in _unmatched(a.quantities, b.quantities)
        for theirs in _unmatched(b.quantities, a.quantities)
        if ours.dimension == theirs.dimension
        and (ours.dimension != "length" or 1 / COMPARABLE_LENGTHS < ours.size / theirs.size < COMPARABLE_LENGTHS)
    }


def _unmatched(quantities: Collection[Quantity], others: Collection[Quantity]) -> list[Quantity]:
    return [quantity for quantity in quantities if not any(map(quantity.agrees_with, others))]


def _name_different(kind: frozenset[str], a: Listing, b: Listing) -> bool:
    ours, theirs = kind & a.word_set, kind & b.word_set
    return bool(ours and theirs and not ours & theirs)


def _brands_differ(a: Listing, b: Listing) -> bool:
    """Shops give a parent company or a distributor as the brand, so a long shared part number outweighs it."""
    if not (a.brand and b.brand) or a.brand[:4] in b.everything or b.brand[:4] in a.everything:
        return False
    return not any(len(code) > SHORTEST_CODE for code in a.codes & b.codes)


def _is_made_for(a: Listing, b: Listing) -> bool:
    """Whether `a` is something "for" a product, and `b` is more like that product than like `a`."""
    rest = a.words[len(a.subject) :]
    if not rest or rest[0] not in FOR_WORDS or FOR_WORDS & b.word_set:
        return False
    if not ACCESSORIES.intersection(a.subject) or ACCESSORIES.intersection(b.subject):
        return False
    return len(b.word_set.intersection(rest)) > len(b.word_set.intersection(a.subject))


def _adds_accessory(a: Listing, b: Listing) -> bool:
    """Whether `a` is a case, a mount or the like, while `b` speaks of no such thing and costs no less."""
    if not a.subject or a.subject[-1] not in ACCESSORIES or ACCESSORIES & (b.word_set | b.description_words):
        return False
    return (a.price_ratio(b) or 0) < SAME_PACK_PRICE_RATIO


def _adds_edition(a: Listing, b: Listing) -> bool:
    """Whether `a` has "Pro", "Max" or the like straight after a word of `b`, which lacks it."""
    return any(
        word in EDITIONS and word in a.lead and word not in b.everything and before in b.word_set
        for before, word in pairwise(a.words)
    )


def _differ_in_a_number_alone(a: Listing, b: Listing) -> bool:
    """Whether a number is replaced, as in "Phone 14" and "Phone 15", and one name has nothing else of its own."""
    ours = set(a.plain_words) - b.word_set
    theirs = set(b.plain_words) - a.word_set
    if not (ours & a.numbers and theirs & b.numbers):
        return False
    return ours <= a.numbers or theirs <= b.numbers
