"""Keeping Python's garbage collector out of work that makes many objects and hardly a cycle."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Searching the objects of a page or a batch again and again takes up to a third of the time.

    Only the call that found the collector running starts it again, so threads cannot leave it off.
    """
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
