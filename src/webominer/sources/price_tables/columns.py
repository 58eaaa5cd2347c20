"""Which column of a price table holds which field."""

import re
from collections.abc import Sequence
from functools import cache

from webominer.model.fields import OFFER_FIELDS
from webominer.sources.sheets import heading_key
from webominer.vocabulary.currencies import SIGNS
from webominer.vocabulary.table_headings import HEADINGS

_NOTE = re.compile(r"\s*[(\[][^)\]]*[)\]]")
_WORDS = re.compile(r"[^\s_()\[\],]+")


@cache
def _fields_by_heading() -> dict[str, tuple[str, int]]:
    return {
        heading_key(heading): (field, rank)
        for field, headings in ({name: name for name in OFFER_FIELDS} | HEADINGS).items()
        for rank, heading in enumerate(headings.split(","))
    }


def sign_in_heading(heading: str) -> str:
    """The currency of `Price (EUR)` or `price_usd`, or ""."""
    words = _WORDS.findall(heading)[1:]
    return next((sign for word in words for sign in (word, word.upper()) if sign in SIGNS), "")


def _field(heading: str) -> tuple[str, int] | None:
    known = _fields_by_heading()
    bare = heading_key(_NOTE.sub("", heading))
    unsigned = bare.removesuffix(heading_key(sign_in_heading(heading))).removesuffix("in")
    return known.get(bare) or known.get(unsigned)


def find_columns(header: Sequence[str]) -> dict[str, list[int]]:
    """The places of each field's best heading. There is more than one only when the table is ambiguous."""
    named = [(*found, place) for place, heading in enumerate(header) if (found := _field(heading))]
    best = {field: rank for field, rank, _ in sorted(named, reverse=True)}
    return {field: [place for *found, place in named if found == [field, rank]] for field, rank in best.items()}


def is_header(row: Sequence[str]) -> bool:
    return len(find_columns(row).keys() & {"date", "shop", "name", "price", "currency", "sku", "gtin"}) >= 2
