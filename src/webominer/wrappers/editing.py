"""A user's changes to a wrapper's columns. Each returns a new wrapper."""

from dataclasses import replace

from webominer.document import Document, parse
from webominer.mining.products import Context
from webominer.mining.records.naming import unique
from webominer.model import ColumnType, UsageError
from webominer.wrappers.offers import FIELD_TYPES, as_products, govern, govern_all, with_column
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


def rename(wrapper: Wrapper, name: str, new_name: str, document: Document | None = None) -> Wrapper:
    """Rename a column; one that had the new name gives way. Named as a product field, it supplies that field.

    With a page to compare on, it does so only if it says something else there than mining does.
    """
    column, new_name = _column(wrapper, name), checked_name(new_name)
    names = {other.name for other in wrapper.columns}
    if new_name != name:
        column = _released(column)
        if new_name in names:
            wrapper = with_column(wrapper, replace(_released(_column(wrapper, new_name)), name=unique(new_name, names)))
    column = replace(column, name=new_name, named=True, audited=False)
    before, wrapper = wrapper, as_products(with_column(wrapper, column))
    if wrapper.kind != "products" or new_name not in FIELD_TYPES:
        return wrapper
    if not document:
        return with_column(wrapper, replace(column, governs=True))
    context, reading = Context.of(document), read_list(wrapper, document)
    is_new_kind = before.kind != wrapper.kind
    return govern_all(wrapper, context, reading) if is_new_kind else govern(wrapper, context, reading, new_name)


def _released(column: WrapperColumn) -> WrapperColumn:
    """The column as one that corrects no product field."""
    return replace(column, governs=False, examples=(), audited=False, named=column.named and not column.governs)


def drop(wrapper: Wrapper, name: str) -> Wrapper:
    """Hide a column. Were it forgotten, a repair would bring it back as new."""
    if wrapper.shown == [column := _column(wrapper, name)]:
        raise UsageError(f"{name} is the wrapper's last column; keep at least one.")
    return with_column(wrapper, replace(_released(column), hidden=True))


def override(wrapper: Wrapper, name: str, selector: str) -> Wrapper:
    """Read a column, old or new, from the first match of a CSS selector in each record. "" ends the override."""
    name, selector = checked_name(name), selector.strip()
    if not selector:
        column = _column(wrapper, name)
        if column.states:
            return with_column(wrapper, replace(_released(column), selector="", named=False, profile=Profile()))
        return replace(wrapper, columns=tuple(other for other in wrapper.columns if other is not column))
    select(parse("<p>"), selector)
    if name not in {column.name for column in wrapper.columns}:
        by_attribute = _ATTRIBUTE_TYPES.get(split_selector(selector)[1], "text")
        key = unique(name, {column.key for column in wrapper.columns})
        new = WrapperColumn(name, FIELD_TYPES.get(name, by_attribute), key)
        wrapper = replace(wrapper, columns=(*wrapper.columns, new))
    column = _released(_column(wrapper, name))
    governs = wrapper.kind != "records" and name in FIELD_TYPES
    kind = FIELD_TYPES[name] if governs else column.type
    column = replace(column, type=kind, selector=selector, named=True, governs=governs, hidden=False, cut=None)
    # Nothing is known yet of the values, but that the user expects some.
    return with_column(
        wrapper, replace(column, columns=(), is_list=False, heading="", profile=Profile(filled=NOT_ALWAYS))
    )
