"""Whether two listings are one product, by the strongest evidence that they give."""

from dataclasses import dataclass

from webominer.matching.editions import may_be_editions
from webominer.matching.listing import SHORTEST_CODE, Description
from webominer.matching.model import shipped_model
from webominer.matching.options import named_options
from webominer.matching.rewording import is_reworded
from webominer.matching.variants import packs_differ, variant_difference

SAME_FROM = 0.5
# About what the model says of names that differ only in their order.
REWORDED = 0.98
# The model trusts names that differ by one word too much. Such a match stands, but is low enough to be reviewed.
UNSURE = 0.75
# An offer that does not say which variant it is stays apart from all of them, but near enough to be reviewed.
UNNAMED_VARIANT = 0.4


@dataclass(frozen=True, slots=True)
class Verdict:
    """The chance of one product. `basis` is `gtin`, `mpn`, `name`, `model`, or what tells two variants apart."""

    probability: float
    basis: str

    @property
    def same(self) -> bool:
        return self.probability >= SAME_FROM

    @property
    def rank(self) -> tuple[bool, float]:
        """For ordering by strength: a rule that identifies the two outranks any chance that the model gives."""
        return self.same and self.basis != "model", self.probability


def judge(a: Description, b: Description) -> Verdict:
    """Judge by GTIN, else a variant difference, else brand and model number, else an equal name, else the model."""
    return judge_by_rule(a, b) or Verdict(likeness(a, b), "model")


def likeness(a: Description, b: Description) -> float:
    probability = REWORDED if is_reworded(a, b) else shipped_model().probability(a, b)
    if a.options_unnamed_by(b) or b.options_unnamed_by(a):
        return min(probability, UNNAMED_VARIANT)
    is_unsure = may_be_editions(a, b) and not a.shares_part_number(b)
    return min(probability, UNSURE) if is_unsure else probability


def judge_by_rule(a: Description, b: Description) -> Verdict | None:
    if a.gtin and b.gtin:
        return _by_gtin(a, b)
    ours, theirs = a.options_unnamed_by(b), b.options_unnamed_by(a)
    if difference := "option" if ours and theirs else variant_difference(a, b):
        return Verdict(0.02, difference)
    if len(a.mpn) >= SHORTEST_CODE and a.mpn == b.mpn and _same_brand(a, b):
        # The variants of an item often all carry its model number.
        return Verdict(UNNAMED_VARIANT, "option") if ours or theirs else Verdict(0.98, "mpn")
    if not (a.squashed and b.squashed):
        return Verdict(0.0, "name")
    if (a.squashed == b.squashed or _are_one_variant(a, b)) and (a.mpn in b.mpn or b.mpn in a.mpn):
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
    # They also put an item's one barcode on all its variants.
    if _options_conflict(a, b) or _options_conflict(b, a):
        return Verdict(0.02, "option")
    return Verdict(0.9 if a.options_unnamed_by(b) or b.options_unnamed_by(a) else 0.99, "gtin")


def _options_conflict(a: Description, b: Description) -> bool:
    """Whether `b` gives another size, colour or amount than the variant `a` has."""
    if not (ours := a.options_unnamed_by(b)):
        return False
    theirs = (b.options or named_options(b.name)).without(named_options(a.name))
    return bool(ours.kinds() & theirs.kinds())


def _are_one_variant(a: Description, b: Description) -> bool:
    """Whether a variant's name is the other's, but for the order and spelling of its values."""
    if not (a.options or b.options) or a.options_unnamed_by(b) or b.options_unnamed_by(a):
        return False
    ours, theirs = named_options(a.name), named_options(b.name)
    return not (ours.without(theirs) or theirs.without(ours))


def _same_brand(a: Description, b: Description) -> bool:
    return any(ours.brand and ours.brand in theirs.everything for ours, theirs in ((a, b), (b, a)))
