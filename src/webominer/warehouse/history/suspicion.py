"""Which sightings look like misreadings. Like the intervals, this follows from an offer's sightings alone."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from decimal import Decimal

from webominer.warehouse.history.timeline import Sighting

JUMP = "jump"
LOW_CONFIDENCE = "low confidence"
SHOP_SHIFT = "shop-wide shift"
AUDIT = "failed audit"
# These two are not in the queue: the user has ruled on the price, or a correction has.
REJECTED = "rejected"
MISREAD = "misread"
SETTLED = (REJECTED, MISREAD)
# A reason with one of these words recurs on every night whether or not the price is right, so only the user settles it.
TAX = "tax (VAT)"
DECIMAL_MARK = "misread decimal mark"

# The least confidence that lets in a first price, a changed one, and one that has halved or doubled unannounced.
_TO_BEGIN, _TO_CHANGE, _TO_LEAP = 0.3, 0.5, 0.9
# A lost digit or decimal mark moves a price tenfold or more; few sales take off eight ninths.
_JUMP = 9
# A clearance may go this far when it strikes out the very price that we knew.
_CLEARANCE = 20
# After a jump, a later price within this factor shows that the new level is real.
_SAME_LEVEL = 2
_HIGHEST_TAX = Decimal("1.28")
# Within one run, two sightings closer than this are one visit, and the second is no evidence for the first.
ONE_VISIT = timedelta(hours=12)

_Priced = Sequence[tuple[Sighting, Decimal]]


def factor(one: Decimal, other: Decimal) -> Decimal:
    """How many times the smaller amount the larger one is."""
    return max(one, other) / min(one, other)


def suspicion(trusted: Decimal | None, with_tax: bool | None, seen: Sighting) -> str | None:
    """Why `seen` should not yet follow the `trusted` price, which is `with_tax` or not; None when it may."""
    if seen.price is None or seen.price == trusted:
        return None
    if seen.doubt not in (None, LOW_CONFIDENCE):
        return seen.doubt
    needed = _TO_BEGIN
    if trusted:
        move, is_announced = factor(trusted, seen.price), seen.regular_price == trusted
        if move >= (_CLEARANCE if is_announced else _JUMP):
            return JUMP
        has_risen = seen.price > trusted
        if (with_tax, seen.tax_included) == (not has_risen, has_risen) and move < _HIGHEST_TAX:
            return f"looks like {TAX} {'added' if has_risen else 'taken off'}"
        needed = _TO_LEAP if move >= _SAME_LEVEL and not is_announced else _TO_CHANGE
    return LOW_CONFIDENCE if seen.confidence is not None and seen.confidence < needed else seen.doubt


def holds(sightings: Sequence[Sighting]) -> dict[int, str]:
    """The reason for each sighting that stays out of the history, by its id. `sightings` are in order of time."""
    held = {seen.id: MISREAD for seen in sightings if seen.doubt == MISREAD and not seen.ruling}
    priced = [(seen, seen.price) for seen in sightings if seen.price and seen.id not in held]
    refused = {price for seen, price in priced if seen.ruling == "rejected"}
    standing: dict[Decimal, str] = {}  # the amounts that stay out whenever they are read again, and why
    trusted, with_tax = None, None
    for place, (seen, price) in enumerate(priced):
        if seen.ruling:
            reason = REJECTED if seen.ruling == "rejected" else None
        elif price in standing and price != trusted:
            reason = standing[price]
        elif (reason := suspicion(trusted, with_tax, seen)) and price in refused:
            reason = REJECTED
        elif reason and _is_confirmed(priced, place, reason, refused):
            reason = None
        if reason:
            held[seen.id] = reason
            standing |= {price: reason} if reason == REJECTED or _needs_ruling(reason) else {}
        else:
            trusted, with_tax = price, with_tax if seen.tax_included is None else seen.tax_included
            if standing:
                standing = {amount: why for amount, why in standing.items() if why == REJECTED and amount != price}
    return held


def _needs_ruling(reason: str) -> bool:
    return TAX in reason or DECIMAL_MARK in reason


def _is_confirmed(priced: _Priced, place: int, reason: str, refused: Collection[Decimal]) -> bool:
    """Whether the next visit saw the same price, or after a jump the same level.

    Repetition does not outvote the user or an audit: a misreading may well recur every night, a little changed.
    """
    seen, price = priced[place]
    if _needs_ruling(reason) or (reason == JUMP and any(factor(price, amount) < _SAME_LEVEL for amount in refused)):
        return False
    for later_place in range(place + 1, len(priced)):
        later, amount = priced[later_place]
        if amount in refused and later.ruling != "accepted":
            continue
        # The rest of its own visit must agree too, or a misreading on one of an offer's two lists would pass nightly.
        if factor(price, amount) >= _SAME_LEVEL or (amount != price and reason != JUMP):
            return False
        wait = later.seen_at - seen.seen_at
        if wait and (later.run_id != seen.run_id or wait >= ONE_VISIT):
            return later.doubt != AUDIT and not _needs_ruling(later.doubt or "")
    return False
