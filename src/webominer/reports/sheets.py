"""The seller's reports as a workbook's sheets, with headings in plain words."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from webominer.exporting.workbook import Highlight, Sheet
from webominer.reports.health import ShopHealth
from webominer.reports.position import Position
from webominer.reports.position_sheet import PositionSheet
from webominer.reports.price_index import Grouping, IndexPoint
from webominer.reports.repricing.suggestions import Suggestion
from webominer.reports.rivals import MapViolation, MissingProduct, SoldOutRivals
from webominer.warehouse.history.changes import Change

_PRODUCT = {"sku": "SKU", "name": "Product"}


def _sheet(title: str, headings: Mapping[str, str], records: Iterable[Any], **more: Any) -> Sheet:
    def cell(value: Any) -> Any:
        return ", ".join(value) if isinstance(value, tuple) else ("No", "Yes")[value] if type(value) is bool else value

    rows = ({name: cell(getattr(record, name)) for name in headings} for record in records)
    return Sheet(list(headings), rows, title, headings, **more)


def position_sheet(position: Position) -> Sheet:
    table = PositionSheet(position)
    headings = _PRODUCT | {
        "price": "Your price",
        "currency": "Currency",
        "standing": "Standing",
        "rank": "Rank",
        "cheapest_rival": "Cheapest rival",
        "rival_price": "Their price",
        "gap": "Gap",
        "gap_percent": "Gap in %",
        "rival_seen": "Last seen",
        **dict(zip(table.price_columns, position.competitors, strict=True)),
        "notes": "Notes",
    }
    return Sheet(list(headings), table.rows(), "Position", headings, table.highlight)


def repricing_sheet(suggestions: Sequence[Suggestion]) -> Sheet:
    def highlight(row: Mapping[str, Any], column: str) -> Highlight | None:
        if column in ("suggested_price", "change", "change_percent") and row["change"]:
            return "good" if row["change"] > 0 else "bad"
        return None

    headings = _PRODUCT | {
        "price": "Price",
        "cost": "Cost",
        "suggested_price": "Suggested price",
        "reason": "Reason",
        "currency": "Currency",
        "change": "Change",
        "change_percent": "Change in %",
        "margin": "Margin now in %",
        "suggested_margin": "Margin after in %",
        "rival": "Rival followed",
        "rival_price": "Their price",
        "floor": "Floor",
        "ceiling": "Ceiling",
        "rival_url": "Link",
    }
    return _sheet("New prices", headings, suggestions, highlight=highlight)


def map_sheet(violations: Sequence[MapViolation]) -> Sheet:
    headings = _PRODUCT | {
        "map": "Minimum advertised price",
        "rival": "Rival",
        "price": "Their price",
        "currency": "Currency",
        "under_by": "Under by",
        "under_by_percent": "Under by in %",
        "since": "Since",
        "last_seen": "Last seen",
        "in_stock": "In stock",
        "url": "Link",
    }
    return _sheet("Under MAP", headings, violations)


def sold_out_sheet(chances: Sequence[SoldOutRivals]) -> Sheet:
    headings = _PRODUCT | {
        "price": "Your price",
        "currency": "Currency",
        "sold_out": "Sold out at",
        "since": "Since",
        "in_stock": "Still in stock at",
        "rival_price": "Their lowest price",
        "url": "Link",
    }
    return _sheet("Rivals sold out", headings, chances)


def missing_sheet(products: Sequence[MissingProduct]) -> Sheet:
    headings = {
        "name": "Product",
        "brand": "Brand",
        "category": "Category",
        "rivals": "Rivals",
        "sold_by": "Sold by",
        "lowest_price": "Lowest price",
        "median_price": "Median price",
        "currency": "Currency",
        "url": "Link",
    }
    return _sheet("Not in your range", headings, products)


def index_sheet(points: Sequence[IndexPoint], by: Grouping | None) -> Sheet:
    headings = {"group": (by or "range").capitalize(), "day": "Day", "index": "Index (rivals = 100)"}
    return _sheet(f"Price index by {by}" if by else "Price index", headings | {"products": "Products compared"}, points)


def changes_sheet(changes: Sequence[Change]) -> Sheet:
    headings = {
        "at": "When",
        "kind": "What",
        "shop": "Shop",
        "name": "Product",
        "old_price": "Price before",
        "price": "Price now",
        "percent": "Change in %",
        "currency": "Currency",
        "url": "Link",
    }
    rows = (
        {name: getattr(change, name) for name in headings} | {"kind": change.kind.replace("_", " ").capitalize()}
        for change in changes
    )
    return Sheet(list(headings), rows, "Changes", headings)


def shops_sheet(shops: Sequence[ShopHealth]) -> Sheet:
    headings = {"shop": "Shop", "health": "Health", "problem": "Trouble", "offers": "Offers", "held": "Held prices"}
    return _sheet("Shops", headings | {"last_seen": "Last seen"}, shops)
