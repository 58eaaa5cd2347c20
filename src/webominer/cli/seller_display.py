"""The seller's reports as a terminal shows them."""

from collections.abc import Sequence

from rich.table import Table
from rich.text import Text

from webominer.cli.price_display import sparkline
from webominer.cli.tables import table
from webominer.reports.chart import extent
from webominer.reports.price_index import Grouping, IndexPoint, by_group, index_spans
from webominer.reports.repricing.suggestions import Suggestion

# The columns that a terminal shows of each report.
BRIEF = {
    "under-map": ("name", "map", "rival", "price", "since", "url"),
    "sold-out": ("name", "price", "sold_out", "since", "in_stock", "rival_price"),
    "missing": ("name", "sold_by", "lowest_price", "currency", "url"),
}


def repricing_table(suggestions: Sequence[Suggestion]) -> Table:
    rows = (
        {
            "name": each.name,
            "price": each.price,
            "suggested": Text(
                f"{each.suggested_price:f}", "green" if each.change > 0 else "red" if each.change else ""
            ),
            "margin %": None if each.margin is None else f"{each.margin} → {each.suggested_margin}",
            "reason": each.reason,
            "sku": each.sku,
        }
        for each in suggestions
    )
    return table(("name", "price", "suggested", "margin %", "reason", "sku"), rows)


def index_table(points: Sequence[IndexPoint], by: Grouping) -> Table:
    spans = index_spans(points)
    start, end = extent([span for own in spans.values() for span in own])
    period = f"since {start:%Y-%m-%d}"
    rows = (
        {
            by: group,
            "products": own[-1].products,
            "first": own[0].index,
            "latest": own[-1].index,
            period: sparkline(spans[group], start, end),
        }
        for group, own in by_group(points).items()
    )
    return table((by, "products", "first", "latest", period), rows)
