"""Whether a wrapper still fits a page. Selectors that match prove nothing: the values must be what they were."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations

from webominer.mining.records.columns import table_header
from webominer.mining.records.values import has_type
from webominer.wrappers.induction import profiled
from webominer.wrappers.pairing import content_likeness
from webominer.wrappers.profiles import texts_in
from webominer.wrappers.reading import Extraction
from webominer.wrappers.wrapper import Wrapper, WrapperColumn

_ACCEPTANCE_KEPT = 0.8  # of the rate on the pages it was learned from
_USUALLY = 0.9  # a column this full is one that every record has
_TYPE_KEPT = 0.5  # of a column's values
_ENOUGH_VALUES = 3  # to judge how a column looks
_MOST_COMPARED = 16  # columns, each with each; the user's come first
_SWAP_MARGIN = 1.0  # by which two columns must resemble each other's past more than their own


@dataclass(frozen=True, slots=True)
class Misfit:
    """Why a wrapper does not fit. It is `misleading` when values have moved under unchanged markup and names."""

    reason: str
    misleading: bool = False


def verify(wrapper: Wrapper, reading: Extraction) -> Misfit | None:
    if not reading.spans and not reading.rejected:
        return Misfit("no record is where the records were")
    if not reading.spans or reading.acceptance < _ACCEPTANCE_KEPT * wrapper.acceptance:
        return Misfit(f"it accepts {reading.acceptance:.0%} of the records", _markup_is_unchanged(wrapper, reading))
    read = [column for column in wrapper.columns if column.is_read]
    misfits = (_column_misfit(wrapper, column, reading) for column in read if not column.hidden)
    return next(filter(None, misfits), None) or _swap(wrapper, reading) or _moved(wrapper, reading)


def _markup_is_unchanged(wrapper: Wrapper, reading: Extraction) -> bool:
    """Whether every field is at a known path, so that records that do not fit can only have had values moved."""
    known = {symbol.path for state in wrapper.automaton for symbol in state.seen}
    return bool(reading.records) and all(item.path in known for record in reading.records for item in record)


def _column_misfit(wrapper: Wrapper, old: WrapperColumn, reading: Extraction) -> Misfit | None:
    fields = reading.fields[old.key]
    is_rare = 2 * len(reading.cells[old.key]) < len(reading.spans)
    if old.profile.filled >= _USUALLY and is_rare and _matters(old, reading):
        return Misfit(f"{old.name} is missing from most records", _markup_is_unchanged(wrapper, reading))
    if old.columns and not old.is_list:
        return _loop_misfit(old, reading)
    texts = [text for cell in reading.cells[old.key].values() for text in texts_in(cell)]
    can_be_judged = len(texts) >= _ENOUGH_VALUES or old.profile.filled >= _USUALLY
    if can_be_judged and not has_type(texts, old.type, old.profile.samples, _TYPE_KEPT):
        return Misfit(f"{old.name} no longer holds {old.type} values", True)
    header = table_header(reading.reader, next(iter(fields.values()))) if fields and not old.has_rule else ""
    if old.heading and header and header != old.heading and not any(item.label for item in fields.values()):
        return None if ":" in texts[0] else Misfit(f"the column headed {old.heading} is now headed {header}")
    return None


def _matters(column: WrapperColumn, reading: Extraction) -> bool:
    """Whether a column's absence is a change: the value is wanted, or may have gone elsewhere. A badge is neither."""
    if column.named or column.selector:
        return True
    is_data = column.profile.distinct > 0.5 and column.part == "text" and column.type != "image"
    return is_data and (column.type == "money" or any(reading.left_over))


def _loop_misfit(column: WrapperColumn, reading: Extraction) -> Misfit | None:
    rows = [row for cell in reading.cells[column.key].values() for row in cell or () if not isinstance(row, str)]
    for inner in column.columns:
        if inner.hidden or inner.columns or inner.part != "text" or inner.profile.filled < _USUALLY:
            continue
        texts = [text for row in rows for text in texts_in(row[inner.name])]
        if len(rows) >= _ENOUGH_VALUES and (
            2 * len(texts) < len(rows) or not has_type(texts, inner.type, inner.profile.samples, _TYPE_KEPT)
        ):
            return Misfit(f"{inner.name} of {column.name} no longer holds {inner.type} values", True)
    return None


def _moved(wrapper: Wrapper, reading: Extraction) -> Misfit | None:
    """A misfit when most records have their fields out of order, or a new amount. One card may just be on sale."""
    most = len(reading.spans) / 2
    if reading.reordered > most:
        return Misfit("its fields come in another order", _markup_is_unchanged(wrapper, reading))
    is_placed = any(column.examples for column in wrapper.columns)  # which allows for amounts that it has not seen
    if not is_placed and any(column.type == "money" for column in wrapper.shown):
        unknown = (any(item.type == "money" for item in rest) for rest in reading.left_over)
        return Misfit("most records show an amount that it does not know") if sum(unknown) > most else None
    return None


def _shows_its_content(old: WrapperColumn, new: WrapperColumn) -> bool:
    varies = max(len(old.profile.samples), len(new.profile.samples)) > 1
    return old.is_read and varies and min(old.profile.filled, new.profile.filled) >= 0.5


def _swap(wrapper: Wrapper, reading: Extraction) -> Misfit | None:
    """A misfit when two columns of one type have changed places, which only their content shows."""
    texts = [column for column in wrapper.columns if column.part == "text" and column.type != "image"]
    types = Counter(column.type for column in texts if column.profile.filled >= 0.5)
    past = [column for column in texts if types[column.type] > 1]
    present = profiled(past, reading.reader.document, reading.fields, reading.cells, len(reading.spans))
    judged = [(old, new) for old, new in zip(past, present, strict=True) if _shows_its_content(old, new)]
    kept = {old.key: content_likeness(old, new) for old, new in judged}
    for (one, one_now), (other, other_now) in combinations(judged[:_MOST_COMPARED], 2):
        if one.type == other.type and not (one.hidden and other.hidden):
            stayed = kept[one.key], kept[other.key]
            crossed = content_likeness(one, other_now), content_likeness(other, one_now)
            if sum(crossed) > sum(stayed) + _SWAP_MARGIN and min(crossed) > min(stayed):
                return Misfit(f"{one.name} and {other.name} have changed places", True)
    return None
