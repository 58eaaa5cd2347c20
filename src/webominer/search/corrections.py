"""The user's rulings on matches: making them, undoing them, and regrouping the offers to suit.

Only what was said is stored. A ruling that contradicts others is refused, unless it plainly takes one back.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from itertools import product as all_pairs

from webominer.matching import judge
from webominer.matching.placement import are_twins
from webominer.matching.regrouping import Groups, Link, regroup
from webominer.matching.verdict import SAME_FROM
from webominer.model import NotFoundError, UsageError, WebOMinerError
from webominer.search.grouping import DOUBT_FROM, entry_of, match_again
from webominer.warehouse import Connection
from webominer.warehouse.offers.merging import all_joins, part_histories
from webominer.warehouse.products import grouping as products
from webominer.warehouse.products.grouping import Member
from webominer.warehouse.products.rulings import MatchRuling, all_rulings, delete_rulings, rulings_on, store_ruling
from webominer.warehouse.products.search import index_products

_CONFLICTS_NAMED = 3


class RulingConflictError(WebOMinerError):
    """A ruling that cannot hold beside earlier ones."""


class _Scope:
    """Some products with their offers, and the rulings among those."""

    def __init__(self, connection: Connection, product_ids: Collection[int]) -> None:
        self.connection = connection
        self.by_product = products.members_by_product(connection, product_ids)
        self.members = {member.id: member for some in self.by_product.values() for member in some}
        self.rulings = [each for each in rulings_on(connection, self.members) if set(each.link) <= self.members.keys()]

    @classmethod
    def around(cls, connection: Connection, offer_ids: Collection[int]) -> "_Scope":
        return cls(connection, {member.product_id or 0 for member in _existing_offers(connection, offer_ids)})

    def links(self, *, same: bool) -> list[Link]:
        return [ruling.link for ruling in self.rulings if ruling.same == same]

    def are_joined(self, one: int, other: int) -> bool:
        return self.members[one].product_id == self.members[other].product_id

    def conflicts(self, one: int, other: int, *, same: bool) -> list[MatchRuling]:
        """The rulings from which the opposite follows for two offers."""
        groups = Groups(self.links(same=True))
        if not same:
            return self._chain(one, other) if other in groups[one] else []
        for link in groups.crossing(one, other, self.links(same=False)):
            ours, theirs = link if link[0] in groups[one] else link[::-1]
            apart = [ruling for ruling in self.rulings if ruling.link == link]
            return [*apart, *self._chain(one, ours), *self._chain(other, theirs)]
        return []

    def _chain(self, start: int, end: int) -> list[MatchRuling]:
        """The fewest rulings of "same" that lead from one offer to another."""
        paths: dict[int, list[MatchRuling]] = {start: []}
        for id in (reached := [start]):
            for ruling in self.rulings:
                if ruling.same and id in ruling.link and (beyond := sum(ruling.link) - id) not in paths:
                    paths[beyond] = [*paths[id], ruling]
                    reached.append(beyond)
        return paths[end]

    def refusal(self, conflicts: Sequence[MatchRuling]) -> RulingConflictError:
        def said(ruling: MatchRuling) -> str:
            one, other = (f"{self.members[id].item.name!r} (offer {id})" for id in ruling.link)
            return f"{one} is {'' if ruling.same else 'not '}{other} (ruling {ruling.id})"

        named = list({ruling.id: ruling for ruling in conflicts}.values())[:_CONFLICTS_NAMED]
        return RulingConflictError(
            f"That contradicts your word that {' and that '.join(map(said, named))}; if you have changed your mind, "
            f"undo {'that' if len(named) == 1 else 'one of them'} first, under Review or with `webominer matches undo`."
        )

    def take_back(self, links: Collection[Link], *, same: bool) -> None:
        """Withdraw what a merge or a split reverses: another of its kind, or an answer on its only pair."""
        crossing = {frozenset(link) for link in links}
        opposed = [ruling for ruling in self.rulings if ruling.same != same and frozenset(ruling.link) in crossing]
        if answers := [ruling for ruling in opposed if ruling.kind == "pair" and len(links) > 1]:
            raise self.refusal(answers)
        delete_rulings(self.connection, opposed)

    def regroup(self, same: Iterable[Link] = (), different: Iterable[Link] = ()) -> list[frozenset[int]]:
        """Regroup under the rulings, and under some further links."""
        entries = {id: entry_of(member) for id, member in self.members.items()}
        former = {id: member.product_id or 0 for id, member in self.members.items()}
        groups = regroup(entries, former, [*self.links(same=True), *same], [*self.links(same=False), *different])
        self.move(groups)
        return groups

    def move(self, groups: Sequence[Collection[int]], kept: int | None = None) -> list[int]:
        """Make each group a product, and return their ids. With `kept`, that is the first group's.

        An id follows its anchor, at first its oldest offer. So an undone merge gives back the ids and their watches.
        """
        anchors = {
            id: anchor if anchor in self.members else self.by_product[current][0].id
            for id, (current, anchor) in products.anchors(self.connection, self.by_product).items()
        }
        if kept and anchors[kept] not in groups[0]:
            anchors[kept] = min(groups[0])
        homes = []
        for group in groups:
            ids = [id for id, anchor in anchors.items() if anchor in group]
            home = min(ids, key=lambda id: (id != kept, id not in self.by_product, id), default=None)
            homes.append(home := home or products.new_product(self.connection))
            products.assign_products(self.connection, dict.fromkeys(group, home))
            for id in ids:
                products.set_anchor(self.connection, id, anchors[id], home)
        index_products(self.connection, {*homes, *self.by_product})
        return homes


def merge_products(connection: Connection, product_ids: Iterable[int]) -> int:
    """Make one product of several, and return its id, which is the first one's."""
    products.lock_grouping(connection)
    ids = list(dict.fromkeys(existing_product(connection, id) for id in product_ids))
    scope = _Scope(connection, ids)
    if links := [link for link in combinations(scope.members, 2) if not scope.are_joined(*link)]:
        scope.take_back(links, same=True)
        store_ruling(connection, "merge", links, same=True, was_joined=False)
        scope.move([scope.members.keys()], kept=ids[0])
    return ids[0]


def split_offers(connection: Connection, offer_ids: Collection[int]) -> int:
    """Move some offers of one product into another product of their own, and return its id."""
    products.lock_grouping(connection)
    scope, leaving = _Scope.around(connection, offer_ids), set(offer_ids)
    if len(scope.by_product) != 1:
        raise UsageError("These offers belong to different products already; split the offers of one at a time.")
    [home] = scope.by_product
    if not (staying := scope.members.keys() - leaving):
        raise UsageError(f"Product {home} would have no offer left; name only the offers that do not belong to it.")
    scope.take_back(links := list(all_pairs(leaving, staying)), same=False)
    store_ruling(connection, "split", links, same=False, was_joined=True)
    return scope.move([staying, leaving], kept=home)[1]


def rule_on_pair(connection: Connection, offer_id: int, other_id: int, *, same: bool) -> int:
    """Say that two offers are, or are not, one product, and return the ruling's id. Saying it twice changes nothing."""
    products.lock_grouping(connection)
    if offer_id == other_id:
        raise UsageError(f"Offer {offer_id} is named twice; name two offers.")
    scope, link = _Scope.around(connection, [offer_id, other_id]), (min(offer_id, other_id), max(offer_id, other_id))
    if conflicts := scope.conflicts(*link, same=same):
        raise scope.refusal(conflicts)
    if earlier := [ruling.id for ruling in scope.rulings if ruling.link == link]:
        return earlier[0]
    id = store_ruling(connection, "pair", [link], same=same, was_joined=scope.are_joined(*link))
    if scope.are_joined(*link) != same:
        groups = scope.regroup(same=[link]) if same else scope.regroup(different=[link])
        # An offer that is left alone may belong to a product that lost it to this one.
        match_again(connection, _alone(groups))
    return id


def withdraw_opposite(connection: Connection, answers: Mapping[Link, bool]) -> None:
    """Forget the rulings that new answers on the very same pairs take back. Rule on those pairs next."""
    products.lock_grouping(connection)
    by_pair = {frozenset(link): same for link, same in answers.items()}
    earlier = rulings_on(connection, {id for link in answers for id in link})
    delete_rulings(connection, [each for each in earlier if by_pair.get(frozenset(each.link), each.same) != each.same])


def undo_rulings(connection: Connection, ruling_ids: Collection[int]) -> None:
    """Forget rulings, and put their offers back as matching and the remaining rulings have them."""
    products.lock_grouping(connection)
    stored, joins = all_rulings(connection), all_joins(connection)
    for id in sorted(set(ruling_ids), reverse=True):
        undone, joined = [each for each in stored if each.id == id], [each for each in joins if each.ruling.id == id]
        if not (undone or joined):
            raise NotFoundError("ruling", id, "`webominer matches --decided` shows each one's number")
        delete_rulings(connection, undone)
        if joined:  # the merge also made two offers one, and its pairs are those from before that
            part_histories(connection, [join.ruling.other_id for join in reversed(joined)])
            known = products.members_by_id(connection, {id for link in joined[0].links for id in link}).keys()
            links = [link for link in joined[0].links if set(link) <= known]
            undone = [replace(joined[0].ruling, offer_id=one, other_id=other) for one, other in links]
        if undone:
            _restore(_Scope.around(connection, {id for ruling in undone for id in ruling.link}), undone)


def _restore(scope: _Scope, undone: Sequence[MatchRuling]) -> None:
    """Offers are together after an undo if they were before the ruling, and matching could have put them so."""
    was_joined, links = undone[0].was_joined, [ruling.link for ruling in undone]
    entries = {id: entry_of(scope.members[id]) for link in links for id in link}
    verdicts = {(a, b): judge(entries[a].listing, entries[b].listing) for a, b in links}
    closest = max(verdicts, key=lambda link: verdicts[link].rank)
    chance = 0 if are_twins(*(entries[id] for id in closest)) else verdicts[closest].probability
    groups: Sequence[Collection[int]] = [[member.id for member in some] for some in scope.by_product.values()]
    if was_joined is not False and chance >= (DOUBT_FROM if was_joined else SAME_FROM):
        if not scope.are_joined(*closest) and not scope.conflicts(*closest, same=True):
            groups = scope.regroup(same=[closest])
    elif parted := [link for link in links if scope.are_joined(*link) and not scope.conflicts(*link, same=False)]:
        groups = scope.regroup(different=parted)
    # Of a doubtful pair only the younger offer is placed again, as it was at first, so that the result is the same.
    is_doubtful = verdicts[closest].basis == "model" and chance >= DOUBT_FROM
    match_again(scope.connection, _alone(groups) - {closest[0]} if is_doubtful else _alone(groups))


def _alone(groups: Iterable[Collection[int]]) -> set[int]:
    return {min(group) for group in groups if len(group) == 1}


def existing_product(connection: Connection, product_id: int) -> int:
    """The id under which a product is now kept. An unknown product is an error."""
    if current := products.current_product(connection, product_id):
        return current
    raise NotFoundError("product", product_id, "`webominer compare WORDS` shows each product's number")


def _existing_offers(connection: Connection, offer_ids: Collection[int]) -> list[Member]:
    found = products.members_by_id(connection, offer_ids)
    for id in offer_ids:
        if id not in found or not found[id].product_id:
            raise UsageError(f"There is no offer {id}; `webominer compare WORDS` shows each offer's number.")
    return [found[id] for id in offer_ids]
