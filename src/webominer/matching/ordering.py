"""The order in which many new offers are best matched."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import count, pairwise

from webominer.matching.listing import LONGEST_NAME
from webominer.matching.words import by_token, fold, words

_SHORTEST_WORD = 4  # shorter ones are mostly units and parts of codes


def alike_together(names: Iterable[tuple[int, str]]) -> list[int]:
    """The ids of some named offers, those with the same rarest shared word side by side, and otherwise as they come.

    The offers of a product then mostly meet in one batch, so each is read and taken apart only once. Those that do not
    still find each other through the index.
    """
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    ids, found, ends = array("q"), array("I"), array("I", [0])  # all names' words in one row, by their numbers
    for id, name in names:
        ids.append(id)
        found.extend(map(numbers.__getitem__, _long_words(fold(name[:LONGEST_NAME]))))
        ends.append(len(found))
    rarest_first = (word for word, times in reversed(Counter(found).most_common()) if times > 1)
    ranks = dict(zip(rarest_first, count(1)))
    groups = defaultdict(list)
    for id, (start, end) in zip(ids, pairwise(ends), strict=True):
        groups[min(filter(None, map(ranks.get, found[start:end])), default=0)].append(id)
    return [id for group in groups.values() for id in group]


@by_token
def _long_words(token: str) -> list[str]:
    return [word for word in words(token) if len(word) >= _SHORTEST_WORD and word.isalpha()]
