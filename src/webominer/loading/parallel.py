"""Mining a stream of saved pages, with the same results in the same order on any number of processes.

A site's miner learns from each page, so a page's result depends on those before it. Nearly always it learns nothing
new. So pages go out with a copy of the miner as it is, and a result counts only if the miner, when the page's turn
comes, still knows the same; otherwise the page is mined again.
"""

import pickle
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from dataclasses import dataclass
from functools import partial
from itertools import islice
from weakref import WeakKeyDictionary

from webominer.fetching.messages import FetchError
from webominer.loading.pools import Pool
from webominer.loading.responses import mine_response
from webominer.loading.site_miner import SiteMiner
from webominer.loading.site_reader import Mined, SiteReader
from webominer.sources.saved_pages import SavedPage

Job = tuple[SiteMiner, SavedPage]
Result = Mined | str  # or the sentence that says why not

# Pages read ahead for each process: enough to keep it busy while one slow page holds up the storing.
_AHEAD = 12
MOST_AHEAD = 400
_MOST_DEATHS = 3  # a page that was there each time is the cause


def mine_in_order(jobs: Iterable[Job], pool: Pool | None) -> Iterator[tuple[Job, Result]]:
    """Without a pool, in this process."""
    return _Window(iter(jobs), pool).results() if pool else ((job, _mine(job[0].reader, job[1])) for job in jobs)


def _mine(reader: SiteReader, saved: SavedPage) -> Result:
    try:
        return mine_response(saved.response, reader.mine, saved.name)[1]
    except FetchError as error:
        return str(error)


def _mine_with_copy(pickled_reader: bytes, saved: SavedPage) -> Result:
    reader: SiteReader = pickle.loads(pickled_reader)
    mined = _mine(reader, saved)
    return mined if isinstance(mined, str) else reader.for_storing(mined)


@dataclass(slots=True)
class _Slot:
    miner: SiteMiner
    saved: SavedPage
    future: Future[Result] | None = None
    cache_key: object = None  # of the copy that `future` mines with
    mined: Result | None = None
    deaths: int = 0


class _Window:
    def __init__(self, jobs: Iterator[Job], pool: Pool) -> None:
        self._jobs, self._pool = jobs, pool
        self._slots: deque[_Slot] = deque()
        # Each site's pages in a row that taught nothing. It may have that many out, so little is mined in vain.
        self._calm: WeakKeyDictionary[SiteMiner, int] = WeakKeyDictionary()

    def results(self) -> Iterator[tuple[Job, Result]]:
        while True:
            room = min(_AHEAD * max(self._pool.size, 1), MOST_AHEAD) - len(self._slots)
            self._slots.extend(_Slot(*job) for job in islice(self._jobs, max(room, 0)))
            if not self._slots:
                return
            awaited = self._advance()
            if (first := self._slots[0]).mined is None:
                wait(awaited, return_when=FIRST_COMPLETED)
            else:
                self._slots.popleft()
                yield (first.miner, first.saved), first.mined

    def _advance(self) -> list[Future[Result]]:
        """Take the results whose turn has come and send out pages. Returns the future that each site waits for."""
        before: Counter[SiteMiner] = Counter()
        awaited = []
        alone = any(slot.deaths and slot.mined is None for slot in self._slots)  # so that the blame falls rightly
        for slot in self._slots:
            if slot.future and slot.future.done() and not before[slot.miner]:
                self._take(slot, slot.future)
            if slot.mined is not None:
                continue
            if not slot.future and before[slot.miner] <= self._calm.get(slot.miner, 0) and not (alone and before):
                slot.cache_key = slot.miner.reader.cache_key(slot.saved.response.url)
                slot.future = self._pool.submit(partial(_mine_with_copy, slot.miner.reader.pickled(), slot.saved))
            if slot.future and not before[slot.miner]:
                awaited.append(slot.future)
            before[slot.miner] += 1
        return awaited

    def _take(self, slot: _Slot, future: Future[Result]) -> None:
        miner, slot.future = slot.miner, None
        try:
            mined = self._pool.outcome(future)
        except BrokenExecutor:
            slot.deaths += 1
            if slot.deaths == _MOST_DEATHS:
                slot.mined = f"{slot.saved.name} ended each process that tried it; give the workers more memory."
            return
        if slot.cache_key != miner.reader.cache_key(slot.saved.response.url):
            return
        known = miner.reader.cache_key(None)
        slot.mined = mined if isinstance(mined, str) else miner.reader.adopt(mined)
        self._calm[miner] = self._calm.get(miner, 0) + 1 if miner.reader.cache_key(None) == known else 0
