"""Which sightings look like misreadings. Like the intervals, this follows from an offer's sightings alone."""

from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal

from webominer.warehouse.history.timeline import Sighting

JUMP = "jump"
LOW_CONFIDENCE = "low confidence"
SHOP_SHIFT = "shop-wide shift"
REJECTED = "rejected"

# Below this, the miner itself takes a card to be more likely wrong than right.
MIN_CONFIDENCE = 0.3
# A lost digit or decimal mark moves a price tenfold or more; few sales take off eight ninths.
_JUMP = 9
# A clearance may go this far when it strikes out the very price that we knew.
_CLEARANCE = 20
# After a jump, a later price within this factor shows that the new level is real.
_SAME_LEVEL = 2
# Within one run, two sightings closer than this are one visit, and the second is no evidence for the first.
ONE_VISIT = timedelta(hours=12)


def _factor(one: Decimal, other: Decimal) -> Decimal:
    return max(one, other) / min(one, other)


def suspicion(trusted: Decimal | None, seen: Sighting) -> str | None:
    """Why `seen` should not yet follow the `trusted` price; None when it may."""
    if seen.price is None or seen.price == trusted:
        return None
    if trusted and _factor(trusted, seen.price) >= (_CLEARANCE if seen.regular_price == trusted else _JUMP):
        return JUMP
    return seen.doubt


def holds(sightings: Sequence[Sighting]) -> dict[int, str]:
    """The reason for each sighting that stays out of the history, by its id. `sightings` are in order of time."""
    priced = [(sighting, sighting.price) for sighting in sightings if sighting.price]
    refused = {price for sighting, price in priced if sighting.ruling == "rejected"}
    held: dict[int, str] = {}
    trusted = None
    for place, (seen, price) in enumerate(priced):
        if seen.ruling:
            reason = REJECTED if seen.ruling == "rejected" else None
        else:
            reason = suspicion(trusted, seen)
            # Repetition does not outvote the user: a misreading that they rejected may well recur every night.
            if reason and price not in refused and _is_confirmed(priced, place, reason):
                reason = None
        if reason:
            held[seen.id] = reason
        else:
            trusted = price
    return held


def _next_visit(priced: Sequence[tuple[Sighting, Decimal]], place: int) -> int | None:
    seen = priced[place][0]
    for later_place in range(place + 1, len(priced)):
        later = priced[later_place][0]
        wait = later.seen_at - seen.seen_at
        if wait and later.ruling != "rejected" and (later.run_id != seen.run_id or wait >= ONE_VISIT):
            return later_place
    return None


def _is_confirmed(priced: Sequence[tuple[Sighting, Decimal]], place: int, reason: str) -> bool:
    if (later := _next_visit(priced, place)) is None:
        return False
    # The rest of its own visit must agree too, or a misreading on one of an offer's two lists would pass each night.
    between = (price for seen, price in priced[place + 1 : later + 1] if seen.ruling != "rejected")
    factor = max(_factor(priced[place][1], price) for price in between)
    return factor < _SAME_LEVEL if reason == JUMP else factor == 1
