"""`webominer status`."""

from typing import Any

from rich.text import Text

from webominer.api.connections import Warehouse
from webominer.api.reports import status
from webominer.cli.console import counted
from webominer.cli.options import DEFAULT_DB, DbOption
from webominer.cli.output import Format, FormatOption, Output, OutputOption, columns_of, row_of
from webominer.cli.tables import table
from webominer.reports.health import ShopHealth

_SHOWN = ("shop", "health", "offers", "gone", "held", "audit", "last_seen", "last_run")
_COLOURS = {"ok": "green", "empty": "dim", "stale": "yellow", "yielding less": "yellow", "losing pages": "yellow"}


def command(format: FormatOption = None, output: OutputOption = None, db: DbOption = DEFAULT_DB) -> None:
    """Show what the warehouse holds, and which shops are stale, blocked, misread or yielding less."""
    out = Output.choose(format, output)
    with Warehouse.open(db) as warehouse:
        found = status(warehouse)
    shops, offers, products, held = found.shops, found.offers, found.products, found.held
    if out.format is Format.JSON:
        out.document(found)
    elif out.format is Format.TABLE:
        totals = f"{counted(len(shops), 'shop')}, {counted(offers, 'offer')}, {counted(products, 'product')}"
        notes = [f"{shop.shop}: {shop.problem}" for shop in shops if shop.problem]
        notes += [f"{counted(held, 'price')} held: see `webominer quarantine`."] if held else []
        out.show(table(_SHOWN, map(_shown, shops)), "", *notes, f"{warehouse.name}: {totals}. Times are in UTC.")
    else:
        rows = (
            row_of(shop) | {"last_run": shop.last_run and shop.last_run.id, "audit": shop.audit.summary}
            for shop in shops
        )
        out.rows(columns_of(ShopHealth), rows)


def _shown(shop: ShopHealth) -> dict[str, Any]:
    runs = [f"{run.kind} {run.id} {run.status}"] if (run := shop.last_run) else []
    runs += ["one is under way or was interrupted"] if shop.unfinished else []
    health = Text(shop.health, _COLOURS.get(shop.health, "red"))
    return row_of(shop) | {
        "audit": shop.audit.summary,
        "health": health,
        "gone": shop.gone or None,
        "held": shop.held or None,
        "last_run": runs,
    }
