"""`webominer status`."""

from typing import Any

from rich.text import Text

from webominer.cli.console import counted
from webominer.cli.options import DEFAULT_DB, DbOption
from webominer.cli.output import Format, FormatOption, Output, OutputOption, columns_of, row_of
from webominer.cli.tables import table
from webominer.reports.health import ShopHealth, shop_health
from webominer.warehouse import Warehouse
from webominer.warehouse.offers.stock import count_products

_SHOWN = ("shop", "health", "offers", "gone", "held", "last_seen", "last_run")
_COLOURS = {"ok": "green", "empty": "dim", "stale": "yellow", "yielding less": "yellow"}


def command(format: FormatOption = None, output: OutputOption = None, db: DbOption = DEFAULT_DB) -> None:
    """Show what the warehouse holds, and which shops are stale, blocked or yielding less."""
    out = Output.choose(format, output)
    with Warehouse.open(db) as warehouse, warehouse.read() as connection:
        shops, products = shop_health(connection), count_products(connection)
    offers, held = sum(shop.offers for shop in shops), sum(shop.held for shop in shops)
    if out.format is Format.JSON:
        out.document(
            {"warehouse": warehouse.name, "offers": offers, "products": products, "held": held, "shops": shops}
        )
    elif out.format is Format.TABLE:
        totals = f"{counted(len(shops), 'shop')}, {counted(offers, 'offer')}, {counted(products, 'product')}"
        notes = [f"{shop.shop}: {shop.problem}" for shop in shops if shop.problem]
        notes += [f"{counted(held, 'price')} held: see `webominer quarantine`."] if held else []
        out.show(table(_SHOWN, map(_shown, shops)), "", *notes, f"{warehouse.name}: {totals}. Times are in UTC.")
    else:
        rows = (row_of(shop) | {"last_run": shop.last_run and shop.last_run.id} for shop in shops)
        out.rows(columns_of(ShopHealth), rows)


def _shown(shop: ShopHealth) -> dict[str, Any]:
    runs = [f"{run.kind} {run.id} {run.status}"] if (run := shop.last_run) else []
    runs += ["one is under way or was interrupted"] if shop.unfinished else []
    health = Text(shop.health, _COLOURS.get(shop.health, "red"))
    return row_of(shop) | {"health": health, "gone": shop.gone or None, "held": shop.held or None, "last_run": runs}
