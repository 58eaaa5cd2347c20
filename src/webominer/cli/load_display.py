"""A load's progress: a bar on a terminal, and now and then a line elsewhere."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from rich import progress as bars
from rich.console import Console

from webominer.api.loading import LoadProgress
from webominer.cli.console import counted, say

_LOG_SECONDS = 15


def showing_progress() -> AbstractContextManager[Callable[[LoadProgress], None]]:
    return _on_terminal() if sys.stderr.isatty() else _in_log()


@contextmanager
def _on_terminal() -> Iterator[Callable[[LoadProgress], None]]:
    with bars.Progress(console=Console(stderr=True), transient=True) as display:
        bar = display.add_task("Loading", total=None)
        yield lambda done: display.update(bar, description=counted(done.pages, "page"), total=1, completed=done.share)


@contextmanager
def _in_log() -> Iterator[Callable[[LoadProgress], None]]:
    last_line = time.monotonic()

    def show(done: LoadProgress) -> None:
        nonlocal last_line
        if time.monotonic() - last_line > _LOG_SECONDS:
            last_line = time.monotonic()
            say(f"{counted(done.pages, 'page')}, {done.share:.0%}")

    yield show
