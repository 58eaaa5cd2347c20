"""A connection to an existing Dask cluster."""

import logging
import time
import warnings
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Future
from importlib.metadata import version
from typing import Any, TypeVar

from webominer.model import MissingExtraError, UsageError, WebOMinerError

T = TypeVar("T")

_CONNECT_PATIENCE = 10
_RECOUNT_SECONDS = 5  # workers may join or leave at any time


class ClusterError(WebOMinerError):
    """A cluster that cannot be reached or cannot do the work."""


class Cluster:
    """A `Pool`. Dask itself gives the calls of a worker that dies to another one."""

    def __init__(self, address: str, tell: Callable[[str], None]) -> None:
        self._address = address
        self.client = _connect(address)
        try:
            self._check_releases()
            self._executor = self.client.get_executor(pure=False)
            self._threads, self._counted_at = 0, -float("inf")
            if not self.size:
                tell(f"The cluster has no workers yet; waiting for one (dask worker {address}).")
        except BaseException:
            self.close()
            raise

    def _check_releases(self) -> None:
        """Calls and results travel as pickles, which only the same release reads alike."""
        own = version("webominer")
        found = self.client.run(version, "webominer", on_error="return")
        try:
            found[self._address] = self.client.run_on_scheduler(version, "webominer")
        except ImportError:
            found[self._address] = None
        for where, release in found.items():
            if release != own:
                raise ClusterError(f"{where} lacks WebOMiner {own}; install it on the scheduler and on every worker.")

    @property
    def size(self) -> int:
        if time.monotonic() - self._counted_at > _RECOUNT_SECONDS:
            self._threads = sum(self._ask(self.client.nthreads).values())
            self._counted_at = time.monotonic()
        return self._threads

    def submit(self, call: Callable[[], T]) -> Future[T]:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")  # a page has to travel, whatever its size
            future: Future[T] = self._ask(lambda: self._executor.submit(call))
        return future

    def outcome(self, future: Future[T]) -> T:
        from distributed import KilledWorker

        try:
            return future.result()
        except KilledWorker as error:
            raise BrokenExecutor from error
        except ImportError as error:  # on a worker that joined after the check
            raise ClusterError(f"A worker lacks {error.name}; install WebOMiner with its extras on each.") from error
        except CancelledError as error:
            raise self._lost() from error

    def _ask(self, request: Callable[[], Any]) -> Any:
        if self.client.status != "running":
            raise self._lost()
        try:
            return request()
        except OSError as error:
            raise self._lost() from error

    def _lost(self) -> ClusterError:
        return ClusterError(f"The scheduler at {self._address} is gone; once it is back, the same command resumes.")

    def close(self) -> None:
        self.client.close()


def _connect(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm.addressing import get_address_host_port
    except ImportError as error:
        raise MissingExtraError.of("--scheduler", "cluster") from error
    try:
        get_address_host_port(address)
    except (ValueError, NotImplementedError) as error:
        raise UsageError(f"{address!r} is not a Dask scheduler's address; write it as tcp://host:8786.") from error
    for logger in ("distributed", "distributed.client"):  # they log a traceback for what we say in a sentence
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    try:
        return Client(address, timeout=_CONNECT_PATIENCE, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, TypeError, RuntimeError) as error:
        cure = "check the address, any TLS settings, and that dask scheduler runs there"
        raise ClusterError(f"No Dask scheduler answers at {address}; {cure}.") from error
