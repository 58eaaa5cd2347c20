"""Matching two products."""

from webominer.matching import Description, judge
from webominer.model import Product


def match_probability(a: Product, b: Product) -> float:
    """How likely it is that two offers are of one product; 0.5 and above means that they are."""
    return judge(Description.of(a), Description.of(b)).probability
