"""A task (a request to make) and a visit (what came of it). A run's visits are stored, and replayed to resume it."""

from dataclasses import dataclass, field
from typing import Any, Literal

from webominer.crawler.cards import Card

FORMAT = 1  # of a stored visit; a run that was stored in another is not resumed but begun again

Purpose = Literal[
    "start",  # an address that the user gave, to explore from
    "form",  # a start address, read only for its search form
    "query",  # a search or a retrieval rule: a list whose paging is followed, and nothing else
    "tracked",  # an address that the user gave, only to be read
    "link",
    "paging",
    "sitemap",
    "catalogue",  # all of it, however many requests that takes
    "detail",  # the own page of a listed item
    "check",  # the own page of an offer that the lists have not shown
]
ITEM_PURPOSES = ("tracked", "detail", "check")
# What an item's own page says of the offers that are known at its address.
ItemState = Literal[
    "shown",
    "named",  # it could not be read, but it has the item's name
    "gone",  # it says that the item is discontinued, or redirects to a list or to another item
    "replaced",  # it now shows another item
    "unknown",
]


@dataclass(frozen=True, slots=True)
class Task:
    """A page to fetch. `list_url` names the list that it belongs to, where that is not its own address.

    `rule` and `values` stand for a retrieval rule's request, `form` is the body of a search that is posted, and
    `whole` has a list read to its end even if it brings nothing new. No page has linked to a `guessed` address.
    An `optional` page is one that the user did not ask for, so that a shop may refuse it without blocking the crawl.
    """

    url: str
    purpose: Purpose
    depth: int = 0
    list_url: str | None = None
    rule: str | None = None
    values: dict[str, str] = field(default_factory=dict)
    form: str | None = None
    is_search: bool = False
    explores: bool = False
    whole: bool = False
    guessed: bool = False
    optional: bool = False

    @property
    def key(self) -> tuple[str, str, str | None]:
        return self.purpose, self.url, self.list_url


@dataclass(frozen=True, slots=True)
class Visit:
    """A task's result. `url` is where the redirects ended, and `links` are only those that the crawl did not know.

    Each of `items` is a product or another record, as its link ("" when it has none) and a digest of what it says.
    `cut_short` says that the list goes on where the crawl cannot follow, and `is_last_number` that its pager has
    numbers but none for `next_page`. `page_after_next` is the one that it gives the number after that.

    A product list that was stored has `cards`, the key of the `template` that read them, and the time and `digest` of
    its capture.
    """

    task: Task
    url: str
    kind: str = "other"
    items: tuple[tuple[str, str], ...] = ()
    links: tuple[str, ...] = ()
    next_page: str | None = None
    follow_ups: tuple[Task, ...] = ()
    cut_short: bool = False
    error: str | None = None
    message: str | None = None
    is_last_number: bool = False
    item_state: ItemState | None = None
    cards: tuple[Card, ...] = ()
    template: str = ""
    repaired: bool = False
    fetched_at: str = ""
    digest: str = ""
    page_after_next: str | None = None

    @property
    def has_products(self) -> bool:
        return self.kind in ("product_list", "product") and bool(self.items)

    @property
    def is_list(self) -> bool:
        return self.kind in ("product_list", "record_list") and bool(self.items)

    def to_dict(self) -> dict[str, Any]:
        follow_ups, cards = [_fields(task) for task in self.follow_ups], [card.to_list() for card in self.cards]
        return _fields(self) | {"task": _fields(self.task), "follow_ups": follow_ups, "cards": cards}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Visit":
        typed: dict[str, Any] = {
            "task": Task(**stored["task"]),
            "items": tuple(map(tuple, stored["items"])),
            "links": tuple(stored["links"]),
            "follow_ups": tuple(Task(**task) for task in stored["follow_ups"]),
            "cards": tuple(map(Card.from_list, stored.get("cards", ()))),
        }
        return cls(**stored | typed)


def _fields(value: Task | Visit) -> dict[str, Any]:
    return {name: getattr(value, name) for name in value.__dataclass_fields__}
