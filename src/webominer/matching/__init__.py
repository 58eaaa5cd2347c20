"""Are two offers the same product?"""

from webominer.matching.listing import Listing
from webominer.matching.verdict import Verdict, judge

__all__ = ["Listing", "Verdict", "judge"]
