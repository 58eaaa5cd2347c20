"""Which column of a price table, or which field of a catalogue, holds which of our fields."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from webominer.model.fields import OFFER_FIELDS, PRICING_FIELDS
from webominer.sources.sheets import heading_key
from webominer.vocabulary.catalogue_fields import FIELD_NAMES, LEAVES, NOT_IN_CATALOGUES, WRAPPERS
from webominer.vocabulary.currencies import SIGNS
from webominer.vocabulary.table_headings import HEADINGS, NOTES, OTHER_MEASURES, ROLE_NOTES

FIELDS = tuple(dict.fromkeys((*OFFER_FIELDS, *HEADINGS, *FIELD_NAMES)))
AMOUNTS = ("sale_price", *(name for name, field in OFFER_FIELDS.items() if field.type == "money"), *PRICING_FIELDS)
PRICES = ("price", "sale_price", "regular_price")

_BRACKETS = re.compile(r"\s*[(\[]([^)\]]*)[)\]]")
_WORDS = re.compile(r"[^\s_()\[\],]+")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[\s_.,:-]+")
_NOTED, _DOUBTFUL = 100, 200  # added to the rank of a heading with a note, and with a note that is not understood


def keys(names: str) -> frozenset[str]:
    """A list of the vocabulary, to look headings up in."""
    return frozenset(map(heading_key, names.split(",")))


def _pattern(phrases: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(phrases, key=len, reverse=True)
    return re.compile("|".join(rf"\b{each}\b" if each[0].isalnum() else each for each in longest_first))


_NOTE_KINDS = {note: kind for kind, notes in NOTES.items() for note in notes.split(", ")}
_ROLES = {note: field for field, notes in ROLE_NOTES.items() for note in notes.split(", ")}
_NOTE, _ROLE, _OTHER_MEASURE = _pattern(_NOTE_KINDS), _pattern(_ROLES), _pattern(OTHER_MEASURES.split(", "))
_WRAPPERS, _LEAVES = keys(WRAPPERS), keys(LEAVES)


@dataclass(frozen=True, slots=True)
class Column:
    """What a heading means. Of several columns for one field, that of the lowest `rank`, then `depth`, is the best.

    An amount's heading may add a currency `sign`, kinds of `notes` from the vocabulary, and an `unknown_note`.
    """

    heading: str
    field: str
    rank: int = 0
    depth: int = 0
    sign: str = ""
    notes: frozenset[str] = frozenset()
    unknown_note: str = ""

    @property
    def is_other_measure(self) -> bool:
        """Whether the note says that this is not what one item costs, as in `Price (per kg)`."""
        return bool(_OTHER_MEASURE.search(self.unknown_note))


@cache
def _vocabulary(in_catalogue: bool) -> dict[str, tuple[str, int]]:
    """The field and rank of each heading."""
    known: dict[str, tuple[str, int]] = {}
    ranks: dict[str, int] = defaultdict(int)
    barred = keys(NOT_IN_CATALOGUES) if in_catalogue else frozenset()
    for headings in (FIELD_NAMES if in_catalogue else {}, HEADINGS, {name: name for name in OFFER_FIELDS}):
        for field, names in headings.items():
            for key in map(heading_key, names.split(",")):
                if key not in barred and key not in known:
                    known[key] = (field, ranks[field])
                    ranks[field] += 1
    return known


def _with_notes(heading: str, field: str = "") -> tuple[Column, str]:
    """A column with the heading's sign and notes, and the heading's other words."""
    words = _WORDS.findall(heading.replace(".", " ", heading[:-1].count(".")))[1:]
    sign = next((sign for word in words for sign in (word, word.upper()) if sign in SIGNS and word != "p"), "")
    text = _WORD_BREAK.sub(" ", heading).casefold()
    text = re.sub(rf"(?<!\w){re.escape(sign.casefold().rstrip('.'))}(?!\w)", "", text) if sign else text
    notes = frozenset(_NOTE_KINDS[note] for note in _NOTE.findall(text)) - {"plain"}
    return Column(heading, field, sign="GBP" if "pence" in notes else sign, notes=notes), _NOTE.sub("", text)


def _column(heading: str, known: Mapping[str, tuple[str, int]]) -> Column | None:
    found = known.get(heading_key(_BRACKETS.sub("", heading)))
    if found and found[0] not in AMOUNTS:
        return Column(heading, *found)
    column, text = _with_notes(heading)
    bare, note = _BRACKETS.sub("", text), " ".join(_BRACKETS.findall(text))
    is_noted = not found or bool(column.notes and _BRACKETS.search(heading))
    roles = {_ROLES[role] for role in _ROLE.findall(note)}
    if not (found := found or known.get(heading_key(bare))):
        roles |= {_ROLES[role] for role in _ROLE.findall(bare)}
        found = known.get(heading_key(_ROLE.sub("", bare)))
    if not found or found[0] not in AMOUNTS or len(roles := roles | {found[0]} - {"price"}) > 1:
        return None
    unknown = "" if found[0] == "shipping" and ":" in heading else " ".join(_ROLE.sub("", note).split())
    field = next(iter(roles), "price")
    rank = found[1] + (_DOUBTFUL if unknown else _NOTED if is_noted or field != found[0] else 0)
    return replace(column, field=field, rank=rank, unknown_note=unknown)


def _column_at_path(path: str) -> Column | None:
    """A catalogue's field may lie deep, as `price_range.minimum_price.final_price.value` does."""
    known = _vocabulary(True)
    steps = [step.rpartition(":")[2] if "(" not in step else step for step in path.split(".")]
    if len(steps) == 1:
        return _column(path, known) or _column(steps[0], known)
    for start in range(len(steps)):
        for stop in range(len(steps), start, -1):
            found = _column(" ".join(steps[start:stop]), known)
            # A `name` or `url` that lies within a price or an image is not the item's.
            is_part = start and heading_key(steps[start]) in _LEAVES and _column(steps[start - 1], known)
            if found and not (is_part and heading_key(steps[start - 1]) != "product"):
                return found
            if heading_key(steps[stop - 1]) not in _LEAVES:
                break
        if heading_key(steps[start]) not in _WRAPPERS:
            break
    # A price's currency stands beside its amount.
    last, holder = _column(steps[-1], known), _column_at_path(".".join(steps[:-1]))
    return last if last and last.field in ("currency", "minor_unit") and holder and holder.field in PRICES else None


@lru_cache(maxsize=2**14)
def column_named(heading: str, in_catalogue: bool = False) -> Column | None:
    if not in_catalogue:
        return _column(heading, _vocabulary(False))
    found = _column_at_path(heading)
    return found and replace(found, heading=heading, depth=heading.count("."))


class Headings:
    """Matches headings to fields: as the user says with `--column`, else by the vocabulary."""

    def __init__(self, named: Mapping[str, str], in_catalogue: bool) -> None:
        self.named, self.in_catalogue = named, in_catalogue
        self._met: dict[str, list[Column]] = {}

    def __call__(self, heading: str) -> list[Column]:
        """What the heading means. The user may give it to several fields."""
        if (columns := self._met.get(heading)) is None:
            spellings = {heading_key(heading), heading_key(heading.rpartition(":")[2])}
            columns = [
                replace(_with_notes(heading, field)[0], rank=0 if name == heading else 1)
                for field, name in self.named.items()
                if name and heading_key(name) in spellings
            ]
            if not columns and (found := column_named(heading, self.in_catalogue)) and found.field not in self.named:
                columns = [found]
            self._met[heading] = columns
        return columns

    def fields(self, headings: Iterable[str]) -> set[str]:
        return {column.field for heading in headings for column in self(heading)}

    def columns(self, header: Iterable[str]) -> dict[str, list[Column]]:
        """Each field's columns, the best first. In a catalogue the depth of a text counts before its name."""
        found: dict[str, list[Column]] = defaultdict(list)
        for column in (column for heading in header for column in self(heading)):
            found[column.field].append(column)
        for field, columns in found.items():
            columns.sort(key=lambda column: (column.rank if field in AMOUNTS else 0, column.depth, column.rank))
        return dict(found)


def is_header(named: Mapping[str, str], row: Sequence[str]) -> bool:
    telling = {"date", "shop", "name", "price", "sale_price", "currency", "sku", "gtin"}
    fields = Headings(named, False).fields(row) | Headings(named, True).fields(row) & {"name", "price"}
    return len(fields & telling) >= 2
