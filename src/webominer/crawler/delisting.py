"""Offers that a crawl has missed: whose own page to ask, and which of them are gone.

An offer that a complete read of its lists lacks is gone, unless that read is in doubt. It is in doubt when the list
has several pages, since items move between them in mid-crawl; when it redirects; when it has lost most of its
offers; and when the crawl has lost a page. Then, and when the list has itself vanished, the item's own page
decides.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from webominer.crawler.pagination import PaginatedList
from webominer.crawler.visits import ITEM_PURPOSES, Visit
from webominer.values.addresses import address_of
from webominer.values.links import link_identity
from webominer.warehouse.runs.frontier import FormerList, MissedOffer

_NOT_FOUND = ("not found", "off site")
_LASTING_ERRORS = (None, *_NOT_FOUND, "robots.txt", "not a page")  # any other may be over by the next crawl
_REFUSALS = ("blocked", "challenge")  # where a shop never shows its items' pages, its lists have to decide


class _List(Enum):
    """What has become of a list that an offer was on."""

    SURE = auto()  # read whole, beyond doubt
    DOUBTED = auto()  # read whole
    LOST = auto()  # its address shows no list, or another one
    UNLINKED = auto()  # a crawl that lost no page found no link to it
    UNREAD = auto()


@dataclass(slots=True)
class Delisting:
    """Ids of offers. The lists' reads must not delist the `spared`; `not_found` are gone if they are missed again."""

    gone: set[int] = field(default_factory=set)
    spared: set[int] = field(default_factory=set)
    not_found: set[int] = field(default_factory=set)


class MissedOffers:
    def __init__(
        self, missed: Sequence[MissedOffer], lists: Mapping[str, PaginatedList], visits: Sequence[Visit]
    ) -> None:
        self._missed = missed
        self._links = {link_identity(offer.url) for offer in missed if offer.url}
        self._paginated = {link_identity(url): paged for url, paged in lists.items()}
        self._visits = {link_identity(visit.task.list_url or visit.task.url): visit for visit in reversed(visits)}
        errors = {visit.error for visit in visits if visit.task.explores and not visit.task.guessed} - {None}
        self._lost_pages = bool(errors - {"robots.txt", "not a page"})  # to which a missed offer may have moved
        if not errors <= set(_LASTING_ERRORS):
            self._unmet = _List.UNREAD
        elif errors & set(_NOT_FOUND) or not any(visit.has_products for visit in visits):
            self._unmet = _List.LOST
        else:
            self._unmet = _List.UNLINKED
        # A list can also be lost without an error: its address may show a notice, or another list.
        self._lost_pages |= any(_List.LOST in self._fates(offer) for offer in missed)

    def pages_to_ask(self) -> list[str]:
        return list(dict.fromkeys(offer.url for offer in self._missed if offer.url and self._is_in_doubt(offer)))

    def bears_on_them(self, visit: Visit) -> bool:
        """Whether a visit is of an item's own page, and may show an offer to be gone."""
        if visit.item_state == "shown":
            return link_identity(visit.task.url) in self._links
        return visit.task.purpose in ITEM_PURPOSES

    def decide(self, answers: Iterable[tuple[Visit, Collection[int]]], missed_before: Collection[int]) -> Delisting:
        """Judge the missed offers by `answers`: the visits of items' own pages, each with the offers at its address."""
        result, visits = Delisting(), {id: visit for visit, ids in answers for id in ids}
        in_doubt = {offer.id: self._fates(offer) for offer in self._missed if self._is_in_doubt(offer)}
        for id in in_doubt.keys() | visits.keys():
            fates, visit = in_doubt.get(id, set()), visits.get(id)
            state, error = (visit.item_state, visit.error) if visit else (None, None)
            has_vanished = bool(fates) and fates <= {_List.LOST, _List.UNLINKED}
            if state in ("gone", "replaced", "shown"):
                result.gone.add(id)  # unless it is the offer that was shown: one that the run has met is never gone
            elif state == "named" or error not in (*_LASTING_ERRORS, *_REFUSALS):
                result.spared.add(id)
            elif error in _NOT_FOUND or has_vanished:
                # A 404 can be a passing fault: it takes a list that agrees, or a second crawl. Where all lists were
                # read whole, the warehouse judges those reads.
                is_proved = error in _NOT_FOUND and _List.LOST not in fates and bool(fates - {_List.DOUBTED})
                (result.gone if is_proved or id in missed_before else result.not_found).add(id)
                if _List.LOST in fates:
                    result.spared.add(id)
        result.spared -= result.gone
        return result

    def _is_in_doubt(self, offer: MissedOffer) -> bool:
        fates = self._fates(offer)
        return _List.UNREAD not in fates and fates != {_List.SURE} and bool(fates or self._unmet is not _List.UNREAD)

    def _fates(self, offer: MissedOffer) -> set[_List]:
        return {self._fate(former, offer) for former in offer.lists}

    def _fate(self, former: FormerList, offer: MissedOffer) -> _List:
        link = link_identity(former.url)
        if not (visit := self._visits.get(link)):
            return self._unmet if former.in_scope else _List.UNREAD
        if not (paged := self._paginated.get(link)):
            return _List.LOST if visit.error in (None, *_NOT_FOUND) else _List.UNREAD
        if not paged.complete:
            return _List.UNREAD
        redirected = address_of(visit.url) != address_of(visit.task.url)
        if redirected and former.missed >= former.size:
            return _List.LOST
        is_one_page = paged.pages == 1 and visit.task.purpose != "catalogue"
        is_sure = is_one_page and not redirected and 2 * former.missed <= former.size
        return _List.SURE if is_sure and not (offer.outlived_lists or self._lost_pages) else _List.DOUBTED
