"""Grouping some offers anew, under a person's rulings and with as little change as those allow."""

from collections.abc import Collection, Iterable, Mapping
from itertools import combinations, product

from webominer.matching.placement import Entry, are_twins
from webominer.matching.verdict import judge, judge_by_rule

Link = tuple[int, int]


class Groups:
    """Disjoint sets of offer ids, joined along links."""

    def __init__(self, links: Iterable[Link] = ()) -> None:
        self._of: dict[int, frozenset[int]] = {}
        for link in links:
            self.join(*link)

    def __getitem__(self, id: int) -> frozenset[int]:
        return self._of.get(id) or frozenset((id,))

    def join(self, one: int, other: int) -> None:
        if other not in self[one]:
            both = self[one] | self[other]
            self._of |= dict.fromkeys(both, both)

    def crossing(self, one: int, other: int, links: Iterable[Link]) -> list[Link]:
        """The links that run between the groups of two offers."""
        ours, theirs = self[one], self[other]
        return [(a, b) for a, b in links if (a in ours and b in theirs) or (b in ours and a in theirs)]


def regroup(
    entries: Mapping[int, Entry], former: Mapping[int, int], same: Collection[Link], different: Collection[Link]
) -> list[frozenset[int]]:
    """The groups in which `same` offers are together and `different` ones apart. `former` is each offer's product.

    Any other offer follows the one of its former product that it is most like, unless that would bring it together
    with a stranger that a rule tells from it.
    """
    groups = Groups(same)
    fellows = (link for link in combinations(sorted(entries), 2) if former[link[0]] == former[link[1]])
    verdicts = {(a, b): judge(entries[a].listing, entries[b].listing) for a, b in fellows if b not in groups[a]}

    def refuses(one: int, other: int) -> bool:
        verdict = judge_by_rule(entries[one].listing, entries[other].listing)
        return are_twins(entries[one], entries[other]) or bool(verdict and not verdict.same)

    def is_overruled(one: int, stranger: int) -> bool:
        """Whether the user has put the stranger with a fellow of `one` that refuses it too."""
        return any(former[id] == former[one] and refuses(id, stranger) for id in groups[stranger])

    for (one, other), verdict in sorted(verdicts.items(), key=lambda found: found[1].rank, reverse=True):
        if other in groups[one] or groups.crossing(one, other, different):
            continue
        strangers = ((a, b) for a, b in product(groups[one], groups[other]) if former[a] != former[b])
        is_certain = verdict.same and verdict.basis == "gtin"
        if is_certain or not any(
            refuses(a, b) and not (is_overruled(a, b) or is_overruled(b, a)) for a, b in strangers
        ):
            groups.join(one, other)
    return sorted({groups[id] for id in entries}, key=min)
