"""The thread in which one site's pages are mined and stored, off the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar, TypeVarTuple

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class Worker:
    """Runs calls one at a time, in order. Once one that nobody waits for has failed, all later ones fail alike."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="webominer-site")
        self._unawaited: Future[Any] | None = None

    async def call(self, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        return await asyncio.wrap_future(self._submit(function, *arguments))

    async def start(self, function: Callable[[*Arguments], object], *arguments: *Arguments) -> None:
        """Start a call once the one before has ended, without waiting: a page is stored while the next is fetched."""
        if self._unawaited and not self._unawaited.done():
            await asyncio.shield(asyncio.wrap_future(self._unawaited))
        self._unawaited = self._submit(function, *arguments)

    def _submit(self, function: Callable[[*Arguments], T], *arguments: *Arguments) -> Future[T]:
        before = self._unawaited

        def after_the_one_before() -> T:
            nonlocal before
            if before:
                before.result()
            before = None  # or each call would keep all earlier ones alive
            return function(*arguments)

        return self._thread.submit(after_the_one_before)

    def close(self) -> None:
        """Wait for the calls under way, so that no transaction outlives the site's lease."""
        self._thread.shutdown()
