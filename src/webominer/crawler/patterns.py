"""Links grouped by the pattern of their address, and what each pattern has brought so far."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum

from webominer.values.addresses import Address
from webominer.values.links import link_identity
from webominer.vocabulary import site_sections as words

_PRIOR_WEIGHT = 2  # what the address's words suggest counts as much as two visits
_FAMILY_PATIENCE = 3  # times that of one of its patterns
_MAX_EARNED_PATIENCE = 10  # each fruitful visit buys a pattern one more barren one, up to this
_MAX_DIVE = 2  # levels of departments above the lists
_MAX_FAILURES = 10  # in a row


class Outlook(Enum):
    """The chance that a link leads to new products before any was tried, and the barren visits that close it."""

    CATALOGUE = 0.8, 4
    UNKNOWN = 0.5, 3
    SUBFOLDER = 0.3, 2  # below a list: a subcategory, or a filter in the path
    SELECTION = 0.25, 3
    FILTER = 0.2, 1
    EDITORIAL = 0.1, 2

    def __init__(self, chance: float, patience: int) -> None:
        self.chance = chance
        self.patience = patience


@dataclass(slots=True)
class YieldCounter:
    patience: int
    visits: int = 0
    fruitful: int = 0
    barren_streak: int = 0

    @property
    def is_open(self) -> bool:
        return self.barren_streak < self.patience + min(self.fruitful, _MAX_EARNED_PATIENCE)


@dataclass(slots=True, eq=False)
class Lead:
    """A queued link, and the link by which its page was reached.

    `branch` is shared by all that was reached through one link of a start page or of a fruitful page. It bounds a
    trap whose addresses never repeat a pattern.
    """

    url: str
    address: Address
    depth: int
    pattern: "Pattern"
    parent: "Lead | None"
    spent: bool = False
    credited: bool = False
    branch: YieldCounter = field(init=False)
    identity: str = field(init=False)  # as the link of an item is kept

    def __post_init__(self) -> None:
        self.identity = link_identity(self.url)
        inherited = self.parent.branch if self.parent and not self.parent.credited else None
        self.branch = inherited or YieldCounter(self.pattern.outlook.patience)

    @property
    def counters(self) -> tuple[YieldCounter, ...]:
        return self.pattern.own, self.pattern.family, self.branch

    def count_visit(self, *, showed_list: bool) -> None:
        """Count a visit, as barren until `credit` says otherwise."""
        self.pattern.failures = 0
        self.pattern.shows_lists |= showed_list
        self.pattern.last_hub = None if showed_list else self
        for counter in self.counters:
            counter.visits += 1
            counter.barren_streak += 1

    def credit(self) -> None:
        """Count the visit as fruitful, and also the visits that led here."""
        lead: Lead | None = self
        while lead and not lead.credited:
            lead.credited = True
            for counter in lead.counters:
                counter.fruitful += 1
                counter.barren_streak = 0
            lead = lead.parent

    def withdraw_credit(self) -> None:
        self.credited = False
        for counter in self.counters:
            counter.fruitful = 0


@dataclass(slots=True, eq=False)
class Pattern:
    """Links of one shape. Similar patterns share a `family`, so a trap wins no new chances by varying one folder."""

    shape: str
    outlook: Outlook
    own: YieldCounter
    family: YieldCounter
    waiting: deque[Lead] = field(default_factory=deque)
    shows_lists: bool = False
    failures: int = 0
    last_hub: Lead | None = None

    @property
    def is_open(self) -> bool:
        return self.own.is_open and (self.family.is_open or self.own.fruitful > 0)

    @property
    def shows_products(self) -> bool:
        return self.shows_lists or self.own.fruitful > 0

    @property
    def has_disappointed(self) -> bool:
        return self.own.barren_streak > 1 and not self.own.fruitful

    @property
    def promise(self) -> float:
        return (self.own.fruitful + _PRIOR_WEIGHT * self.outlook.chance) / (self.own.visits + _PRIOR_WEIGHT)

    def first(self, is_pointless: Callable[[Lead], bool]) -> Lead | None:
        """The oldest lead; but after a page that held only links, one of those, to get to the bottom of a hierarchy."""
        while self.waiting and self.failures < _MAX_FAILURES:
            dives = self.last_hub and self.waiting[-1].parent is self.last_hub and self.own.barren_streak <= _MAX_DIVE
            end = -1 if dives else 0
            if not self.waiting[end].spent and not is_pointless(self.waiting[end]):
                return self.waiting[end]
            del self.waiting[end]
        return None


class Patterns:
    def __init__(self) -> None:
        self._patterns: dict[tuple[str, Outlook], Pattern] = {}
        self._families: dict[tuple[str, Outlook], YieldCounter] = {}

    def with_leads(self) -> Iterator[Pattern]:
        return (pattern for pattern in self._patterns.values() if pattern.waiting)

    def of(self, address: Address, found_on_list: Address | None) -> Pattern:
        """A link's pattern. One that only adds to its list's address is judged by what it adds, whatever the list."""
        if found_on_list and (added := address.refinement_of(found_on_list)):
            shape, family, outlook = added, "", Outlook.FILTER if added.startswith("?") else Outlook.SUBFOLDER
        else:
            shape, family, outlook = address.shape(), address.shape(1).partition("?")[0], outlook_of(address)
        if (shape, outlook) not in self._patterns:
            shared = self._families.setdefault((family, outlook), YieldCounter(_FAMILY_PATIENCE * outlook.patience))
            self._patterns[shape, outlook] = Pattern(shape, outlook, YieldCounter(outlook.patience), shared)
        return self._patterns[shape, outlook]


def outlook_of(address: Address) -> Outlook:
    said = [*address.words, *(key for key, _ in address.query)]
    if not words.SELECTION.isdisjoint(said):
        return Outlook.EDITORIAL if said[0] in words.EDITORIAL else Outlook.SELECTION
    # The first telling word decides: /blog/category/tips is editorial, and /category/books/guides is not.
    for word in said:
        if word in words.EDITORIAL:
            return Outlook.EDITORIAL
        if word in words.CATEGORY:
            return Outlook.CATALOGUE
    return Outlook.UNKNOWN if words.CATALOGUE.isdisjoint(said) else Outlook.CATALOGUE
