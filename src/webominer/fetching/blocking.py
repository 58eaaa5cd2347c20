"""Calling asynchronous code from synchronous code."""

import asyncio
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")


def run_blocking(work: Coroutine[Any, Any, T]) -> T:
    """Like `asyncio.run`, but it also works where a loop is already running, as in a notebook."""
    if not _in_event_loop():
        return asyncio.run(work)
    started: list[asyncio.Task[T]] = []

    async def watched() -> T:
        started.append(asyncio.create_task(work))
        return await started[0]

    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(asyncio.run, watched()).result()
        except KeyboardInterrupt:
            for task in started:
                with suppress(RuntimeError):  # the loop has just closed
                    task.get_loop().call_soon_threadsafe(task.cancel)
            raise


def _in_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
