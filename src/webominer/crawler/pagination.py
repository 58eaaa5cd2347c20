"""Pagination: reading one list page by page, and knowing whether its end was seen."""

import re
from dataclasses import dataclass, field, replace

from webominer.crawler.patterns import Lead
from webominer.crawler.visits import Task, Visit
from webominer.values.addresses import page_after
from webominer.values.links import link_identity

_PAGE_END = re.compile(rb"</(?:body|html)", re.IGNORECASE)
_CONTAINER = re.compile(rb"<(/?)(?:div|main|section|table|ul)[\s>]", re.IGNORECASE)


class Deduplicator:
    """Deduplicates products or records: one is known again by its link, or by what it says."""

    def __init__(self) -> None:
        self.count = 0
        self._links: set[str] = set()
        self._digests: set[str] = set()

    def __contains__(self, link: str) -> bool:
        return link in self._links

    def count_new(self, items: tuple[tuple[str, str], ...]) -> int:
        return sum(link not in self._links and digest not in self._digests for link, digest in items)

    def add(self, items: tuple[tuple[str, str], ...]) -> int:
        """Remember the items, and return how many were new."""
        new = self.count_new(items)
        self.count += new
        self._links.update(link for link, _ in items if link)
        self._digests.update(digest for _, digest in items)
        return new


@dataclass(slots=True, eq=False)
class PaginatedList:
    """A list that is read page by page. It is `fruitful` if it showed something that the crawl saw nowhere else."""

    url: str
    lead: Lead | None
    of_products: bool
    pages: int = 0
    fruitful: bool = False
    complete: bool = False
    next: Task | None = None
    after_next: Task | None = None  # as far as the pager's numbers tell
    _items: Deduplicator = field(default_factory=Deduplicator)
    _read: set[str] = field(default_factory=set)
    _longest_page: int = 0
    _last_page_was_short: bool = False
    _last_url: str = ""
    _last_items: tuple[tuple[str, str], ...] = ()
    _lost_a_page: bool = False

    def turn(self, visit: Visit) -> None:
        """Take in one page, and work out `next` and `complete`."""
        following = self._after_page(visit) if visit.is_list else self._after_gap(visit)
        task = replace(visit.task, purpose="paging", list_url=self.url, form=None, guessed=not visit.is_list)
        self.next = replace(task, url=following) if following else None
        self.after_next = replace(task, url=visit.page_after_next) if following and visit.page_after_next else None
        self.complete = not following and not self._lost_a_page

    def _after_page(self, visit: Visit) -> str | None:
        self.pages += 1
        self._read |= {link_identity(visit.task.url), link_identity(visit.url)}
        brings_more = self._items.add(visit.items) > 0
        # Past its end, a pager may repeat the last page. Falling back to an earlier one may be a lost session.
        fell_back = not brings_more and not self._last_page_was_short and set(visit.items).isdisjoint(self._last_items)
        self._last_url, self._last_items = visit.task.url, visit.items
        self._last_page_was_short = len(visit.items) < self._longest_page
        self._longest_page = max(self._longest_page, len(visit.items))
        self._lost_a_page |= visit.cut_short or fell_back
        # Some pagers offer a next page for ever; a short page with the highest number is the last all the same.
        is_last = not brings_more or (self._last_page_was_short and visit.is_last_number)
        return None if is_last or link_identity(visit.next_page or visit.url) in self._read else visit.next_page

    def _after_gap(self, visit: Visit) -> str | None:
        # Some pagers run past the end. After a full page, though, an empty one may as well be a fault.
        if self._last_page_was_short and visit.error in (None, "not found"):
            return None
        self._lost_a_page = True
        may_go_on = visit.error not in (None, "robots.txt") and not visit.task.guessed
        return page_after(self._last_url, visit.task.url) if may_go_on else None


def is_truncated(body: bytes) -> bool:
    """Whether the HTML ends early, as when the server's script dies. It may omit `</html>`, but not a `</div>`."""
    if _PAGE_END.search(body):
        return False
    slashes = _CONTAINER.findall(body)
    return slashes.count(b"") > slashes.count(b"/")
