"""A crawl on the terminal: progress while it runs, and a summary for each site."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager

from rich import progress as bars
from rich.console import Console

from webominer.cli.console import FAILURE, PARTLY_FAILED, counted, say
from webominer.crawler import CrawlReport, Progress, SiteReport
from webominer.model.text import printable

# Where there is no terminal, as under cron, progress lines come at doubling intervals between these.
_LOG_SECONDS = (15, 600)


def showing_progress() -> AbstractContextManager[Callable[[Progress], None]]:
    return _on_terminal() if sys.stderr.isatty() else _in_log()


@contextmanager
def _on_terminal() -> Iterator[Callable[[Progress], None]]:
    columns = (bars.SpinnerColumn(), bars.TextColumn("{task.description}", markup=False), bars.TimeElapsedColumn())
    lines: dict[str, bars.TaskID] = {}

    def show(progress: Progress) -> None:
        if progress.shop not in lines:
            lines[progress.shop] = display.add_task("", total=None) if lines else first
        display.update(lines[progress.shop], description=printable(_progress_line(progress)))

    with bars.Progress(*columns, console=Console(stderr=True), transient=True) as display:
        first = display.add_task("Starting", total=None)
        yield show


@contextmanager
def _in_log() -> Iterator[Callable[[Progress], None]]:
    started = time.monotonic()
    shortest, longest = _LOG_SECONDS
    next_line: dict[str, float] = {}

    def show(progress: Progress) -> None:
        elapsed = time.monotonic() - started
        if elapsed > next_line.get(progress.shop, shortest):
            next_line[progress.shop] = elapsed + min(elapsed, longest)
            say(_progress_line(progress))

    yield show


def _progress_line(progress: Progress) -> str:
    errors = f", {counted(progress.errors, 'error')}" if progress.errors else ""
    return f"{progress.shop}: {counted(progress.pages, 'page')}, {counted(progress.products, 'product')}{errors}"


def tell(report: CrawlReport) -> None:
    for site in report.sites:
        if site.pages or not site.failed:
            say(_summary(site))
        for warning in site.warnings:
            say(f"  Warning: {warning}")
        if site.failed:
            say(f"Error: {site.shop}{' is blocked' if site.status == 'blocked' else ''}: {site.message}")
    for message in report.messages:
        say(message)


def _summary(site: SiteReport) -> str:
    found = ", ".join((counted(site.pages, "page"), counted(site.lists, "list"), counted(site.offers, "offer")))
    held = f", {site.held:,} held (see webominer quarantine)" if site.held else ""
    causes = ", ".join(f"{count:,} {cause}" for cause, count in site.errors.items())
    parts = [
        f"{site.shop}{' (resumed)' if site.resumed else ''}: {found};",
        f"{site.new:,} new, {site.changed:,} changed, {site.gone:,} gone{held}.",
        f"{site.audit.summary.capitalize()}." if site.audit.checked else "Prices not checked." if site.offers else None,
        f"Errors: {causes}." if causes else None,
        None if site.failed else site.message,
    ]
    return " ".join(filter(None, parts))


def exit_code(sites: Sequence[SiteReport]) -> int:
    failed = sum(site.failed for site in sites)
    return 0 if not failed else FAILURE if failed == len(sites) else PARTLY_FAILED
