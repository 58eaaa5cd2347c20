"""From an offer's sightings to its price intervals. A pure function of the sightings, whatever order they came in."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from itertools import groupby
from typing import Any, Literal

from webominer.model.fields import HISTORY_FIELDS

Ruling = Literal["accepted", "rejected"]


@dataclass(frozen=True, slots=True)
class Sighting:
    """An offer as one page showed it, or (`gone`) looked for and not found. `id` is 0 until it is stored.

    A `quiet` one is no news, whatever it changes: the shop did not change, but our reading of it.
    """

    offer_id: int
    run_id: int
    fetch_id: int | None
    seen_at: datetime
    price: Decimal | None = None
    regular_price: Decimal | None = None
    availability: str | None = None
    gone: bool = False
    doubt: str | None = None
    ruling: Ruling | None = None
    held: str | None = None
    id: int = 0
    tax_included: bool | None = None
    confidence: float | None = None
    quiet: bool | None = None


@dataclass(frozen=True, slots=True)
class Interval:
    valid_from: datetime
    valid_to: datetime | None
    last_seen: datetime
    price: Decimal | None
    regular_price: Decimal | None
    availability: str | None
    tax_included: bool | None = None


def history_values(source: object) -> dict[str, Any]:
    """The fields with a history, of a product, sighting, interval or offer."""
    return {name: getattr(source, name) for name in HISTORY_FIELDS}


def contradict(one: object, other: object) -> bool:
    """Whether two readings both know a field with a history, and differ in it."""
    pairs = ((getattr(one, name), getattr(other, name)) for name in HISTORY_FIELDS)
    return any(ours is not None and theirs is not None and ours != theirs for ours, theirs in pairs)


def extend(current: Interval | None, seen: Sighting) -> list[Interval]:
    """What takes the place of the open interval after a later sighting: itself, or itself closed and the next."""
    at = seen.seen_at
    if seen.gone:
        return [replace(current, valid_to=at)] if current else []
    if seen.price is None and seen.availability is None:
        return [current] if current else []
    if current is None:
        return [Interval(at, None, at, **history_values(seen))]
    price = seen.price or current.price
    # A struck-out price belongs to the price beside it: it is kept while that stays, and ends with it.
    regular = seen.regular_price or (current.regular_price if price == current.price else None)
    availability = seen.availability or current.availability
    # Learning a regular price, or that what was on sale is in stock, fills the interval in and changes nothing.
    same_regular = current.regular_price in (None, regular)
    same_stock = (availability or "InStock") == (current.availability or "InStock")
    tax_included = current.tax_included if seen.tax_included is None else seen.tax_included
    if price == current.price and same_regular and same_stock:
        return [Interval(current.valid_from, None, at, price, regular, availability, tax_included)]
    return [replace(current, valid_to=at), Interval(at, None, at, price, regular, availability, tax_included)]


def intervals_of(sightings: Iterable[Sighting]) -> list[Interval]:
    """The history that follows from these sightings, which are in order of time and then of storing."""
    found: list[Interval] = []
    for _, together in groupby(sightings, key=lambda sighting: sighting.seen_at):
        current = found.pop() if found and found[-1].valid_to is None else None
        found += extend(current, _merged(list(together)))
    return found


def _merged(together: list[Sighting]) -> Sighting:
    """Of several sightings at one instant the last stored counts, as a correction; the others fill its gaps."""
    if len(together) == 1:
        return together[0]
    present = [sighting for sighting in reversed(together) if not sighting.gone] or together
    priced = next((sighting for sighting in present if sighting.price), present[0])
    regular = next((s.regular_price for s in present if s.regular_price and s.price == priced.price), None)
    availability = next((sighting.availability for sighting in present if sighting.availability), None)
    taxed = next((s.tax_included for s in present if s.tax_included is not None and s.price == priced.price), None)
    return replace(priced, regular_price=regular, availability=availability, tax_included=taxed)
