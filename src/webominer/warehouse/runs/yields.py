"""Whether a crawl brought what the shop usually brings. Only sound crawls set the usual, so failure never does."""

from collections import deque
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from statistics import median_high
from typing import Literal

from sqlalchemy import Connection, select

from webominer.warehouse.offers.lists import RECENT_YIELDS, has_fallen
from webominer.warehouse.schema.shops import runs

# Errors that cost no page of the shop's own, such as a link to a PDF.
_HARMLESS = frozenset({"image", "robots.txt", "off site", "not a page", "private address", "bad address"})
_MANY_LOST = 0.1  # of a crawl's pages
_NOTICEABLE_FALL = 0.05  # of its yield, when more pages were lost than usual
# A smaller yield that lasts so long, with no page refused or failing, is the shop's new range.
NEW_RANGE_AFTER = timedelta(days=30)
_CRAWLS_READ = 1000


@dataclass(frozen=True, slots=True)
class Shortfall:
    """A crawl `found` far fewer offers or rows than `usual`."""

    unit: Literal["offers", "rows"]
    found: int
    usual: int


@dataclass(frozen=True, slots=True)
class _Crawl:
    ended_at: datetime
    offers: int
    records: int
    pages: int
    errors: Mapping[str, int]


def lost_pages(errors: Mapping[str, int]) -> dict[str, int]:
    """Of a run's errors by cause, those that cost a page."""
    return {cause: count for cause, count in errors.items() if cause not in _HARMLESS}


def lost_many(pages: int, errors: Mapping[str, int]) -> bool:
    """Whether a tenth of a crawl's pages failed or were refused. Dead links and a lone forbidden page are ordinary."""
    faults = {cause: count for cause, count in lost_pages(errors).items() if cause != "not found"}
    return faults not in ({}, {"blocked": 1}) and sum(faults.values()) >= _MANY_LOST * (pages + sum(faults.values()))


def shortfall(connection: Connection, run_id: int) -> Shortfall | None:
    """How a finished crawl fell short of the last sound ones with the same addresses, depth and patterns, if it did."""
    this = runs.alias()
    alike = (runs.c.shop_id == this.c.shop_id, runs.c.scope.is_not_distinct_from(this.c.scope), runs.c.id <= run_id)
    finished = (condition for run in (runs, this) for condition in (run.c.kind == "crawl", run.c.status == "finished"))
    query = select(*runs.c[tuple(_Crawl.__dataclass_fields__)]).where(this.c.id == run_id, *alike, *finished)
    sound: deque[_Crawl] = deque(maxlen=RECENT_YIELDS)
    found = smaller_since = None
    for row in reversed(connection.execute(query.order_by(runs.c.id.desc()).limit(_CRAWLS_READ)).all()):
        crawl = _Crawl(*row)
        found, is_failing = _against(sound, crawl), lost_many(crawl.pages, crawl.errors)
        smaller_since = (smaller_since or crawl.ended_at) if found and found.found and not is_failing else None
        if smaller_since and crawl.ended_at - smaller_since >= NEW_RANGE_AFTER:
            sound.clear()
            found = smaller_since = None
        if not found and not is_failing and (crawl.offers or crawl.records):
            sound.append(crawl)
    return found


def _against(sound: Collection[_Crawl], crawl: _Crawl) -> Shortfall | None:
    if not sound:
        return None
    lost = [sum(lost_pages(each.errors).values()) for each in (crawl, *sound)]
    lost_more = lost[0] > median_high(lost[1:])
    offers, rows = [each.offers for each in sound], [each.records for each in sound]
    unit: Literal["offers", "rows"] = "offers" if median_high(offers) else "rows"
    count, recent = (crawl.offers, offers) if unit == "offers" else (crawl.records, rows)
    usual = median_high(recent)
    fell = has_fallen(count, recent) or (lost_more and count < (1 - _NOTICEABLE_FALL) * usual)
    return Shortfall(unit, count, usual) if fell else None
