"""Which of some products, if any, a new offer belongs to."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from webominer.matching.listing import Description
from webominer.matching.rewording import is_reworded
from webominer.matching.verdict import SAME_FROM, Verdict, judge, judge_by_rule, likeness

# The model is asked about this many of a product's offers, which bounds the cost of a product sold everywhere.
MOST_WITNESSES = 3
# After a first answer this high or this low, the others next to never change the outcome.
BEYOND_DOUBT = 0.95
HOPELESS = 0.02
# By this much an offer must fit better than its twin, for the model's word to undo a match.
CLEAR_LEAD = 0.05
# It never does if it has less than this share of the words that the twin has in common with the other offer.
LEAST_SHARED = 0.75


@dataclass(frozen=True, slots=True)
class Entry:
    """An offer. `shelf` is the same for all that one shop now sells in one currency, and None once it is gone."""

    id: int
    listing: Description
    shelf: tuple[int, str | None] | None


@dataclass(frozen=True, slots=True)
class Fit:
    """How well an offer fits a product, and the product's offer that is most like it.

    With `taken`, it fits only those of the product's offers, which would leave with it.
    """

    product_id: int
    probability: float
    closest: int
    taken: tuple[int, ...] = ()

    @property
    def holds(self) -> bool:
        return self.probability >= SAME_FROM


def are_twins(one: Entry, other: Entry) -> bool:
    """Whether one shop lists both as two things: under two names that no code joins, or as two variants."""
    if not one.shelf or one.shelf != other.shelf:
        return False
    ours, theirs = one.listing.options, other.listing.options
    if ours and theirs and ours != theirs:
        return True
    verdict = judge_by_rule(one.listing, other.listing)
    return not (verdict and verdict.same)


def rank_fits(offer: Entry, products: Mapping[int, Sequence[Entry]], settled: Collection[int] = ()) -> list[Fit]:
    """How well an offer fits each product, the best first. The model is asked only when no rule identifies one.

    The `settled` offers are never taken from their product.
    """
    twins = {id: [member for member in members if are_twins(offer, member)] for id, members in products.items()}
    fits: dict[int, Fit | None] = {id: None for id, members in products.items() if members}
    for by_model in (False, True):
        for id in [id for id, fit in fits.items() if not fit]:
            if twins[id]:
                rest = [member for member in products[id] if member not in twins[id] and member.id not in settled]
                fits[id] = _contest(offer, id, twins[id], rest, by_model=by_model)
            else:
                fits[id] = (_fit_by_model if by_model else _fit_by_rule)(offer, id, products[id])
        if any(fit and fit.holds for fit in fits.values()):
            break
    return sorted(filter(None, fits.values()), key=lambda fit: -fit.probability)


def _fit_by_rule(offer: Entry, product_id: int, members: Sequence[Entry]) -> Fit | None:
    """The fit by a shared GTIN. Failing that any one member can refuse, so a vague name cannot bridge two variants."""
    gtin = offer.listing.gtin
    can_be_overruled = gtin and any(member.listing.gtin == gtin for member in members)
    verdicts = []
    for member in members:
        if verdict := judge_by_rule(offer.listing, member.listing):
            if not (verdict.same or can_be_overruled):
                return Fit(product_id, verdict.probability, member.id)
            verdicts.append((verdict, member))
    if not verdicts:
        return None
    verdict, member = max(verdicts, key=lambda found: found[0].probability)
    refusals = [found for found in verdicts if not found[0].same]
    if verdict.same and verdict.basis == "gtin":
        refusals = [found for found in refusals if found[0].basis == "option" and found[1].listing.gtin]
    verdict, member = next(iter(refusals), (verdict, member))
    return Fit(product_id, verdict.probability, member.id)


def _fit_by_model(offer: Entry, product_id: int, members: Sequence[Entry]) -> Fit:
    """The mean over several members, as one lucky likeness is not enough; but the first may leave no doubt.

    That is one whose name the offer merely rewords, or else the oldest.
    """
    first = next((member for member in members if is_reworded(offer.listing, member.listing)), members[0])
    chances = {first.id: likeness(offer.listing, first.listing)}
    if HOPELESS < chances[first.id] < BEYOND_DOUBT:
        others = [member for member in members if member is not first][: MOST_WITNESSES - 1]
        chances |= {member.id: likeness(offer.listing, member.listing) for member in others}
    return Fit(product_id, fmean(chances.values()), max(chances, key=chances.__getitem__))


def _may_win(offer: Description, member: Description, twins: Sequence[Entry]) -> bool:
    """Whether the model could find the offer more like a product's member than its twins are."""
    most_shared = max(len(twin.listing.word_set & member.word_set) for twin in twins)
    if len(offer.word_set & member.word_set) < LEAST_SHARED * most_shared:
        return False
    return not any(judge_by_rule(twin.listing, member) for twin in twins)


def _contest(
    offer: Entry, product_id: int, twins: Sequence[Entry], rest: Sequence[Entry], *, by_model: bool
) -> Fit | None:
    """The fit to those of a product's offers that are more like this one than like its twin, which came first.

    So "Caramel" at one shop leaves the "Salted Caramel" of another when that shop turns out to list both.
    """
    won: dict[int, Verdict] = {}
    for member in rest:
        verdict = judge_by_rule(offer.listing, member.listing)
        if not verdict and by_model and _may_win(offer.listing, member.listing, twins):
            verdict = Verdict(likeness(offer.listing, member.listing), "model")
        if verdict and verdict.same:
            by_rule, probability = max(judge(twin.listing, member.listing).rank for twin in twins)
            if verdict.rank > (by_rule, probability + (0 if by_rule else CLEAR_LEAD)):
                won[member.id] = verdict
    if not won:
        return None
    closest = max(won, key=lambda id: won[id].rank)
    return Fit(product_id, won[closest].probability, closest, tuple(won))
