"""What a person wants to buy, as they type it or keep it in a file."""

import re
from collections.abc import Sequence
from pathlib import Path

from w3lib.encoding import html_to_unicode

from webominer.model import InputError
from webominer.sources.documents import read_content
from webominer.sources.sheets import cell_text, heading_key, read_sheets

_COUNTED = re.compile(r"(\d{1,9}) ?[x×*] +(\S.*)", re.IGNORECASE)
_WHOLE = re.compile(r"(\d{1,9})(?:[.,]0+)?(?: ?[x×])?")
_BULLET = re.compile(r"^[-*•] +")
_NAMES = ("item", "product", "name", "productname", "productid", "article", "artikel", "produkt", "produit")
_QUANTITIES = ("quantity", "qty", "count", "menge", "anzahl", "quantité", "quantite", "cantidad")


def split_quantity(typed: str) -> tuple[str, int]:
    """The words and the quantity of "desk lamp" or "2x desk lamp". A count at the end would misread "Poco X3"."""
    found = _COUNTED.fullmatch(text := " ".join(typed.split()))
    return (found[2], int(found[1])) if found else (text, 1)


def _is_header(row: Sequence[str]) -> bool:
    return not set(map(heading_key, row)).isdisjoint(_NAMES)


def read_wanted_items(path: Path) -> list[str]:
    """A file's items as they would be typed: one a line, or one a row under the headings `item` and `quantity`."""
    items = []
    for sheet in (sheets := read_sheets(path, _is_header)):
        for place, cells in sheet.rows:
            row = dict(zip(map(heading_key, sheet.header), map(cell_text, cells), strict=False))
            name, count = (next(filter(None, map(row.get, keys)), "") for keys in (_NAMES, _QUANTITIES))
            if count and not (name and _WHOLE.fullmatch(count)):
                fault = f"{count!r} is no quantity; write a whole number" if name else "the item is missing; name it"
                raise InputError(f"{path}, {place}: {fault}.")
            items += [_WHOLE.sub(r"\1x ", count, 1) + name] if name else []
    if not sheets:
        lines = html_to_unicode(None, read_content(str(path)))[1].splitlines()
        items = [_BULLET.sub("", line) for line in map(str.strip, lines) if line and not line.startswith("# ")]
    if not items:
        raise InputError(f"{path} names no item; write one a line, as in: 2x desk lamp")
    return items
