"""Which column of one table is which of another: after a redesign, or between two sites."""

from collections.abc import Sequence

from webominer.mining.records.naming import as_name, meaning_of
from webominer.wrappers.profiles import same_look, shared_content
from webominer.wrappers.wrapper import WrapperColumn

# The evidence that two columns are one, and its weight.
_SAME_VALUES = 3.0
_SAME_LOOK = 1.5
_SAME_NAME = 1.5
_SAME_TELLING_TYPE = 0.8  # both are dates, say, rather than both just text
_OTHER_MEANING = -1.0  # one is called an author and the other a venue
_SAME_ORDER = 0.2
ENOUGH = 1.0

_FAMILIES = {"integer": "number", "rating": "number", "media": "link"}
_VAGUE = frozenset(("text", "label", "number", "items", "section"))
_SAME_ROLE = {"name": "title", "song": "title"}


def comparable(one: WrapperColumn, other: WrapperColumn) -> bool:
    if bool(one.columns and not one.is_list) != bool(other.columns and not other.is_list):
        return False
    if _FAMILIES.get(one.type, one.type) == _FAMILIES.get(other.type, other.type):
        return True
    return {one.type, other.type} == {"time", "duration"} or shared_content(one.profile, other.profile) > 0.8


def content_likeness(one: WrapperColumn, other: WrapperColumn) -> float:
    weight = _SAME_VALUES if one.type in ("text", "link", "image", "media") else _SAME_VALUES / 2
    return weight * shared_content(one.profile, other.profile) + _SAME_LOOK * same_look(one.profile, other.profile)


def _meanings(column: WrapperColumn) -> set[str]:
    found = set()
    for name in filter(None, (column.name, column.key, as_name(column.heading))):
        name = name.rstrip("0123456789").rstrip("_")
        stem = name.removesuffix("_url")
        meaning = meaning_of(stem) if stem != "regular_price" else ""
        found.add((_SAME_ROLE.get(meaning, meaning) or stem) + name[len(stem) :])
    return found - _VAGUE


def _name_likeness(one: WrapperColumn, other: WrapperColumn) -> float:
    meanings, others = _meanings(one), _meanings(other)
    if meanings & others:
        return _SAME_NAME + 0.3 * (one.name == other.name)
    # `title` and `description` are also what a column is called for want of a better word.
    known = [{name for name in names - {"title", "description"} if meaning_of(name)} for names in (meanings, others)]
    return _OTHER_MEANING if all(known) else 0.0


def column_likeness(one: WrapperColumn, other: WrapperColumn, by_name: bool = True) -> float:
    """The evidence that two columns are one. Without `by_name`, their names only break ties."""
    if one.has_rule and (one.selector, one.examples) == (other.selector, other.examples):
        return _SAME_VALUES + _SAME_LOOK + _SAME_NAME
    score = content_likeness(one, other) + _SAME_TELLING_TYPE * (one.type != "text")
    return score + _name_likeness(one, other) * (1 if by_name else 0.05)


def pair_columns(
    old: Sequence[WrapperColumn], new: Sequence[WrapperColumn], *, by_name: bool = True, enough: float = ENOUGH
) -> dict[int, int]:
    """Pair old columns with new ones, the surest first, as indexes in `old` to indexes in `new`."""
    scored = []
    for left, one in enumerate(old):
        for right, other in enumerate(new):
            if comparable(one, other):
                score = column_likeness(one, other, by_name)
                score += _SAME_ORDER * (1 - abs(left / len(old) - right / len(new)))
                scored.append((-score, left, right))
    pairs: dict[int, int] = {}
    for score, left, right in sorted(scored):
        if -score >= enough and left not in pairs and right not in pairs.values():
            pairs[left] = right
    return pairs
