"""The processes that mine a load's pages."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from typing import Protocol, TypeVar

T = TypeVar("T")


class Pool(Protocol):
    @property
    def size(self) -> int:
        """How many calls it works on at once."""

    def submit(self, call: Callable[[], T]) -> Future[T]: ...

    def outcome(self, future: Future[T]) -> T:
        """Raises `BrokenExecutor` when the process that had the call died, so that it may be submitted again."""

    def close(self) -> None: ...


class LocalPool:
    """Unlike a local Dask cluster, it needs no extra and opens no port through which other users could run code."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._executor = self._start()

    def _start(self) -> ProcessPoolExecutor:
        # A forked process would share the warehouse's open connections.
        return ProcessPoolExecutor(self.size, multiprocessing.get_context("spawn"), _follow_parent)

    def submit(self, call: Callable[[], T]) -> Future[T]:
        try:
            return self._executor.submit(call)
        except BrokenExecutor:
            self.close()
            self._executor = self._start()
            return self._executor.submit(call)

    def outcome(self, future: Future[T]) -> T:
        return future.result()

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""

    def end_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
