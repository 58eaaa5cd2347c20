"""Products through a wrapper: it says which blocks are cards, and the user's columns outrank what is mined there."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from webominer.document.facts import STRUCK
from webominer.mining.money import MoneyFormat
from webominer.mining.products import Card, Context, Listing, read_cards
from webominer.mining.products.charges import tax_included
from webominer.mining.products.listing import without_twins
from webominer.mining.records.fields import Record
from webominer.mining.records.siblings import Span
from webominer.mining.records.typed import ColumnReader
from webominer.model import Cell, ColumnType, Product
from webominer.wrappers.prices import Placement, example_of, place_prices
from webominer.wrappers.profiles import texts_in
from webominer.wrappers.reading import Extraction
from webominer.wrappers.wrapper import Wrapper, WrapperColumn

# The product fields that a column can replace.
FIELD_TYPES: dict[str, ColumnType] = {
    **dict.fromkeys(("name", "brand", "sku", "mpn", "gtin", "description", "seller"), "text"),
    **dict.fromkeys(("price", "regular_price"), "money"),
    "url": "link",
    "image": "image",
    "rating": "rating",
    "review_count": "integer",
}
_AUDITED = 0.99  # the confidence of a price in the place that items' own pages have confirmed
_NAMED = 20  # cards in one warning


def card_spans(context: Context, reading: Extraction) -> list[Span]:
    """The wrapper's records, and any other block among them that shows a price."""
    return sorted([*reading.spans, *reading.unread, *(span for span in reading.rejected if context.mark_range(*span))])


def read_listing(context: Context, reading: Extraction) -> Listing:
    """Mine the wrapper's cards."""
    spans = card_spans(context, reading)
    readings = read_cards(context, [Card.over(span) for span in spans]) if spans else []
    return Listing(main=without_twins(readings))


def governed(
    wrapper: Wrapper, reading: Extraction, mined: Mapping[Span, Product], context: Context
) -> tuple[dict[Span, Product], list[str]]:
    """The products in page order with the wrapper's corrections made, and warnings of cards that these do not fit."""
    rules = [column for column in wrapper.corrections if column.name in FIELD_TYPES]
    if not rules:
        return dict(mined), []
    rows = _rows_of(sorted(mined), reading.spans)
    if any(rule.name == "name" for rule in rules):  # then a card in which mining sees no name has one too
        rows |= {reading.spans[row]: row for row in {*range(len(reading.spans))} - {*rows.values()}}
    spans = sorted({*mined, *rows})
    products, warnings = {span: mined.get(span) or Product(name="") for span in spans}, list[str]()
    for rule in sorted(rules, key=lambda rule: rule.name == "regular_price"):  # which a new price would reset
        placements = place_prices(context, spans, rule.examples) if rule.examples else []
        unplaced = []
        for at, span in enumerate(spans):
            product = products[span]
            if placements:
                fields, is_placed = _placed_fields(context, span, placements[at]), placements[at].placed
            else:
                fields, is_placed = _column_fields(rule, reading, rows.get(span), context.money)
            if is_placed and fields.get("price"):
                fields["confidence"] = _AUDITED if rule.audited else 1.0
            products[span] = replace(product, **fields)
            unplaced += [] if is_placed or getattr(product, rule.name) in (None, "") else [products[span]]
        warnings += _unplaced_warnings(rule.name, unplaced)
    return {span: _consistent(product) for span, product in products.items() if product.name}, warnings


def _rows_of(cards: Sequence[Span], records: Sequence[Span]) -> dict[Span, int]:
    """The record that each card is, or is alone in."""
    held = (cards[bisect_left(cards, (start, 0)) : bisect_left(cards, (stop, 0))] for start, stop in records)
    return {inside[0]: row for row, inside in enumerate(held) if len(inside) == 1}


def _placed_fields(context: Context, span: Span, placement: Placement) -> dict[str, Any]:
    price, mined = placement.price, placement.mined.price
    if not price:
        return {"price": None, "regular_price": None} if placement.mined.amounts else {}
    fields = {"price": price.value, "currency": price.currency}
    if mined and mined.value == price.value:
        return fields
    regular = placement.regular.value if placement.regular else None
    return fields | {"regular_price": regular, "tax_included": tax_included(context, Card.over(span), price)}


def _column_fields(
    rule: WrapperColumn, reading: Extraction, row: int | None, money: MoneyFormat
) -> tuple[dict[str, Any], bool]:
    """What a column says of a card's product, and whether it has a value there."""
    fields = _product_fields(rule.name, None if row is None else reading.cells[rule.key].get(row), money)
    if rule.name == "price" and row is not None and not rule.selector and _has_amount(reading.left_over[row]):
        fields["price"] = None  # the unknown amount may be a sale price, and none is better than a stale one
    if fields[rule.name] is not None:
        return fields, True
    is_for_some = not rule.selector and rule.profile.filled < 0.5
    return {} if rule.name == "name" or is_for_some else fields, False


def _consistent(product: Product) -> Product:
    is_stale = product.regular_price and (not product.price or product.regular_price <= product.price)
    return replace(product, regular_price=None) if is_stale else product


def _unplaced_warnings(field: str, products: Sequence[Product]) -> Iterator[str]:
    for is_kept, result in ((False, f"without a {field}"), (True, f"with the {field} as mined")):
        if names := [f"“{one.name}”" for one in products if (getattr(one, field) is not None) == is_kept]:
            listed = ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED} more" if names[_NAMED:] else "")
            yield f"The corrected {field} cannot be placed in these cards, which are stored {result}: {listed}."


def _has_amount(fields: Record) -> bool:
    return any(item.type == "money" for item in fields)


def _product_fields(name: str, cell: Cell, money: MoneyFormat) -> dict[str, Any]:
    text = next(iter(texts_in(cell)), None)
    reader = ColumnReader(FIELD_TYPES[name], (), money)
    value = reader.value(text) if text else None
    if FIELD_TYPES[name] == "money":
        value = value or None  # zero is no price
    return {name: value, "currency": reader.currency(text)} if name == "price" and text and value else {name: value}


def govern(wrapper: Wrapper, context: Context, reading: Extraction, name: str, rows: Collection[int] = ()) -> Wrapper:
    """Let a column govern the product field of its name if mining reads something else in one of these rows.

    By default all rows are compared. Where the two agree mining stays in charge.
    """
    column = next(column for column in wrapper.columns if column.name == name)
    mined = {one.card.spans[0]: one.product for one in read_listing(context, reading).main}
    cells = reading.cells[column.key]
    shown = {row: _product_fields(name, cells[row], context.money)[name] for row in rows or cells if row in cells}
    differing = [row for row, value in shown.items() if value != getattr(mined.get(reading.spans[row]), name, None)]
    examples = column.examples
    if name == "price" and differing and not column.has_rule:
        # In a card on sale the column may hold the old price, which is a poor example.
        row = min(differing, key=lambda row: bool(context.tree.facts[reading.fields[column.key][row].node] & STRUCK))
        node, text = reading.fields[column.key][row].node, texts_in(cells[row])[0]
        examples = (example,) if (example := example_of(context, reading.spans, row, node, text)) else ()
    return with_column(wrapper, replace(column, governs=column.has_rule or bool(differing), examples=examples))


def with_column(wrapper: Wrapper, changed: WrapperColumn) -> Wrapper:
    """The wrapper with this column in place of the one that has its key, or else at the end."""
    columns = {column.key: column for column in wrapper.columns} | {changed.key: changed}
    return replace(wrapper, columns=tuple(columns.values()))


def as_products(wrapper: Wrapper) -> Wrapper:
    """Columns that the user has called `name` and `price` make a list's records products."""
    named = {column.name: column.type for column in wrapper.shown if column.named}
    is_priced = wrapper.kind == "records" and "name" in named and named.get("price") == "money"
    return replace(wrapper, kind="products") if is_priced else wrapper


def govern_all(wrapper: Wrapper, context: Context, reading: Extraction, rows: Collection[int] = ()) -> Wrapper:
    """`govern` for each column that the user has named as a product field."""
    for column in wrapper.shown if wrapper.kind == "products" else ():
        if column.named and column.name in FIELD_TYPES:
            wrapper = govern(wrapper, context, reading, column.name, rows)
    return wrapper
