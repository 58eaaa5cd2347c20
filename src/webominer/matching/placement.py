"""Which of some products, if any, a new offer belongs to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from webominer.matching.listing import Description
from webominer.matching.verdict import SAME_FROM, judge_by_rule, likeness

# The model is asked about this many of a product's offers, which bounds the cost of a product sold everywhere.
MOST_WITNESSES = 3


@dataclass(frozen=True, slots=True)
class Entry:
    """An offer. `shelf` is the same for all that one shop now sells in one currency, and None once it is gone."""

    id: int
    listing: Description
    shelf: tuple[int, str | None] | None


@dataclass(frozen=True, slots=True)
class Fit:
    """How well an offer fits a product, and the product's offer that is most like it."""

    product_id: int
    probability: float
    closest: int

    @property
    def holds(self) -> bool:
        return self.probability >= SAME_FROM


def rank_fits(offer: Entry, products: Mapping[int, Sequence[Entry]]) -> list[Fit]:
    """How well an offer fits each product, the best first. The model is asked only when no rule identifies one."""
    by_rule = {id: _fit_by_rule(offer, id, members) for id, members in products.items() if members}
    fits = [fit for fit in by_rule.values() if fit]
    if not any(fit.holds for fit in fits):
        fits += [_fit_by_model(offer, id, products[id]) for id, fit in by_rule.items() if not fit]
    return sorted(fits, key=lambda fit: -fit.probability)


def _fit_by_rule(offer: Entry, product_id: int, members: Sequence[Entry]) -> Fit | None:
    """The fit by a shared GTIN. Failing that any one member can refuse, so a vague name cannot bridge two variants."""
    verdicts = [(verdict, member) for member in members if (verdict := judge_by_rule(offer.listing, member.listing))]
    if not verdicts:
        # A shop does not list one thing twice under two names.
        twin = next((member for member in members if offer.shelf and member.shelf == offer.shelf), None)
        return Fit(product_id, 0.0, twin.id) if twin else None
    verdict, member = max(verdicts, key=lambda found: found[0].probability)
    if not (verdict.same and verdict.basis == "gtin"):
        verdict, member = next((found for found in verdicts if not found[0].same), (verdict, member))
    return Fit(product_id, verdict.probability, member.id)


def _fit_by_model(offer: Entry, product_id: int, members: Sequence[Entry]) -> Fit:
    """The mean over several members: one lucky likeness is not enough."""
    chances = {member.id: likeness(offer.listing, member.listing) for member in members[:MOST_WITNESSES]}
    return Fit(product_id, fmean(chances.values()), max(chances, key=chances.__getitem__))
