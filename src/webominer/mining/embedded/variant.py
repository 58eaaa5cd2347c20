"""A variant as one source gives it, before it is joined with its item."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from webominer.model import Product

_SEPARATORS = " -–—:,|/"
_OPTION_NAME = re.compile(r"(^|[,;/] ?)[^\W\d][^:,;/]{1,24}: ?(?=\S)")


@dataclass(frozen=True, slots=True)
class Variant:
    """`offer.variant` is the label, where the source has one; `offer.name` is not used.

    `id` is the shop's number for the variant. `choices` are the form fields, with their values, that select it.
    """

    offer: Product
    id: str = ""
    choices: tuple[tuple[str, str], ...] = ()


def label_of(values: Iterable[str | None]) -> str | None:
    """Option values as one label: "Blue / XL"."""
    return " / ".join(dict.fromkeys(filter(None, values))) or None


def bare_label(text: str) -> str:
    """A label without its options' names: "Size: S, Color: Red" is "S / Red"."""
    return _OPTION_NAME.sub(lambda found: " / " if found[1] else "", text).replace("  ", " ").strip(_SEPARATORS)


def label_in(name: str | None, item_name: str) -> str | None:
    """What a variant's name adds to its item's: "6 Cup" in "Moka Pot - 6 Cup" or "Moka Pot (6 Cup)"."""
    name = name or ""
    if item_name and name.lower().startswith(item_name.lower()) and not name[len(item_name) :][:1].isalnum():
        name = name[len(item_name) :].strip(_SEPARATORS)
        if name[:1] == "(" and name.find(")") == len(name) - 1:
            name = name[1:-1]
    return bare_label(name) or None
