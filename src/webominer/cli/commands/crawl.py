"""`webominer crawl`."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from webominer.api import crawling, tables
from webominer.api.connections import Warehouse
from webominer.cli.console import INTERRUPTED, say
from webominer.cli.crawl_display import exit_code, showing_progress, tell
from webominer.cli.options import DEFAULT_DB, DbOption
from webominer.cli.output import Format, Output, columns_of, row_of
from webominer.crawler import CrawlOptions, CrawlReport, Site, SiteReport
from webominer.crawler.cluster import check_warehouse
from webominer.crawler.schedule import due_sites
from webominer.crawler.selection import Selection
from webominer.model import UsageError

_REPORT_COLUMNS = [name for name in columns_of(SiteReport) if name not in ("run", "audit")] + ["checked", "agreed"]
_OFFER_COLUMNS = ("shop", "name", "price", "regular_price", "currency", "availability", "url")


def _option(panel: str, help: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel=panel, show_default=False, **more)


_WHAT, _HOW_FAR, _HOW, _KEEP = "What to crawl", "How far", "How", "What else to keep"


def command(
    start: Annotated[list[str] | None, typer.Argument(metavar="URL", help="Shops, or lists in them.")] = None,
    config: Annotated[
        Path | None, _option(_WHAT, "Shops and their settings; ./shops.toml when nothing is named.", metavar="FILE")
    ] = None,
    shop: Annotated[
        list[str] | None, _option(_WHAT, "Only this shop of the file, or of the warehouse.", metavar="NAME")
    ] = None,
    urls: Annotated[Path | None, _option(_WHAT, "Product addresses to read, one a line.", metavar="FILE")] = None,
    search: Annotated[
        list[str] | None, _option(_WHAT, "Submit the shop's search form, and read only the results.", metavar="WORDS")
    ] = None,
    due: Annotated[bool, _option(_WHAT, "Only shops whose re-crawl interval has passed.", "--due")] = False,
    forever: Annotated[bool, _option(_WHAT, "Keep crawling what is due.", "--forever")] = False,
    depth: Annotated[int | None, _option(_HOW_FAR, "Links to follow from the start; paging is free.", min=0)] = None,
    max_pages: Annotated[int | None, _option(_HOW_FAR, "For each site; 10,000 by default.", min=1)] = None,
    details: Annotated[bool, _option(_HOW_FAR, "Also read the items' own pages.", "--details")] = False,
    audit: Annotated[
        int | None,
        _option(
            _HOW_FAR, "Items to check against their own pages; 5 at first by default, 0 for none.", metavar="N", min=0
        ),
    ] = None,
    catalogue: Annotated[
        str | None,
        _option(_HOW, "A feed to read in place of the pages; auto by default.", metavar="auto|never|ADDRESS"),
    ] = None,
    delay: Annotated[
        float | None, _option(_HOW, "Between requests to one host; 1 by default.", metavar="SECONDS", min=0)
    ] = None,
    render: Annotated[
        Literal["auto", "always", "never"] | None,
        _option(_HOW, "When to use Chromium; auto, the default, does for pages that are only a shell."),
    ] = None,
    scheduler: Annotated[
        str | None, _option(_HOW, "Crawl on this Dask cluster, into a PostgreSQL warehouse.", metavar="ADDRESS")
    ] = None,
    dry_run: Annotated[bool, _option(_HOW, "Print the offers, and store nothing.", "--dry-run")] = False,
    images: Annotated[bool, _option(_KEEP, "Product photos, in a folder beside the warehouse.", "--images")] = False,
    mirror: Annotated[Path | None, _option(_KEEP, "A copy of each page with its images.", metavar="DIR")] = None,
    warc: Annotated[Path | None, _option(_KEEP, "An archive that load can mine again.", metavar="FILE")] = None,
    table: Annotated[
        str | None, _option(_KEEP, "The table for records that are not products; sites may share one.", metavar="NAME")
    ] = None,
    format: Annotated[
        Format | None, typer.Option("--format", "-f", case_sensitive=False, help="Also print the summary as data.")
    ] = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Find the product lists of shops and store them. Run again after an interruption, it resumes."""
    if file := next(filter(os.path.isfile, start or ()), None):
        raise UsageError(f"{file} is a file; give shops with --config, addresses with --urls, and saved pages to load.")
    if dry_run and (due or forever or images or mirror or warc):
        raise UsageError("--dry-run keeps nothing; leave out --due, --forever, --images, --mirror and --warc.")
    if scheduler and (dry_run or mirror or warc):
        raise UsageError("A cluster keeps only what goes into the warehouse; leave out --dry-run, --mirror and --warc.")
    if scheduler:
        check_warehouse(db)
    flags = {
        "search": search,
        "depth": depth,
        "max_pages": max_pages,
        "delay": delay,
        "render": render,
        "details": details or None,
        "audit": audit,
        "catalogue": catalogue,
        "images": images or None,
        "table": table,
    }
    settings = {name: value for name, value in flags.items() if value is not None}
    selection = Selection(db, start or (), urls, config, shop or (), scheduled=due or forever, settings=settings)
    sites = selection.sites()
    if dry_run:
        raise typer.Exit(_rehearse(sites, Output.choose(format or Format.TABLE, None)))
    out = Output.choose(format, None) if format else None
    options = CrawlOptions(mirror, warc)
    with Warehouse.open(db, create=True) as warehouse:
        crawl = partial(_crawl, warehouse, options, scheduler, out)
        try:
            if forever:
                crawling.keep_crawling(warehouse, selection, crawl, say)
            sites = due_sites(warehouse, sites)[0] if due else sites
            if not sites:
                say("No shop is due.")
            raise typer.Exit(crawl(sites))
        except KeyboardInterrupt:
            say("Interrupted; what was read is stored, and the same command resumes.")
            raise typer.Exit(INTERRUPTED) from None


def _crawl(
    warehouse: Warehouse, options: CrawlOptions, scheduler: str | None, out: Output | None, sites: Sequence[Site]
) -> int:
    with showing_progress() as show:
        report = crawling.crawl_into(warehouse, sites, replace(options, on_progress=show), scheduler, say)
    tell(report)
    if out:
        out.rows(_REPORT_COLUMNS, (row_of(site.audit) | row_of(site) for site in report.sites))
    return exit_code(report.sites)


def _rehearse(sites: Sequence[Site], out: Output) -> int:
    with ExitStack() as stack:
        with showing_progress() as show:
            scratch, reports = stack.enter_context(crawling.dry_run(sites, CrawlOptions(on_progress=show)))
        if any(report.offers for report in reports):
            out.rows(*stack.enter_context(tables.export(scratch, "offers")), brief=_OFFER_COLUMNS)
    tell(CrawlReport(tuple(reports), ("This was a dry run: nothing was stored.",)))
    return exit_code(reports)
