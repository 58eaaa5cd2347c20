"""`webominer demo`."""

import shlex
from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from rich.console import RenderableType
from rich.text import Text

from webominer.api import selling
from webominer.api.alerts import list_alerts, position_in_brief
from webominer.api.baskets import basket, put_on_list
from webominer.api.connections import Warehouse
from webominer.api.crawling import crawl_into
from webominer.api.discovery import Wanted, discover
from webominer.api.products import history, search, similar_products
from webominer.api.shops import change_shop
from webominer.cli.commands.basket import basket_parts
from webominer.cli.commands.discover import candidate_table
from webominer.cli.commands.serve import PortOption, run_dashboard
from webominer.cli.commands.similar import similar_parts
from webominer.cli.console import say
from webominer.cli.crawl_display import showing_progress, tell
from webominer.cli.output import Format, Output, row_of
from webominer.cli.price_display import history_parts, results_parts
from webominer.cli.seller_display import BRIEF, index_table, repricing_table
from webominer.cli.tables import table
from webominer.crawler import CrawlOptions, Site
from webominer.demo import DemoShop, running_shops
from webominer.demo.past import add_past
from webominer.demo.seller import RULES, SHOP, add_seller
from webominer.model import UsageError
from webominer.model.times import now
from webominer.reports.rivals import USUAL_RIVALS
from webominer.search.query import Query
from webominer.web.server import DEFAULT_PORT, Settings

PRICE_QUESTION = "Samsung monitors under $200"
FULL_QUESTION = (
    "17-inch Samsung monitors under $200 near Windsor, "
    "how their price moved over the last year, and where and when to buy"
)
_DESK = ("S17P450", "DW-17S", "2x KC-1150", "K385")
_DELIVERY = (("6.95", "75"), ("9.50", "250"), ("19.90", None))  # each shop's fee, and the order from which it is free
_PRICES_SHOWN = 8


def command(
    keep: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep the demo's warehouse in this new file, to explore it.")
    ] = None,
    serve: Annotated[bool, typer.Option("--serve", help="Open the dashboard on it, in place of printing.")] = False,
    port: PortOption = DEFAULT_PORT,
) -> None:
    """Crawl three made-up shops on this machine, and compare their prices. Your own warehouse is not touched."""
    if keep and keep.exists():
        raise UsageError(f"{keep} exists, and made-up prices must not mix with others; name a new file.")
    with (
        TemporaryDirectory(prefix="webominer-demo-") as folder,
        Warehouse.open(keep or Path(folder, "demo.db"), create=True) as warehouse,
        running_shops() as shops,
    ):
        _stock(warehouse, shops)
        if serve:
            add_seller(warehouse, now())
            run_dashboard(warehouse, Settings(port=port))
        else:
            Output(Format.TABLE).show(*_answers(warehouse), *_shopping(warehouse, shops), *_selling(warehouse))
    if keep:
        say(f"Ask it more, as in: webominer compare '27-inch monitors' --db {keep}")
    elif not serve:
        say("`webominer demo --serve` opens this data in a browser; `webominer crawl URL` reads a real shop.")


def _stock(warehouse: Warehouse, shops: list[DemoShop]) -> None:
    say("Crawling three made-up shops, served on this machine, one of them by its feed:")
    started = now()
    sites = [
        Site(name=shop.name, start=(shop.url,), region=shop.region, delay=0, details=True, catalogue=shop.catalogue)
        for shop in shops
    ]
    with showing_progress() as show:
        report = crawl_into(warehouse, sites, CrawlOptions(on_progress=show))
    tell(report)
    say("Adding a year of made-up prices.")
    for shop in shops:
        add_past(warehouse, shop, started)
    for shop, (fee, free_from) in zip(shops, _DELIVERY, strict=False):
        change_shop(warehouse, shop.name, shipping=Decimal(fee), free_shipping_from=free_from and Decimal(free_from))
    put_on_list(warehouse, "New desk", _DESK)


def _answers(warehouse: Warehouse) -> Iterator[RenderableType]:
    yield _prompt(f"compare '{PRICE_QUESTION}' --brief")
    yield from results_parts(search(warehouse, Query(PRICE_QUESTION)).products, brief=True)
    yield _prompt(f"compare '{FULL_QUESTION}'")
    products = search(warehouse, Query(FULL_QUESTION)).products
    yield from results_parts(products)
    for product in products[:1]:
        yield _prompt(f"history {product.product_id}")
        yield from history_parts(history(warehouse, product.product_id))
    yield ""


def _shopping(warehouse: Warehouse, shops: list[DemoShop]) -> Iterator[RenderableType]:
    yield _prompt(f"basket {shlex.join(_DESK)}")
    yield from basket_parts(basket(warehouse, _DESK))
    yield _prompt("similar S24F365")
    yield from similar_parts(similar_products(warehouse, "S24F365"))
    yield _prompt("discover 'monitor arm' --from shops.txt")
    yield candidate_table(discover(warehouse, Wanted("monitor arm", addresses=[shop.url for shop in shops], delay=0)))


def _selling(warehouse: Warehouse) -> Iterator[RenderableType]:
    """The retailer joins only now, so that the buyer's answers above are of the crawled shops alone."""
    add_seller(warehouse, now())
    yield _prompt(f"reprice --own '{SHOP}' --rules rules.toml")
    yield Text(RULES, "dim")
    repricing = selling.suggest_prices(warehouse, Query(), selling.Pricing())
    yield repricing_table(repricing.suggestions[:_PRICES_SHOWN])
    yield f"{repricing.summary}."
    yield _prompt("reprice --format woocommerce -o prices.csv")
    file = selling.price_files(warehouse, repricing)["woocommerce"]
    yield table(file.columns, file.rows[:3])
    reports: dict[str, Sequence[object]] = {
        "under-map": selling.list_map_violations(warehouse, Query()),
        "sold-out": selling.list_sold_out_rivals(warehouse, Query()),
        "missing": selling.list_missing_products(warehouse, Query(), USUAL_RIVALS),
    }
    for name, found in reports.items():
        yield _prompt(f"report {name}")
        yield table(BRIEF[name], map(row_of, found))
    yield _prompt("report index --by category")
    yield index_table(selling.own_price_index(warehouse, Query(), "category", None), "category")
    yield _prompt("watch alerts")
    yield from (alert.title for alert in list_alerts(warehouse))
    yield _prompt("report mail mailto://user:password@mail.example")
    yield "It would send this, with the changes and a workbook of all reports:\n"
    yield position_in_brief(warehouse)


def _prompt(arguments: str) -> Text:
    return Text(f"\n$ webominer {arguments}\n", "bold cyan")
