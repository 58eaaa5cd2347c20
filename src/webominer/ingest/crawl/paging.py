"""Reading one list page by page, and knowing whether its end was seen."""

from dataclasses import dataclass, field, replace

from webominer.ingest.crawl.patterns import Lead
from webominer.ingest.crawl.visits import Task, Visit
from webominer.warehouse.links import link_identity


class Items:
    """Products or records that have been seen. One is known again by its link, or by what it says."""

    def __init__(self) -> None:
        self.count = 0
        self._links: set[str] = set()
        self._digests: set[str] = set()

    def __contains__(self, link: str) -> bool:
        return link in self._links

    def count_new(self, items: tuple[tuple[str, str], ...]) -> int:
        return sum(link not in self._links and digest not in self._digests for link, digest in items)

    def add(self, items: tuple[tuple[str, str], ...]) -> int:
        """Returns how many were new."""
        new = self.count_new(items)
        self.count += new
        self._links.update(link for link, _ in items if link)
        self._digests.update(digest for _, digest in items)
        return new


@dataclass(slots=True, eq=False)
class PagedList:
    """`fruitful` says that it showed something which the crawl had seen nowhere else."""

    url: str
    lead: Lead | None
    of_products: bool
    pages: int = 0
    fruitful: bool = False
    complete: bool = False
    next: Task | None = None
    _items: Items = field(default_factory=Items)
    _read: set[str] = field(default_factory=set)
    _longest_page: int = 0
    _last_page_was_short: bool = False

    def turn(self, visit: Visit) -> None:
        """Take in one page, and work out `next` and `complete`."""
        self.next = None
        if not visit.is_list:
            # Some pagers run past the end. After a full page, though, an empty one may as well be a fault.
            self.complete = self._last_page_was_short and visit.error in (None, "not found")
            return
        self.pages += 1
        self._read |= {link_identity(visit.task.url), link_identity(visit.url)}
        self._last_page_was_short = len(visit.items) < self._longest_page
        self._longest_page = max(self._longest_page, len(visit.items))
        repeats = not self._items.add(visit.items)
        if repeats or not visit.next_page or link_identity(visit.next_page) in self._read:
            self.complete = visit.error is None
        else:
            self.next = replace(visit.task, url=visit.next_page, purpose="paging", list_url=self.url, form=None)
