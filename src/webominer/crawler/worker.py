"""The thread in which one site's pages are mined and stored, off the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Event
from typing import Any, TypeVar, TypeVarTuple

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
_LONGEST_HOLD = 0.005  # seconds; a server that takes longer leaves time to store meanwhile


class Worker:
    """Runs calls one at a time, in order. Once one that nobody waits for has failed, all later ones fail alike."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="webominer-site")
        self._unawaited: Future[Any] | None = None
        self._released = Event()

    async def call(self, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        self.release()
        return await asyncio.wrap_future(self._submit(function, *arguments))

    async def start(self, function: Callable[[], object], *, held: bool = False) -> None:
        """Start a call once the one before has ended, without waiting: a page is stored while the next is fetched.

        A `held` call waits a moment for `release`, and leaves Python's lock to the event loop until then.
        """
        self.release()
        if self._unawaited and not self._unawaited.done():
            await asyncio.shield(asyncio.wrap_future(self._unawaited))
        if self._unawaited:
            self._unawaited.result()
        released = self._released = Event()

        def when_released() -> None:
            released.wait(_LONGEST_HOLD)
            function()

        self._unawaited = self._submit(when_released if held else function)

    def release(self) -> None:
        self._released.set()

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
