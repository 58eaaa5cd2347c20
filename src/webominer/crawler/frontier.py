"""The crawl frontier: what to fetch next.

The frontier depends only on the visits it has recorded, so replaying a run's visits rebuilds it. The order is:

1. the rest of the list that is being read, then the addresses that the user gave;
2. links of the most promising open pattern;
3. sitemaps, then links that look like single products which no list has shown;
4. second chances for closed patterns and for lists that brought nothing new, while little has been wasted.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace

from webominer.crawler.pagination import Deduplicator, PaginatedList
from webominer.crawler.patterns import Lead, Outlook, Pattern, Patterns
from webominer.crawler.visits import Task, Visit
from webominer.values.addresses import Address, address_of

# Second chances end when barren requests outnumber both of these: a floor that lets a small shop be read whole,
# and a share of the fruitful requests.
MIN_WASTE = 15
WASTE_SHARE = 0.25
_BARREN_PAGES = 2  # a list that begins with this many pages of known items is probably another view of them
MAX_SITEMAPS = 500
SITEMAP_DEPTH = 2  # a sitemap stands for a page that the start page links to


class Frontier:
    def __init__(self, seeds: Iterable[Task], max_depth: int | None) -> None:
        self.products = Deduplicator()
        self.lists: dict[str, PaginatedList] = {}
        self._max_depth = max_depth
        self._records = Deduplicator()
        self._seeds = deque(seeds)
        self._sitemaps: deque[Task] = deque()
        self._done: set[tuple[str, str, str | None]] = set()
        self._unfinished: list[PaginatedList] = []
        self._patterns = Patterns()
        self._leads: dict[Address, Lead] = {}
        self._visited: set[Address] = set()
        self._listed: set[Address] = set()
        self._item_shapes: set[str] = set()
        self._sitemaps_read = self._fruitful = self._barren = 0

    def next(self) -> Task | None:
        """The next task, which stays the same until it is recorded; None when nothing more is worth a request."""
        return (
            next((paged.next for paged in reversed(self._unfinished) if self._is_urgent(paged)), None)
            or self._first(self._seeds)
            or self._best_link(single_items=False)
            or (self._first(self._sitemaps) if self._sitemaps_read < MAX_SITEMAPS else None)
            or self._best_link(single_items=True)
            or self._more_records()
            or self._second_chance()
        )

    def after(self, task: Task) -> Task | None:
        """The task that is all but sure to follow this one: the page after it, of a list that is read to its end."""
        paged = self.lists.get(task.list_url or "")
        is_read_whole = paged and (not paged.lead or (paged.of_products and paged.fruitful))
        return paged.after_next if paged and is_read_whole and paged.next == task else None

    def recheck(self, list_urls: Iterable[str]) -> Task | None:
        """A task that goes on with one of these lists, if this crawl has met it and left it unread or unfinished."""
        for url in list_urls:
            if (paged := self.lists.get(url)) and paged.next:
                return replace(paged.next, whole=True)
            if (lead := self._leads.get(address_of(url))) and not lead.spent:
                return replace(_task(lead), whole=True)
        return None

    @property
    def sitemaps_past_limit(self) -> int:
        waiting = {task.url for task in self._sitemaps if not self.is_done(task)}
        return len(waiting) if self._sitemaps_read >= MAX_SITEMAPS else 0

    def is_done(self, task: Task) -> bool:
        return task.key in self._done

    def is_new(self, url: str, depth: int) -> bool:
        """Whether recording this link would change anything."""
        if self._max_depth is not None and depth > self._max_depth:
            return False
        address = address_of(url)
        if lead := self._leads.get(address):
            return depth < lead.depth and not lead.spent
        return address not in self._visited and not self._is_view(address)

    def record(self, visit: Visit) -> None:
        task = visit.task
        self._done.add(task.key)
        for follow_up in visit.follow_ups:
            (self._sitemaps if follow_up.purpose == "sitemap" else self._seeds).append(follow_up)
        if task.purpose == "sitemap":
            self._sitemaps_read += 1
            self._add_leads(visit, SITEMAP_DEPTH, None)
            return
        lead = self._leads.get(address_of(task.url)) if task.purpose == "link" else None
        self._visited |= {address_of(task.url), address_of(visit.url)}
        if lead:
            lead.spent = True
            if visit.error and not visit.items:
                lead.pattern.failures += 1
            else:
                lead.count_visit(showed_list=visit.kind == "product_list")
        fruitful = self._take_items(visit)
        paged = self._turn_page(visit, lead, fruitful)
        lead = paged.lead if paged else lead
        if fruitful:
            self._fruitful += 1
            if lead:
                lead.credit()
        elif lead and not visit.error and not (paged and paged.fruitful):
            self._barren += 1
        self._add_leads(visit, task.depth + 1, lead)

    def _take_items(self, visit: Visit) -> bool:
        """Note the page's items, and say whether any is new. On a site with products, other records do not count."""
        if not visit.has_products:
            return bool(self._records.add(visit.items)) and not self.products.count
        if not self.products.count:
            for lead in self._leads.values():
                lead.withdraw_credit()
        self._item_shapes.update(address_of(f"//{link}").shape() for link, _ in visit.items[:1] if link)
        return bool(self.products.add(visit.items))

    def _turn_page(self, visit: Visit, lead: Lead | None, fruitful: bool) -> PaginatedList | None:
        task = visit.task
        url = task.list_url or task.url
        if task.purpose != "paging":
            if not visit.is_list or task.purpose in ("detail", "check"):
                return None
            self.lists[url] = PaginatedList(url, lead, visit.has_products)
            self._listed |= {address_of(task.url).base, address_of(visit.url).base}
        paged = self.lists[url]
        paged.fruitful |= fruitful
        paged.turn(visit)
        self._unfinished = [other for other in self._unfinished if other is not paged] + [paged] * bool(paged.next)
        return paged

    def _add_leads(self, visit: Visit, depth: int, parent: Lead | None) -> None:
        here = address_of(visit.url)
        on_list = here.base if visit.kind == "product_list" and not here.is_home else None
        for url in visit.links:
            address = address_of(url)
            if lead := self._leads.get(address):
                lead.depth = min(lead.depth, depth)
            else:
                lead = self._leads[address] = Lead(url, address, depth, self._patterns.of(address, on_list), parent)
                lead.pattern.waiting.append(lead)

    def _first(self, tasks: deque[Task]) -> Task | None:
        while tasks and self.is_done(tasks[0]):
            tasks.popleft()
        return tasks[0] if tasks else None

    def _is_urgent(self, paged: PaginatedList) -> bool:
        if not paged.lead or (paged.next and paged.next.whole):
            return True
        pattern = paged.lead.pattern
        is_doubted = pattern.outlook in (Outlook.FILTER, Outlook.SUBFOLDER) or pattern.has_disappointed
        return paged.of_products and (paged.fruitful or (paged.pages < _BARREN_PAGES and not is_doubted))

    def _is_view(self, address: Address) -> bool:
        """Whether this is another page or a filter of a known list. A home page counts as no list."""
        return any(wider in self._listed and not wider.is_home for wider in (address.base, address.unfiltered))

    def _is_pointless(self, lead: Lead) -> bool:
        # A home page's teasers alone do not show how deep the lists lie.
        has_found_lists = self.products.count and self._fruitful > 1
        if has_found_lists and not lead.branch.is_open and not lead.pattern.shows_products:
            return True
        return lead.address in self._visited or self._is_view(lead.address) or lead.identity in self.products

    def _first_leads(self, patterns: Iterable[Pattern]) -> Iterator[Lead]:
        return (lead for pattern in patterns if (lead := pattern.first(self._is_pointless)))

    def _best_link(self, *, single_items: bool) -> Task | None:
        patterns = (pattern for pattern in self._patterns.with_leads() if pattern.is_open)
        leads = (lead for lead in self._first_leads(patterns) if self._is_single_item(lead) == single_items)
        best = max(leads, key=lambda lead: lead.pattern.promise, default=None)
        return _task(best) if best else None

    def _is_single_item(self, lead: Lead) -> bool:
        return lead.pattern.shape in self._item_shapes and not lead.pattern.shows_lists

    def _more_records(self) -> Task | None:
        """The next page of a list of other records, if the site sells nothing: in a shop, they are its blog."""
        return None if self.products.count else next((paged.next for paged in self._unfinished), None)

    def _second_chance(self) -> Task | None:
        """A task of the closed pattern or doubted list that has been barren for the shortest time."""
        if self._barren >= max(MIN_WASTE, WASTE_SHARE * self._fruitful):
            return None
        lists = (paged for paged in self._unfinished if paged.of_products and not _is_filter(paged.lead))
        chances = [(paged.pages, paged.next) for paged in lists]
        for lead in self._first_leads(self._patterns.with_leads()):
            pattern = lead.pattern
            in_menu = lead.depth == 1 and pattern.outlook is not Outlook.EDITORIAL
            found_nothing = not self.products.count and not self._records.count
            if pattern.own.fruitful or (pattern.shows_lists and not _is_filter(lead)) or in_menu or found_nothing:
                chances.append((pattern.own.barren_streak, _task(lead)))
        return min(chances, key=lambda chance: chance[0])[1] if chances else None


def _is_filter(lead: Lead | None) -> bool:
    return lead is not None and lead.pattern.outlook is Outlook.FILTER and lead.depth > 1


def _task(lead: Lead) -> Task:
    return Task(lead.url, "link", lead.depth, explores=True)
