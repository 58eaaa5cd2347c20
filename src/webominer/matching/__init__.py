"""Are two offers the same product?"""

from webominer.matching.listing import Description
from webominer.matching.verdict import Verdict, judge

__all__ = ["Description", "Verdict", "judge"]
