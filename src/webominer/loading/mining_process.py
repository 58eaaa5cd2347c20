"""The program that mines a crawl's pages in a second process, and the messages that it exchanges with the crawler.

It reads jobs from its standard input until that closes, so it ends with the crawler, however that ends. It keeps
nothing from one job to the next, and imports no database or HTTP library.
"""

import gc
import os
import pickle
import signal
import sys
from dataclasses import replace
from functools import lru_cache
from io import BytesIO
from operator import attrgetter
from struct import Struct
from typing import Any, NamedTuple

from webominer.fetching.messages import FetchError, Response
from webominer.loading.miner_version import MINER_VERSION
from webominer.loading.readings import Reading
from webominer.loading.records.templates import Learned
from webominer.loading.site_reader import Mined, SiteReader
from webominer.model import Product

LENGTH = Struct("!Q")  # comes before each message
_product_values = attrgetter(*Product.__dataclass_fields__)


class Job(NamedTuple):
    """A page to mine with a pickled reader. One that was asked for as an item's is not searched for links."""

    reader: bytes
    response: Response
    for_item: bool


class Answer(NamedTuple):
    """A page without its template, the `facts` of its reading, and what the reader has learned from it."""

    mined: Mined
    facts: dict[str, Any]
    learned: Learned

    def adopted(self, reader: SiteReader, response: Response) -> Reading:
        """The reading, after which the reader is as if it had mined the page itself."""
        reader.templates.take(self.learned)
        return Reading.restored(response, reader.with_template(self.mined), self.facts)


def framed(message: object) -> bytes:
    buffer = BytesIO()
    pickler = pickle.Pickler(buffer)
    pickler.dispatch_table = {Product: lambda product: (Product, _product_values(product))}  # a third of the time
    pickler.dump(message)
    return LENGTH.pack(buffer.tell()) + buffer.getvalue()


def serve() -> None:
    """Say which miner this is, then answer each job; with None where the crawler is to find the fault for itself."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the crawler
    jobs, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that nothing printed is taken for an answer
    gc.freeze()
    message: object = MINER_VERSION
    while True:
        answers.write(framed(message))
        answers.flush()
        if not (length := jobs.read(LENGTH.size)):
            return
        message = _answer(pickle.loads(jobs.read(*LENGTH.unpack(length))))


def _answer(job: Job) -> Answer | None:
    known = _unpickled(job.reader)
    reader = known.copy()
    try:
        reading = Reading.of(job.response, reader)
    except FetchError:
        return None
    mined = replace(reader.for_storing(reading.mined), template=None)
    return Answer(mined, reading.facts(for_item=job.for_item), reader.templates.learned_since(known.templates))


@lru_cache(maxsize=64)
def _unpickled(reader: bytes) -> SiteReader:
    found: SiteReader = pickle.loads(reader)
    return found
