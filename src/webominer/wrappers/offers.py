"""Products through a wrapper: it says which blocks are cards, and the user's columns outrank what is mined there."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from webominer.mining.money import MoneyFormat
from webominer.mining.products import Card, Context, Listing, read_cards
from webominer.mining.products.listing import without_twins
from webominer.mining.records.fields import Record
from webominer.mining.records.siblings import Span
from webominer.mining.records.typed import ColumnReader
from webominer.model import Cell, ColumnType, Product
from webominer.wrappers.profiles import texts_in
from webominer.wrappers.reading import Extraction
from webominer.wrappers.wrapper import Wrapper

# The product fields that a column can replace.
FIELD_TYPES: dict[str, ColumnType] = {
    **dict.fromkeys(("name", "brand", "sku", "mpn", "gtin", "description", "seller"), "text"),
    **dict.fromkeys(("price", "regular_price"), "money"),
    "url": "link",
    "image": "image",
    "rating": "rating",
    "review_count": "integer",
}


def read_listing(context: Context, reading: Extraction) -> Listing:
    """Mine the wrapper's records as product cards, and any other block among them that shows a price."""
    spans = sorted([*reading.spans, *(span for span in reading.rejected if context.mark_range(*span))])
    readings = read_cards(context, [Card((span,)) for span in spans]) if spans else []
    return Listing(main=without_twins(readings))


def governed(wrapper: Wrapper, reading: Extraction, mined: Mapping[Span, Product], money: MoneyFormat) -> list[Product]:
    """The products in page order, with the fields that the wrapper governs taken from its columns."""
    rules = [column for column in wrapper.columns if column.governs and column.name in FIELD_TYPES]
    if not rules:
        return list(mined.values())
    products = []
    for row, span in enumerate(reading.spans):
        fields: dict[str, Any] = {}
        for rule in rules:
            fields |= _product_fields(rule.name, reading.cells[rule.key].get(row), money)
        if "price" in fields and _shows_another_price(reading.left_over[row], wrapper):
            fields["price"] = None
        product = mined.get(span) or Product(name="")
        fields["name"] = fields.get("name") or product.name
        product = replace(product, **fields)
        if product.regular_price and (not product.price or product.regular_price <= product.price):
            product = replace(product, regular_price=None)
        if product.name:
            products.append(replace(product, confidence=1.0) if fields.get("price") else product)
    return products


def _shows_another_price(left_over: Record, wrapper: Wrapper) -> bool:
    """Whether a record has an amount that the wrapper does not know. It may be a sale price: none is then safer."""
    by_selector = any(column.selector for column in wrapper.columns if column.name == "price")
    return not by_selector and any(item.type == "money" for item in left_over)


def _product_fields(name: str, cell: Cell, money: MoneyFormat) -> dict[str, Any]:
    text = next(iter(texts_in(cell)), None)
    reader = ColumnReader(FIELD_TYPES[name], (), money)
    value = reader.value(text) if text else None
    if FIELD_TYPES[name] == "money":
        value = value or None  # zero is no price
    return {name: value, "currency": reader.currency(text)} if name == "price" and text and value else {name: value}


def govern(wrapper: Wrapper, context: Context, reading: Extraction, rows: Collection[int] = ()) -> Wrapper:
    """Let each user-named column govern its product field where mining reads something else in these rows.

    Where the two agree mining stays in charge, since it also knows a sale price when one appears.
    """
    mined = {one.card.spans[0]: one.product for one in read_listing(context, reading).main}
    checked: Sequence[int] = list(rows or range(len(reading.spans)))

    def differs(name: str, cells: Mapping[int, Cell]) -> bool:
        shown = [_product_fields(name, cells.get(row), context.money)[name] for row in checked]
        read = [getattr(mined.get(reading.spans[row]), name, None) for row in checked]
        return 2 * sum(one != other for one, other in zip(shown, read, strict=True)) >= len(checked)

    columns = [
        replace(column, governs=bool(column.selector) or differs(column.name, reading.cells[column.key]))
        if column.named and column.name in FIELD_TYPES
        else replace(column, governs=False)
        for column in wrapper.columns
    ]
    return replace(wrapper, columns=tuple(columns))
