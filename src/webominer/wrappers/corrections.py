"""Correcting a wrapper by pointing at a value on its page, as a user does in the inspector and an audit does alone."""

from collections.abc import Sequence
from dataclasses import replace

from webominer.document import Document
from webominer.mining.products import Context, Span
from webominer.mining.records.naming import unique
from webominer.model import Product, UsageError
from webominer.wrappers.applying import Outcome, read, read_products
from webominer.wrappers.editing import checked_name, rename
from webominer.wrappers.induction import reprofiled
from webominer.wrappers.learning import learn
from webominer.wrappers.offers import as_products, govern_all, with_column
from webominer.wrappers.prices import example_of
from webominer.wrappers.profiles import texts_in
from webominer.wrappers.reading import Extraction, read_list
from webominer.wrappers.wrapper import PriceExample, Wrapper, WrapperColumn, WrapperError

_MOST_EXAMPLES = 12


def point_at(wrapper: Wrapper | None, document: Document, node: int, name: str, value: str) -> Wrapper:
    """Make `value`, which the page shows at `node`, an example of the column `name`.

    A value outside the wrapper's records begins a wrapper for the list that it is in.
    """
    name, value = checked_name(name), " ".join(value.split())
    if not 0 <= node < len(document.tree):
        raise UsageError(f"The page has no node {node}; click the value again.")
    if wrapper and (audited := [column for column in _named(wrapper, name) if column.audited]):
        wrapper = with_column(wrapper, replace(audited[0], examples=(), governs=False))  # the user outranks it
    pointed = wrapper and _pointed(wrapper, Context.of(document), read(wrapper, document)[0], node, name, value)
    return pointed or learn([document], [{name: value}])


def _example_in_listing(wrapper: Wrapper, context: Context, node: int, value: str) -> PriceExample | None:
    """The example that an amount gives in any card of the page's listing, which may have more than the wrapper's."""
    if wrapper.kind != "products":
        return None
    cards = read_products(Outcome(wrapper, read_list(wrapper, context.document)), context).cards
    spans = [one.card.spans[0] for one in cards if one]
    return None if (row := _row_of(spans, node)) is None else example_of(context, spans, row, node, value)


def correct(
    wrapper: Wrapper, context: Context, field: str, node: int, value: str = "", *, by_audit: bool = False
) -> Wrapper:
    """Make what one card shows at `node` the product field `field`, for that card and all like it.

    The same wrapper comes back when it cannot read that, and when an audit would overrule the user.
    """
    if by_audit and any(column.name == field and column.named and not column.audited for column in wrapper.columns):
        return wrapper
    reading = read_list(wrapper, context.document)
    value = value or ("" if field == "price" else context.tree.text(node))
    try:
        corrected = _pointed(wrapper, context, reading, node, field, value)
    except (UsageError, WrapperError):
        corrected = None
    if not corrected:
        return wrapper
    return with_column(corrected, replace(_named(corrected, field)[0], audited=by_audit))


def offers_of(wrapper: Wrapper, context: Context) -> list[Product]:
    """The products that a list's wrapper gives for a page, whether or not it verifies there."""
    return list(read_products(Outcome(wrapper, read_list(wrapper, context.document)), context).findings.products)


def _row_of(spans: Sequence[Span], node: int) -> int | None:
    return next((row for row, (start, stop) in enumerate(spans) if start <= node < stop), None)


def _named(wrapper: Wrapper, name: str) -> list[WrapperColumn]:
    return [column for column in wrapper.columns if column.name == name]


def _pointed(
    wrapper: Wrapper, context: Context, reading: Extraction, node: int, name: str, value: str
) -> Wrapper | None:
    """The wrapper with the value as a column; None if it is in no record. Unless one reads it, all is learned again."""
    document, row = context.document, _row_of(reading.spans, node)
    known = None if row is None else _column_showing(wrapper, reading, row, node, value)
    if name == "price" and (example := _example_in_listing(wrapper, context, node, value)):
        return _with_price(wrapper, document, known, example)
    if row is None:
        return None
    if not known:
        return _relearned(wrapper, document, name, _named_values(wrapper, reading, row) | {name: value})
    column = replace(known, hidden=False)
    for earlier in _named(wrapper, name):
        if earlier.governs and earlier.key != column.key and _are_plain(earlier, column):
            # The earlier correction still holds for the cards that this one says nothing of.
            is_overruled = row in reading.cells[earlier.key]
            states = column.states + earlier.states if is_overruled else earlier.states + column.states
            column = replace(column, states=tuple(dict.fromkeys(states)))
    return rename(with_column(wrapper, column), column.name, name, document)


def _are_plain(*columns: WrapperColumn) -> bool:
    is_alike = len({column.part for column in columns}) == 1
    return is_alike and not any(column.cut or column.columns or column.has_rule for column in columns)


def _with_price(wrapper: Wrapper, document: Document, known: WrapperColumn | None, example: PriceExample) -> Wrapper:
    """The wrapper with one more example of its price, and without an earlier one from a card of the same shape."""
    current = next(iter(_named(wrapper, "price")), None)
    amounts = {example.right, *example.wrong}
    earlier = [one for one in current.examples if {one.right, *one.wrong} != amounts] if current else []
    if not (column := current if current and current.examples else known):
        key = unique("price", {other.key for other in wrapper.columns} | {other.name for other in wrapper.columns})
        column = WrapperColumn(key, "money", key)
    wrapper = rename(with_column(wrapper, column), column.name, "price")
    examples = (example, *earlier)[:_MOST_EXAMPLES]
    column = WrapperColumn("price", "money", column.key, column.states, named=True, governs=True, examples=examples)
    return reprofiled(with_column(wrapper, column), document)


def _relearned(wrapper: Wrapper, document: Document, name: str, example: dict[str, str]) -> Wrapper:
    """The wrapper learned from an example in which `name` is new. Other corrections and dropped columns stay so."""
    learned = learn([document], [example])
    dropped = {column.key for column in wrapper.columns if column.hidden}
    columns = (replace(column, hidden=column.key in dropped and not column.named) for column in learned.columns)
    learned = replace(learned, columns=tuple(columns), elsewhere=wrapper.elsewhere, irregular=wrapper.irregular)
    for old in wrapper.shown:
        if old.name != name and old.has_rule:
            key = unique(old.name, {column.key for column in learned.columns})
            key = next((column.key for column in _named(learned, old.name)), key)
            learned = with_column(learned, replace(old, key=key, states=()))
        elif old.name != name and old.audited and old.name in example:
            learned = with_column(learned, replace(_named(learned, old.name)[0], audited=True))
    learned = as_products(learned)
    return govern_all(learned, Context.of(document), read_list(learned, document))


def _column_showing(wrapper: Wrapper, reading: Extraction, row: int, node: int, value: str) -> WrapperColumn | None:
    """The column with this value in this record; of several, the one that stands nearest before the node."""
    places = {
        column: reading.fields[column.key][row].node
        for column in wrapper.columns
        if row in reading.fields[column.key] and value in texts_in(reading.cells[column.key].get(row))
    }
    return min(places, key=lambda column: (places[column] > node, abs(node - places[column])), default=None)


def _named_values(wrapper: Wrapper, reading: Extraction, row: int) -> dict[str, str]:
    cells = {
        column.name: reading.cells[column.key].get(row)
        for column in wrapper.shown
        if column.named and not column.has_rule
    }
    return {name: text for name, cell in cells.items() if (text := next(iter(texts_in(cell)), None))}
