"""Further processes that mine pages, started only while a crawl is short of processor time.

They are plain programs behind pipes. Those of `multiprocessing` would run the caller's script again, and a daemonic
process, such as a Dask worker, may not start them. Whatever goes wrong with one, the crawler mines the page itself.
"""

import asyncio
import pickle
import sys
import time
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

from webominer.fetching.messages import Response
from webominer.loading.miner_version import MINER_VERSION
from webominer.loading.mining_process import LENGTH, Answer, Job, framed
from webominer.loading.pools import usable_cores
from webominer.loading.readings import Reading
from webominer.loading.records.templates import Learned, SiteTemplates
from webominer.loading.site_reader import SiteReader

# A process takes some tenths of a second to start. It is worth that when, over this many pages, the crawler was busy
# for most of the time and mining for a good part of it.
_EVIDENCE = 16
_BUSY, _MINING = 0.7, 0.2
_MOST_PROCESSES = 4  # the crawler can fetch and store for no more
_MOST_FAILURES = 2
_PATIENCE = 60  # seconds for a start or a page
_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from webominer.loading.mining_process import serve; serve()"
_FAILURES = (OSError, EOFError, pickle.PickleError, NotImplementedError)  # the last from a loop without subprocesses


class _Sample(NamedTuple):
    """The clock and the process's processor time after a page, and the processor time that mining it took."""

    at: float
    used: float
    mining: float


class _MiningProcess:
    """One process. It answers its `jobs` in the order in which they were sent."""

    def __init__(self, process: Process) -> None:
        self.process = process
        self.jobs: set[asyncio.Task[Any]] = set()
        self.is_ready = self.has_failed = False
        self._reading = asyncio.Lock()

    def send(self, job: Job) -> asyncio.Task[Answer | None]:
        assert self.process.stdin
        self.process.stdin.write(framed(job))
        self.jobs.add(answer := asyncio.create_task(self.receive()))
        answer.add_done_callback(self.jobs.remove)
        return answer

    async def receive(self) -> Any:
        """Its next message; None if it has failed."""
        assert self.process.stdout
        try:
            async with self._reading, asyncio.timeout(_PATIENCE):
                if self.has_failed:
                    return None
                (length,) = LENGTH.unpack(await self.process.stdout.readexactly(LENGTH.size))
                return pickle.loads(await self.process.stdout.readexactly(length))
        except _FAILURES:
            self.end()
            return None

    def end(self) -> None:
        self.is_ready, self.has_failed = False, True
        with suppress(ProcessLookupError):
            self.process.kill()


class Order(NamedTuple):
    """A page that another process is mining, with what its reader has `known` when it was sent."""

    reader: SiteReader
    known: Learned
    response: Response
    answer: asyncio.Task[Answer | None]

    async def reading(self) -> Reading | None:
        """None if the caller has to mine the page: the process has failed, or the reader has learned more since."""
        answer = await asyncio.shield(self.answer)  # left unread, it would be taken for the next page's
        is_valid = self.reader.templates.state() == self.known
        return answer.adopted(self.reader, self.response) if answer and is_valid else None


class MiningPool:
    """Shared by the sites of one crawl, and used only from its event loop."""

    def __init__(self) -> None:
        self._processes: list[_MiningProcess] = []
        self._starting: asyncio.Task[None] | None = None
        self._samples = deque[_Sample](maxlen=_EVIDENCE)
        self._can_start = Path(sys.executable or "").name.lower().startswith("python")  # not in a frozen program

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        waiting = [*filter(None, [self._starting]), *(job for one in self._processes for job in one.jobs)]
        for task in waiting:
            task.cancel()
        for one in self._processes:
            one.end()
        await asyncio.gather(*waiting, return_exceptions=True)
        await asyncio.gather(*(one.process.communicate() for one in self._processes))

    @property
    def has_room(self) -> bool:
        return any(one.is_ready and not one.jobs for one in self._processes)

    def order(self, reader: SiteReader, response: Response, *, for_item: bool, may_queue: bool) -> Order | None:
        """Send a page to an idle process or, if it `may_queue`, to one that has only one. None if there is none."""
        able = (one for one in self._processes if one.is_ready and len(one.jobs) <= may_queue)
        # The earlier templates too learn from each page, and that does not come back.
        if reader.earlier or not (process := min(able, key=lambda one: len(one.jobs), default=None)):
            return None
        answer = process.send(Job(reader.pickled(), response, for_item))
        return Order(reader, reader.templates.state(), response, answer)

    def note_mined(self, reader: SiteReader, response: Response, seconds: float) -> None:
        """Note a page that the crawler has mined itself, and start a process if that is called for."""
        self._samples.append(_Sample(time.monotonic(), time.process_time(), seconds))
        is_starting = self._starting and not self._starting.done()
        if not is_starting and not (self.has_room or reader.earlier) and self._is_short_of_time() and self._may_grow():
            novice = SiteReader(reader.options, SiteTemplates(()))
            self._starting = asyncio.create_task(self._start(Job(novice.pickled(), response, for_item=False)))

    def _is_short_of_time(self) -> bool:
        first, last = self._samples[0], self._samples[-1]
        passed, mining = last.at - first.at, sum(sample.mining for sample in self._samples) - first.mining
        is_busy = last.used - first.used >= _BUSY * passed
        return len(self._samples) == _EVIDENCE and is_busy and mining >= _MINING * passed

    def _may_grow(self) -> bool:
        failed = sum(one.has_failed for one in self._processes)
        room = min(usable_cores() - 1, _MOST_PROCESSES) - (len(self._processes) - failed)
        return self._can_start and failed < _MOST_FAILURES and room > 0

    async def _start(self, rehearsal: Job) -> None:
        """Start a process, and let it load its tables and patterns on a page that nobody waits for."""
        command = (sys.executable, "-c", _PROGRAM, *map(str, sys.path))
        try:
            process = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
        except _FAILURES:
            self._can_start = False
            return
        self._processes.append(new := _MiningProcess(process))
        if await new.receive() != MINER_VERSION:  # it cannot run, or the package was upgraded under this program
            self._can_start = False
            new.end()
            return
        await new.send(rehearsal)
        new.is_ready = not new.has_failed
        self._samples.clear()
