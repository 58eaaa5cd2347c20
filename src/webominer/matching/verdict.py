"""Whether two listings are one product, by the strongest evidence that they give."""

from dataclasses import dataclass

from webominer.matching.editions import may_be_editions
from webominer.matching.listing import SHORTEST_CODE, Description
from webominer.matching.model import shipped_model
from webominer.matching.variants import packs_differ, variant_difference

SAME_FROM = 0.5
# The model trusts names that differ by one word too much. Such a match stands, but is low enough to be reviewed.
UNSURE = 0.75


@dataclass(frozen=True, slots=True)
class Verdict:
    """The chance of one product. `basis` is `gtin`, `mpn`, `name`, `model`, or what tells two variants apart."""

    probability: float
    basis: str

    @property
    def same(self) -> bool:
        return self.probability >= SAME_FROM


def judge(a: Description, b: Description) -> Verdict:
    """Judge by GTIN, else a variant difference, else brand and model number, else an equal name, else the model."""
    return judge_by_rule(a, b) or Verdict(likeness(a, b), "model")


def likeness(a: Description, b: Description) -> float:
    probability = shipped_model().probability(a, b)
    is_unsure = may_be_editions(a, b) and not a.shares_part_number(b)
    return min(probability, UNSURE) if is_unsure else probability


def judge_by_rule(a: Description, b: Description) -> Verdict | None:
    if a.gtin and b.gtin:
        return _by_gtin(a, b)
    if difference := variant_difference(a, b):
        return Verdict(0.02, difference)
    if len(a.mpn) >= SHORTEST_CODE and a.mpn == b.mpn and _same_brand(a, b):
        return Verdict(0.98, "mpn")
    if not (a.squashed and b.squashed):
        return Verdict(0.0, "name")
    if a.squashed == b.squashed and (a.mpn in b.mpn or b.mpn in a.mpn):
        return Verdict(0.95, "name")
    return None


def _by_gtin(a: Description, b: Description) -> Verdict:
    if a.gtin != b.gtin:
        return Verdict(0.01, "gtin")
    # Shops put the single new item's barcode on used items and on their own multipacks too.
    if a.condition != b.condition:
        return Verdict(0.02, "condition")
    if packs_differ(a, b) and ((a.pack and b.pack) or a.price_ratio(b)):
        return Verdict(0.02, "pack")
    return Verdict(0.99, "gtin")


def _same_brand(a: Description, b: Description) -> bool:
    return any(ours.brand and ours.brand in theirs.everything for ours, theirs in ((a, b), (b, a)))
