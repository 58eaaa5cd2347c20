"""`webominer serve`."""

import gc
from pathlib import Path
from typing import Annotated

import typer

from webominer.api.connections import Warehouse
from webominer.cli.console import say
from webominer.cli.options import DEFAULT_DB, DbOption
from webominer.crawler.selection import DEFAULT_CONFIG
from webominer.web.server import DEFAULT_HOST, DEFAULT_PORT, Settings, listening

PortOption = Annotated[int, typer.Option(min=0, max=65535, help="The dashboard's; 0 takes any free one.")]


def command(
    port: PortOption = DEFAULT_PORT,
    host: Annotated[str, typer.Option(help="The interface; any but this machine's own needs a token.")] = DEFAULT_HOST,
    token: Annotated[
        str | None, typer.Option(envvar="WEBOMINER_TOKEN", help="What users must give; made up if --host needs one.")
    ] = None,
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Shops' crawl settings; ./shops.toml if it exists.")
    ] = None,
    notify: Annotated[
        list[str] | None,
        typer.Option(envvar="WEBOMINER_NOTIFY", metavar="URL", help="Where new watches send alerts; may be repeated."),
    ] = None,
    searxng: Annotated[
        str | None, typer.Option(envvar="WEBOMINER_SEARXNG", metavar="URL", help="Your SearXNG server, to find shops.")
    ] = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Open the warehouse in a browser: search, price charts, adding shops, and correcting what is mined."""
    config = config or (DEFAULT_CONFIG if DEFAULT_CONFIG.exists() else None)
    with Warehouse.open(db, create=True) as warehouse:
        run_dashboard(warehouse, Settings(host, port, token, config, notify or (), searxng))


def run_dashboard(warehouse: Warehouse, settings: Settings) -> None:
    with listening(warehouse, settings) as server:
        gc.freeze()  # or a full collection would walk every imported module in the middle of a page
        gc.set_threshold(50_000)  # more objects than a page makes, so that they are gone before a collection ages them
        say(f"The dashboard is at {server.invitation} (Ctrl+C ends it).")
        server.run()
