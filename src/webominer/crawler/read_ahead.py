"""Fetching a list's next page while another process mines the one before, so that this process need not stand idle."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, Generic, TypeVar

from webominer.crawler.visits import Task

T = TypeVar("T")


class ReadAhead(Generic[T]):
    """At most one task is begun before its turn. After one that was not wanted none is, so a run wastes one request."""

    def __init__(self) -> None:
        self._begun: tuple[Task, asyncio.Task[T]] | None = None
        self.wasted = 0  # requests

    def begin(self, task: Task, work: Callable[[], Coroutine[Any, Any, T]]) -> None:
        if not self._begun and not self.wasted:
            self._begun = (task, asyncio.create_task(work()))

    async def take(self, task: Task) -> T | None:
        """What was begun for this task, with any error that it met. What was begun for another is dropped."""
        if not self._begun or self._begun[0].key != task.key:
            await self.drop()
            return None
        work, self._begun = self._begun[1], None
        return await work

    async def drop(self) -> None:
        if self._begun:
            work, self._begun = self._begun[1], None
            self.wasted += 1
            work.cancel()
            await asyncio.gather(work, return_exceptions=True)
