"""How large a page may be. Real pages reach about 3 MB and 30,000 elements; these leave ten times that.

Nesting needs no refusal: as browsers do, the parser makes what lies deeper than 512 levels a sibling.
Embedded JSON that nests deeper than Python's recursion limit, 1,000 by default, is passed over.
"""

from webominer.model import InputError

MAX_PAGE_BYTES = 32 * 2**20
MAX_ELEMENTS = 300_000


def check_size(size: int) -> None:
    if size > MAX_PAGE_BYTES:
        raise InputError(f"The page is over {MAX_PAGE_BYTES >> 20} MB, the most that is read; split it or save less.")


def check_elements(count: int) -> None:
    if count > MAX_ELEMENTS:
        raise InputError(f"The page has over {MAX_ELEMENTS:,} elements, the most that are read; split it or save less.")
