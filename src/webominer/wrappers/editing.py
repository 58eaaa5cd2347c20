"""A user's changes to a wrapper's columns. Each returns a new wrapper."""

from dataclasses import replace

from webominer.document import Document, parse
from webominer.mining.products import Context
from webominer.mining.records.naming import unique
from webominer.model import ColumnType, UsageError
from webominer.wrappers.offers import FIELD_TYPES, govern
from webominer.wrappers.overrides import select, split_selector
from webominer.wrappers.profiles import NOT_ALWAYS, Profile
from webominer.wrappers.reading import read_list
from webominer.wrappers.wrapper import Wrapper, WrapperColumn

_LONGEST_NAME = 60
_ATTRIBUTE_TYPES: dict[str, ColumnType] = {"href": "link", "src": "image"}


def checked_name(name: object) -> str:
    text = " ".join(name.split()) if isinstance(name, str) else ""
    if not text or len(text) > _LONGEST_NAME or not text.isprintable():
        raise UsageError(f"{name!r} cannot name a column; use a word or a few, such as price.")
    return text


def _column(wrapper: Wrapper, name: str) -> WrapperColumn:
    for column in wrapper.columns:
        if column.name == name:
            return column
    raise UsageError(f"The wrapper has no column {name!r}; choose from {', '.join(c.name for c in wrapper.columns)}.")


def _with(wrapper: Wrapper, changed: WrapperColumn) -> Wrapper:
    return replace(wrapper, columns=tuple(changed if old.key == changed.key else old for old in wrapper.columns))


def rename(wrapper: Wrapper, name: str, new_name: str, document: Document | None = None) -> Wrapper:
    """Rename a column; one that had the new name gives way. Named as a product field, it supplies that field.

    With a page to compare on, it does so only where it says something else than mining does.
    """
    column, new_name = _column(wrapper, name), checked_name(new_name)
    names = {other.name for other in wrapper.columns}
    if new_name != name and new_name in names:
        wrapper = _with(wrapper, replace(_column(wrapper, new_name), name=unique(new_name, names), governs=False))
    governs = wrapper.kind == "products" and new_name in FIELD_TYPES
    wrapper = _with(wrapper, replace(column, name=new_name, named=True, governs=governs))
    return govern(wrapper, Context.of(document), read_list(wrapper, document)) if governs and document else wrapper


def drop(wrapper: Wrapper, name: str) -> Wrapper:
    """Hide a column. Were it forgotten, a repair would bring it back as new."""
    if wrapper.shown == [column := _column(wrapper, name)]:
        raise UsageError(f"{name} is the wrapper's last column; keep at least one.")
    return _with(wrapper, replace(column, hidden=True, governs=False))


def override(wrapper: Wrapper, name: str, selector: str) -> Wrapper:
    """Read a column, old or new, from the first match of a CSS selector in each record. "" ends the override."""
    name, selector = checked_name(name), selector.strip()
    if not selector:
        column = _column(wrapper, name)
        if column.states:
            return _with(wrapper, replace(column, selector="", named=False, governs=False, profile=Profile()))
        return replace(wrapper, columns=tuple(other for other in wrapper.columns if other is not column))
    select(parse("<p>"), selector)
    if name not in {column.name for column in wrapper.columns}:
        by_attribute = _ATTRIBUTE_TYPES.get(split_selector(selector)[1], "text")
        key = unique(name, {column.key for column in wrapper.columns})
        new = WrapperColumn(name, FIELD_TYPES.get(name, by_attribute), key)
        wrapper = replace(wrapper, columns=(*wrapper.columns, new))
    column = _column(wrapper, name)
    governs = wrapper.kind != "records" and name in FIELD_TYPES
    kind = FIELD_TYPES[name] if governs else column.type
    column = replace(column, type=kind, selector=selector, named=True, governs=governs, hidden=False, cut=None)
    # Nothing is known yet of the values, but that the user expects some.
    return _with(wrapper, replace(column, columns=(), is_list=False, heading="", profile=Profile(filled=NOT_ALWAYS)))
