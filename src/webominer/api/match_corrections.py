"""Applying a sheet of match corrections, as `webominer matches` writes it and a person fills it in."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from unicodedata import normalize

from webominer.matching.regrouping import Groups, Link
from webominer.model import InputError
from webominer.search.corrections import RulingConflictError, rule_on_pair, withdraw_opposite
from webominer.search.grouping import group_offers
from webominer.sources.sheets import cell_text, heading_key, read_sheets, yes_or_no
from webominer.warehouse import Connection, Warehouse
from webominer.warehouse.history.prices import offers_by_id
from webominer.warehouse.offers.merging import all_joins
from webominer.warehouse.offers.stock import offers_named
from webominer.warehouse.shops import shop_called

# The headings, as `heading_key` gives them, of each side's id, shop, name and link.
_SIDES = (("offerid", "shop", "name", "url"), ("otherid", "othershop", "othername", "otherurl"))
_MAX_ID_DIGITS = 18


def _is_header(row: Sequence[str]) -> bool:
    headings = set(map(heading_key, row))
    return "same" in headings and all(id in headings or {shop, name} <= headings for id, shop, name, _ in _SIDES)


def apply_corrections(warehouse: Warehouse, path: Path) -> int:
    """Rule on every pair whose `same` is filled in, or on none if a row is bad. Returns how many.

    An answer replaces an earlier one on its pair, unless its row was exported as an open doubt and so is out of date.
    """
    if not (sheets := read_sheets(path, _is_header)):
        raise InputError(
            f"{path} lacks the columns same, offer_id and other_id; start from `webominer matches -o FILE`."
        )
    group_offers(warehouse)
    answers: dict[Link, bool] = {}
    places: dict[Link, str] = {}
    deliberate: dict[Link, bool] = {}
    with warehouse.write() as connection:
        joined = {(str(join.ruling.offer_id), str(join.ruling.other_id)) for join in all_joins(connection)}
        for sheet in sheets:
            for place, cells in sheet.rows:
                row = dict(zip(map(heading_key, sheet.header), map(cell_text, cells), strict=False))
                try:
                    if not (ruling := _ruling(connection, row, joined)):
                        continue
                    link, same = ruling
                    if answers.setdefault(link, same) != same:
                        raise ValueError("an earlier row says the opposite of this pair; keep only one")
                except ValueError as error:
                    raise InputError(f"{path} was not applied: {place}: {error}.") from error
                places[link] = place
                if not row.get("probability"):
                    deliberate[link] = same
        withdraw_opposite(connection, deliberate)
        _refuse_contradictions(path, answers, places)
        for link, same in answers.items():
            try:
                rule_on_pair(connection, *link, same=same)
            except RulingConflictError as error:
                raise InputError(f"{path} was not applied: {places[link]}: {error}") from error
    return len(answers)


def _refuse_contradictions(path: Path, answers: Mapping[Link, bool], places: Mapping[Link, str]) -> None:
    groups = Groups(link for link, same in answers.items() if same)
    for (one, other), same in answers.items():
        if not same and other in groups[one]:
            rows = ", ".join(places[link] for link, yes in answers.items() if yes and link[0] in groups[one])
            raise InputError(
                f"{path} was not applied: {places[one, other]} says no to offers that {rows} make one product; "
                "change one of those answers."
            )


def _ruling(
    connection: Connection, row: Mapping[str, str], joined: Collection[tuple[str, str]]
) -> tuple[Link, bool] | None:
    if not (answer := row.get("same")):
        return None
    if (same := yes_or_no(answer)) is None:
        raise ValueError(f"{answer!r} is no answer; write yes or no under same, or leave it empty")
    if same and (row.get("offerid"), row.get("otherid")) in joined:
        return None
    one, other = (_offer(connection, *(row.get(heading, "") for heading in side)) for side in _SIDES)
    if one == other:
        raise ValueError("it names one offer twice; name two")
    return (min(one, other), max(one, other)), same


def _offer(connection: Connection, id: str, shop: str, name: str, url: str) -> int:
    """An id counts only if the rest of the row agrees, since the sheet may come from another warehouse."""
    id = id.removesuffix(".0")
    number = int(id) if id.isdecimal() and len(id) <= _MAX_ID_DIGITS else 0
    if known := offers_by_id(connection, [number]).get(number):
        is_described = not name or normalize("NFC", name) == normalize("NFC", known.name) or url == known.url
        if is_described and shop.casefold() in ("", known.shop.casefold()):
            return number
    home = shop_called(connection, shop) if shop and name else None
    found = offers_named(connection, home.id, normalize("NFC", name), url or None) if home else []
    if len(found) != 1:
        what = " ".join(filter(None, (repr(name) if name else id, shop and f"at {shop}"))) or "named"
        raise ValueError(f"there is {'more than one' if found else 'no'} offer {what}; export the matches again")
    return found[0]
