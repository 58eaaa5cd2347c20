"""How large a page may be. Real pages reach about 3 MB and 30,000 elements; these leave ten times that.

As browsers do, the parser makes siblings of what lies deeper than 512 levels, as after tags that are never closed.
Embedded JSON that nests deeper than Python's recursion limit, 1,000 by default, is passed over.
"""

from collections.abc import Iterable, Sequence
from itertools import islice

from webominer.model import InputError

MAX_PAGE_BYTES = 32 * 2**20
MAX_ELEMENTS = 300_000
MAX_DEPTH = 512
MAX_TOO_DEEP = 50_000  # elements and texts at that depth


def check_size(size: int) -> None:
    if size > MAX_PAGE_BYTES:
        raise InputError(f"The page is over {MAX_PAGE_BYTES >> 20} MB, the most that is read; split it or save less.")


def check_elements(below_root: Iterable[object]) -> None:
    if any(islice(below_root, MAX_ELEMENTS - 1, None)):
        raise InputError(f"The page has over {MAX_ELEMENTS:,} elements, the most that are read; split it or save less.")


def check_nesting(parents: Sequence[int]) -> None:
    """`parents` has the index of each node's parent, in document order."""
    if len(parents) <= MAX_TOO_DEEP:
        return
    depths = [1]
    for parent in parents[1:]:
        depths.append(depths[parent] + 1)
    if sum(depth >= MAX_DEPTH for depth in depths) > MAX_TOO_DEEP:
        raise InputError(
            f"The page nests over {MAX_TOO_DEEP:,} elements and texts more than {MAX_DEPTH} levels deep; "
            "check that its tags are closed."
        )
