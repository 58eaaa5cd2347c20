"""Index keys: two offers are compared only when they share one."""

from functools import lru_cache
from hashlib import blake2b
from itertools import combinations

from webominer.matching.listing import SHORTEST_CODE, Description
from webominer.matching.model import shipped_model

# Names without a code meet through pairs of their rarest words; five words make ten keys.
RAREST_WORDS = 5
MOST_CODES = 6
CODE_WEIGHT = 5.0  # keys that weigh less are of plain words


def candidate_keys(listing: Description) -> dict[int, float]:
    """Each key as a 64-bit number, with how much it says when it is shared."""
    rarest = sorted(listing.plain_words, key=_rarest_first)[:RAREST_WORDS]
    sizes = sorted([f"{quantity.amount}{quantity.unit}" for quantity in listing.quantities])
    start = repr(listing.plain_words[:3])
    keys = dict.fromkeys([f"words {a} {b}" for a, b in combinations(sorted(rarest), 2)], 1.0)
    keys[f"start {start}"] = 1.0
    keys[f"sized {start} {sizes}"] = 2.0
    for code in sorted(listing.codes, key=lambda code: (-len(code), code))[:MOST_CODES]:
        keys[f"code {code}"] = CODE_WEIGHT
    keys[f"name {sorted(listing.words)}"] = 20.0
    if listing.options:  # an item's many variants share all other keys, in every shop
        own = [word for word in listing.plain_words if word not in listing.options.words]
        rare = sorted(own, key=_rarest_first)[:RAREST_WORDS]
        keys |= {f"variant {word} {listing.options.key()}": CODE_WEIGHT for word in rare}
    if len(listing.mpn) >= SHORTEST_CODE:
        keys[f"code {listing.mpn}"] = 20.0
    if listing.gtin:
        keys[f"gtin {listing.gtin}"] = 1000.0
    return dict(zip(map(_number, keys), keys.values(), strict=True))


@lru_cache(maxsize=2**14)
def _rarest_first(word: str) -> tuple[float, str]:
    return -shipped_model().lexicon.rarity(word), word


@lru_cache(maxsize=2**14)  # alike offers share most keys
def _number(key: str) -> int:
    return int.from_bytes(blake2b(key.encode(errors="replace"), digest_size=8).digest(), signed=True)
