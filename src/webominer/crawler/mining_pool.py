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
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

from webominer.fetching.messages import Response
from webominer.loading.miner_version import MINER_VERSION
from webominer.loading.mining_process import LENGTH, Answer, Job, framed
from webominer.loading.pools import usable_cores
from webominer.loading.readings import Reading
from webominer.loading.records.templates import SiteTemplates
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


class MiningPool:
    """Shared by the sites of one crawl, and used only from its event loop."""

    def __init__(self) -> None:
        self._processes: list[Process] = []
        self._idle: list[Process] = []
        self._starting: asyncio.Task[None] | None = None
        self._samples = deque[_Sample](maxlen=_EVIDENCE)
        self._failures = 0

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._starting:
            self._starting.cancel()
            await asyncio.wait([self._starting])
        for process in self._processes:
            _kill(process)
        await asyncio.gather(*(process.communicate() for process in self._processes))

    @property
    def has_room(self) -> bool:
        return bool(self._idle)

    async def mine(
        self, reader: SiteReader, response: Response, for_item: bool, meanwhile: Callable[[], None]
    ) -> Reading | None:
        """Have an idle process mine a page. None if the caller has to. `meanwhile` is called once the page is sent."""
        if not self._idle or reader.earlier:  # which would learn there, and not here
            return None
        answer = await self._ask(self._idle.pop(), Job(reader.pickled(), response, for_item), meanwhile)
        return answer.adopted(reader, response) if answer else None

    def note_mined(self, reader: SiteReader, response: Response, seconds: float) -> None:
        """Note a page that the crawler has mined itself, and start a process if that is called for."""
        self._samples.append(_Sample(time.monotonic(), time.process_time(), seconds))
        is_starting = self._starting and not self._starting.done()
        if not is_starting and not self._idle and self._is_short_of_time() and self._may_grow():
            novice = SiteReader(reader.options, SiteTemplates(()))
            self._starting = asyncio.create_task(self._start(Job(novice.pickled(), response, for_item=False)))

    def _is_short_of_time(self) -> bool:
        first, last = self._samples[0], self._samples[-1]
        passed, mining = last.at - first.at, sum(sample.mining for sample in self._samples) - first.mining
        is_busy = last.used - first.used >= _BUSY * passed
        return len(self._samples) == _EVIDENCE and is_busy and mining >= _MINING * passed

    def _may_grow(self) -> bool:
        # In a frozen program or an application server, `executable` is not Python.
        is_python = Path(sys.executable or "").name.lower().startswith("python")
        running = sum(process.returncode is None for process in self._processes)
        return is_python and self._failures < _MOST_FAILURES and running < min(usable_cores() - 1, _MOST_PROCESSES)

    async def _start(self, rehearsal: Job) -> None:
        """Start a process, and let it load its tables and patterns on a page that nobody waits for."""
        try:
            command = (sys.executable, "-c", _PROGRAM, *map(str, sys.path))
            process = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
        except _FAILURES:
            self._failures = _MOST_FAILURES
            return
        self._processes.append(process)
        with suppress(*_FAILURES):
            if await _receive(process) == MINER_VERSION:
                await self._ask(process, rehearsal, lambda: None)
                self._samples.clear()
                return
        self._failures = _MOST_FAILURES  # it cannot run, or the package was upgraded under this program
        _kill(process)

    async def _ask(self, process: Process, job: Job, meanwhile: Callable[[], None]) -> Answer | None:
        assert process.stdin
        try:
            process.stdin.write(framed(job))
            meanwhile()
            answer: Answer | None = await _receive(process)
        except BaseException as error:
            _kill(process)  # also when the site's crawl is cancelled: the answer would be taken for the next page's
            if not isinstance(error, _FAILURES):
                raise
            self._failures += 1
            return None
        self._idle.append(process)
        return answer


async def _receive(process: Process) -> Any:
    assert process.stdout
    async with asyncio.timeout(_PATIENCE):
        (length,) = LENGTH.unpack(await process.stdout.readexactly(LENGTH.size))
        return pickle.loads(await process.stdout.readexactly(length))


def _kill(process: Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
